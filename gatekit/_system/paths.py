"""Where a path really leads: through symlinks, other spellings, wildcards, and a repository's worktrees."""

import posix

from gatekit._system import files
from gatekit._text.globs import is_glob, name_matches
from gatekit._text.paths import absolute, caseless, composed, parent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._text.paths import Folding

_MOST_LINKS = 40
_MOST_MATCHES = 1000


class DiskPaths:
    """A project's paths on disk, as first seen. The engine's `Paths` says what each method does."""

    def __init__(self, root: str, *, covers_every_repository: bool = False) -> None:
        self.root, self.real_root, self.home = root, resolve(root), files.home()
        self.covers_every_repository = covers_every_repository
        self._resolved: dict[str, str] = {}
        self._tops: dict[str, str] = {}
        self._ignores_case: dict[str, bool] = {}
        self._programs: dict[tuple[str, str | None], str] = {}
        self._may_ignore_case: bool | None = None

    def resolve(self, path: str) -> str:
        if path not in self._resolved:
            inner = path.removeprefix(self.root) if f"{path}/".startswith(f"{self.root}/") else None
            self._resolved[path] = resolve(path) if inner is None else resolve(inner, self.real_root)
        return self._resolved[path]

    def exists(self, path: str) -> bool:
        return bool(files.stat(path))

    def is_folder(self, path: str) -> bool:
        return bool(files.stat(f"{path}/"))

    def folding(self, path: str) -> "Folding | None":
        from gatekit._system import names

        if (folder := parent(path)) not in self._ignores_case:
            self._ignores_case[folder] = names.ignores_case(folder)
        if self._ignores_case[folder]:
            return caseless
        return composed if not path.isascii() and names.ignores_form(path) else None

    def may_ignore_case(self) -> bool:
        if self._may_ignore_case is None:  # The shim and opencode's plugin try the same names.
            tried = (f"{self.root}/.GATEKIT", f"{self.root}/.GIT", f"{self.home}/.LOCAL", "/BIN")
            self._may_ignore_case = any(map(files.exists, tried))
        return self._may_ignore_case

    def program(self, word: str, folder: str | None) -> str:
        if (key := (word, folder if "/" in word else None)) not in self._programs:
            self._programs[key] = self._find_program(*key)
        return self._programs[key]

    def _find_program(self, word: str, folder: str | None) -> str:
        start, slash, name = word.rpartition("/")
        if not slash:
            places = [each for each in files.getenv("PATH").split(":") if each.startswith("/")]
        elif folder or word.startswith(("/", "~/")):
            places = [absolute(start + slash, folder or "/", self.home)]
        else:
            return word
        found = next((each for each in places if files.exists(f"{each}/{name}")), None)
        return start + slash + _as_stored(found, name) if found and name else word

    def expand(self, path: str, fold: "Folding | None" = None) -> list[str]:
        found = [""]
        for part in path.split("/")[1:]:
            found = [
                f"{folder}/{name}"
                for folder in found
                for name in (files.names_in(folder or "/") if is_glob(part) else [part])
                if name == part or (name_matches(part, name, fold) and (part[0] == "." or name[0] != "."))
            ][:_MOST_MATCHES]
        return [*map(spelled, found)] if fold else found

    def worktree_of(self, path: str) -> str:
        folder = self.resolve(path)
        if self.covers_every_repository and (top := self.repository_around(folder)):
            return top
        while folder and folder != self.real_root:
            if (repository := repository_of(folder)) and repository == repository_of(self.real_root):
                return folder
            folder = parent(folder)
        return self.real_root

    def repository_around(self, path: str) -> str:
        if path not in self._tops:
            top = git_root(self.resolve(path))
            self._tops[path] = top if top != self.resolve(self.home) and files.stat(f"{top}/.git") else ""
        return self._tops[path]

    def worktrees(self) -> list[str]:
        if not (repository := repository_of(self.real_root)):
            return []
        found = [parent(repository)] if repository.endswith("/.git") else []
        for name in files.names_in(f"{repository}/worktrees"):
            try:
                found.append(parent(resolve(_path_in(f"{repository}/worktrees/{name}/gitdir", repository))))
            except OSError:
                continue
        return [*filter(self.is_folder, found)]


def resolve(path: str, start: str = "") -> str:
    """Take `..` and symlinks out of an absolute path, and spell it as the disk does. It need not exist.

    With a `start`, which has to be resolved, the path goes on from there.
    """
    done, ahead, followed = start.rstrip("/"), path.split("/")[::-1], 0
    while ahead:
        part = ahead.pop()
        if part == "..":
            done = parent(done)
        elif part in ("", "."):
            continue
        elif followed < _MOST_LINKS and (target := _link_target(f"{done}/{part}")):
            followed += 1
            ahead += target.split("/")[::-1]
            done = "" if target.startswith("/") else done
        else:
            done = f"{done}/{_as_stored(done, part)}"
    return done or "/"


def spelled(path: str) -> str:
    """Spell an absolute path as the disk does, and leave its symlinks in."""
    done = ""
    for part in path.split("/")[1:]:
        done = f"{done}/{_as_stored(done, part)}"
    return done


def git_root(start: str) -> str:
    """Return the top of the repository around `start`, or else `start`. The home folder never counts."""
    folder, home = start, resolve(files.home())
    while folder and folder != home:
        if files.stat(f"{folder}/.git"):
            return folder
        folder = parent(folder)
    return start


def repository_of(folder: str) -> str:
    """Return the git folder that all worktrees of `folder` share, or "" if it is not the top of one."""
    if not files.stat(f"{folder}/.git"):
        return ""
    try:
        own = _path_in(f"{folder}/.git", folder)
        return resolve(_path_in(f"{own}/commondir", own))
    except OSError:  # A main checkout or a submodule.
        return resolve(f"{folder}/.git")


def git_folder_of(worktree: str) -> str:
    """Return the folder with this worktree's own HEAD, or "" if it is not the top of one."""
    try:
        return _path_in(f"{worktree}/.git", worktree)
    except OSError as error:
        return f"{worktree}/.git" if isinstance(error, IsADirectoryError) else ""


def _path_in(file: str, folder: str) -> str:
    """Read one of git's files that only point somewhere else."""
    line = files.read(file).partition(b"\n")[0].decode(errors="surrogateescape")
    return absolute(line.removeprefix("gitdir: "), folder, files.home())


def _as_stored(folder: str, name: str) -> str:
    """Return a name as the disk has it. Where case is kept apart, an ASCII one takes one system call."""
    if name.isascii() and (name.swapcase() == name or not files.exists(f"{folder}/{name.swapcase()}")):
        return name
    from gatekit._system.names import stored_name

    return stored_name(folder, name)


def _link_target(path: str) -> str:
    try:
        return posix.readlink(path)
    except (OSError, ValueError):
        return ""
