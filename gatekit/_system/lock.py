"""A lock between processes, which the system frees if its holder dies."""

import fcntl
import posix

from gatekit._system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class FileLock:
    def __init__(self, path: str) -> None:
        self._path = path
        self.descriptor: int | None = None

    def acquire(self, wait: "Callable[[], object] | None" = None) -> None:
        """Wait for the lock. `release` must follow, even if this raises.

        If the lock is held, `wait` is called first, and may `poll` it.
        """
        self.descriptor = files.create(self._path, 0)
        if not self.poll():
            if wait:
                wait()
            fcntl.flock(self.descriptor, fcntl.LOCK_EX)

    def poll(self) -> bool:
        assert self.descriptor is not None
        try:
            fcntl.flock(self.descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def try_acquire(self) -> bool:
        """Take the lock if it is free. That works on a read-only disk too, if its file is there."""
        is_there = files.stat(self._path)
        self.descriptor = posix.open(self._path, posix.O_RDONLY) if is_there else files.create(self._path, 0)
        if not self.poll():
            self.release()
        return self.descriptor is not None

    def release(self) -> None:
        if self.descriptor is not None:
            descriptor, self.descriptor = self.descriptor, None
            posix.close(descriptor)

    def set_modified(self, time_ns: int) -> None:
        if self.descriptor is not None:
            posix.utime(self.descriptor, ns=(time_ns, time_ns))
