"""How each install stands: its files, its trust and its sessions."""

from dataclasses import dataclass, replace
from pathlib import Path

from gatekit._cache import current_policy
from gatekit._event import STOP, CannotJudgeError, Event
from gatekit._hosts import codec_for
from gatekit._install import Install
from gatekit._policy import PolicyError
from gatekit._scene import Scene
from gatekit._session import Session
from gatekit._standing import standing_of
from gatekit_installer._choices import Request
from gatekit_installer._errors import InstallError
from gatekit_installer._ledger import Ledger
from gatekit_installer._options import Options
from gatekit_installer._planning import plan_install
from gatekit_installer._selection import sources_of
from gatekit_installer._sessions import last_fired, last_used, sessions_of
from gatekit_installer._target import Site, target_for
from gatekit_installer._workspace import Workspace

_SESSIONS_SHOWN = 5


@dataclass(frozen=True)
class SessionStatus:
    session_id: str
    last_used: float
    gates: dict[str, str]


@dataclass(frozen=True)
class Status:
    host: str
    name: str
    scope: str
    revision: int
    last_fired: float | None
    sessions: tuple[SessionStatus, ...]
    trusted: bool | None = None
    drift: tuple[str, ...] = ()
    stale: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()


def status_of(site: Site, cwd: Path, options: Options) -> Status:
    ledger, install = Ledger(Workspace()), site.install()
    install.follow_receipt()
    sessions = tuple(_session_status(install, session) for session in sessions_of(install)[:_SESSIONS_SHOWN])
    status = Status(site.host.name, site.name, site.scope, 0, last_fired(install), sessions)
    try:
        status = replace(status, revision=ledger.record_of(site).revision)
        source = options.policy or next((file for file in sources_of(site, options) if file.exists()), None)
        target = target_for(site.host, cwd, replace(options, policy=source))
        target = replace(target, name=site.name, root=site.root)
        planned = plan_install(ledger, Request(target, None, grant_trust=False), options)
    except (PolicyError, InstallError) as error:
        return replace(status, problems=(str(error),))
    plan = planned.plan
    return replace(
        status,
        trusted=not planned.trust_withheld if site.host.shows_trust else None,
        drift=(*plan.drift, *planned.deleted),
        stale=tuple(
            dict.fromkeys(str(step.absolute_path or step.relative_path) for step in plan.steps if step.writes)
        ),
        problems=(*plan.conflicts, *site.host.doubts(target, Workspace())),
        limits=(*plan.notes, *site.skipped_in(cwd)),
    )


def _session_status(install: Install, session: Session) -> SessionStatus:
    state, gates = session.state, {}
    there = Install(install.name, install.host, install.scope, state.root, install.policy_file)
    there.command = install.command
    try:
        policy = current_policy(there)[0]
        scene = Scene(
            there, policy, codec_for(install.host), Event(STOP, state.session, state.root, {}), session
        )
        gates = {gate["name"]: standing_of(scene, gate) for gate in policy["gates"] if not gate["built_in"]}
    except CannotJudgeError as error:
        gates = {"*": f"unknown: {error}"}
    return SessionStatus(state.session, last_used(session), gates)
