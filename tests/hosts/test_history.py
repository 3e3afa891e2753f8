"""The steps that are read from a real host's history are those that its hooks were told of."""

import json
import os
from importlib.resources import files

import pytest

from gatekit._codecs import codec_for
from gatekit._model.events import POST_TOOL, PRE_TOOL, PROMPT, STOP, STOP_TAG, SUCCEEDED
from gatekit_installer._history.model import Reading
from gatekit_installer._hosts.histories import HISTORIES
from tests.history.homes import enter_home
from tests.hosts.handmade import configure, print_json
from tests.hosts.steps import Mcp, Parallel, Read, Replace, Shell, Subagent, Write

pytestmark = pytest.mark.real_host

LOG = r'''payload=$(cat); printf '%s\n' "$payload" >>"$HOME/payloads"'''
FIRST_TURN = (
    Write("notes.txt", "one\ntwo\n"),
    Replace("notes.txt", "one\n", "three\n"),
    Shell("echo red; exit 3"),
    Shell("touch refused"),
    Parallel(Read("notes.txt"), Mcp("demo", "lookup", {"query": "in parallel"})),
    Subagent(Shell("touch delegated"), Shell("exit 4"), Mcp("demo", "intent_classify")),
    Shell("cd src"),
    Shell("pwd"),
)


def log_payloads(host, sandbox):
    codec = codec_for(host.name)
    refusal = print_json(codec.refusal("deny", "gatekit: No."))
    hooks = dict.fromkeys(("UserPromptSubmit", "PostToolUse", "Stop"), LOG)
    hooks["PreToolUse"] = f"{LOG}; case $payload in *'touch refused'*) {refusal};; esac"
    if "PostToolUseFailure" in codec.events:
        hooks["PostToolUseFailure"] = LOG
    configure(host, sandbox, hooks)
    if host.name == "opencode":  # Its payloads are made by gatekit's own plugin.
        routes = [
            {
                "event": event,
                "command": str(sandbox.bin / ("on-PreToolUse" if kind == PRE_TOOL else "on-Stop")),
            }
            for event, kind in codec.events.items()
        ]
        plugin = files("gatekit_shims").joinpath("plugin.js").read_text()
        values = {"install": "{}", "hooks": json.dumps(routes), "stop_tag": STOP_TAG, "prose": "[]"}
        for name, value in values.items():
            plugin = plugin.replace(f"@{name}@", value)
        sandbox.write(".opencode/plugins/handmade.js", plugin)


def described(codec, event):
    if not (call := event.call):
        return (event.kind,)
    paths = [os.path.join(event.cwd, path) for path in call.paths]
    written = [edit.content for edit in codec.edits(call)] if call.kind == "edit" else []
    is_lookup = codec.is_mcp_tool(call, "demo", "lookup")
    return (call.kind, call.native, call.command, call.is_powershell, paths, written, is_lookup, event.cwd)


def heard_by_hooks(codec, sandbox):
    """Return each prompt, call and stop, with the outcome that the hook after it found, if one ran."""
    events = [codec.decode(json.loads(line)) for line in (sandbox.home / "payloads").read_text().splitlines()]
    if codec.host == "kimi":  # Its hook cannot tell a subagent's stops from the main agent's.
        end = next(place for place, event in enumerate(events) if event.call and event.call.command == "pwd")
        events = [event for event in events[:end] if event.kind != STOP] + events[end:]
    outcomes = {
        repr(event.call.arguments): codec.outcome(event, event.call)[0]
        for event in events
        if event.kind == POST_TOOL
    }
    return [
        (described(codec, event), event.call and outcomes.get(repr(event.call.arguments)))
        for event in events
        if event.kind in (PROMPT, PRE_TOOL, STOP)
    ]


def in_sequence(steps):
    """Leave out the calls that overlap with others: a hook's order is that of their starts."""
    overlapping = [
        each for each in steps if each[0][0] in ("agent", "other", "read") or each[0][6:7] == (True,)
    ]
    return [each for each in steps if each not in overlapping and "cat notes.txt" not in each[0]]


def test_the_history_tells_what_the_hooks_were_told(host, sandbox, monkeypatch):
    codec, reader, reading = codec_for(host.name), HISTORIES[host.name], Reading()
    sandbox.python_project()
    log_payloads(host, sandbox)
    host.play(*FIRST_TURN)
    host.resume(Shell("echo again"), prompt="Once more.")

    enter_home(sandbox.home, monkeypatch)
    [session] = reader.sessions(reading)
    steps = [*reader.steps(session, reading)]

    assert (session.folder, reading.skipped) == (str(sandbox.project), {})
    assert session.id in (sandbox.home / "payloads").read_text()
    heard = heard_by_hooks(codec, sandbox)
    [refused] = [step for step in steps if step.event.call and step.event.call.command == "touch refused"]
    assert not refused.has_run or (host.name == "claude" and host.is_older)
    if host.name != "kimi":  # Only that one runs a hook after a refusal.
        refused.outcome = ""
    read = [(described(codec, step.event), step.outcome or None) for step in steps]
    assert sorted(read, key=repr) == sorted(heard, key=repr)
    assert in_sequence(read) == in_sequence(heard)
    assert sum(outcome == SUCCEEDED for _, outcome in read) >= 10
    assert [each for each, outcome in read if len(each) == 1] == [(PROMPT,), (STOP,)] * 2
