"""Finds git, and runs it so that it only reads and only sees the folder that it is given."""

from _stat import S_ISREG

from gatekit._system import disk
from gatekit._system.errors import ReadError, shown
from gatekit._system.processes import Finished, own_environment, run_together
from gatekit._watch.index_file import chosen_index

SYSTEM_FOLDERS = (
    b"/opt/homebrew/bin",
    b"/usr/local/bin",
    b"/usr/bin",
    b"/bin",
    b"/opt/local/bin",
    b"/run/current-system/sw/bin",
)

# These say where git's configuration and programs are. Its other variables redirect or reshape answers.
_KEPT_VARIABLES = (
    b"GIT_ATTR_NOSYSTEM",
    b"GIT_CONFIG_COUNT",
    b"GIT_CONFIG_GLOBAL",
    b"GIT_CONFIG_KEY_",
    b"GIT_CONFIG_NOSYSTEM",
    b"GIT_CONFIG_SYSTEM",
    b"GIT_CONFIG_VALUE_",
    b"GIT_EXEC_PATH",
)
_OWN_VARIABLES = {
    b"GIT_LITERAL_PATHSPECS": b"1",
    b"GIT_NO_LAZY_FETCH": b"1",
    b"GIT_OPTIONAL_LOCKS": b"0",
    b"LC_ALL": b"C",
}
# Overrides each setting that lets git miss an edit.
_OPTIONS = b"--work-tree=. -c core.fsmonitor= -c core.trustctime=true -c core.checkStat=default".split()

_BATCH_BYTES = 60_000
_BATCHES_AT_ONCE = 4


def find_git() -> bytes | None:
    for folder in (*own_environment().get(b"PATH", b"").split(b":"), *SYSTEM_FOLDERS):
        program = folder + b"/git"
        # A relative folder could name a program that came with the project.
        if folder.startswith(b"/") and disk.is_program(program):
            return program
    return None


def is_repository(folder: bytes) -> bool:
    return S_ISREG(disk.mode(folder + b"/.git", follow=True)) or disk.mode(folder + b"/.git/HEAD") != 0


class Answers:
    """What git has said while one event is judged, so that no question is put to it twice."""

    def __init__(self) -> None:
        self.by_command: dict[tuple[object, ...], Finished] = {}
        self.scopes: dict[bytes, list[list[bytes] | None]] = {}  # The top-level names asked about, by root.


class Git:
    def __init__(self, program: bytes, root: bytes, answers: Answers | None = None) -> None:
        self.program = program
        self.root = root
        self.answers = answers or Answers()
        self._environment = _OWN_VARIABLES.copy()
        for name, value in own_environment().items():
            if not name.startswith(b"GIT_") or name.startswith(_KEPT_VARIABLES):
                self._environment.setdefault(name, value)
        # Otherwise git passes over a damaged repository, and answers for one further up.
        self._environment[b"GIT_CEILING_DIRECTORIES"] = root + b"/.."
        if index := chosen_index(root):
            self._environment[b"GIT_INDEX_FILE"] = index

    def inside(self, root: bytes) -> "Git":
        """Return the same for a repository within this one."""
        return Git(self.program, root, self.answers)

    def run(self, *commands: list[bytes], about: object = None) -> list[Finished]:
        """Run at once those that have no answer yet. An answer holds only while `about` stays the same."""
        known, keys = self.answers.by_command, [(self.root, about, *command) for command in commands]
        if new := {key: command for key, command in zip(keys, commands, strict=True) if key not in known}:
            known.update(zip(new, self.run_afresh(*new.values()), strict=True))
        return [known[key] for key in keys]

    def run_afresh(self, *commands: list[bytes], feed: bytes = b"") -> list[Finished]:
        start = [self.program, b"-C", self.root, *_OPTIONS]
        return run_together([start + command for command in commands], self._environment, feed)

    def output(self, finished: Finished) -> bytes:
        if finished.code != 0:
            cause = " ".join(shown(finished.errors).split()) or f"exit status {finished.code}"
            raise ReadError(f"git failed in {shown(self.root)}", f": {cause}")
        return finished.output

    def ask(self, command: bytes) -> bytes:
        return self.output(*self.run(command.split())).strip()

    def ask_about(self, command: bytes, paths: list[bytes]) -> bytes:
        """Run `command` on any number of paths, in as many batches as they need, and return its output."""
        batches: list[list[bytes]] = []
        room = 0
        for path in paths:
            if room <= 0:
                batches.append([*command.split(), b"--"])
                room = _BATCH_BYTES
            batches[-1].append(path)
            room -= len(path) + 9  # Its terminator and its pointer count too.
        return b"".join(
            self.output(finished)
            for first in range(0, len(batches), _BATCHES_AT_ONCE)
            for finished in self.run(*batches[first : first + _BATCHES_AT_ONCE])
        )
