"""Reads the command lines of git, gh and glab as those programs do."""

from gatekit._model.git import COMMIT, PR, PUSH
from gatekit._shell.known.git import CONTINUED, DRY_COMMIT, LISTING, LOOKING, OPTIONS, PR_COMMANDS
from gatekit._shell.programs import from_subcommand, program_name
from gatekit._shell.tree import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._shell.flow import Command


class Subcommand:
    """A subcommand's options and operands. An option answers to its short name and to its long one."""

    def __init__(self, words: list[Word]) -> None:
        self.name = words[0].text
        self.options: dict[str, list[tuple[int, Word]]] = {}  # By full name: each use's place and value.
        self.operands: list[str] = []
        self.dashes_at: int | None = None  # How many operands came before `--`.
        # Whether there may be more to it: an option that is not listed, or words that are added as it runs.
        self.is_uncertain = False
        self._long_names: dict[str, str] = {}
        self._marks: dict[str, str] = {}  # By full name: "=", "?" or "".
        table = OPTIONS.get(" ".join([word.text for word in words[:2]]), OPTIONS.get(self.name, ""))
        for entry in table.split():
            letter, _, name = entry.rstrip("=?").rpartition(",")
            full = self._long_names[f"-{letter}"] = f"--{name}" if name[1:] else f"-{name}"
            self._marks[full] = entry[-1] if entry[-1] in "=?" else ""
        self._read(words[:0:-1])

    def has(self, *options: str) -> bool:
        """Whether any of these is in force. Of `--edit` and `--no-edit`, that is the later one."""
        return any(self._long_names.get(option, option) in self.options for option in options)

    def value(self, *options: str) -> str:
        """Return the last value of the first of these options that is in force, or ""."""
        return next((words[-1].text for option in options if (words := self.words_of(option))), "")

    def values(self, *options: str) -> list[str]:
        return [word.text for word in self.words_of(*options)]

    def words_of(self, *options: str) -> list[Word]:
        """Return the value of each use of these options, in order. `--no-message` drops those before it."""
        names = {self._long_names.get(option, option) for option in options}
        uses = [use for name in names for use in self.options.get(name, ())]
        return [word for _, word in sorted(uses, key=lambda use: use[0])]

    def _read(self, ahead: list[Word]) -> None:
        takes_options = True
        while ahead:
            word = ahead.pop()
            if word.text == "--" and self.dashes_at is None:
                self.dashes_at, takes_options = len(self.operands), False
            elif not (takes_options and word.text.startswith("-")) or word.text == "-":
                self.operands.append(word.text)
                self.is_uncertain |= is_computed(word.text) or "{" in word.text
            elif word.text == "--end-of-options":
                takes_options = False
            elif word.text.startswith("--"):
                given, equals, _ = word.text.partition("=")
                self._add(self._spell_out(given), word.after(len(given) + 1) if equals else None, ahead)
            else:
                self._read_cluster(word, ahead)

    def _read_cluster(self, word: Word, ahead: list[Word]) -> None:
        for end, letter in enumerate(word.text[1:], 2):
            name = self._long_names.get(f"-{letter}", f"-{letter}")
            if self._marks.get(name) and end < len(word.text):
                is_equals = self.name in PR_COMMANDS.values() and word.text[end] == "="  # Only git keeps it.
                self._add(name, word.after(end + is_equals), ahead)
                return
            self._add(name, None, ahead)

    def _spell_out(self, given: str) -> str:
        if given in self._marks or _negated(given) in self._marks:
            return given
        fitting = [name for name in (*self._marks, *map(_negated, self._marks)) if name.startswith(given)]
        self.is_uncertain |= len(fitting) != 1
        return fitting[0] if fitting else given

    def _add(self, name: str, attached: Word | None, ahead: list[Word]) -> None:
        value = attached or (ahead.pop() if ahead and self._marks.get(name) == "=" else Word())
        self.options.pop(_negated(name), None)
        self.options.setdefault(name, []).append((-len(ahead), value))


def _negated(name: str) -> str:
    if not name.startswith("--"):
        return ""
    return f"--{name[5:]}" if name.startswith("--no-") else f"--no-{name[2:]}"


class GitCommand(Subcommand):
    """A command of git, gh or glab in a shell line."""

    def __init__(self, command: "Command", words: list[Word]) -> None:
        super().__init__(words)
        self.command, self.program = command, command.program
        self.is_uncertain |= any(program_name(form[0]) in ("xargs", "find") for form in command.forms)

    def action(self) -> str:
        """Return COMMIT, PUSH or PR, or "" if it is none of them. A dry run is none."""
        if self.has("--help", "-h"):
            return ""
        if self.program != "git":
            is_create = self.name == PR_COMMANDS[self.program] and self.operands[:1] in (["create"], ["new"])
            return PR if is_create and self.values("--dry-run")[-1:] not in ([""], ["true"]) else ""
        if self.name == "push":
            return "" if self.has("--dry-run") else PUSH
        if self.name == "commit":
            return "" if self.has(*DRY_COMMIT) else COMMIT
        return COMMIT if self.name in CONTINUED and self.has("--continue") else ""

    def only_looks(self) -> bool:
        """Whether it changes no file, no ref, no setting and nothing in the index."""
        if self.name in ("config", "symbolic-ref"):
            return len(self.operands) < 2 and not self.has("--unset", "--unset-all", "--delete", "-d")
        if self.name in ("worktree", "submodule", "stash", "remote", "lfs", "notes"):
            return any(word in LISTING for word in self.operands[:1])
        return self.name in LOOKING.split()


def git_command(command: "Command") -> GitCommand | None:
    """Read a command of git, gh or glab. Return None for any other."""
    return command.once("git", lambda: _read(command))


def _read(command: "Command") -> GitCommand | None:
    if command.program != "git" and command.program not in PR_COMMANDS:
        return None
    words = from_subcommand("git" if command.program == "git" else "gh", command.words)
    return GitCommand(command, words) if words else None


def is_computed(text: str) -> bool:
    """Whether a variable or a substitution gives a part of an operand."""
    return "$" in text or "`" in text
