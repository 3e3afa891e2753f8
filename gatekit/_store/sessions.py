"""A session's state on disk: one JSON file, changed under a lock.

It is in the state folder until a hook may not write there. It then moves to the spare folder, for good: a
file there is the only one that counts, for hooks, shims and commands alike.
"""

import time

from gatekit._model.state import SessionState
from gatekit._store.state_format import dump_state, parse_state
from gatekit._system import files
from gatekit._system.lock import FileLock
from gatekit._text.paths import parent

_PLAIN = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
_TICK, _PATIENCE = 0.005, 2  # Seconds.


class Session:
    """A session's file. `with` locks it and loads `state`, or leaves a fresh one with a `fault`."""

    def __init__(self, path: str) -> None:
        self.path, self.usual_path, self._spare = current_place(path), path, files.spare_of(path)
        self.state = SessionState(time.time())
        self._stored = b""
        self._lock = _lock_of(self.path)

    def __enter__(self) -> "Session":
        try:
            self._acquire()
        except OSError as error:
            self._cannot_write(error)
        except BaseException:
            self._lock.release()
            raise
        self._load()
        if self.path != self.usual_path:
            self._leave_usual_place()
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def read_unlocked(self) -> None:
        """Load `state` without the lock, which a stuck hook may hold. A read that met a save is repeated."""
        seen = b""
        self._load()
        while self.state.fault and self._stored != seen:
            seen, self.state.fault = self._stored, ""
            self._load()

    def save(self, for_shim: str, *, renew: bool = False) -> bool:
        """Write `state` if it has changed, or if `renew`, and return whether that worked.

        `for_shim` goes alone on the first line, which is all that a shim reads.
        """
        try:
            self._write(for_shim, renew=renew)
        except OSError as error:
            self._cannot_write(error)
            try:
                files.discard(self.path)  # It may say "open" for a gate that has just shut.
            except OSError:
                pass  # A shim does not trust a file that it cannot write.
            return False
        return True

    def _encode(self, for_shim: str) -> bytes:
        return b'{"shim":"%s",\n%s\n' % (for_shim.encode(), dump_state(self.state)[1:])

    def _is_stored(self, data: bytes) -> bool:
        return data == self._stored.rstrip(b" ")

    def _write(self, for_shim: str, *, renew: bool = False) -> None:
        data = self._encode(for_shim)
        if (renew or not self._is_stored(data)) and not self._overwrite(for_shim, data):
            files.replace(self.path, data)
        if written := files.stat(self.path):
            # A shim trusts the first line only while the state is no newer than its lock.
            self._lock.set_modified(written.st_mtime_ns)

    def _wait_for_lock(self) -> None:
        """End the warm evaluator if the wait is long. It may have been stopped with the lock in hand."""
        from gatekit._store.workers import client_file, end_workers

        since = time.monotonic()
        while files.stat(client_file()) and not self._lock.poll():
            time.sleep(_TICK)
            if time.monotonic() - since > _PATIENCE:
                end_workers()
                since = time.monotonic()

    def _acquire(self) -> None:
        try:
            self._lock.acquire(self._wait_for_lock)
        except OSError as error:
            if self.path == self._spare or not files.is_forbidden(error):
                raise
            self._lock = _lock_of(self._spare)
            try:
                self._lock.acquire()
            except OSError:
                self._lock = _lock_of(self.path)
                raise error from None  # That is the folder for the person to mend.
            self.path = self._spare

    def _leave_usual_place(self) -> None:
        """Carry over what the session had there, but for all that opens a gate.

        A sandbox cannot delete that file. So if the spare folder is emptied, it is read again, out of date.
        """
        if not self._stored and not self.state.fault:
            (earlier := Session(self.usual_path)).read_unlocked()
            if not earlier.state.is_new:
                self.state = earlier.state
                self.state.credits, self.state.lifted, self.state.running = {}, [], {}
            return
        try:
            files.remove(self.usual_path)
        except OSError:
            pass

    def _load(self) -> None:
        fault = self.state.fault
        try:
            self._stored = files.read(self.path)
            self.state = parse_state(self._stored)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError, RecursionError) as error:
            fault = f"the session's state in {self.path} is corrupt ({error}), so it starts afresh"
        self.state.fault = fault

    def _overwrite(self, for_shim: str, data: bytes) -> bool:
        """Write in place if the first line only gets shorter, so that a shim reading it misses nothing."""
        is_safe = for_shim and self._stored.startswith(b'{"shim":"' + for_shim.encode())
        return bool(is_safe and not self.state.fault) and files.overwrite(
            self.path, data.ljust(len(self._stored))
        )

    def _cannot_write(self, error: OSError) -> None:
        self.state.fault = (
            f"the session's state cannot be saved ({error.strerror}). "
            f"The user must make {parent(self.path)} writable, with room to spare"
        )


def current_place(path: str) -> str:
    """Return where a session's file is now, given its `session_path`."""
    return spare if files.stat(spare := files.spare_of(path)) else path


def _lock_of(path: str) -> FileLock:
    return FileLock(path.removesuffix(".json") + ".lock")


def session_path(folder: str, host: str, session: str) -> str:
    """Return a session's file. An id that is long, or has unusual characters, is hashed for it."""
    if len(session) > 100 or session.strip(_PLAIN):
        from _blake2 import blake2s

        session = "+" + blake2s(session.encode(errors="surrogatepass")).hexdigest()
    return f"{folder}/{host}.{session}.json"
