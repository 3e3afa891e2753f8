"""The checks that a recipe's gate waits for: those that the policy has, and the tables for new ones."""

import tomllib
from dataclasses import replace

from gatekit._facade.policy import path_matches
from gatekit_installer._editing.parsed import strings, table
from gatekit_installer._init.finder.languages import BY_ENDING
from gatekit_installer._init.finder.model import FoundCheck
from gatekit_installer._init.finder.workspaces import anchored
from gatekit_installer._init.folder import Folder
from gatekit_installer._init.quoting import printable, toml

_WIDTH = 110


def existing_checks(source: str, root: Folder) -> list[FoundCheck]:
    """Return a valid policy's checks. One's `example` is "" if no file here calls for gatekit to run it."""
    found = []
    for name, keys in table(tomllib.loads(source), "check").items():
        check = FoundCheck(name, keys["run"], strings(keys.get("watch")), strings(keys.get("each")), None, "")
        files = (*map(str, root.sources), *root.files) if keys.get("run_by") != "agent" else ()
        code_first = sorted(files, key=lambda file: not file.endswith(tuple(BY_ENDING)))
        found.append(replace(check, example=next((file for file in code_first if watches(check, file)), "")))
    return found


def watches(check: FoundCheck, file: str) -> bool:
    """Whether a change to a file, given from the project's root, calls for a check."""
    parts = file.split("/")
    depths = {glob.strip("/").count("/") + 1 for glob in check.each} or {0}
    return any(
        (not depth or path_matches(anchored(check.each), "/".join(parts[:depth])))
        and path_matches([*check.watch] or ["**"], "/".join(parts[depth:]))
        for depth in depths
        if depth < len(parts)
    )


def render_check(check: FoundCheck) -> str:
    comment = printable(f"From {check.source}." if check.source else "Given to `gatekit init`.")
    lines = [f"# {comment}", f"[check.{check.name}]"]
    lines += [_list("each", check.each)] if check.each else []
    return "\n".join([*lines, f"run = {toml(check.run)}", _list("watch", check.watch), ""])


def _list(key: str, values: tuple[str, ...]) -> str:
    """Format a key and its list, over several lines if one would be too long."""
    if len(line := f"{key} = {toml([*values])}") <= _WIDTH:
        return line
    rows = [" "]
    for item in (f" {toml(value)}," for value in values):
        if len(rows[-1] + item) > _WIDTH:
            rows.append(" ")
        rows[-1] += item
    return "\n".join([f"{key} = [", *rows, "]"])
