"""Finds the commands that a program runs beside its own work, as `find -exec` and `git rebase -x` do.

Unlike with a wrapper, the program's status says nothing about theirs.
"""

from gatekit._shell.known.commands import (
    ALWAYS_SOUGHT,
    HANDING_ON,
    MENTIONING,
    NEVER_HANDING_ON,
    OWN_COMMANDS,
)
from gatekit._shell.known.files import FIND_ACTIONS, NO_FILES, PROGRAMS
from gatekit._shell.known.options import GLOBAL_OPTIONS
from gatekit._shell.known.wrappers import SHELLS, WRAPPERS
from gatekit._shell.patterns import form_matches, same_program
from gatekit._shell.programs import from_subcommand, joined, read_arguments
from gatekit._shell.tree import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class SideCommand:
    def __init__(self, words: list[Word], doubt: str, *, is_elsewhere: bool = False) -> None:
        self.words, self.doubt = words, doubt
        self.is_elsewhere = is_elsewhere  # Whether it runs in folders that the line does not show.


def side_commands(name: str, words: list[Word]) -> list[SideCommand]:
    """Return the commands that a known program is told to run."""
    if name == "find":
        return _of_find(words)
    return _of_git(from_subcommand(name, words)) if name == "git" else []


def guessed_command(
    name: str, words: list[Word], sought: list[list[str]], spend: "Callable[[int], None]"
) -> SideCommand | None:
    """Return the rest of an unknown program's words, from where they spell one of the `sought` patterns."""
    texts = [word.text for word in words]
    by_program: dict[str, list[list[str]]] = {}
    for pattern in sought + [each.split() for each in ALWAYS_SOUGHT]:
        by_program.setdefault(pattern[0], []).append(pattern)
    for at in range(_first_handed_on(name, texts), len(texts) - 1):
        if texts[at] in MENTIONING and texts[at] not in by_program:
            break
        for program, patterns in by_program.items():
            if same_program(program, texts[at]):
                rest = texts[at:]
                spend(len(rest) * len(patterns))
                if any(form_matches(pattern, rest) for pattern in patterns):
                    return SideCommand(words[at:], f"`{name}` is not among the policy's `wrappers`")
    return None


def _first_handed_on(name: str, texts: list[str]) -> int:
    """Return where a command may start among a program's words, which is their end if nowhere."""
    if name in OWN_COMMANDS:  # `pnpm rm -r x` is no `rm -r`.
        words = from_subcommand(name, [*map(Word, texts)])
        return len(texts) if words and words[0].text in OWN_COMMANDS[name].split() else 1
    if markers := HANDING_ON.get(name, "").split():
        return next((at + 1 for at, text in enumerate(texts) if text in markers), len(texts))
    if name in HANDING_ON:  # An interpreter, whose script may be a wrapper.
        return len(texts) if texts[1].startswith("-") else 2
    is_known = name in PROGRAMS or name in GLOBAL_OPTIONS or name in SHELLS or name == "find"
    is_known = is_known or name in f"{NO_FILES} {NEVER_HANDING_ON}".split()
    return len(texts) if is_known or (name in WRAPPERS and not WRAPPERS[name].after) else 1


def _of_find(words: list[Word]) -> list[SideCommand]:
    found: list[SideCommand] = []
    action: list[Word] | None = None
    for word in words:
        if action is None:
            if word.text in FIND_ACTIONS:
                doubt = "`find` can exit 0 without it having passed"
                found.append(SideCommand(action := [], doubt, is_elsewhere=word.text.endswith("dir")))
        elif word.text == ";" or (word.text == "+" and action and action[-1].text == "{}"):
            action = None
        else:
            action.append(word)
    return found


def _of_git(words: list[Word]) -> list[SideCommand]:
    name = words[0].text if words else ""
    doubt = f"`git {name}` can exit 0 without it having passed"
    if name == "rebase":
        from gatekit._shell.git import Subcommand

        return [SideCommand(_in_shell(script), doubt) for script in Subcommand(words).words_of("--exec")]
    rest = read_arguments(words, "", anywhere=False)[1]
    if not rest or (name, rest[0].text) not in (("submodule", "foreach"), ("bisect", "run")):
        return []
    rest = read_arguments(rest, "", anywhere=False)[1]
    if name == "submodule" and rest and not rest[0].text.isalnum():  # Its first word is code.
        rest = _in_shell(joined(rest))
    return [SideCommand(rest, doubt, is_elsewhere=name == "submodule")] if rest else []


def _in_shell(script: Word) -> list[Word]:
    return [Word("sh"), Word("-c"), script]
