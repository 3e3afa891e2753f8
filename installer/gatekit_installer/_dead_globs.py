"""Globs that match nothing here. A gate built on one looks fine, and never does its job."""

from pathlib import Path

from gatekit._types import Gate, Policy
from gatekit._watch import Watched, WatchError


def dead_globs(policy: Policy, root: Path) -> list[str]:
    gates = [gate for gate in policy["gates"] if not gate["built_in"]]
    return [
        f'gate "{gate["name"]}": {fault}' for gate in gates for fault in dict.fromkeys(_faults(gate, root))
    ]


def _faults(gate: Gate, root: Path) -> list[str]:
    found = []
    for globs in (each["watch"] for each in gate["requirements"] if each["watch"]):
        try:
            if Watched(str(root), globs).is_empty():
                found.append(f"`watch` matches no file yet ({', '.join(globs)})")
        except WatchError as error:
            found.append(f"`watch` cannot be checked: {error}")
    for glob in (
        glob for matcher in gate["block"] for glob in matcher.get("path", ()) if glob.startswith("/")
    ):
        top = glob.split("/")[1]
        if Path("/", top).exists() and not (root / top).exists():
            found.append(
                f"\"{glob}\" starts at the project's root, as in .gitignore, and not at the system's"
            )
    return found
