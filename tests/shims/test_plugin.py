"""opencode's plugin, run by Node.js."""

import json
import random
import shutil
from pathlib import Path

import pytest

from gatekit import evaluate
from tests.powershell.test_hooks import IN_BASH
from tests.shell.lines import generate
from tests.shims.test_shim import ROUNDS, needs
from tests.support.agent import captured
from tests.support.policies import CLASSIFY_FIRST, NO_FORCE_PUSH, REFER_BEFORE_STOP


def before(tool, args, session="ses_Main"):
    return "tool.execute.before", {"tool": tool, "sessionID": session, "callID": "1"}, {"args": args}


def after(tool, output):
    return "tool.execute.after", {"tool": tool, "sessionID": "ses_Main", "callID": "1", "args": {}}, output


def prompt(session="ses_Main"):
    output = captured("opencode", "chat.message-main")["output"]
    return "chat.message", {"sessionID": session}, output | {"message": output["message"] | {"agent": "plan"}}


def event(kind, **properties):
    return "event", {"event": {"type": kind, "properties": properties}}, None


def part(kind, session="ses_Main", **more):
    return event("message.part.updated", part={"type": kind, "sessionID": session, "messageID": "m", **more})


@pytest.fixture
def play(sandbox):
    node = needs("node")
    sandbox.write("package.json", '{"type": "module"}')

    def run(*steps):
        source = (sandbox.project / ".opencode/plugins/gatekit.js").as_uri()
        script = {
            "source": source,
            "parents": {"ses_Sub": "ses_Main", "ses_SubSub": "ses_Sub"},
            "steps": steps,
        }
        done = sandbox.run(
            node, Path(__file__).with_name("run_plugin.mjs"), stdin=json.dumps(script).encode()
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def refuse_whatever_is_spawned(sandbox):
    sandbox.write(".gatekit/gatekit/opencode.sh", """trap - EXIT; echo '{"reason": "spawned"}'; exit""")


def test_an_open_gate_spawns_nothing_even_in_a_subagents_subagent(sandbox, play):
    sandbox.install(CLASSIFY_FIRST + NO_FORCE_PUSH, "opencode")
    shut, _ = play(before("read", {}), after("demo_intent_classify", {"content": []}))
    assert "demo_intent_classify" in shut["error"]
    refuse_whatever_is_spawned(sandbox)
    passing = [before("read", {}, "ses_SubSub"), before("bash", {"command": "ls"}), before("write", None)]
    judged = [before("read", {}, "ses_Other"), before("bash", {"command": "git pu''sh -f"})]
    assert [each["error"] for each in play(*passing, *judged)] == [None] * 3 + ["spawned"] * 2
    sandbox.write("gatekit.toml", CLASSIFY_FIRST)
    assert play(passing[0])[0]["error"] == "spawned"


def test_it_never_passes_what_the_evaluator_refuses(sandbox, play, monkeypatch):
    sandbox.install('[gate.g]\nblock = { command = "git commit" }', "opencode")
    refuse_whatever_is_spawned(sandbox)
    monkeypatch.setenv("HOME", str(sandbox.home))
    rng = random.Random(5)
    lines = ["gi\\\nt commit", "git $'\\x63ommit'", *(generate(rng) for _ in range(200 * ROUNDS))]
    steps, verdicts = [before("bash", {"command": line}) for line in lines], set()
    for (_, first, second), result in zip(steps, play(*steps), strict=True):
        decision = evaluate({"input": first, "output": second}, host="opencode", cwd=sandbox.project).decision
        assert result["error"] or not decision, second
        verdicts.add((decision, result["error"]))
    assert verdicts >= {("deny", "spawned"), (None, None)}


@pytest.mark.parametrize("on_error", ["deny", "allow"])
@pytest.mark.parametrize("damage", ["kill -9 $$", "echo not JSON", None])
def test_a_hook_that_breaks_follows_on_error_and_blocks_no_stop(sandbox, play, on_error, damage):
    sandbox.install(
        f'on_error = "{on_error}"\n{CLASSIFY_FIRST}[gate.s]\nblock = {{ event = "stop" }}', "opencode"
    )
    sandbox.remove_launcher()
    shutil.rmtree(sandbox.state if damage else sandbox.project / ".gatekit")
    if damage:
        sandbox.write(".gatekit/gatekit/opencode.sh", damage)
    call, _, stop = play(before("read", {}), prompt(), part("step-finish", reason="stop"))
    assert ("gatekit" in (call["error"] or "")) == (on_error == "deny")
    assert (stop["error"], stop["prompts"]) == (None, [])


def test_only_the_end_of_the_main_agents_turn_is_a_stop(sandbox, play):
    sandbox.install(REFER_BEFORE_STOP, "opencode")
    finish = part("step-finish", reason="stop")
    *others, last = play(
        *(prompt(), prompt("ses_Sub"), part("step-finish", "ses_Sub", reason="stop")),
        *(part("tool"), finish),
        *(event("message.updated", info={"id": "m", "summary": True}), finish),
        finish,
    )
    assert not any(each["prompts"] for each in others)
    (body,) = last["prompts"]
    assert (body["agent"], body["noReply"]) == ("plan", True)
    assert "demo_lookup" in body["parts"][0]["text"]


def test_another_installs_refused_stop_is_not_held_up(sandbox, play):
    sandbox.install(REFER_BEFORE_STOP, "opencode")
    sandbox.write(".gatekit/gatekit/opencode.sh", "touch ~/spawned")
    name, first, second = prompt()
    play((name, first, second | {"parts": [{"type": "text", "text": "[gatekit] No."}]}))
    assert not (sandbox.home / "spawned").exists()
    play(prompt())
    assert (sandbox.home / "spawned").exists()


def test_a_warning_joins_an_mcp_tools_result(sandbox, play):
    sandbox.install('[gate.g]\nblock = { mcp = "db/*" }\naction = "warn"', "opencode")
    _, result = play(before("db_drop", {}), after("db_drop", {"content": []}))
    assert "warning" in result["output"]["content"][0]["text"]


def test_powershell_in_a_bash_line_is_handed_over(sandbox, play):
    sandbox.install('protect = false\n[gate.g]\nblock = { command = "rm" }', "opencode")
    assert all(result["error"] for result in play(*(before("bash", {"command": line}) for line in IN_BASH)))


def test_a_description_or_a_files_content_spawns_nothing(sandbox, play):
    sandbox.install(NO_FORCE_PUSH, "opencode")
    refuse_whatever_is_spawned(sandbox)
    steps = [
        before("bash", {"description": "Before git push", "command": "ls"}),
        before("write", {"content": "gatekit.toml", "filePath": "notes.md"}),
        before("write", {"content": "", "filePath": "gatekit.toml"}),
    ]
    assert [each["error"] for each in play(*steps)] == [None, None, "spawned"]
