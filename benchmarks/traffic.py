"""The cases of real traffic, for an evaluator that is cold or warm."""

import shlex
import statistics

from benchmarks import session
from benchmarks.timing import Process, empty_shell, hook_process
from tests.support.agent import AGENTS
from tests.support.agent.base import Reply

UNRELATED = "grep -rn \"def answer\" src | sed 's/ *$//' 2>&1"
COMMIT = "git add -A && git commit -m 'Fix'"
PLAIN_COMMIT = "git commit -m 'Fix'"
UNINSTALL = "gatekit uninstall"
_PARTS = {"check": "the agent's runs of tests and linters", "commit": "other hooks of commits"}


def started(sandbox, host, recipes=()):
    """A new session under `init`'s policy."""
    session.make_project(sandbox)
    session.install(sandbox, host, recipes)
    agent = AGENTS[host](sandbox)
    agent.start()
    return agent


def rewinder(*sandboxes):
    """Puts the sessions back as they are now, so that every run has the same state to change."""
    saved = {file: file.read_bytes() for each in sandboxes for file in each.state.glob("sessions/*/*.json")}
    return lambda: [file.write_bytes(content) for file, content in saved.items()]


def before(label, agent, call):
    return hook_process(label, agent, agent.payload(agent.pre_capture, **call))


def unrelated_command(label, agent):
    call = agent.shell_call(UNRELATED)
    if agent.host == "claude":
        call["tool_input"]["description"] = "Find where the answer is defined"
    return before(label, agent, call)


def refusal(label, agent):
    """A hook that refuses without git, and words of its reason."""
    return before(label, agent, agent.shell_call(UNINSTALL)), b'"deny"'


def refusal_with_git(label, agent):
    """The same for a commit that, as git has to tell, holds a bug which is mended only in the work tree."""
    stage_a_bug(agent.sandbox)
    return before(label, agent, agent.shell_call(PLAIN_COMMIT)), b"src/app.py"


def stage_a_bug(sandbox):
    sandbox.write("src/app.py", "BUG\n")
    sandbox.git("add", "--all")
    sandbox.write("src/app.py", "answer = 2\n")


def time_per_call(label, agent):
    """Plays the session. Returns the time of each call's hooks together, and `sh -c :` in between them."""
    sandbox, commits = agent.sandbox, _commits(agent)
    warm_up, baseline = empty_shell("sh", sandbox.env), empty_shell("sh", sandbox.env)
    calls = Process(label, [], {}, average=statistics.mean)
    for kind, payload in session.payloads(agent):
        if payload["hook_event_name"] == "PreToolUse":
            calls.seconds.append(0)
        if hook := _hook(agent, payload):
            (ran := sandbox.home / session.CHECK_MARK).unlink(missing_ok=True)
            for process in (warm_up, baseline, hook):
                process.once()
            _expect_pass(hook, payload)
            calls.seconds[-1] += hook.seconds[0]
            part = "hooks that had to start a check" if ran.exists() else _PARTS.get(kind, "unrelated calls")
            calls.parts[part] = calls.parts.get(part, 0) + hook.milliseconds / session.CALLS
    assert _commits(agent) > commits
    return calls, baseline


def python_starts(agent):
    """Plays the session. Returns each call's kind and input, and whether its hooks started Python."""
    log, calls = agent.sandbox.root / "tmp/starts", []
    for kind, payload in session.payloads(agent):
        if payload["hook_event_name"] == "PreToolUse":
            log.unlink(missing_ok=True)
        if hook := _hook(agent, payload):
            _log_starts(agent.sandbox, log)
            hook.once()
            _expect_pass(hook, payload)
        if payload["hook_event_name"] == "PostToolUse":
            calls.append((kind, payload["tool_input"], log.exists()))
    assert any(python for kind, _, python in calls if kind == "commit"), "the starts are not seen"
    return calls


def _log_starts(sandbox, log):
    """Has the shim start Python through a script that leaves a mark."""
    for record in sandbox.state.rglob("runtime"):
        python, rest = record.read_text().split("\n", 1)
        if python != str(sandbox.bin / "logged-python"):
            sandbox.program("logged-python", f': >{shlex.quote(str(log))}; exec {shlex.quote(python)} "$@"')
            record.write_text(f"{sandbox.bin / 'logged-python'}\n{rest}")


def _hook(agent, payload):
    if agent.commands(payload["hook_event_name"], payload["tool_name"]):
        return hook_process("", agent, payload)
    return None


def _expect_pass(hook, payload):
    reply = Reply.parse(hook.output)
    assert (reply.decision, reply.notice) == ("", ""), (payload["tool_input"], reply)


def _commits(agent):
    return int(agent.sandbox.git("rev-list", "--count", "HEAD"))
