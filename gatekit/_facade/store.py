"""Where installs, sessions and the log are on disk, and their content."""

from gatekit._model.commands import COMMANDS
from gatekit._store import log
from gatekit._store.check_runs import RunFiles, runs_folder
from gatekit._store.install import FOLDER, SCOPES, Install, cache_folder, install_names, scope_flag
from gatekit._store.log import log_path
from gatekit._store.passes import Passes, checks_folder, file_name, read_result, result_record
from gatekit._store.policy_cache import current_policy
from gatekit._store.receipts import copy_of, drop_copy, keep_copy
from gatekit._store.redact import for_log
from gatekit._store.sessions import Session, session_path
from gatekit._store.subagents import LINK_ENDING
from gatekit._system import files
from gatekit._system.paths import DiskPaths, git_root, repository_of, resolve
from gatekit._text.paths import CACHES, absolute, parent, relative
from gatekit._text.terminal import printable
