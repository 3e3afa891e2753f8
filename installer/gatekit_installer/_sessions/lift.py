"""Lifts gates for one session, and resets them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gatekit._facade.events import CannotJudgeError
from gatekit._facade.policy import Gate
from gatekit._facade.store import Install, Session, current_policy, git_root, log
from gatekit_installer._errors import InstallError
from gatekit_installer._sessions.listing import last_used, sessions_of


@dataclass(frozen=True)
class GatedSession:
    """A session as one install sees it."""

    install: Install
    session: Session
    gates: list[Gate]

    def set_lifted(self, names: list[str], *, lifted: bool) -> list[str]:
        """Lift or reset gates, and return which. With no `names`, a lift spares the built-in ones."""

        def is_meant(gate: Gate) -> bool:
            if names:
                return gate["name"] in names
            return not gate["built_in"] or (not lifted and gate["name"] in self.session.state.lifted)

        meant = [gate["name"] for gate in self.gates if is_meant(gate)]
        if meant:
            self._save(meant, lifted=lifted)
        return meant

    def _save(self, gates: list[str], *, lifted: bool) -> None:
        with self.session as session:
            state = session.state
            state.lifted = [name for name in state.lifted if name not in gates] + (gates if lifted else [])
            if not lifted:  # As in a new session.
                state.reset = [name for name in state.reset if name not in gates]
                tables: list[dict[str, Any]] = [state.credits, state.uses, state.refusals, state.streaks]
                for by_key in tables + [notes.set_aside for notes in state.running.values()]:
                    for key in [key for key in by_key if key.partition(":")[0] in gates]:
                        del by_key[key]
            # With no summary, the shim hands the next call to the evaluator, which writes a new one.
            if not session.save(""):
                raise InstallError(state.fault)
        where = {"name": self.install.name, "host": self.install.host, "root": state.root}
        what = {"session": state.session, "what": "lifted" if lifted else "shut by hand"}
        log.append([where | what | {"gate": gate} for gate in gates])


def latest_session(installs: list[Install], id_start: str, cwd: Path) -> list[GatedSession]:
    """Find the session used last, in each install. One in this project comes before those of others."""
    found = [
        (install, session)
        for install in installs
        for session in sessions_of(install)
        if session.state.session.startswith(id_start)
    ]
    if not found:
        return []

    def rank(install: Install, session: Session) -> tuple[bool, bool, float]:
        is_here = session.state.root in (install.root, git_root(str(cwd)))
        return session.state.session == id_start, is_here, last_used(session)

    latest = max(found, key=lambda each: rank(*each))[1].state.session
    try:
        return [
            GatedSession(install, session, current_policy(install, only_looks=True)[0]["gates"])
            for install, session in found
            if session.state.session == latest
        ]
    except CannotJudgeError as error:
        raise InstallError(str(error)) from None
