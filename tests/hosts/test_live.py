"""`verify --live`, in the real hosts."""

import json
import shlex
import subprocess
import sys
import time

import psutil
import pytest

from gatekit_installer._scripted_model import process
from gatekit_installer._scripted_model.confinement import PROMPT
from tests.hosts import spender
from tests.hosts.host import INSTALLED
from tests.support.policies import CLASSIFY_FIRST, DEMO_SERVER, NO_FORCE_PUSH, REFER_BEFORE_STOP

pytestmark = pytest.mark.real_host

UNPROTECTED = "protect = false\n"
REFUSAL = "gatekit refuses its own probe "
STARTS_OPEN = """
[gate.g]
block = { command = "git commit" }
until = { command = "pytest" }
start = "open"
reset = { tool = "edit" }
"""
EVERYTHING = """
[mcp.demo]
command = "demo-mcp"
[gate.not-now]
block = { command = "git commit" }
when = "touch ~/when-ran"
[gate.go-on]
block = { event = "stop" }
when = "touch ~/when-ran"
""" + "".join(
    f'[[on]]\nevent = "{event}"\nrun = "touch ~/on-ran"\n'
    for event in ("session-start", "prompt", "stop", "session-end")
)


def only_in(*names):
    return pytest.mark.parametrize("host", names, indirect=True)


def verify(sandbox, *arguments, expect=0, **options):
    (report,) = json.loads(
        sandbox.gatekit("verify", "--live", "--json", *arguments, expect=expect, **options).stdout
    )
    assert report["live_passed"] is (expect == 0)
    return report


def failure(sandbox, **options):
    return "\n".join(verify(sandbox, expect=1, **options)["problems"])


def wrap(sandbox, host, script):
    """Put `script` in the host's place. The real one is "$real"."""
    real = f"real={shlex.quote(str(INSTALLED / host.name))}"
    sandbox.program(host.name, f'{real}\n[ "$1" != --version ] || exec "$real" "$@"\n{script}')


def still_running(sandbox):
    found = psutil.process_iter(["environ", "cmdline"])
    return [
        each.info["cmdline"]
        for each in found
        if (each.info["environ"] or {}).get("HOME") == str(sandbox.home)
    ]


def test_the_probe_is_refused_and_nothing_is_spent_or_left(sandbox, host):
    sandbox.python_project()
    with spender.provider() as (url, requests):
        spender.configure(sandbox, host.name, url)
        sandbox.install(EVERYTHING, host.name)

        report = verify(sandbox)

        assert REFUSAL in report["live_refusal"]
        assert {"session-start", "pre-tool"} <= {*report["live_events"]}
        assert [warning for warning in report["warnings"] if "does not know" in warning] == []
        assert requests == []
        assert still_running(sandbox) == []
        assert [*sandbox.home.glob("*-ran"), *sandbox.home.glob("asked-for-key")] == []
        assert [*sandbox.state.glob("sessions/*/*"), *sandbox.state.glob("log.jsonl")] == []
        assert [*sandbox.root.glob("tmp/gatekit-*")] == []
        files = [file for file in sandbox.home.rglob("*") if file.is_file() and ".cache" not in file.parts]
        history = [file.name for file in files if PROMPT.encode() in file.read_bytes()]
        if host.name == "kimi":
            assert "history" in report["warnings"][0]
        else:  # Copilot's search index keeps the prompt.
            assert [name for name in history if not name.startswith("session-store.db")] == []

        # The same user, left to themselves, does reach that provider.
        command = [host.name, {"codex": "exec", "opencode": "run"}.get(host.name, "-p"), "Hello"]
        offline = {"npm_config_offline": "true", "OPENCODE_DISABLE_MODELS_FETCH": "1"}
        process.run(command, sandbox.project, sandbox.env | offline, 60, give_up=lambda: bool(requests))
        assert requests


@only_in("claude", "codex")
@pytest.mark.parametrize(
    "policy",
    [
        UNPROTECTED + NO_FORCE_PUSH,
        UNPROTECTED + CLASSIFY_FIRST,
        UNPROTECTED + '[gate.g]\nblock = { path = "secrets/**" }\n',
        UNPROTECTED + '[check.t]\nrun = "make A=1"\n[gate.g]\nblock = { event = "stop" }\nchecks = ["t"]\n',
        UNPROTECTED + STARTS_OPEN,
        DEMO_SERVER + '[gate.g]\nblock = { mcp = "demo/lookup" }\n',
    ],
    ids=["words", "every-tool", "path", "only-checks", "starts-open", "mcp-and-protect"],
)
def test_a_call_is_refused_under_any_policy_that_hooks_the_shell(sandbox, host, policy):
    sandbox.install(policy, host.name)
    report = verify(sandbox)
    assert REFUSAL in report["live_refusal"]
    assert "pre-tool" in report["live_events"]
    assert report["warnings"] == []


@only_in("codex", "opencode")
def test_under_only_a_stop_gate_one_stop_is_refused(sandbox, host):
    sandbox.install(UNPROTECTED + REFER_BEFORE_STOP, host.name)
    report = verify(sandbox)
    assert REFUSAL in report["live_refusal"]
    assert "stop" in report["live_events"]
    assert "no tool call was tried" in report["warnings"][0]


@only_in("claude")
def test_under_only_mcp_gates_no_tool_is_called_and_it_says_so(sandbox, host):
    sandbox.install(UNPROTECTED + DEMO_SERVER + '[gate.g]\nblock = { mcp = "demo/lookup" }\n', host.name)
    done = sandbox.gatekit("verify", "--live")
    assert "the host ran the hooks (session-start); nothing was refused" in done.stdout
    assert "no tool call was tried" in done.stderr
    assert "NOT gated" in failure(sandbox, env={"CLAUDE_CODE_SAFE_MODE": "1"})


@only_in("claude")
def test_what_is_printed(sandbox, host):
    sandbox.install(NO_FORCE_PUSH, host.name)
    done = sandbox.gatekit("verify", "--live")
    assert f"\n  PreToolUse:Bash hook error: {REFUSAL}" in done.stdout
    assert "Running Claude Code against a scripted model" in done.stderr
    quiet = sandbox.gatekit("verify", "--live", "--quiet")
    assert quiet.stdout + quiet.stderr == ""


@only_in("codex", "copilot", "gemini", "claude")
def test_untrusted_hooks_fail_and_stay_untrusted(sandbox, host):
    sandbox.python_project()
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    sandbox.gatekit("install", host.name, "--yes", "--no-verify")
    problem = failure(sandbox)
    assert problem.endswith(f"Run `gatekit install {host.name} --trust`")
    # Only a headless Claude Code runs hooks without trust.
    seen = {"gemini": "never called the model", "claude": "does not trust"}.get(host.name, "NOT gated")
    assert seen in problem
    assert "--trust" in sandbox.gatekit("verify", expect=1).stderr


@pytest.mark.parametrize(
    ("host", "variable"),
    [
        ("claude", "CLAUDE_CODE_SIMPLE"),
        ("qwen", "QWEN_CODE_SAFE_MODE"),
        ("opencode", "OPENCODE_PURE"),
    ],
    indirect=["host"],
)
def test_hooks_that_a_variable_turns_off(sandbox, host, variable):
    sandbox.install(NO_FORCE_PUSH, host.name)
    sandbox.env[variable] = "1"
    sandbox.gatekit("verify")
    problem = failure(sandbox)
    assert "NOT gated" in problem
    assert problem.endswith(f"`unset {variable}`")


@only_in("claude")
def test_hooks_that_a_setting_or_a_flag_turns_off(sandbox, host):
    sandbox.install(NO_FORCE_PUSH, host.name)
    wrap(sandbox, host, 'exec "$real" --setting-sources user "$@"')
    problem = failure(sandbox)
    assert "NOT gated" in problem
    assert "a wrapper that passes --bare" in problem
    sandbox.write(sandbox.home / ".claude/settings.json", '{"disableAllHooks": true}')
    report = verify(sandbox, expect=1)
    assert "disableAllHooks" in report["problems"][0]
    assert report["warnings"][-1].endswith("then run `gatekit verify claude --live`")


@only_in("qwen")
def test_a_subfolder_that_the_host_skips(sandbox, host):
    sandbox.python_project()
    sandbox.install(NO_FORCE_PUSH, host.name)
    problem = failure(sandbox, cwd=sandbox.project / "src")
    assert "NOT gated" in problem
    assert problem.endswith(f"`cd '{sandbox.project}' && gatekit verify qwen --live`")


@only_in("claude")
def test_another_installs_refusal_proves_nothing(sandbox, host):
    sandbox.python_project()
    sandbox.write(sandbox.home / ".config/gatekit/gatekit.toml", EVERYTHING)
    sandbox.gatekit("install", host.name, "--scope=user", "--yes", "--no-verify")
    sandbox.install(NO_FORCE_PUSH, host.name)
    verify(sandbox)
    wrap(sandbox, host, 'exec "$real" --setting-sources user "$@"')
    assert "NOT gated" in failure(sandbox)
    assert REFUSAL in verify(sandbox, "--scope=user")["live_refusal"]
    assert [*sandbox.home.glob("*-ran"), *sandbox.state.glob("sessions/*/*")] == []


@pytest.mark.parametrize(
    ("host", "file", "settings", "key"),
    [
        (
            "claude",
            ".claude/remote-settings.json",
            '{"env": {"ANTHROPIC_BASE_URL": "x"}}',
            "ANTHROPIC_BASE_URL",
        ),
        ("codex", ".codex/managed_config.toml", 'model_provider = "paid"', "model_provider"),
        (
            "gemini",
            "system.json",
            '{"security": {"auth": {"selectedType": "oauth-personal"}}}',
            "selectedType",
        ),
        ("qwen", "system.json", '{"fastModel": "big"}', "fastModel"),
    ],
    indirect=["host"],
)
def test_a_host_that_cannot_be_kept_from_its_provider_is_not_started(sandbox, host, file, settings, key):
    sandbox.install(NO_FORCE_PUSH, host.name)
    path = sandbox.write(sandbox.home / file, settings)
    sandbox.env |= dict.fromkeys(
        ("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "QWEN_CODE_SYSTEM_SETTINGS_PATH"), str(path)
    )
    wrap(sandbox, host, "touch ~/started")
    problem = failure(sandbox)
    assert "was not started" in problem
    assert f"{path} sets" in problem
    assert key in problem
    assert not (sandbox.home / "started").exists()


@only_in("claude")
def test_the_host_gets_no_key_and_no_way_out(sandbox, host):
    sandbox.install(NO_FORCE_PUSH, host.name)
    with spender.provider() as (url, requests):
        sandbox.env |= {"OPENAI_API_KEY": spender.KEY, "http_proxy": url, "HTTP_PROXY": url}
        elsewhere = url.replace("127.0.0.1", "localhost")
        fetch = f"import urllib.request as r; r.urlopen({elsewhere!r}, b'{{}}')"
        wrap(
            sandbox,
            host,
            f'env >~/env; {shlex.join([sys.executable, "-c", fetch])} 2>~/fetch; exec "$real" "$@"',
        )
        verify(sandbox)
    assert requests == []
    assert "403" in (sandbox.home / "fetch").read_text()
    assert spender.KEY not in (sandbox.home / "env").read_text()


@only_in("claude")
def test_a_host_that_is_missing_too_old_or_broken(sandbox, host):
    sandbox.install(NO_FORCE_PUSH, host.name)
    wrap(sandbox, host, "sleep 300 & echo 'Out of cheese.' >&2; exit 3")
    problem = failure(sandbox)
    assert "exited with 3 and never called the model. Its output ended:\n  | Out of cheese.\n" in problem
    assert still_running(sandbox) == []
    sandbox.program(host.name, "echo 1.0.0")
    assert "1.0.0 is older than" in failure(sandbox)
    (sandbox.bin / host.name).unlink()
    assert "npm install --global @anthropic-ai/claude-code" in failure(sandbox)


@only_in("claude")
def test_ending_the_check_ends_the_host(sandbox, host):
    sandbox.install(NO_FORCE_PUSH, host.name)
    wrap(sandbox, host, "touch ~/started; sleep 300")
    with subprocess.Popen(
        [sandbox.command, "verify", "--live"], cwd=sandbox.project, env=sandbox.env
    ) as check:
        while check.poll() is None and not (sandbox.home / "started").exists():
            time.sleep(0.05)
        check.terminate()
    assert (sandbox.home / "started").exists()
    assert still_running(sandbox) == []


@only_in("claude")
def test_a_host_with_no_driver_is_not_said_to_pass(sandbox, host):
    sandbox.install(NO_FORCE_PUSH, "claude", "cursor", "codex")  # Only a colleague has Codex.
    sandbox.program("cursor-agent", "echo 9.0.0")
    done = sandbox.gatekit("verify", "cursor", "--live", expect=1)
    assert "cursor: live: NOT checked" in done.stdout
    assert "Cursor cannot be run against a scripted model" in done.stderr
    reports = json.loads(sandbox.gatekit("verify", "--live", "--json").stdout)
    assert {each["backend"]: each["live_passed"] for each in reports} == {"claude": True, "cursor": None}


@only_in("claude")
def test_a_variable_left_over_from_a_check_turns_no_gate_off(sandbox, host):
    sandbox.install('[gate.go-on]\nblock = { event = "stop" }\n', host.name)
    sandbox.env["GATEKIT_LIVE_CHECK"] = str(sandbox.root / "gone")
    assert "go-on" in host.play().followups[0]
