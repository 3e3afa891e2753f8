"""The worker: answers requests one at a time, until it is idle, out of date or too large."""

import os
import shutil
import sys
import time
from pathlib import Path

from gatekit._hook.warm.draft import Declined, DraftReply
from gatekit._hook.warm.request import Request, WorkerOutcome
from gatekit._store import log
from gatekit._store.install import install_for_shim
from gatekit._store.workers import client_file
from gatekit._system import daemon, files, names
from gatekit._system.processes import own_environment
from gatekit._system.slots import Slots

_IDLE_SECONDS = 600
_TICK = 5
_MOST_MEMORY = 36 << 20
_CLOCK_TICK_NS = 20_000_000  # A file's times may lag behind the clock by this much.
_USUAL_FRAMES = sys.getrecursionlimit()  # The shell scanner raises that.


def main() -> None:
    folder, started, *libraries = sys.argv[1:]
    for leftover in Path(folder).glob("run-*"):
        shutil.rmtree(leftover, ignore_errors=True)
    worker = Worker(folder, int(started), libraries)
    try:
        worker.serve()
    finally:
        files.remove(f"{folder}/current")
        shutil.rmtree(f"{folder}/{worker.name}", ignore_errors=True)


class Worker:
    def __init__(self, folder: str, started_ns: int, libraries: list[str]) -> None:
        self.name = f"run-{os.urandom(4).hex()}"  # No caller of an earlier worker can meet one of ours.
        self._current, self._slots = f"{folder}/current", Slots(f"{folder}/{self.name}")
        self._runtime = [sys.executable, libraries[0], ":".join(libraries[1:])]
        self._code, self._count = _LoadedCode(started_ns), 0

    def serve(self) -> None:
        files.replace(self._current, f"{daemon.own_id()} {self.name}\n".encode())
        last_used = time.time()
        while files.stat(client_file()) and files.stat(self._current) and daemon.peak_memory() < _MOST_MEMORY:
            self._code.add_new_modules()
            if slot := self._slots.wait(_TICK):
                self._slots.reply(slot, self._answer(self._slots.file(slot)))
                last_used = time.time()
            elif abs(time.time() - last_used) > _IDLE_SECONDS or self._slots.is_any_taken():
                return

    def _answer(self, file: str) -> str | None:
        """Return the reply to a slot's request, or None to leave it to the cold path."""
        request, draft = Request(data := files.read(file)), DraftReply()
        if request.runtime != self._runtime or self._code.has_changed():
            sys.exit()  # The caller goes cold, and starts the next worker.
        own_environment().clear()
        own_environment().update(request.environment)
        names.forget_listings()
        sys.setrecursionlimit(_USUAL_FRAMES)
        try:
            if request.is_withdrawn:
                raise Declined
            os.chdir(request.environment[b"PWD"])  # A call may name /proc/self/cwd.
            draft.judge(install_for_shim(request.arguments[1:]), request.payload, request.arguments[0])
            self._commit(draft, file, len(data))
        except Declined:
            return None
        finally:
            os.chdir("/")
            if draft.session:
                draft.session.close()
        return draft.reply.decode()

    def _commit(self, draft: DraftReply, file: str, request_size: int) -> None:
        """Say what is about to be done, and then do it, unless the caller has given up meanwhile.

        A failure to write ends the worker, so a later mark of ours proves that all earlier ones were saved.
        """
        if not (session := draft.session):
            return
        self._count += 1
        mark = session.mark_if_changed(self.name, self._count)
        outcome = WorkerOutcome(draft.reply.decode(), draft.log.decode(), session.path, mark).encode()
        with open(file, "ab", buffering=0) as slot:
            if slot.write(outcome) != len(outcome) or slot.tell() != request_size + len(outcome):
                raise Declined
        session.commit()
        log.write(draft.log)


class _LoadedCode:
    """The files of Python, orjson and gatekit that this process runs, and when each last changed."""

    def __init__(self, started_ns: int) -> None:
        self._started, self._modules = started_ns - _CLOCK_TICK_NS, 0
        self._times: dict[str, int] = {}

    def add_new_modules(self) -> None:
        if len(sys.modules) == self._modules:
            return
        self._modules = len(sys.modules)
        ours = [module for name, module in sys.modules.items() if name.startswith(("gatekit", "orjson"))]
        for file in {sys.executable, *(each.__file__ or "" for each in ours)} - self._times.keys():
            changed = os.stat(file).st_ctime_ns
            # One that has changed since the start may have done so after it was loaded.
            self._times[file] = 0 if self._started < changed <= time.time_ns() else changed

    def has_changed(self) -> bool:
        return files.change_times(self._times) != [*self._times.values()]
