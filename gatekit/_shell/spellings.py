"""Rewrites a command in one spelling, so that two ways to say the same thing compare as equal."""

from gatekit._shell.known.commands import NO_CLUSTERS, NO_DASHED_VALUES, OWN_COMMANDS, SHORT_FORMS, VALUED
from gatekit._shell.known.options import GLOBAL_OPTIONS
from gatekit._shell.programs import from_subcommand, program_name
from gatekit._shell.tree import Word


def with_values_attached(words: list[str]) -> list[str]:
    """Write `-xk a` and `-xka` as `-x -k=a`, for the options that are known to take a value."""
    name, spelled, ahead = program_name(words[0]), words[:1], words[:0:-1]
    valued, is_global = f"{VALUED.get(name, '')} {GLOBAL_OPTIONS.get(name, ('',))[0]}".split(), True
    has_clusters, takes_dashes = name not in NO_CLUSTERS.split(), name not in NO_DASHED_VALUES.split()
    while ahead and ahead[-1] != "--":
        word = ahead.pop()
        if is_global and not word.startswith(("-", "+")):
            valued, is_global = f"{VALUED.get(name, '')} {VALUED.get(f'{name} {word}', '')}".split(), False
        flags, option, value = _split_option(word, valued, has_clusters)
        if not value and option in valued and ahead and (takes_dashes or not ahead[-1].startswith("-")):
            value = ahead.pop()
        spelled += [flags] if flags or not word else []
        spelled += [f"{option}={value}" if value else option] if option else []
    return spelled + ahead[::-1]


def _split_option(word: str, valued: list[str], has_clusters: bool) -> tuple[str, str, str]:
    """Split a word into its leading flags, an option that takes a value, and what is attached to that."""
    if word in valued:
        return "", word, ""
    letters = word[1:] if word.startswith("-") else ""
    if not has_clusters:  # `mvn -Dx` attaches a value all the same.
        letters = letters[:1] if letters[:1].isupper() else ""
    for end, letter in enumerate(letters, 2):
        if not letter.isalnum():
            break
        if f"-{letter}" in valued or f"-{letter}?" in valued:
            return word[: end - 1] if end > 2 else "", f"-{letter}", word[end:].removeprefix("=")
    return word, "", ""


def with_full_subcommand(words: list[str]) -> list[str]:
    """Write `npm i` as `npm install`, and `docker image push` as `docker push`."""
    forms = SHORT_FORMS.get(program_name(words[0]), {})
    for at in range(1, len(words) if forms else 0):
        for full, others in forms.items():
            for spelling in map(str.split, [full, *others.split(", ")]):
                if words[at : at + len(spelling)] == spelling:
                    return [*words[:at], *full.split(), *words[at + len(spelling) :]]
        may_be_value = words[at - 1].startswith("-") and "=" not in words[at - 1] and words[at] != "run"
        if not (words[at].startswith(("-", "+")) or may_be_value):
            break
    return words


def split_git(words: list[str]) -> tuple[list[str], list[str]]:
    """Split git's words into the program with its own options, and the subcommand with its arguments."""
    rest = from_subcommand("git", [*map(Word, words)])
    return words[: len(words) - len(rest)], words[len(words) - len(rest) :]


def git_arguments(subcommand: list[str], arguments: list[str]) -> list[str]:
    """Return a subcommand's operands, then its options in full, then `--` and what follows it."""
    from gatekit._shell.git import Subcommand

    git = Subcommand([*map(Word, subcommand + arguments)])
    options = [f"{name}={value}" if value else name for name in git.options for value in git.values(name)]
    first, dashes = len(subcommand) - 1, git.dashes_at
    paths = [] if dashes is None else ["--", *git.operands[dashes:]]
    return git.operands[first:dashes] + options + paths


def installed_program(words: list[str]) -> list[str]:
    """Return the `vitest run` of `pnpm vitest run`, or nothing if that is one of pnpm's own commands."""
    name = program_name(words[0])
    rest = from_subcommand(name, [*map(Word, words)])
    if rest and rest[0].text == "run":
        rest = from_subcommand(name, rest)
    return [word.text for word in rest] if rest and rest[0].text not in OWN_COMMANDS[name].split() else []
