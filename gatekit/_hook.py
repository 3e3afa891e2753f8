"""The hook process: reads one payload, writes one reply, and leaves without tidying up.

Shims that users have committed call `from_shim`, so its name and arguments are a stored format.
"""

import _signal  # type: ignore[import-not-found]  # `signal` imports enum.
import posix
import sys

from gatekit import _files, _json
from gatekit._evaluate import OutOfTime, respond
from gatekit._install import Install
from gatekit._paths import git_root

_SECONDS_TO_START = 20


def from_shim() -> None:
    if sys.argv[3] != "1":  # A later gatekit's shim, which then gives the on_error reply.
        posix._exit(1)
    _json.preload_orjson(sys.argv[1:3])
    event, name, host, scope, root, policy_file, *baked = sys.argv[4:]
    install = Install(name, host, scope, git_root(root) if scope == "user" else root or "/", policy_file)
    install.command, install.digest, install.on_error = baked
    serve(install, event)
    posix._exit(0)


def serve(install: Install, event: str) -> None:
    _signal.signal(_signal.SIGALRM, _time_is_up)
    _set_deadline(_SECONDS_TO_START)
    _, reply = respond(install, read_payload(), event, _set_deadline)
    _files.write_all(1, reply)


def read_payload() -> bytes:
    """GATEKIT_HEAD holds what the shim has read. Standard input may be a socket, so it has no path."""
    parts = [posix.environ.get(b"GATEKIT_HEAD", b"")]
    try:
        while part := posix.read(0, 1 << 20):
            parts.append(part)
    except (OSError, OutOfTime):
        pass  # What did arrive is judged, or reported as cut short.
    return b"".join(parts)


def _set_deadline(seconds: float) -> None:
    _signal.setitimer(_signal.ITIMER_REAL, seconds)


def _time_is_up(*_: object) -> None:
    raise OutOfTime
