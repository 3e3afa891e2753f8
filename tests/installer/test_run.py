"""`gatekit run` installs, verifies and becomes the host."""

import os

import pytest

from tests.installer.machine import PERMIT
from tests.support.policies import CLASSIFY_FIRST, NO_FORCE_PUSH
from tests.support.sandbox import Sandbox

RUN = ("run", "--yes", "--trust")


@pytest.fixture(autouse=True)
def _ready(sandbox):
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)


def host_does(sandbox, script, name="claude"):
    sandbox.program(name, f'[ "$*" = --version ] && echo 9.0.0 && exit\n{script}')


def test_the_host_replaces_the_process_and_gets_all_that_follows_its_name(sandbox):
    host_does(sandbox, 'printf "%s|" "$PPID" "$@"; cat; exit 7')
    done = Sandbox.gatekit(
        sandbox, *RUN, "claude", "--yes", "--help", "--", "a b", "", stdin=b"typed", expect=7
    )
    assert done.stdout == f"{os.getpid()}|--yes|--help|--|a b||typed"
    assert sandbox.holds("claude")


def test_it_asks_again_only_when_something_changes(sandbox):
    host_does(sandbox, "echo started")
    assert "ConsentRequired" in sandbox.refuses("run", "claude")
    sandbox.gatekit("run", "claude", answers="y")
    assert sandbox.gatekit("run", "claude").stdout == "started\n"
    sandbox.write("gatekit.toml", NO_FORCE_PUSH.replace("push", "pull"))
    assert "ConsentRequired" in sandbox.refuses("run", "claude")
    assert sandbox.gatekit("run", "claude", answers="y").stdout.endswith("started\n")


def test_the_host_does_not_start_after_a_failed_check_or_with_drift(sandbox):
    host_does(sandbox, "touch started")
    sandbox.install(CLASSIFY_FIRST, "claude")
    sandbox.replace(".mcp.json", "demo-mcp", "mine")
    assert "drift" in sandbox.refuses(*RUN, "claude")
    sandbox.program("demo-mcp", "exit 1")
    assert "VerificationFailed" in sandbox.refuses(*RUN, "claude")


def test_nothing_is_installed_for_a_host_that_is_not_there(sandbox):
    assert "not on the PATH" in sandbox.refuses("run", *PERMIT, "claude")


def test_it_refuses_inside_a_session_that_it_started(sandbox):
    sandbox.put_gatekit_on_path()
    host_does(sandbox, "gatekit run claude")
    assert "--force" in sandbox.gatekit(*RUN, "claude", expect=1).stderr


@pytest.mark.parametrize("variable", ["CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI"])
def test_it_refuses_inside_any_agents_session_unless_forced(sandbox, variable):
    host_does(sandbox, "echo started")
    assert variable in sandbox.refuses(*RUN, "claude", env={variable: "1"})
    assert sandbox.gatekit("run", *PERMIT, "--force", "claude", env={variable: "1"}).stdout == "started\n"


def test_it_says_when_the_host_will_skip_the_config(sandbox):
    host_does(sandbox, "pwd", "gemini")
    inner = sandbox.write("src/app.py", "").parent
    done = sandbox.gatekit("run", *PERMIT, "--quiet", "gemini", cwd=inner)
    assert "NOT gated" in done.stderr
    assert done.stdout == f"{inner}\n"


@pytest.mark.parametrize(
    "words", [("run", "codex", "exec", "--json"), ("explain", "--", "gh", "pr", "list", "--json")]
)
def test_a_json_flag_that_is_not_gatekits_prints_no_error_as_json(sandbox, words):
    host_does(sandbox, "exit 0", "codex")
    sandbox.write("gatekit.toml", "[gate")
    done = sandbox.gatekit(*words, expect=2)
    assert (done.stdout, done.stderr.startswith("error: ")) == ("", True)
    assert sandbox.json("explain", "ls", expect=2)["error"] == "PolicyError"
