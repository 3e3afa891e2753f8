"""The installer's git queries."""

import os
import subprocess
from pathlib import Path

from gatekit._facade.store import DiskPaths, repository_of
from gatekit_installer._system.folders import real_path
from gatekit_installer._system.programs import on_path


def is_tracked(file: Path) -> bool:
    """Whether `file`, or a file in it, is tracked by whichever repository holds it, as one of dotfiles."""
    top = next((folder for folder in file.parents if (folder / ".git").exists()), None)
    if not top:
        return False
    name = str(file.relative_to(top))
    if fold := DiskPaths(str(top)).folding(str(file)):  # Git may have it in any spelling that the disk takes.
        tracked, start = fold(_git(top, "ls-files", "-z")).split("\0"), f"{fold(name)}/"
        return any(f"{each}/".startswith(start) for each in tracked)
    return bool(_git(top, "--literal-pathspecs", "ls-files", "--", name))


def committed_link_out(root: Path, file: Path) -> Path | None:
    """Return a link, on the way to a project's file, by which the repository sends a write elsewhere."""
    for link in (each for each in (file, *file.parents) if root in each.parents and each.is_symlink()):
        target = real_path(link)
        if (not target.is_relative_to(root) or ".git" in target.relative_to(root).parts) and is_tracked(link):
            return link
    return None


def was_deleted_elsewhere(root: Path, file: Path, since: float) -> bool:
    """Whether the last commit below HEAD to touch `file` deleted it, is this new, and was not made here."""
    log = ("--literal-pathspecs", "log", "-1", "--no-renames", "--no-show-signature", "--name-status")
    output = _git(root, *log, "--format=%H", f"--since=@{int(since)}", "--", str(file))
    commit, *change = output.split() or [""]
    if change[:1] != ["D"]:
        return False
    moves = _git(root, "reflog", "--no-show-signature", "--format=%H %gs")
    return not any(f"{commit} {action}" in moves for action in ("commit", "revert"))


def ignored(root: Path, names: list[str]) -> list[str]:
    return _git(root, "check-ignore", "--", *names).splitlines()


def project_files(root: Path) -> list[str]:
    return _git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")[:-1]


def default_branch(root: Path) -> str:
    if remote := _git(root, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD").strip():
        return remote.removeprefix("origin/")
    usual = _git(root, "branch", "--list", "--format=%(refname:short)", "main", "master", "trunk").split()
    return usual[0] if usual else _git(root, "branch", "--show-current").strip()


def _git(top: Path, *arguments: str) -> str:
    """Run git in the top folder of a work tree, and return its output. Anywhere else that is empty.

    A clone cannot bring a `.git`, but any other folder of it may pose as a bare repository, whose config
    names commands.
    """
    if not ((top / ".git").exists() and (git := on_path("git"))):
        return ""
    moved = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {name: value for name, value in os.environ.items() if name not in moved}
    environment["GIT_CEILING_DIRECTORIES"] = str(top.parent)
    command = [git, "-c", "core.fsmonitor=", "-c", "safe.bareRepository=explicit", *arguments]
    try:
        return os.fsdecode(subprocess.run(command, cwd=top, env=environment, capture_output=True).stdout)
    except OSError:
        return ""


def exclude_file(root: Path) -> Path | None:
    if not (repository := repository_of(str(root))):
        return None
    folder = Path(repository)
    if folder.is_file():  # In a submodule, .git is a file that points at the repository.
        folder = (root / os.fsdecode(folder.read_bytes()).strip().removeprefix("gitdir: ")).resolve()
    return folder / "info" / "exclude" if folder.is_dir() else None


def main_checkout(root: Path) -> Path:
    """Return the main checkout if `root` is a linked worktree, and otherwise `root` itself."""
    repository = Path(repository_of(str(root)))
    return repository.parent if repository.name == ".git" else root
