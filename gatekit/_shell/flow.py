"""Control-flow state: what is known at each point of a line, whichever path led there."""

from gatekit._text.paths import LONGEST_PATH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from gatekit._shell.tree import Output, Source, Word

    Answer = TypeVar("Answer")
    Files = list[tuple[str, tuple[str, ...]]]
    # The states after a command: if it exited 0, and if it did not.
    Outcome = tuple["FlowState", "FlowState"]


class Fact:
    """The knowledge that one command passed, or that it failed, added to the facts known before it.

    Facts form a tree, so a state holds one pointer and no set, and what two paths agree on is their common
    ancestor. `_shortcut` skips 1, 3, 7, ... levels, which makes each climb logarithmic.
    """

    __slots__ = ("_depth", "_parent", "_shortcut")
    _depth: int
    _parent: "Fact"
    _shortcut: "Fact"

    def __init__(self, parent: "Fact | None" = None) -> None:
        if parent is None:
            self._depth, self._parent, self._shortcut = 0, self, self
            return
        near, far = parent._shortcut, parent._shortcut._shortcut
        self._depth, self._parent = parent._depth + 1, parent
        self._shortcut = far if parent._depth - near._depth == near._depth - far._depth else parent

    def implies(self, other: "Fact | None") -> bool:
        return other is not None and self._climb(other._depth) is other

    def shared_with(self, other: "Fact") -> "Fact":
        mine, theirs = self._climb(other._depth), other._climb(self._depth)
        while mine is not theirs:
            if mine._shortcut is theirs._shortcut:
                mine, theirs = mine._parent, theirs._parent
            else:
                mine, theirs = mine._shortcut, theirs._shortcut
        return mine

    def _climb(self, depth: int) -> "Fact":
        fact = self
        while fact._depth > depth:
            fact = fact._shortcut if fact._shortcut._depth >= depth else fact._parent
        return fact


class FlowState:
    """What holds on every path to one point of the line. A setting on which they differ is None."""

    __slots__ = ("failures", "folders", "options", "passes", "reachable", "unexpected")

    def __init__(self, passes: Fact, failures: Fact | None) -> None:
        self.passes = passes
        # None where every path leads through the failure of a command that is assumed to succeed.
        self.failures = failures
        # The current folder, the one for `cd -`, then those on the `pushd` stack.
        self.folders: tuple[str | None, ...] = ("", None)
        self.options: tuple[bool | None, bool | None] = (False, False)  # errexit, pipefail
        self.reachable = True
        # True right after such a failure. A join then takes the other path's folder: `cd x; ls` lists x.
        self.unexpected = False

    @property
    def cwd(self) -> str | None:
        return self.folders[0]

    @property
    def errexit(self) -> bool | None:
        return self.options[0]

    @property
    def pipefail(self) -> bool | None:
        return self.options[1]

    def copy(self, settings_from: "FlowState | None" = None) -> "FlowState":
        state, source = FlowState(self.passes, self.failures), settings_from or self
        state.folders, state.options, state.reachable = source.folders, source.options, self.reachable
        return state

    def unreachable(self) -> "FlowState":
        state = self.copy()
        state.reachable = False
        return state

    def unexpected_failure(self) -> "FlowState":
        """The state after a command fails that is assumed to succeed, such as `cd` or `echo`."""
        state = self.copy()
        state.failures, state.unexpected = None, True
        return state

    def join(self, other: "FlowState") -> "FlowState":
        if self.reachable != other.reachable:
            return self if self.reachable else other
        state = self.copy()
        state.passes = self.passes.shared_with(other.passes)
        if self.failures and other.failures:
            state.failures = self.failures.shared_with(other.failures)
        else:
            state.failures = self.failures or other.failures
        state.unexpected = self.unexpected and other.unexpected
        if self.unexpected != other.unexpected:
            state.folders = other.folders if self.unexpected else self.folders
        elif self.folders != other.folders:
            pairs = zip(self.folders, other.folders, strict=False)
            agreed = tuple([mine if mine == theirs else None for mine, theirs in pairs])
            state.folders = agreed if len(self.folders) == len(other.folders) else agreed[:2]
        if self.options != other.options:
            state.options = (
                self.errexit if self.errexit == other.errexit else None,
                self.pipefail if self.pipefail == other.pipefail else None,
            )
        return state


class Command:
    """One simple command that a line might run.

    index       its position in the scan
    forms       its words, once per layer from the outermost wrapper to the program itself
    words       the last of those as parsed, with their expansions
    program     the name of what those run, as `program_name` gives it. "" if there are none
    written     for a PowerShell cmdlet, its own words: the last form is then its Unix equivalent
    variables   each NAME=VALUE that stands before it, or that the line may have exported by then
    stdin       the text on its standard input, as far as the line shows it
    source      where that input comes from, if the line says
    output      the redirection that takes its standard output, if any
    cwd         "" for the line's start, else relative to that, absolute or under `~`; None if unknown
    kinds       what the program is: any of "read", "search" and "edit"
    operands    (path, kinds) for each literal operand that may be a file, joined with its folder.
                The path is "" for an edit of files that the line does not spell out
    redirects   the same for its redirections and those of enclosing commands
    removed     the operands that it takes away with all that is in them
    rewrites_tree  whether it may change any file of the project, like `git stash`
    incidental  whether it only sets the shell up, like `cd` or `export`
    is_optional whether it is in a branch, a loop or a function, or after `||`, and so may be skipped
    doubt       why the line's success does not prove this command's; None if it does
    decisive    whether the line's failure proves that this command ran and failed
    """

    __slots__ = (
        *("cwd", "decisive", "doubt", "forms", "incidental", "index", "kinds", "operands", "redirects"),
        *("removed", "is_optional", "output", "rewrites_tree", "source", "stdin", "variables", "words"),
        *("failed", "horizon", "passed", "peers", "premises", "program", "written", "_answers"),
    )

    def __init__(self, index: int, forms: list[list[str]], start: FlowState) -> None:
        self.index = index
        self.forms = forms
        self.words: list[Word] = []
        self.program = ""
        self.written: list[str] = []
        self.variables: tuple[str, ...] = ()
        self.stdin: Word | None = None
        self.source: Source | None = None
        self.output: Output | None = None
        self.cwd = start.cwd
        self.kinds: tuple[str, ...] = ()
        self.operands: Files = []
        self.redirects: Files = []
        self.removed: list[str] = []
        self.rewrites_tree = False
        self.incidental = self.is_optional = False
        self.doubt: str | None = None
        self.decisive = False
        self._answers: dict[object, Any] = {}

        # The scanner's own bookkeeping.
        self.premises = start.passes
        self.passed: Fact | None = None
        self.failed: Fact | None = None
        self.horizon = index  # Commands below this index may have started first.
        self.peers: tuple[range, ...] = ()  # Earlier pipeline stages: among the premises, yet concurrent.

    def __repr__(self) -> str:
        return f"<Command {self.index}: {self.forms}>"

    def once(self, question: object, work: "Callable[[], Answer]") -> "Answer":
        """Keep what `work` finds out. The engine asks again for each file that the command names."""
        if question not in self._answers:
            self._answers[question] = work()
        answer: Answer = self._answers[question]
        return answer

    def shown(self) -> str:
        """Return it as a message should quote it."""
        return " ".join(self.written or self.forms[-1]) if self.forms else "a redirection"

    def settings(self) -> list[str]:
        """Return its `variables`, and those that its wrappers are given, as in `env A=1`."""
        outer = [word for form in self.forms[:-1] for word in form if "=" in word]
        inner = {*self.forms[-1]} if outer else ()
        return [*self.variables, *[word for word in outer if word not in inner]]

    def follows(self, other: "Command") -> bool:
        """Whether this command can run only after `other` exited 0."""
        return self.premises.implies(other.passed) and not any(other.index in peer for peer in self.peers)

    def may_follow(self, other: "Command") -> bool:
        """Whether another command may have run before this one starts, or at the same time."""
        return other is not self and other.index < self.horizon

    def conclude(self, outcome: "Outcome") -> "Outcome":
        """Return `outcome` with the facts added that this command passed, or failed."""
        ok, failed = outcome[0].copy(), outcome[1].copy()
        self.passed = ok.passes = Fact(ok.passes)
        if failed.failures:
            self.failed = failed.failures = Fact(failed.failures)
        failed.unexpected = outcome[1].unexpected
        return ok, failed


def either(outcome: "Outcome") -> FlowState:
    """Join success and failure: the state for a next command that ignores the exit status."""
    state = outcome[0].join(outcome[1])
    return state.copy() if state.unexpected else state


def merge(first: "Outcome", second: "Outcome") -> "Outcome":
    return first[0].join(second[0]), first[1].join(second[1])


def locate(folder: str | None, path: str) -> str:
    """Join `path` to `folder`. Leave it as written if it is absolute or the folder is unknown."""
    return f"{folder.rstrip('/')}/{path}" if folder and not path.startswith(("/", "~")) else path


def enter(folder: str | None, path: str | None, logical: bool = False) -> str | None:
    """The folder after changing to `path`, or None if unknown. With `logical`, `..` works as in `cd`."""
    if path is None or "*" in path or "?" in path or (folder is None and not path.startswith(("/", "~"))):
        return None
    path = locate(folder, path)
    if len(path) > LONGEST_PATH:
        return None
    names: list[str] = []
    for name in path.split("/"):
        if logical and name == ".." and names and names[-1] != ".." and not names[-1].startswith("~"):
            names.pop()
        elif name not in ("", "."):
            names.append(name)
    return "/" * path.startswith("/") + "/".join(names)
