"""The worker's end of the files and named pipes through which shells reach it.

A caller takes slot N by creating the file N, writes its request there, and writes N to the pipe `bell`. It
then waits for a line from the pipe N.done. After a `+`, its reply is in N.reply, as an assignment: a shell
takes a script in blocks, and any other input a byte at a time. Both are replaced before the slot is freed, so
neither is used twice.
"""

import os
import select
import shlex

from gatekit._system import files

_SLOTS = "01234567"


class Slots:
    def __init__(self, folder: str) -> None:
        os.mkdir(folder, 0o700)
        self._folder = folder
        self._bell = self._new("bell", is_pipe=True)
        self._ends = {slot: self._new_ends(slot) for slot in _SLOTS}

    def wait(self, seconds: float) -> str:
        """Return the next slot that holds a request, or "" if none comes in time."""
        is_rung = select.select([self._bell], [], [], seconds)[0]  # macOS cannot `poll` a named pipe.
        return os.read(self._bell, 1).decode() if is_rung else ""

    def is_any_taken(self) -> bool:
        """After a wait in vain, such a slot's caller has died before it could ring."""
        return any(os.path.exists(self.file(slot)) for slot in _SLOTS)

    def file(self, slot: str) -> str:
        return f"{self._folder}/{slot}"

    def reply(self, slot: str, text: str | None) -> None:
        """Give the caller a reply, or tell it that there is none, and free the slot."""
        done, reply = self._ends[slot]
        if text is not None:
            files.write_all(reply, f"warm_reply={shlex.quote(text)}\n".encode())
        os.write(done, b"-\n" if text is None else b"+\n")
        os.close(done)
        os.close(reply)
        self._ends[slot] = self._new_ends(slot)
        os.unlink(self.file(slot))

    def _new_ends(self, slot: str) -> tuple[int, int]:
        return self._new(f"{slot}.done", is_pipe=True), self._new(f"{slot}.reply", is_pipe=False)

    def _new(self, name: str, *, is_pipe: bool) -> int:
        draft = f"{self._folder}/new"
        if is_pipe:
            os.mkfifo(draft, 0o600)
        descriptor = os.open(draft, os.O_RDWR | os.O_CREAT, 0o600)
        os.rename(draft, f"{self._folder}/{name}")
        return descriptor
