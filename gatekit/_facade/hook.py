"""The hook process: running it, probing it, and preparing its caches."""

from gatekit._actions.check_runner import is_inside
from gatekit._actions.checks import run_in_foreground
from gatekit._hook import live_probe
from gatekit._hook.failures import reply_to_error
from gatekit._hook.process import read_payload, serve
from gatekit._hook.respond import CHECK_VARIABLE, PROBE_KEY
from gatekit._hook.warm.request import VARIABLES
from gatekit._start import bytecode_file
from gatekit._store.bytecode import save_bytecode
from gatekit._store.workers import client_file, end_workers, warm_folder, worker_folder, worker_lock
from gatekit._system import daemon
from gatekit._system.long_command import unwind_on_signals
from gatekit._system.orjson_loader import probed_extension
from gatekit._system.shell_command import command_environment
from gatekit._watch.index_file import use_index
