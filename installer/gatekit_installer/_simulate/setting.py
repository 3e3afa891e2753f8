"""Works out in which installs, and in which session, `explain` judges a subject."""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

from gatekit._facade.engine import Context, MachineEnvironment
from gatekit._facade.events import (
    CannotJudgeError,
)
from gatekit._facade.policy import Policy, compile_policy, read_source
from gatekit._facade.store import Install, Session, current_policy, scope_flag, session_path
from gatekit_installer._discovery.locate import install_for_hook
from gatekit_installer._discovery.selection import installs_around
from gatekit_installer._errors import InstallError
from gatekit_installer._model.target import load, policy_file_for
from gatekit_installer._options import Options
from gatekit_installer._sessions.lift import latest_session
from gatekit_installer._simulate.explanation import Question
from gatekit_installer._simulate.subjects import Subject
from gatekit_installer._status.health import health_of_installs


@dataclass(frozen=True)
class Setting:
    """Where, and in which session, subjects are judged."""

    cwd: Path
    scopes: list[Options]
    host: str | None
    session_id: str | None
    is_fresh: bool

    def questions_about(self, subject: Subject) -> list[Question]:
        """Return one question for each install that would judge the subject."""
        installs = [each for each in installs_around(self.cwd, self.scopes) if self.host in (None, each.host)]
        if self.scopes[0].policy or not installs:
            load(policy_file_for(self.cwd, self.scopes[0]))  # It raises, and says why there is none.
        is_own_session = subject.action == "payload" and not self.session_id
        latest = []
        if not (self.is_fresh or is_own_session):
            latest = latest_session(installs, self.session_id or "", self.cwd)
        if self.session_id and not latest:
            raise InstallError(
                f"no such session has used these gates here. See `{self.scopes[0].command} status`"
            )
        if latest:
            host, session_id = latest[0].install.host, latest[0].session.state.session
        else:
            installed = [each.host for each in installs if each.receipt()]
            host, session_id = self.host or subject.likely_host(installed) or installs[0].host, ""
        own = [each for each in installs if each.host == host]
        judges = [each for each in own if each.receipt() and not self.scopes[0].policy] or own[:1]
        if self.scopes[0].policy and self.scopes[0].command == "gatekit":  # Not an install of the same name.
            judges = [install_for_hook(host, None, self.cwd, self.scopes[0])]
        return [self._question(subject, install, session_id) for install in judges]

    def _warnings_on(self, install: Install) -> tuple[str, ...]:
        """Say why the host may not do as the policy says."""
        command, scope, found = self.scopes[0].command, scope_flag(install.scope), []
        for health in health_of_installs([install.host], self.cwd, self.scopes):
            if (health.site.name, health.site.scope) != (install.name, install.scope):
                continue
            found += health.problems + health.drift + health.ungated
            if health.stale:
                found.append(f"its hooks are out of date. Run `{command} update{scope}`")
            if health.trusted is False:
                found.append(f"it lacks trust. Run `{command} install{scope} --trust`")
        return tuple(f"{install.host} may not enforce this: {cause}" for cause in found)

    def _question(self, subject: Subject, install: Install, session_id: str) -> Question:
        codec = subject.codec_under(install.host)
        policy = _policy_of(install)
        event = subject.event(codec, self.cwd)
        session = Session(session_path(install.sessions_folder(), install.host, session_id or event.session))
        if not self.is_fresh:
            session.read_unlocked()
        env = MachineEnvironment(install, codec)
        context = Context(policy, session.state, event, codec, env)
        return Question(subject.title, install, context, env, self._warnings_on(install))


def _policy_of(install: Install) -> Policy:
    """Return the policy or, if its file is gone, the last good one. One that is broken is said to be."""
    if not os.path.lexists(file := install.policy_file):
        with contextlib.suppress(CannotJudgeError):
            return current_policy(install, only_looks=True)[0]
    return compile_policy(read_source(file), file, install.host, install.command)
