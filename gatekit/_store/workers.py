"""Where the warm evaluator keeps its files. There is one worker for each policy and host."""

from gatekit._store.install import Install
from gatekit._system import daemon, files


def warm_folder() -> str:
    return f"{files.state_home()}/warm"


def client_file() -> str:
    """Return the script that shims source. The warm evaluator is on for as long as it is there."""
    return f"{warm_folder()}/client-1.sh"


def worker_folder(install: Install) -> str:
    return f"{warm_folder()}/workers-1{install.policy_file}/{install.host}"


def worker_lock(install: Install) -> str:
    return f"{worker_folder(install)}/lock"


def end_workers() -> None:
    from pathlib import Path

    for lock in Path(warm_folder()).rglob("lock"):
        daemon.end(str(lock))
