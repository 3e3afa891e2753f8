"""One policy, written for bash, holds for PowerShell through the installed hooks."""

import json
import pwd
import types
from pathlib import Path

import pytest

from gatekit._codecs import codec_for
from gatekit._model.events import UNKNOWN
from gatekit._system import files
from gatekit_installer._init.recipes import RecipeInputs, render
from tests.engine.world import World
from tests.support.agent import AGENTS
from tests.support.powershell import add_pwsh, needs_pwsh

POLICY = """
[gate.no-sweep]
block = { command = "rm -rf" }

[gate.no-any]
block = { path = "src/*.ts", adds = ': any\\b' }

[gate.commit-style]
block = { git = "commit" }
except = { message = '^fix: ' }
"""


def payload_of(line, sandbox, event="PreToolUse", tool="PowerShell", **more):
    common = {"session_id": "s", "transcript_path": "t", "cwd": str(sandbox.project)}
    return common | {"hook_event_name": event, "tool_name": tool, "tool_input": {"command": line}, **more}


def refusal(sandbox, line):
    """Run Claude Code's hook for its PowerShell tool, and return the reason for a refusal, or ""."""
    groups = json.loads(sandbox.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    (command,) = [group["hooks"][0]["command"] for group in groups if "PowerShell" in group["matcher"]]
    done = sandbox.run("sh", "-c", command, stdin=json.dumps(payload_of(line, sandbox)).encode())
    return json.loads(done.stdout or "{}").get("hookSpecificOutput", {}).get("permissionDecisionReason", "")


def test_gates_on_commands_content_and_messages(sandbox):
    sandbox.python_project()
    sandbox.install(POLICY, "claude")
    expected = {
        "del build -Recurse -Force": "`Remove-Item build -Recurse -Force`",
        "del build.log": "",
        "Microsoft.PowerShell.Management\\Remove-Item build -r -fo": "no-sweep",
        'iex "ls`nri build -r -fo"': "no-sweep",
        "'let a: any' > src/a.ts": "no-any",
        "Set-Content src\\a.ts @'\nlet a = 1\nlet b: any\n'@": "src/a.ts:2",
        "(gc src/a.ts) -replace ': any', ': unknown' | Set-Content src/a.ts": "",
        "Git.exe commit -m 'stuff'": "commit-style",
        '$text = @"\nfix: a `"thing`"\n"@\ngit commit -m $text': "",
        "Clear-Content .\\gatekit.toml": "defines the gates",
        "[IO.File]::WriteAllText('gatekit.toml', '')": "defines the gates",
        "trap { git commit }": "does not read PowerShell's `trap`",
        "trap { Get-Date }": "",
    }
    said = {line: refusal(sandbox, line) for line in expected}
    assert {line: text for line, text in said.items() if bool(text) != bool(expected[line])} == {}
    assert {line: text for line, text in said.items() if expected[line] not in text} == {}


IN_BASH = (
    "pwsh -c 'Remove-Item x'",
    "p'w'sh -c 'r`i x'",
    "powershell.exe -Command del x",
    "printf 'ls\\nri x' | pwsh -",
)


def test_a_cmdlet_in_a_bash_line_is_held_by_a_gate_on_its_equivalent():
    world = World('[gate.g]\nblock = { command = "rm" }')
    assert [line for line in IN_BASH if not world.refuses(line)] == []
    assert not world.refuses("pwsh -c 'Get-Item x'")
    assert not world.refuses("pwsh -c 'trap { Get-Date }'")


def test_what_cannot_be_read_follows_on_error(sandbox):
    sandbox.python_project()
    sandbox.install(f'on_error = "allow"\n{POLICY}', "claude")
    assert not refusal(sandbox, "trap { git commit }")


def test_the_recipe_for_secrets(sandbox):
    sandbox.install(render("protect-secrets", RecipeInputs(Path(), [], "", "", [])), "claude")
    lines = ("gc .env", "sls KEY -Path .\\.env", "Test-Path .env", "Get-ChildItem -Force", "gc README.md")
    assert [line for line in lines if refusal(sandbox, line)] == [*lines[:2]]


def test_a_program_that_was_not_found_has_not_passed(sandbox):
    response = {"stdout": "pytest: The term 'pytest' is not recognized as a name of a cmdlet", "stderr": ""}
    codec = codec_for("claude")
    event = codec.decode(payload_of("git status; pytest", sandbox, "PostToolUse", tool_response=response))
    assert codec.outcome(event, event.call)[0] == UNKNOWN


@pytest.mark.parametrize(
    ("shell", "is_powershell"), [("/usr/local/bin/pwsh", True), ("/bin/bash", False), ("/bin/zsh", False)]
)
def test_codex_goes_by_the_login_shell_even_when_started_from_powershell(
    sandbox, monkeypatch, shell, is_powershell
):
    monkeypatch.setattr(files, "getenv", {"PSModulePath": "/modules"}.get)
    monkeypatch.setattr(pwd, "getpwuid", lambda _: types.SimpleNamespace(pw_shell=shell))
    assert (
        codec_for("codex").decode(payload_of("ls", sandbox, tool="Bash")).call.is_powershell == is_powershell
    )


@needs_pwsh
@pytest.mark.parametrize("scope", ["project", "user"])
def test_powershell_runs_codexs_hook_commands(sandbox, scope):
    sandbox.python_project()
    sandbox.install(POLICY, "codex", "--scope", scope, "--policy", "gatekit.toml")
    agent = AGENTS["codex"](sandbox)
    agent.shell_command = [add_pwsh(sandbox), "-NoProfile"]
    assert [agent.attempt(line).refused for line in ("rm -rf build", "ls")] == [True, False]
