"""What the worker declines to judge, since it would have to wait or to mend something."""

import pytest

from gatekit._hook.warm.draft import Declined, DraftReply
from gatekit._hook.warm.worker import _LoadedCode
from gatekit._store.install import Install
from gatekit._store.sessions import Session
from gatekit._system import deadline
from tests.support.agent import encode

GATE = '[gate.g]\nblock = { command = "deploy" }\nuntil = { command = "plan" }\n'


@pytest.fixture
def agent(gated, sandbox, monkeypatch):
    monkeypatch.setenv("HOME", str(sandbox.home))
    monkeypatch.setattr(deadline, "start", lambda _: None)
    monkeypatch.setattr(deadline, "move", lambda _: None)
    agent = gated(GATE)
    agent.attempt("deploy")
    assert b"refuses" in draft_of(agent)
    return agent


def draft_of(agent):
    project, draft = agent.sandbox.project, DraftReply()
    (scope,) = {each.name.partition(".")[0] for each in agent.sandbox.state.glob("sessions/*")}
    install = Install("gatekit", agent.host, scope, str(project), str(project / "gatekit.toml"))
    try:
        draft.judge(
            install, encode(agent.payload(agent.pre_capture, **agent.shell_call("deploy"))), "pre-tool"
        )
    finally:
        draft.session.close()
    return draft.reply


def session_file(sandbox):
    (file,) = sandbox.state.glob("sessions/*/*.json")
    return file


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_session_that_is_locked(agent, sandbox):
    with Session(str(session_file(sandbox))), pytest.raises(Declined):
        draft_of(agent)


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_session_that_has_moved_to_the_spare_folder(agent, sandbox):
    file = session_file(sandbox)
    sandbox.write(sandbox.home / ".cache/state/gatekit" / file.relative_to(sandbox.state), file.read_text())
    with pytest.raises(Declined):
        draft_of(agent)


@pytest.mark.parametrize("host_name", ["kimi"])
def test_a_call_that_has_to_wait_for_a_late_hook(agent):
    agent.before(agent.shell_call("plan"))
    with pytest.raises(Declined):
        draft_of(agent)


@pytest.mark.parametrize(("started_ns", "has_changed"), [(0, True), (2**63, False)])
def test_code_that_is_newer_than_the_worker_may_have_changed_since_it_was_loaded(started_ns, has_changed):
    code = _LoadedCode(started_ns)
    code.add_new_modules()
    assert code.has_changed() == has_changed
