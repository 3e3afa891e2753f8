"""The calls in a script of Codex's: a string comes back as it was written, and a comment holds no call."""

import json

from gatekit_installer._hosts.codex.scripts import calls_in

SEEDS = ["pytest -q", "echo 'a' \"b\" \\ é 🙂\n", 'tools.exec_command({cmd: "ls"})', "/* ` ${a}"]
TOKENS = ["tools.exec_command(", "tools.apply_patch(", "{cmd:", "\\u", "\\x", "\\ud83d", "//", "/*", "${"]


def check(text):
    assert all(isinstance(value, str) for _, arguments in calls_in(text) for value in arguments.values())
    template = text.replace("\\", "\\\\").replace("`", "\\`").replace("${", "\\${")
    for literal in (json.dumps(text), json.dumps(text, ensure_ascii=False), f"`{template}`"):
        script = f"/* {text.replace('*/', '')} */ const a = {literal};"
        if "*/" not in text.replace("*/", ""):
            script += f"await tools.exec_command({{cmd: {literal}}}); tools.apply_patch({literal})"
            assert [*calls_in(script)] == [
                ("exec_command", {"cmd": text}),
                ("apply_patch", {"command": text}),
            ]
