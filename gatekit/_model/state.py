"""What a session has done so far, as far as its gates care."""

_CONTAINERS = (dict, list)


class Credit:
    """A success that counts toward a requirement."""

    def __init__(self, time: float, fingerprint: str) -> None:
        self.time = time
        self.fingerprint = fingerprint  # Of the watched files when the call began.


class RunningCall:
    """What the hook before a call noted for the hook after it."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.fingerprints: dict[str, str] = {}  # By requirement, or by a check's slot.
        self.doubts: dict[str, str] = {}  # By requirement: why the call can earn nothing, however it ends.
        self.heads: dict[str, str] = {}  # By worktree: HEAD, before a commit that may hold unseen changes.
        # By a credit's key and worktree: what the call's failure would take back, until it is heard of again.
        self.set_aside: dict[str, Credit] = {}

    def copy(self) -> "RunningCall":
        twin = RunningCall(self.folder)
        twin.fingerprints, twin.doubts = self.fingerprints.copy(), self.doubts.copy()
        twin.heads, twin.set_aside = self.heads.copy(), self.set_aside.copy()
        return twin

    def requirements(self) -> set[str]:
        return {*self.fingerprints, *self.doubts}


class PastVerdict:
    """The answer to a payload that may come a second time."""

    def __init__(self, digest: str, decision: str, reason: str) -> None:
        self.digest, self.decision, self.reason = digest, decision, reason


class SessionState:
    def __init__(self, started: float) -> None:
        self.root = ""
        self.session = ""
        self.started = started
        self.credits: dict[str, dict[str, Credit]] = {}  # By requirement, then by worktree.
        self.uses: dict[str, int] = {}  # Calls that have passed: by credit, or by a gate that started open.
        self.baselines: dict[str, str] = {}  # Fingerprints of watched files at the session's start.
        self.running: dict[str, RunningCall] = {}  # By the call's id.
        self.reset: list[str] = []  # Gates that started open, and have been shut.
        self.lifted: list[str] = []  # Gates that the person has opened.
        self.refusals: dict[str, int] = {}  # By gate: how many in this turn.
        self.streaks: dict[str, int] = {}  # By gate: how many in a row.
        self.told: list[str] = []  # Notices that the person has had.
        self.reminded = False  # Whether an [[on]] command has continued this turn.
        # Text that waits for an event that can carry it to the model, and the gate that it is about, if any.
        self.held: dict[str, str] = {}
        self.owed: dict[str, str] = {}  # By the call's id: the `[[on]]` commands that have yet to follow it.
        self.judged: dict[str, PastVerdict] = {}
        self.worktrees: list[str] = []  # Those that it has worked in, where a stop needs checks.
        self.has_other_worktrees = False  # Whether there are any that it has not.
        self.applied: list[str] = []  # The last request that each warm evaluator has saved here.
        # These two are not stored.
        self.is_new = True
        self.fault = ""  # Why the state could not be read or cannot be saved.

    def copy(self) -> "SessionState":
        """Return a state that can be changed without changing this one."""
        twin = object.__new__(SessionState)
        twin.__dict__ = {
            name: value.copy() if type(value) in _CONTAINERS else value for name, value in vars(self).items()
        }
        twin.credits = {key: each.copy() for key, each in self.credits.items()}
        twin.running = {key: each.copy() for key, each in self.running.items()}
        return twin

    def awaited_requirements(self) -> set[str]:
        """Return the requirements that calls under way may meet."""
        return {key for call in self.running.values() for key in call.requirements()}
