"""Finds the install that a hook belongs to, when its shim could not."""

from pathlib import Path

from gatekit._cache import current_policy
from gatekit._event import CannotJudgeError
from gatekit._install import Install
from gatekit._paths import git_root
from gatekit._policy import PolicyError, project_root
from gatekit_installer._git import main_checkout
from gatekit_installer._options import Options
from gatekit_installer._target import load, policy_file_for


def install_for_hook(host: str, name: str | None, cwd: Path, options: Options) -> Install:
    """`name` is None for a hook that a person wired or runs by hand."""
    if name and (install := _by_receipt(host, name, cwd, options.scope)):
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


def _by_receipt(host: str, name: str, cwd: Path, scope: str) -> Install | None:
    top = Path(git_root(str(cwd)))
    for root in [top] if scope == "user" else [cwd, *cwd.parents]:
        if (install := Install(name, host, scope, str(root))).follow_receipt():
            return install
    # A linked worktree lacks what is not committed, yet hosts run the main checkout's hooks in it.
    if (install := Install(name, host, scope, str(main_checkout(top)))).follow_receipt():
        install.root = str(top)
        return install
    return None


def _name_in(file: Path, host: str, options: Options) -> str:
    """Through the cache, so that the last good policy stays in force here too."""
    unnamed = Install("", host, options.scope, "", str(file))
    unnamed.command = options.command
    try:
        return current_policy(unnamed)[0]["name"]
    except CannotJudgeError:
        return load(file)[1]["name"]  # Raises, with the file and line.
