"""Turns the warm evaluator on and off, for this user on this machine."""

import os
import shlex
import shutil
from importlib.resources import files as resources
from pathlib import Path

from gatekit._facade.hook import (
    VARIABLES,
    client_file,
    daemon,
    end_workers,
    warm_folder,
    worker_folder,
    worker_lock,
)
from gatekit._facade.store import Install, files
from gatekit_installer._errors import InstallError
from gatekit_installer._system.disk import remove_empty


def turn_on() -> None:
    # The system's own first: one on the PATH may be a project's, or a slow wrapper.
    if not (sleep := shutil.which("sleep", path=os.defpath) or shutil.which("sleep")):
        raise InstallError("the warm evaluator needs the `sleep` program, which is not on the PATH")
    folder = Path(warm_folder())
    files.touch(probe := f"{folder}/probe")
    folder.chmod(0o700)
    try:
        files.remove(probe)
        os.mkfifo(probe)
    except OSError as error:
        raise InstallError(f"the warm evaluator needs named pipes in {folder}: {error.strerror}") from None
    files.remove(probe)
    client = (resources("gatekit") / "_hook/warm/client.sh").read_text()
    client = client.replace("@variables@", " ".join(f'"${{{name}+{name}=${name}}}"' for name in VARIABLES))
    files.replace(client_file(), os.fsencode(client.replace("@sleep@", shlex.quote(os.path.abspath(sleep)))))


def turn_off() -> None:
    try:
        files.remove(client_file())  # First: a worker that starts from now on finds it gone, and exits.
    finally:
        end_workers()
    shutil.rmtree(warm_folder(), ignore_errors=True)


def forget(install: Install) -> None:
    """End all workers, since its worktrees and earlier policies have their own. Hooks restart the others."""
    end_workers()
    shutil.rmtree(folder := Path(worker_folder(install)), ignore_errors=True)
    remove_empty(each for each in folder.parents if Path(warm_folder()) in each.parents)


def standing(install: Install) -> str:
    if not files.stat(client_file()):
        return "off"
    return "running" if daemon.holder(worker_lock(install)) else "idle"
