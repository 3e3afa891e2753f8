"""`replay`: plays past sessions against a policy, with the real engine and an imagined repository.

`player` takes one session through the engine. `environment` answers the engine's questions from what the
history has shown, which `past_call` and `effects` keep up to date. `report` adds up the verdicts.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from gatekit._facade.policy import compile_policy, read_source
from gatekit._facade.store import git_root
from gatekit_installer._discovery.past_sessions import is_in_project
from gatekit_installer._history.model import PastSession, Reading
from gatekit_installer._hosts.histories import HISTORIES
from gatekit_installer._model.target import ANY_HOST
from gatekit_installer._replay.paths import PastPaths
from gatekit_installer._replay.player import Played, Player
from gatekit_installer._replay.report import ReplayReport, Tally


class Replay:
    """One policy, for the project at `root`. With None, as in user scope, it is for every repository."""

    def __init__(self, file: Path, root: Path | None, command: str, since: float = 0) -> None:
        source = read_source(str(file))
        self._policy_for = cache(lambda host: compile_policy(source, str(file), host, command))
        self._policy = self._policy_for(ANY_HOST)
        self._root, self._since = root, since
        self._paths_at = cache(lambda folder: PastPaths(folder, covers_every_repository=root is None))
        self._matched: set[str] = set()

    def report(self, sessions: list[PastSession], reading: Reading, most_examples: int) -> ReplayReport:
        tally = Tally(self._policy, most_examples)
        for session in sessions:
            tally.add(session, self.play(session, reading))
        for gate in tally.report.gates:
            gate.matched = gate.name in self._matched
        tally.report.skipped = dict(+reading.skipped)
        return tally.report

    def play(self, session: PastSession, reading: Reading) -> Iterator[Played]:
        """Yield what the gates make of each step. Those before `since` only set the scene."""
        player = Player(self._policy_for(session.host), session, self._paths_of(session))
        for step in HISTORIES[session.host].steps(session, reading):
            is_counted = step.time >= self._since
            played = player.take(step, self._matched if is_counted else set())
            if is_counted:
                yield played

    def _paths_of(self, session: PastSession) -> PastPaths:
        """Take a session from somewhere else, as a colleague's is, to have run in a copy of this project."""
        own = self._paths_at(str(self._root)) if self._root else None
        if own and (not session.folder or is_in_project(session.folder, own)):
            return own
        return self._paths_at(git_root(session.folder or "/"))
