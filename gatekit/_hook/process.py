"""The hook process: reads one payload, and writes one reply before its deadline."""

from gatekit._codecs import CODECS, codec_for
from gatekit._hook.respond import LARGEST_PAYLOAD, respond
from gatekit._store.install import Install, install_for_shim
from gatekit._system import deadline, files, stdio
from gatekit._system.orjson_loader import preload_orjson

_SECONDS_TO_START = 20
_WARM_VARIABLE = "GATEKIT_WARM"  # The warm evaluator's client sets it.
_WARM_WAIT = 2  # The most seconds that it has waited.


def serve_shim(libraries: list[str], arguments: list[str]) -> None:
    install = install_for_shim(arguments[1:])
    is_built_in = install.host in CODECS  # A plugged-in codec is someone else's code.
    if is_built_in:
        preload_orjson(libraries)
    is_warm = bool(files.getenv(_WARM_VARIABLE))
    serve(install, arguments[0])
    if is_warm and is_built_in and files.stat(install.file(".sh")):  # It may have been uninstalled meanwhile.
        from gatekit._hook.warm.takeover import start_worker

        start_worker(install, libraries)


def serve(install: Install, event: str) -> None:
    deadline.start(_SECONDS_TO_START)
    progress = files.take_variable(_WARM_VARIABLE)

    def set_deadline(seconds: float) -> None:
        spent = _SECONDS_TO_START - deadline.seconds_left()  # The host's clock has been running meanwhile.
        spent += _WARM_WAIT if progress else 0
        deadline.move(min(seconds, codec_for(install.host).longest_hook - spent))

    payload, reply = read_payload(), None
    if progress:
        from gatekit._hook.warm.takeover import settle_request

        reply = settle_request(install, progress, event)
    if reply is None:
        _, reply = respond(install, payload, event, set_deadline)
    stdio.write_output(reply)


def read_payload() -> bytes:
    return stdio.read_input(LARGEST_PAYLOAD)
