"""Finds globs that match nothing here. A gate built on one looks fine, and never does its job."""

from pathlib import Path

from gatekit._facade.policy import Gate, Policy, ReadError, Watched
from gatekit_installer._model.policy_queries import own_gates


def dead_globs(policy: Policy, root: Path) -> list[str]:
    found = (f'gate "{gate["name"]}": {fault}' for gate in own_gates(policy) for fault in _faults(gate, root))
    return [*dict.fromkeys(found)]


def _faults(gate: Gate, root: Path) -> list[str]:
    found = []
    for globs in (each["watch"] for each in gate["requirements"] if each["watch"]):
        try:
            if Watched(str(root), globs).is_empty():
                found.append(f"`watch` matches no file yet ({', '.join(globs)})")
        except ReadError as error:
            found.append(f"`watch` cannot be checked: {error}")
    for glob in (glob for matcher in gate["block"] for glob in matcher.get("path", ())):
        top = glob.lstrip("/").partition("/")[0]
        is_systems, is_projects = Path("/", top).exists(), (root / top).exists()
        if glob.startswith("//"):
            if is_projects and not is_systems:
                found.append(f"\"{glob}\" starts at the system's root. With one slash, it is the project's")
        elif glob.startswith("/") and is_systems and not is_projects:
            found.append(
                f"\"{glob}\" starts at the project's root, as in .gitignore, and not at the system's"
            )
    return found
