"""[[on]] commands."""

import json

import pytest


def on(event, run, more=""):
    return f"[[on]]\nevent = '{event}'\nrun = '''{run}'''\n{more}\n"


def test_output_becomes_context_and_the_event_arrives_on_stdin(gated, sandbox):
    agent = gated(on("session-start", "pwd") + on("session-start", "echo second") + on("prompt", "cat"))
    agent.cwd = sandbox.write("sub/keep", "").parent
    assert agent.start().context == f"{sandbox.project}\nsecond"
    event = json.loads(agent.prompt("Fix $(it) `now`").context)
    assert (event["event"], event["prompt"], event["cwd"]) == ("prompt", "Fix $(it) `now`", str(agent.cwd))


def test_output_at_a_stop_continues_the_turn_once(gated):
    agent = gated(on("stop", "echo Remember the changelog."))
    reply = agent.stop()
    assert reply.refused
    assert "Remember the changelog." in reply.reason
    agent.prompt(reply.reason)
    assert agent.stop().silent
    agent.prompt()
    assert agent.stop().refused


def test_session_end(gated, sandbox):
    assert gated(on("session-end", "touch ended; echo unheard")).end().silent
    assert (sandbox.project / "ended").exists()


@pytest.mark.parametrize("host_name", ["gemini"])
@pytest.mark.parametrize(
    ("run", "cause"), [("echo half; exit 2", "exited with 2"), ("sleep 60", "did not end")]
)
def test_a_failure_is_logged_and_blocks_nothing(gated, sandbox, run, cause):
    agent = gated(
        on("prompt", run, "timeout = 0.5") + on("stop", run, "timeout = 0.5") + on("prompt", "echo next")
    )
    reply = agent.prompt()
    assert (reply.decision, reply.context) == ("", "next")
    assert agent.stop().silent
    assert (sandbox.state / "log.jsonl").read_text().count(cause) == 2


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_program_beside_gatekit_is_found_on_a_bare_path(gated, sandbox):
    assert not (sandbox.bin / "gatekit").exists()
    assert gated(on("session-start", "gatekit --version")).start().context.startswith("gatekit ")


@pytest.mark.parametrize("host_name", ["codex"])
def test_the_shim_leaves_the_environment_as_it_was(gated, sandbox):
    agent = gated(on("prompt", 'echo "$LC_ALL/${GATEKIT_HEAD-unset}"'))
    sandbox.env["LC_ALL"] = "C.UTF-8"
    assert agent.prompt().context == "C.UTF-8/unset"
