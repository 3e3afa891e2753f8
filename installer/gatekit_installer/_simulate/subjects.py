"""Works out what the words after `explain` stand for, and in which installs and session to judge that."""

import contextlib
import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gatekit._facade.engine import Context, MachineEnvironment
from gatekit._facade.events import (
    ALIASES,
    CODECS,
    IGNORED,
    CannotJudgeError,
    Codec,
    HookEvent,
    codec_for,
    parse_payload,
)
from gatekit._facade.policy import Policy, compile_policy, read_source
from gatekit._facade.store import Install, Session, current_policy, scope_flag, session_path
from gatekit_installer._discovery.locate import install_for_hook
from gatekit_installer._discovery.selection import installs_around
from gatekit_installer._errors import InstallError
from gatekit_installer._model.made_up_calls import arguments_that_add, made_up
from gatekit_installer._model.target import load, policy_file_for
from gatekit_installer._options import Options
from gatekit_installer._sessions.lift import latest_session
from gatekit_installer._simulate.explanation import Question
from gatekit_installer._status.health import health_of_installs

_OBJECT = re.compile(r'\s*\{\s*"')
_PAYLOAD_KEYS = (b'"hook_event_name"', b'"sessionId"', b'"sessionID"')


@dataclass(frozen=True)
class Subject:
    action: str
    """As in a `[[test]]` step, or "payload"."""
    text: str
    arguments: dict[str, Any] = field(default_factory=dict)
    adds: str | None = None
    """The lines that an edit adds."""

    @property
    def title(self) -> str:
        titles = {"payload": "do what the payload says", "event": "end the turn", "mcp": f"call {self.text}"}
        return titles.get(self.action) or f"{self.action.replace('command', 'run')} {self.text}"

    def likely_host(self, installed: list[str]) -> str | None:
        """Guess the host: for a payload, one that knows its event and its tool. Else the first installed."""
        for host in (*installed, *CODECS) if self.action == "payload" else ():
            with contextlib.suppress(CannotJudgeError):
                codec = self.codec_under(host)
                event = codec.decode(parse_payload(os.fsencode(self.text)))
                if event.kind != IGNORED and (not event.call or event.call.kind != "other"):
                    return ALIASES.get(codec.host, codec.host)
        return next(iter(installed), None)

    def codec_under(self, host: str) -> Codec:
        """Return the codec that this host's hooks would use, which for a payload may be another host's."""
        with contextlib.suppress(CannotJudgeError):
            if self.action == "payload":
                return codec_for(codec_for(host).guest_in(parse_payload(os.fsencode(self.text))) or host)
        return codec_for(host)

    def event(self, codec: Codec, cwd: Path) -> HookEvent:
        if self.action != "payload":
            return made_up(codec, self.action, self.text, self.arguments | self._adding(codec, cwd), str(cwd))
        try:
            return codec.decode(parse_payload(os.fsencode(self.text)))
        except CannotJudgeError as error:
            raise InstallError(f"{error}. If it is not {codec.host}'s, pass --host") from None

    def _adding(self, codec: Codec, cwd: Path) -> dict[str, Any]:
        if self.adds is None:
            return {}
        return arguments_that_add(codec, self.text, self.adds, is_new=not (cwd / self.text).exists())


def subjects_in(words: tuple[str, ...]) -> list[Subject]:
    """Read the words as a payload, a command or a path. A path stands for both reading and editing it."""
    text = words[0] if len(words) == 1 else shlex.join(words)
    if text == "-":
        return [Subject("payload", os.fsdecode(sys.stdin.buffer.read()))]
    if _OBJECT.match(text):
        return [Subject("payload", text)]
    if os.path.isfile(text):
        with open(text, "rb") as file:
            start = file.read(2000)
            if _OBJECT.match(start.decode("utf-8-sig", "replace")) and any(
                key in start for key in _PAYLOAD_KEYS
            ):
                return [Subject("payload", os.fsdecode(start + file.read()))]
    looks_like_path = not any(letter.isspace() for letter in text) and ("/" in text or "." in text)
    is_program = bool(shutil.which(text))
    is_path = looks_like_path or (os.path.lexists(text) and not is_program)
    actions = ["command"] * (is_program or not is_path) + ["read", "edit"] * is_path
    return [Subject(action, text) for action in actions]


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
            return current_policy(install)[0]
    return compile_policy(read_source(file), file, install.host, install.command)
