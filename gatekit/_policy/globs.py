"""Reads a policy's lists of globs."""

import re

from gatekit._policy.table import Table


def read_globs(table: Table, key: str) -> list[str]:
    globs = [each for glob in table.strings(key) for each in _expand_braces(_spell_out_class(glob))]
    for glob in globs:
        if ".." in glob.removeprefix("!").split("/"):
            table.fail(key, f'"{glob}" leaves the project. Globs start at its root, at "~/" or at "//"', glob)
    if globs and all(glob.startswith("!") for glob in globs):
        table.fail(key, 'globs that start with "!" only take files away. Put "**" ahead of them')
    return globs


def read_repository_globs(table: Table, key: str) -> list[str]:
    """Read globs of files whose content is compared. Elsewhere they would silently match nothing."""
    for glob in (globs := read_globs(table, key)):
        if glob.removeprefix("!").startswith(("//", "~/")):
            table.fail(key, f'"{glob}" is outside the repository. These globs start at its root', glob)
    return globs


def _spell_out_class(glob: str) -> str:
    """Rewrite `*.[ch]` as `*.{c,h}`, which git can filter for us in a single pass."""
    return re.sub(r"(?<=\.)\[([a-z]{2,4})\]$", lambda found: f"{{{','.join(found[1])}}}", glob)


def _expand_braces(glob: str) -> list[str]:
    """Turn `*.{js,ts}` into two globs. gitignore has no braces, but people write them."""
    if not (found := re.search(r"(?<!\\)\{([^{}]*,[^{}]*)\}", glob)):
        return [glob]
    choices = (glob[: found.start()] + choice.strip() + glob[found.end() :] for choice in found[1].split(","))
    return [each for choice in choices for each in _expand_braces(choice)]
