"""Sets up and removes what hooks cache on this machine: where the evaluator is, and the compiled policy."""

import contextlib
import importlib.util
import os
import shlex
import shutil
import sys
from importlib.metadata import entry_points
from pathlib import Path

from gatekit._facade.events import PLUGIN_GROUP
from gatekit._facade.hook import bytecode_file, probed_extension, save_bytecode
from gatekit._facade.store import (
    LINK_ENDING,
    Install,
    Passes,
    Session,
    cache_folder,
    checks_folder,
    current_policy,
    drop_copy,
    files,
    keep_copy,
    log,
)
from gatekit_installer._apply import warm
from gatekit_installer._records.ledger import Ledger
from gatekit_installer._sessions.listing import sessions_of
from gatekit_installer._system.disk import remove_empty


def prepare(install: Install) -> None:
    """Tell shims which interpreter to start, and the folders that `python -S` would not search."""
    library, dependencies = _import_folder("gatekit"), [*_plugin_folders(), _import_folder("orjson")]
    record = os.fsencode(f"{sys.executable}\n{library}\n{':'.join(dependencies)}\n")
    # The second is for clones, worktrees and moved projects, which have none of their own yet.
    for folder in (cache_folder(install.policy_file), files.state_home()):
        files.replace(f"{folder}/runtime", record)
    save_bytecode(bytecode_file(files.state_home(), f"{library}/gatekit"))
    probed_extension([library, *dependencies])
    current_policy(install, stamp_at_once=True)
    keep_copy(install.file(".json"))
    _write_launcher(install.command)


def _write_launcher(command: str) -> None:
    """Write what a hook runs if it has no shim, and `command` is not on its PATH.

    It outlasts `uninstall`, since it is also how a running session learns that it is free.
    """
    launcher = Path(files.state_home(), "installs", command)
    script = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m gatekit_installer "$@"\n'
    files.replace(str(launcher), os.fsencode(script))
    launcher.chmod(0o700)


def _import_folder(module: str) -> str:
    spec = importlib.util.find_spec(module.partition(".")[0])
    origin = Path(spec.origin if spec and spec.origin else "/")
    return str(origin.parent.parent if origin.name == "__init__.py" else origin.parent)


def _plugin_folders() -> list[str]:
    """Return the folders of plugged-in codecs and of their entry points, which may differ."""
    plugins = entry_points(group=PLUGIN_GROUP)
    found = [_import_folder(plugin.module) for plugin in plugins]
    return sorted({*found, *(str(plugin.dist.locate_file("")) for plugin in plugins if plugin.dist)})


def forget(install: Install) -> None:
    """Delete an install's cache and sessions and, if it was the last one here, the shared files too."""
    warm.forget(install)
    with contextlib.suppress(OSError):
        drop_copy(install.file(".json"))
    Passes(install.root)  # It clears away what `check` has left in the project.
    home, cache = Path(files.state_home()), Path(cache_folder(install.policy_file))
    # Another scope may go by the same last good policy.
    is_shared = any(each.policy_file == install.policy_file for each in install.neighbours())
    stale = [*cache.glob(f"{install.host}.*")] if install.policy_file and not is_shared else []
    forgotten, sessions = sessions_of(install), install.sessions_folder()
    spare = Path(files.spare_home())
    with contextlib.suppress(OSError):
        _clear(cache, stale, "runtime", home)
        # In this order, or an outdated file in the state folder could come to count again.
        for folder, top in ((Path(sessions), home), (Path(files.spare_of(sessions)), spare)):
            _clear(folder, _files_of(forgotten, install.host, folder), "swept", top)
        if not (Ledger().manifests() or (home / "policies").exists()):
            shutil.rmtree(spare, ignore_errors=True)
            remove_empty([spare.parent])
            for folder in (home / "python", Path(checks_folder())):
                shutil.rmtree(folder, ignore_errors=True)
            for file in (home / "runtime", Path(log.log_path()), Path(log.log_path() + ".1")):
                file.unlink(missing_ok=True)


def _files_of(sessions: list[Session], host: str, folder: Path) -> list[Path]:
    ids = {each.state.session.encode() for each in sessions}
    links = [link for link in folder.glob(f"{host}.*{LINK_ENDING}") if link.read_bytes() in ids]
    states = [folder / Path(each.path).name for each in sessions]
    return links + [file.with_suffix(ending) for file in states for ending in (".json", ".lock", ".busy")]


def _clear(folder: Path, stale: list[Path], last_file: str, top: Path) -> None:
    """Delete some of a folder's files, `last_file` if no other is left, and empty folders below `top`."""
    for file in stale:
        file.unlink(missing_ok=True)
    if folder != top and [file.name for file in folder.glob("*")] == [last_file]:
        (folder / last_file).unlink()
    remove_empty(each for each in (folder, *folder.parents) if top in each.parents)
