"""The cold path's part, where the client has brought no reply: settle its request, and start a worker."""

import sys
import time

from gatekit._hook.warm.request import WITHDRAWAL, WorkerOutcome, outcome_in
from gatekit._model.errors import OutOfTime
from gatekit._store import log
from gatekit._store.install import Install
from gatekit._store.sessions import Session
from gatekit._store.workers import client_file, worker_folder, worker_lock
from gatekit._system import daemon, files

_APPEND, _READ = 6, 7  # The client leaves its slot's file open as these.
_MAIN = "import sys; sys.path += sys.argv[3:]; from gatekit._hook.warm.worker import main; main()"


def settle_request(install: Install, progress: str, event: str) -> bytes | None:
    """Return the worker's reply if it has applied the event. If it has not, see to it that it never does.

    `progress` is "unasked", "declined", or the process id of a worker that did not answer.
    """
    if progress == "unasked":
        return None
    if progress.isdecimal():
        daemon.end(worker_lock(install), only=int(progress))
    try:
        files.write_all(_APPEND, WITHDRAWAL)
    except OSError:
        pass  # The disk is full, for the worker too.
    with open(_READ, "rb") as slot:
        slot.seek(0)  # `gatekit hook` may be standing in for an evaluator that has read it.
        outcome = outcome_in(slot.read())
    try:
        return _finish(outcome) if outcome else None
    except OutOfTime as error:  # The worker is stuck, and may not be signalled.
        from gatekit._hook.failures import as_cannot_judge, reply_to_error

        return reply_to_error(install, b"", event, str(as_cannot_judge(error)))


def _finish(outcome: WorkerOutcome) -> bytes | None:
    with Session(outcome.session) as session:  # The worker holds this lock until it has written all.
        if not outcome.is_saved(session.state.applied):
            return None
        if not log.has(lines := outcome.log.encode()):
            log.write(lines)
    return outcome.reply.encode()


def start_worker(install: Install, libraries: list[str]) -> None:
    if not files.stat(client_file()):
        return  # It has been turned off meanwhile.
    arguments = [worker_folder(install), str(time.time_ns()), *libraries]
    command = [sys.executable, "-I", "-S", "-X", "utf8", "-c", _MAIN, *arguments]
    try:
        daemon.start(worker_lock(install), command, {"HOME": files.home()})
    except OSError:
        pass  # A sandbox forbids it.
