"""A slot's file: the caller's request, and then the worker's `WorkerOutcome` or the caller's withdrawal.

Each part ends with a NUL, which no shell variable can hold. Both sides append, and the first to do so counts.
"""

from gatekit._text import json

# All that judging, or git, reads of the caller's environment. A change here makes a new client format.
VARIABLES = (
    *("HOME", "PATH", "TMPDIR", "XDG_CONFIG_HOME", "DEVELOPER_DIR", "LD_LIBRARY_PATH", "SUDO_UID", "EMAIL"),
    *("GIT_ATTR_NOSYSTEM", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_SYSTEM", "GIT_EXEC_PATH"),
    "GIT_CONFIG_COUNT",  # Copilot CLI sets it.
    *(f"GIT_CONFIG_{part}_{number}" for number in range(4) for part in ("KEY", "VALUE")),
    *("CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CONFIG_DIR", "DEVIN_PROJECT_DIR", "PSModulePath", "PWD"),
)
WITHDRAWAL = b"withdrawn\0"
# A request's parts: the interpreter and its two paths, the evaluator's arguments, the payload, the variables.
_ARGUMENTS, _PAYLOAD = 3, 12
_PARTS = _PAYLOAD + 1 + len(VARIABLES)


class Request:
    def __init__(self, data: bytes) -> None:
        parts = data.split(b"\0")
        words = [part.decode(errors="surrogateescape") for part in parts[:_PAYLOAD]]
        self.runtime, self.arguments, self.payload = words[:_ARGUMENTS], words[_ARGUMENTS:], parts[_PAYLOAD]
        self.environment = dict(part.split(b"=", 1) for part in parts[_PAYLOAD + 1 : _PARTS] if part)
        self.is_withdrawn = parts[_PARTS:] != [b""]


class WorkerOutcome:
    """What the worker is about to do, so that the caller can finish it if the worker does not."""

    def __init__(self, reply: str, log: str, session: str, mark: str) -> None:
        self.reply, self.log, self.session = reply, log, session
        self.mark = mark  # It is saved along with the state. Empty if the state stays as it is.

    def is_saved(self, marks: list[str]) -> bool:
        """Whether a state with these marks has had the change. A mark is a worker's name and a count."""
        worker, _, count = self.mark.partition(" ")
        counts = [each.removeprefix(f"{worker} ") for each in marks if each.startswith(f"{worker} ")]
        return not self.mark or any(int(each) >= int(count) for each in counts)

    def encode(self) -> bytes:
        return json.dumps(vars(self)) + b"\0"


def outcome_in(data: bytes) -> WorkerOutcome | None:
    try:
        return WorkerOutcome(**json.loads(data.split(b"\0")[_PARTS]))
    except (IndexError, ValueError):
        return None
