"""Reads the `[[test]]` tables. Hooks never see them."""

from dataclasses import dataclass
from typing import Any

from gatekit._model.events import PROMPT, STOP, TOOL_KINDS
from gatekit._policy.matchers import read_mcp
from gatekit._policy.table import Table

SCENARIO_KEYS = ("name", "gates", "steps")
ACTIONS = ("command", "read", "edit", "mcp", "native", "tool", "event", "wait")
STEP_KEYS = (
    *ACTIONS,
    *("args", "adds", "branch", "changed", "result", "fails", "when", "rule", "failing", "expect", "gate"),
)
VERDICTS = ("pass", "deny", "ask", "warn")
PLAIN_KINDS = tuple(kind for kind in TOOL_KINDS if kind not in ("shell", "read", "edit", "mcp"))


@dataclass(frozen=True)
class ScenarioStep:
    action: str
    subject: str
    arguments: dict[str, Any]
    fails: bool = False
    when: bool = True
    """What every `when` command is taken to say."""
    expect: str = "pass"
    gate: str = ""
    seconds: float = 0
    failing: tuple[str, ...] = ()
    """The checks that fail if this step runs them."""
    rule: bool = True
    """Whether every rule is taken to refuse."""
    adds: str | None = None
    branch: str = ""
    changed: tuple[str, ...] = ()
    result: str = ""


@dataclass(frozen=True)
class Scenario:
    name: str
    gates: list[str]
    """Those in force."""
    steps: tuple[ScenarioStep, ...]


def read_scenarios(top: Table, gate_names: list[str], check_names: list[str]) -> list[Scenario]:
    found = []
    for table in top.tables("test"):
        table.only(*SCENARIO_KEYS)
        table.require("name", '"a commit needs tests"')
        table.require("steps", '[{ command = "git commit", expect = "deny" }]')
        gates = table.strings("gates", gate_names) or gate_names
        steps = tuple(_read_step(step, gates, check_names) for step in table.tables("steps"))
        found.append(Scenario(table.string("name"), gates, steps))
    return found


def _read_step(table: Table, gate_names: list[str], check_names: list[str]) -> ScenarioStep:
    table.only(*STEP_KEYS)
    actions = [key for key in ACTIONS if key in table]
    if len(actions) != 1:
        table.fail(actions[-1] if actions else None, f"a step has exactly one of: {', '.join(ACTIONS)}")
    action, seconds = actions[0], table.duration("wait") or 0
    subject = table.string(action, among={"event": (PROMPT, STOP), "tool": PLAIN_KINDS}.get(action))
    if action == "mcp":
        read_mcp(table, subject)
    expect, gate = table.string("expect", "pass", VERDICTS), table.string("gate", among=gate_names)
    if gate and expect == "pass":
        table.fail("gate", 'names the gate that objects, so it goes with expect = "deny", "ask" or "warn"')
    if "adds" in table and action not in ("edit", "command", "native"):
        table.fail("adds", 'goes only with "edit", or with a "command" that edits')
    adds, result = ("\n".join(table.strings(key, blank=True)) for key in ("adds", "result"))
    return ScenarioStep(
        action,
        subject,
        table.table("args").values,
        fails=table.flag("fails", default=False),
        when=table.flag("when", default=True),
        expect=expect,
        gate=gate,
        seconds=seconds,
        failing=tuple(table.strings("failing", check_names)),
        rule=table.flag("rule", default=True),
        adds=adds if "adds" in table else None,
        branch=table.string("branch"),
        changed=tuple(table.strings("changed")),
        result=result,
    )
