"""Puts together what `status` shows. These fields are the keys of its JSON."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gatekit._facade.engine import MachineEnvironment, gate_status
from gatekit._facade.events import CannotJudgeError, codec_for
from gatekit._facade.store import Install, Session, current_policy
from gatekit_installer._apply import warm
from gatekit_installer._discovery.availability import found_version
from gatekit_installer._discovery.selection import install_of
from gatekit_installer._model.policy_queries import own_gates
from gatekit_installer._options import Options
from gatekit_installer._sessions.listing import last_fired, last_used, sessions_of
from gatekit_installer._status.checks import CheckStanding, Standings
from gatekit_installer._status.health import health_of_installs

_SESSIONS_SHOWN = 5


@dataclass(frozen=True)
class SessionStatus:
    """One session, in which each gate is open, shut or lifted."""

    session_id: str
    last_used: float
    gates: dict[str, str]


@dataclass(frozen=True)
class Status:
    """One install. `Health` explains the fields."""

    host: str
    name: str
    scope: str
    root: str
    revision: int
    trusted: bool | None
    drift: list[str]
    stale: list[str]
    problems: list[str]
    limits: list[str]
    last_fired: float | None
    sessions: list[SessionStatus]
    listed: bool
    dropped: bool
    checks: list[CheckStanding]
    warm: str
    """The warm evaluator: "off", "idle" until a hook starts it, or "running"."""


def statuses(names: list[str], cwd: Path, scopes: list[Options]) -> list[Status]:
    found, standings = [], Standings(cwd)
    environments: dict[str, MachineEnvironment] = {}  # By root, so that git is asked once for all sessions.
    for health in health_of_installs(names, cwd, scopes, cache(found_version)):
        install = install_of(health.site, scopes[0])
        sessions = sessions_of(install, _SESSIONS_SHOWN)
        status = Status(
            host=install.host,
            name=install.name,
            scope=install.scope,
            root=install.root,
            revision=health.revision,
            trusted=health.trusted,
            drift=health.drift,
            stale=health.stale,
            problems=health.problems,
            limits=health.notes + health.ungated,
            last_fired=last_fired(install),
            sessions=[_session_status(install, each, environments) for each in sessions],
            listed=health.is_listed,
            dropped=health.is_dropped,
            checks=standings.of_install(install),
            warm=warm.standing(install),
        )
        found.append(status)
    return found


def _session_status(
    install: Install, session: Session, environments: dict[str, MachineEnvironment]
) -> SessionStatus:
    state = session.state
    there = Install(install.name, install.host, install.scope, state.root)
    env = environments.setdefault(state.root, MachineEnvironment(there, codec_for(install.host)))
    try:
        policy = current_policy(install, only_looks=True)[0]
        gates = {
            gate["name"]: gate_status(gate, policy, state, env, state.root) for gate in own_gates(policy)
        }
    except CannotJudgeError as error:
        gates = {"*": f"unknown: {error}"}
    return SessionStatus(state.session, last_used(session), gates)
