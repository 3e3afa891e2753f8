"""Finds the checks that apply in a folder, and the worktree that they run in."""

import contextlib
from pathlib import Path

from gatekit._facade.events import CannotJudgeError
from gatekit._facade.policy import Check, Policy, PolicyError, nearest, project_root
from gatekit._facade.store import DiskPaths, current_policy
from gatekit_installer._discovery.selection import installs_around
from gatekit_installer._errors import InstallError
from gatekit_installer._model.target import load, policy_file_for
from gatekit_installer._options import Options


def checks_here(names: list[str], cwd: Path, scopes: list[Options]) -> tuple[list[Check], str]:
    """Return the named checks, or all, of every policy that is in force in `cwd`, and their worktree."""
    policies, worktree = policies_here(names, cwd, scopes)
    found = {each["key"] + name: each for policy in policies for name, each in policy["checks"].items()}
    return [each for each in found.values() if not names or each["name"] in names], worktree


def policies_here(names: list[str], cwd: Path, scopes: list[Options]) -> tuple[list[Policy], str]:
    """Return the policies in force in `cwd`, and their worktree. They must have checks, with these names."""
    found: dict[str, Policy] = {}
    root, first = None, scopes[0]
    try:
        file = policy_file_for(cwd, first)
        found, root = {str(file): load(file).policy}, project_root(cwd, file)
    except PolicyError:
        if first.policy or not any(install.receipt() for install in installs_around(cwd, scopes)):
            raise
    for install in () if first.policy else installs_around(cwd, scopes):
        with contextlib.suppress(CannotJudgeError):
            if install.receipt() and install.policy_file not in found:
                found[install.policy_file] = current_policy(install, only_looks=True)[0]
    known = [name for policy in found.values() for name in policy["checks"]]
    if not known:
        hint = ". `gatekit init` writes some" if first.command == "gatekit" else ""  # A vendor's has none.
        raise InstallError(f"no policy here has a [check.NAME]{hint}")
    if unknown := [name for name in names if name not in known]:
        raise UnknownCheckError(f'there is no check "{unknown[0]}". {nearest(unknown[0], known)}')
    paths = DiskPaths(str(root or cwd), covers_every_repository=not root or first.scope == "user")
    return [*found.values()], paths.worktree_of(str(cwd))


class UnknownCheckError(Exception):
    """A name that no policy here defines."""
