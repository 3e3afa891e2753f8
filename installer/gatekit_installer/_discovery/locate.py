"""Finds the install that a hook belongs to, when its shim could not."""

import contextlib
import os
from enum import Enum, auto
from pathlib import Path

from gatekit._facade.events import CannotJudgeError
from gatekit._facade.policy import PolicyError, project_root
from gatekit._facade.store import Install, copy_of, current_policy, drop_copy, files, git_root
from gatekit_installer._model.host import Host, Site
from gatekit_installer._model.target import load, policy_file_for
from gatekit_installer._options import Options
from gatekit_installer._records.ledger import Ledger, manifest_file
from gatekit_installer._records.manifest import REMOVED
from gatekit_installer._system.git import main_checkout, was_deleted_elsewhere


def install_for_hook(host: str, name: str | None, cwd: Path, options: Options) -> Install:
    """Return the install that a hook call belongs to. `name` is None for a hook wired or run by hand."""
    if name and (install := install_with_receipt(host, name, cwd, options.scope)):
        return install
    file = policy_file_for(cwd, options)
    found = _name_in(file, host, options)
    if name not in (None, found):
        raise PolicyError(
            str(file), None, f'this is the policy "{found}", and the files of "{name}" are gone'
        )
    install = Install(found, host, options.scope, str(project_root(cwd, file)), str(file))
    install.command = options.command
    return install


class Ending(Enum):
    """Why a hook that has no shim should judge nothing."""

    UNINSTALLED = auto()  # On this machine. A host that was running has kept the hook.
    LEFT_OVER = auto()  # By someone else, or for no reason that this machine knows of.


def ending_of_install(host: Host, name: str, cwd: Path, scope: str) -> Ending | None:
    """Return None if the install that a hook belongs to still stands, whether or not its files do."""
    installs = _candidates(host.name, name, cwd, scope)
    roots = [host.config_home()] if scope == "user" else [Path(each.root) for each in installs]
    sites = [Site(host, name, scope, root) for root in roots]
    for nearer, install in enumerate(installs):
        if is_uninstalled_by_colleague(install):
            drop_copy(install.file(".json"))
        places = (install.file(".json"), copy_of(install.file(".json")), install.file(".sh"))
        if found := next(filter(None, map(files.stat, places)), None):
            # If that is the main checkout's, an uninstall in this worktree since then overrules it.
            is_overruled = any(_was_uninstalled(site, found.st_mtime) for site in sites[:nearer])
            return Ending.UNINSTALLED if is_overruled else None
    if configs := [file for site in sites for file in site.files_with_hooks()]:
        return Ending.LEFT_OVER if scope == "project" and all(file.personal for file in configs) else None
    return Ending.UNINSTALLED if any(map(_was_uninstalled, sites)) else Ending.LEFT_OVER


def is_uninstalled_by_colleague(install: Install) -> bool:
    """Whether someone else's commit has deleted the receipt since this machine took its copy."""
    receipt = install.file(".json")
    return install.is_taken_away() and was_deleted_elsewhere(
        Path(install.root), Path(receipt), os.path.getmtime(copy_of(receipt))
    )


def _was_uninstalled(site: Site, since: float = 0) -> bool:
    manifest = Ledger().stored(site.install_id)
    return (
        bool(manifest and manifest.status == REMOVED)
        and manifest_file(site.install_id).stat().st_mtime > since
    )


def install_with_receipt(host: str, name: str, cwd: Path, scope: str) -> Install | None:
    """Return the install of this name that has a receipt around `cwd`."""
    for install in _candidates(host, name, cwd, scope):
        if install.follow_receipt():
            if not cwd.is_relative_to(install.root):  # It is the main checkout's.
                install.root = git_root(str(cwd))
            return install
    return None


def _candidates(host: str, name: str, cwd: Path, scope: str) -> list[Install]:
    """Return the places where a hook's install may be, nearest first."""
    top = Path(git_root(str(cwd)))
    # A linked worktree lacks what is not committed, yet hosts run the main checkout's hooks in it.
    roots = [top] if scope == "user" else [cwd, *cwd.parents, main_checkout(top)]
    return [Install(name, host, scope, str(root)) for root in roots]


def _name_in(file: Path, host: str, options: Options) -> str:
    try:
        return load(file).policy["name"]
    except PolicyError:
        unnamed = Install("", host, options.scope, "", str(file))
        unnamed.command = options.command
        with contextlib.suppress(CannotJudgeError):  # The last good policy stays in force here too.
            return current_policy(unnamed)[0]["name"]
        raise
