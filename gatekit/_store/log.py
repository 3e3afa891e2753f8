"""The decision log: a JSON line for each refusal, opening, lift and error. No contents, no prompts."""

import time

from gatekit._system import files
from gatekit._text import json

_VERSION = 1
_LARGEST = 1 << 20


def log_path() -> str:
    return f"{files.state_home()}/log.jsonl"


def append(entries: list[dict[str, str]]) -> None:
    """Add entries to the log. One that cannot be written changes no verdict."""
    write(encode(entries))


def encode(entries: list[dict[str, str]]) -> bytes:
    return b"".join(
        json.dumps({"version": _VERSION, "time": time.time(), **entry}) + b"\n" for entry in entries
    )


def has(lines: bytes) -> bool:
    """Whether these lines, which their times make unique, have been written."""
    for file in (log_path(), f"{log_path()}.1", files.spare_of(log_path())):
        try:
            if lines in files.read(file):
                return True
        except OSError:
            continue
    return False


def write(lines: bytes) -> None:
    if not lines:
        return
    for file in (log_path(), files.spare_of(log_path())):
        try:
            files.append(file, lines, _LARGEST)
            return
        except OSError as error:
            if not files.is_forbidden(error):
                return
