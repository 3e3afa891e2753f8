"""File access for the hook process, on `posix` alone: importing `os` costs more than judging a call."""

import posix

from gatekit._text.paths import parent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from posix import stat_result

_PAGE = 4096
_READ_ONLY_DISK = 30  # EROFS, on Linux, macOS and the BSDs.
_TYPE_BITS, _REGULAR, _FOLDER = 0o170000, 0o100000, 0o040000


def getenv(name: str) -> str:
    return posix.environ.get(name.encode(), b"").decode(errors="surrogateescape")


def take_variable(name: str) -> str:
    """Return a variable, and keep it from the programs that we start."""
    if value := getenv(name):
        del posix.environ[name.encode()]
        posix.unsetenv(name)
    return value


def state_home() -> str:
    """Return gatekit's state folder. XDG is ignored: hosts strip its variables, or keep stale ones."""
    return home() + "/.local/state/gatekit"


def spare_home() -> str:
    """Return what stands in for the state folder where a host's sandbox forbids writing to that."""
    return home() + "/.cache/state/gatekit"


def spare_of(path: str) -> str:
    """Return the stand-in for a path in the state folder, or for any other path that path itself."""
    usual = state_home()
    return spare_home() + path[len(usual) :] if path.startswith(f"{usual}/") else path


def is_forbidden(error: OSError) -> bool:
    """Whether a write failed for lack of permission, as in a sandbox, and not of room or the like."""
    return isinstance(error, PermissionError) or error.errno == _READ_ONLY_DISK


def home() -> str:
    if found := getenv("HOME"):
        return found.rstrip("/")
    import pwd

    try:
        return pwd.getpwuid(posix.getuid()).pw_dir
    except KeyError:
        raise OSError("HOME is not set, and this user has no home folder. Set HOME to a folder") from None


def stat(path: str) -> "stat_result | None":
    try:
        return posix.stat(path)
    except (OSError, ValueError):
        return None


def exists(path: str) -> bool:
    """Whether there is anything by that name, if only a broken link."""
    try:
        return bool(posix.lstat(path))
    except (OSError, ValueError):
        return False


def version_of(path: str) -> str:
    """Return a text that changes when the file is written or replaced. Qwen Code compares the same three."""
    return f"{found.st_ino} {found.st_mtime_ns} {found.st_size}" if (found := stat(path)) else ""


def change_times(paths: "Iterable[str]") -> list[int] | None:
    """Return when each file last changed in any way, or None if one is missing."""
    try:
        return [posix.stat(path).st_ctime_ns for path in paths]
    except (OSError, ValueError):
        return None


def names_in(folder: str) -> list[str]:
    try:
        return posix.listdir(folder)
    except (OSError, ValueError):
        return []


def iterate(folder: str) -> "Iterator[str]":
    """Yield the paths in a folder one by one, so that a huge one need not be listed whole."""
    with posix.scandir(folder) as entries:
        yield from (entry.path for entry in entries)


def read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def read_regular(path: str) -> bytes:
    """Read a file that a repository may have made a link to a device, which would never end."""
    if posix.stat(path).st_mode & _TYPE_BITS not in (_REGULAR, _FOLDER):
        raise OSError(0, "It is not a regular file")
    return read(path)


def read_start(path: str, most: int) -> bytes | None:
    """Read up to `most` bytes of a regular file. Return None for a link or anything else."""
    try:
        if posix.lstat(path).st_mode & _TYPE_BITS != _REGULAR:
            return None
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    with open(path, "rb") as file:
        return file.read(most)


def create(path: str, flags: int) -> int:
    """Open `path` for writing, making it and its folders private to the user if they are new."""
    flags |= posix.O_WRONLY | posix.O_CREAT
    try:
        return posix.open(path, flags, 0o600)
    except FileNotFoundError:
        _make_folders(parent(path))
        return posix.open(path, flags, 0o600)


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[posix.write(descriptor, data) :]


def replace(path: str, data: bytes) -> None:
    """Write `path` so that a reader sees the old content or the new, never a part."""
    draft = f"{path}.{posix.urandom(4).hex()}.tmp"
    descriptor = create(draft, posix.O_EXCL)
    try:
        write_all(descriptor, data)
        posix.rename(draft, path)
    except BaseException:
        remove(draft)
        raise
    finally:
        posix.close(descriptor)


def overwrite(path: str, data: bytes) -> bool:
    """Write over the start of a file, which is twenty times as quick as replacing it. False if that fails.

    It takes at most a page, since a process can be killed between two.
    """
    if len(data) > _PAGE:
        return False
    try:
        descriptor = posix.open(path, posix.O_WRONLY)
        try:
            return posix.write(descriptor, data) == len(data)
        finally:
            posix.close(descriptor)
    except OSError:
        return False


def append(path: str, data: bytes, largest: int) -> None:
    """Add to a file. If that takes it past `largest` bytes, it is renamed to PATH.1."""
    descriptor = create(path, posix.O_APPEND)
    try:
        write_all(descriptor, data)
        if posix.fstat(descriptor).st_size > largest:
            posix.rename(path, f"{path}.1")
    finally:
        posix.close(descriptor)


def touch(path: str, modified_ns: int | None = None) -> None:
    posix.close(create(path, 0))
    if modified_ns is not None:
        posix.utime(path, ns=(modified_ns, modified_ns))


def link(path: str, target: str) -> None:
    remove(path)
    posix.symlink(target, path)


def discard(path: str) -> None:
    """Delete a file, or empty it if its folder is read-only."""
    try:
        remove(path)
    except PermissionError:
        posix.truncate(path, 0)


def remove(path: str) -> None:
    try:
        posix.unlink(path)
    except FileNotFoundError:
        pass


def remove_if_empty(folder: str) -> None:
    try:
        posix.rmdir(folder)
    except OSError:
        pass


def _make_folders(folder: str) -> None:
    if parent(folder) and not stat(parent(folder)):
        _make_folders(parent(folder))
    try:
        posix.mkdir(folder, 0o700)
    except FileExistsError:
        pass
