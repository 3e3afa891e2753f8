"""The worker's end of the files and named pipes through which shells reach it.

A caller takes slot N by creating the file N, writes its request there, and writes N to the pipe `bell`. Its
reply comes through the pipe N.reply. That pipe is replaced before the slot is freed, so none is used twice.
"""

import contextlib
import os
import select

_SLOTS = "01234567"


class Slots:
    def __init__(self, folder: str) -> None:
        os.mkdir(folder, 0o700)
        self._folder = folder
        self._bell = self._new_pipe("bell")
        self._replies = {slot: self._new_pipe(f"{slot}.reply") for slot in _SLOTS}

    def wait(self, seconds: float) -> str:
        """Return the next slot that holds a request, or "" if none comes in time."""
        is_rung = select.select([self._bell], [], [], seconds)[0]  # macOS cannot `poll` a named pipe.
        return os.read(self._bell, 1).decode() if is_rung else ""

    def is_any_taken(self) -> bool:
        """After a wait in vain, such a slot's caller has died before it could ring."""
        return any(os.path.exists(self.file(slot)) for slot in _SLOTS)

    def file(self, slot: str) -> str:
        return f"{self._folder}/{slot}"

    def reply(self, slot: str, line: bytes) -> None:
        """Send as much as fits in the pipe, and free the slot."""
        with contextlib.suppress(BlockingIOError):
            os.write(self._replies[slot], line)
        os.close(self._replies[slot])
        self._replies[slot] = self._new_pipe(f"{slot}.reply")
        os.unlink(self.file(slot))

    def _new_pipe(self, name: str) -> int:
        os.mkfifo(draft := f"{self._folder}/new", 0o600)
        descriptor = os.open(draft, os.O_RDWR | os.O_NONBLOCK)
        os.rename(draft, f"{self._folder}/{name}")
        return descriptor
