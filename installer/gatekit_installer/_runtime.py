"""What only this machine knows, and can make again: where the evaluator is, and the compiled policy."""

import compileall
import contextlib
import importlib.util
import os
import shutil
import sys
from pathlib import Path

import gatekit
from gatekit import _files, _json, _log
from gatekit._cache import current_policy
from gatekit._install import Install, cache_folder
from gatekit_installer._disk import remove_empty
from gatekit_installer._sessions import sessions_of


def prepare(install: Install) -> None:
    """Tell shims which interpreter to start, and the folders that `python -S` would not search."""
    package = Path(gatekit.__file__).parent
    orjson = importlib.util.find_spec("orjson")
    libraries = [
        str(package.parent),
        str(Path(orjson.origin if orjson and orjson.origin else package / "x").parent.parent),
    ]
    record = os.fsencode("".join(f"{line}\n" for line in (sys.executable, *libraries)))
    # The second is for clones, worktrees and moved projects, which have none of their own yet.
    for folder in (cache_folder(install.policy_file), _files.state_home()):
        _files.replace(f"{folder}/runtime", record)
    compileall.compile_dir(package, quiet=2)
    _json.accepts_stand_ins(libraries)
    current_policy(install)


def forget(install: Install, *, is_last: bool) -> None:
    """`is_last`: no other install is left on this machine."""
    home, cache = Path(_files.state_home()), Path(cache_folder(install.policy_file))
    files = [*cache.glob(f"{install.host}.*")] if install.policy_file else []
    for session in sessions_of(install):
        files += [Path(session.path), Path(session.path).with_suffix(".lock")]
    sessions = Path(install.sessions_folder())
    with contextlib.suppress(OSError):
        for file in files:
            file.unlink(missing_ok=True)
        for folder, last_file in ((cache, "runtime"), (sessions, "swept")):
            if folder != home and [file.name for file in folder.glob("*")] == [last_file]:
                (folder / last_file).unlink()
        remove_empty(
            each for folder in (cache, sessions) for each in (folder, *folder.parents) if home in each.parents
        )
        if is_last and not (home / "policies").exists():
            shutil.rmtree(home / "orjson", ignore_errors=True)
            for file in (home / "runtime", Path(_log.log_path()), Path(_log.log_path() + ".1")):
                file.unlink(missing_ok=True)
