"""Runs a policy's `[[test]]` scenarios in an imagined project: no command runs, and no file changes."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from gatekit._facade.engine import (
    COMMIT,
    PR,
    PUSH,
    Condition,
    Context,
    Decision,
    MachineEnvironment,
    Operation,
    Opinion,
    ParsedCall,
    PlannedCommit,
    SessionState,
    Writes,
    decide,
)
from gatekit._facade.events import (
    DENY,
    POST_TOOL,
    SESSION_START,
    CannotJudgeError,
    HookEvent,
    ToolCall,
    codec_for,
)
from gatekit._facade.policy import Gate, Policy, Scenario, ScenarioStep
from gatekit._facade.store import Install
from gatekit_installer._model.made_up_calls import made_up
from gatekit_installer._model.target import ANY_HOST
from gatekit_installer._simulate.effects import Effects
from gatekit_installer._simulate.imagined_environment import ImaginedEnvironment, ImaginedPaths
from gatekit_installer._simulate.imagined_tree import UNKNOWN_TEXT, ImaginedTree
from gatekit_installer._simulate.verdict import objecting_gates, text_of, verdict_of


@dataclass(frozen=True)
class ScenarioResult:
    name: str
    passed: bool
    failure: str
    gates: tuple[str, ...]
    """Those that objected on the way."""


def run_scenario(scenario: Scenario, policy: Policy, root: Path) -> ScenarioResult:
    in_force = [gate for gate in policy["gates"] if gate["name"] in scenario.gates]
    session, gates = _ImaginedSession({**policy, "gates": in_force}, root), []
    for number, step in enumerate(scenario.steps, 1):
        decision = session.take(step)
        verdict, objecting = verdict_of(decision), objecting_gates(decision)
        gates += objecting
        if verdict != step.expect or step.gate not in ("", *objecting):
            expected = step.expect + (f' from gate "{step.gate}"' if step.gate else "")
            lines = [f'step {number} ({step.action} = "{step.subject}"): expected {expected}, got {verdict}']
            failure = "\n".join(filter(None, [*lines, *session.remarks, text_of(decision)]))
            return ScenarioResult(scenario.name, False, failure, tuple(dict.fromkeys(gates)))
    return ScenarioResult(scenario.name, True, "", tuple(dict.fromkeys(gates)))


class _ScenarioEnvironment(ImaginedEnvironment):
    """It has one tree, on a topic branch, in which every edit is staged at once."""

    def __init__(self, machine: MachineEnvironment) -> None:
        super().__init__(machine, ImaginedPaths(machine.paths.root))
        self.tree = ImaginedTree(self.paths.real_root, self.paths)
        self.tree.switch("main")
        self.tree.switch("topic")
        self.applies = {"when": True, "rule": True}  # What every `when` command and every rule says.

    def tree_of(self, path: str) -> ImaginedTree:
        return self.tree

    def opinion(self, condition: Condition) -> Opinion:
        return Opinion(applies=self.applies[condition.key])

    def outcome(self, event: HookEvent, call: ToolCall) -> tuple[str, str]:
        return self._machine.outcome(event, call)

    def neighbouring_gates(self) -> list[Gate]:
        return self._machine.neighbouring_gates()


class _StepEffects(Effects):
    def __init__(
        self, context: Context, call: ParsedCall, env: _ScenarioEnvironment, adds: str | None
    ) -> None:
        super().__init__(context, call, env)
        self._tree, self._adds, self._writes = env.tree, adds, Writes(context, call)

    def text_after(self, operation: Operation) -> bytes | None:
        path = operation.paths[-1]
        if change := self._writes.change_of(path):
            return change.after.encode()
        known = self.env.details.read(path)
        if self._adds is not None:
            return (known or b"").removeprefix(UNKNOWN_TEXT) + f"{self._adds}\n".encode()
        return None if operation.removes else known or UNKNOWN_TEXT

    def edit(self, operation: Operation, text: bytes | None) -> None:
        self._tree.write(self._tree.name_of(operation.paths[-1]), text, stages=True)


class _ImaginedSession:
    """One session, which starts on a clean work tree."""

    def __init__(self, policy: Policy, root: Path) -> None:
        self.policy, self.codec = policy, codec_for(ANY_HOST)
        install = Install(policy["name"], ANY_HOST, "project", str(root))
        self.env = _ScenarioEnvironment(MachineEnvironment(install, self.codec))
        self.state = SessionState(self.env.now())
        self.remarks: list[str] = []  # Why calls earned nothing, which often explains a later refusal.
        self.take(ScenarioStep("event", SESSION_START, {}))

    def take(self, step: ScenarioStep) -> Decision:
        self.env.applies, self.step = {"when": step.when, "rule": step.rule}, step
        self.env.checks.runs.clear()
        if step.action == "wait":
            self.env.clock += step.seconds
            return Decision(self.state)
        arguments = step.arguments
        if step.adds is not None and step.action != "command":
            arguments = {"content": f"{step.adds}\n", "mode": "append"} | arguments
        context = self._context(made_up(self.codec, step.action, step.subject, arguments))
        self._set_scene(context, step)
        decision = self._decide(context)
        if context.call and decision.answer.decision != DENY:
            self._carry_out(context, context.call, fails=step.fails)
        return decision

    def _set_scene(self, context: Context, step: ScenarioStep) -> None:
        """Make true what a step states. Files that are changed for a push have been committed."""
        tree = self.env.tree
        if step.branch:
            tree.switch(step.branch)
        for name in step.changed:
            tree.write(name, self.env.details.read(f"{tree.top}/{name}") or UNKNOWN_TEXT, stages=True)
        with contextlib.suppress(CannotJudgeError):
            actions = {*map(context.call.git_action, context.call.operations())} if context.call else set()
            if step.changed and actions & {PUSH, PR} and COMMIT not in actions:
                tree.commit(PlannedCommit(tree.top, self.env.paths))

    def _context(self, event: HookEvent) -> Context:
        return Context(self.policy, self.state, event, self.codec, self.env)

    def _decide(self, context: Context) -> Decision:
        while (decision := decide(context)).checks:
            for target in decision.checks:
                self.env.checks.record(target, has_passed=target.check["name"] not in self.step.failing)
        for target, has_passed in decision.results:
            self.env.checks.record(target, has_passed=has_passed)
        self.state = decision.state
        self.state.is_new = False
        return decision

    def _carry_out(self, context: Context, call: ParsedCall, *, fails: bool) -> None:
        with contextlib.suppress(CannotJudgeError):
            effects = _StepEffects(context, call, self.env, self.step.adds)
            effects.run_checks(None if fails else frozenset(self.step.failing))
            if not fails:
                effects.change_trees()
        outcome = {"error": "Exit code 1"} if fails else {"tool_response": {"output": self.step.result}}
        report = HookEvent(POST_TOOL, "", "", outcome)
        report.name, report.call = "PostToolUseFailure" if fails else "PostToolUse", call.tool
        self.remarks += self._decide(self._context(report)).answer.context
