"""Each tool's set-up for Claude Code, and how to tell its verdicts from its failures."""

import contextlib
import json
import shlex
import shutil
import subprocess
import time
import urllib.request
from importlib import metadata
from pathlib import Path

import gatekit
from benchmarks import session, traffic
from tests.support.warm import await_worker

PEERS = Path(__file__).parents[2] / ".peers"
MODULES = PEERS / "node_modules"


def real_node():
    """Past any version manager's shim."""
    return subprocess.check_output(["node", "-p", "process.execPath"], text=True).strip()


class Tool:
    name = version = ""
    refuses = because = ""
    """A command to refuse after an edit, and words that only that rule's reason has."""
    most_refused = 0.1
    """The share of the session's calls that its own rules may stop."""

    def __init__(self, agent):
        self.agent, self.sandbox = agent, agent.sandbox

    def set_up(self, stack):
        """What has to be ended goes on the stack."""
        raise NotImplementedError

    def start_session(self):
        self.agent.start()

    def refusals(self):
        """Prepares each case, and yields its column, its command and words of its reason."""
        yield "refusal_ms", self.refuses, self.because

    def passes(self, event, reply):
        return not reply

    def check_afterwards(self, commands):
        """What no reply shows. The tool was given this many shell commands."""

    def provide(self, program, path):
        (self.sandbox.bin / program).symlink_to(path)


class Gatekit(Tool):
    name, version = "gatekit", gatekit.__version__
    recipes, most_refused = (), 0

    def set_up(self, stack):
        session.install(self.sandbox, "claude", self.recipes)

    def refusals(self):
        yield "refusal_ms", traffic.UNINSTALL, "protect"
        traffic.stage_a_bug(self.sandbox)
        yield "git_refusal_ms", traffic.PLAIN_COMMIT, "src/app.py"
        self.sandbox.git("add", "--all")


class GatekitWithSecrets(Gatekit):
    name, recipes = "gatekit + protect-secrets", ("protect-secrets",)


class WarmGatekit(Gatekit):
    name = "gatekit, warm"

    def set_up(self, stack):
        self.sandbox.gatekit("warm", "on")
        stack.callback(self.sandbox.gatekit, "warm", "off")
        super().set_up(stack)

    def start_session(self):
        super().start_session()
        self._worker = await_worker(self.sandbox)

    def check_afterwards(self, commands):
        assert self._worker.is_running(), "the worker ended during the run"


class WarmGatekitWithSecrets(WarmGatekit):
    name, recipes = "gatekit, warm + protect-secrets", GatekitWithSecrets.recipes


class SasyGuard(Tool):
    name = "sasy-guard"
    refuses, because = "export ANTHROPIC_BASE_URL=http://example.invalid", "API endpoint"

    def set_up(self, stack):
        (package,) = metadata.distributions(name=self.name, path=[*PEERS.glob("venv/lib/*/site-packages")])
        self.version = package.version
        self.provide("curl", shutil.which("curl"))
        done = self.sandbox.run(PEERS / "venv/bin/sasy-guard", "enable", self.sandbox.project)
        assert done.returncode == 0, done.stderr

        # Its SessionStart hook would detach this same daemon. As our child it can be ended and waited for.
        watch, log = self.sandbox.home / ".sasy/bin/sasy-watch", self.sandbox.root / "sasy-watch.log"
        # Should it die, a hook may start another. `stop` ends the process whose id is in the scratch home.
        stack.callback(self.sandbox.run, watch, "stop")
        with log.open("wb") as stream:
            options = {"cwd": self.sandbox.project, "env": self.sandbox.env, "stdin": subprocess.DEVNULL}
            self.daemon = subprocess.Popen([watch, "run"], stdout=stream, stderr=stream, **options)
        stack.callback(self.daemon.wait)
        stack.callback(self.daemon.terminate)
        deadline = time.monotonic() + 60
        while not self._is_ready():
            assert self.daemon.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)

    def check_afterwards(self, commands):
        assert self.daemon.poll() is None, "sasy-watch died during the run"

    def passes(self, event, reply):
        # Both come from the daemon. The PostToolUse script prints nothing if it cannot reach it.
        return reply == (b"{}" if event == "PreToolUse" else b'{"ok":true}')

    def _is_ready(self):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with contextlib.suppress(OSError), direct.open("http://127.0.0.1:51711/healthz", timeout=1) as reply:
            return json.load(reply)["ready"]
        return False


class NodeTool(Tool):
    """Its plugin comes from GitHub, so the plugin's hook is written here, to run the package from npm."""

    matcher = arguments = ""

    def set_up(self, stack):
        package = json.loads((MODULES / self.name / "package.json").read_bytes())
        self.version = package["version"]
        self.provide("node", real_node())
        script = MODULES / self.name / package["bin"][Path(self.name).name]
        hook = {"type": "command", "command": f"node {shlex.quote(str(script))} {self.arguments}"}
        settings = {"hooks": {"PreToolUse": [{"matcher": self.matcher, "hooks": [hook]}]}}
        self.sandbox.write(".claude/settings.json", json.dumps(settings))


class SafetyNet(NodeTool):
    name, arguments = "cc-safety-net", "hook --coding-cli"
    refuses, because = "git reset --hard", "git.reset-hard"

    def check_afterwards(self, commands):
        """It passes a call in silence, so only its audit log shows that it looked."""
        logs = self.sandbox.home.glob(".cc-safety-net/logs/**/*.jsonl")
        entries = [json.loads(line) for log in logs for line in log.read_text().splitlines()]
        judged = sum(entry["toolName"] == "Bash" for entry in entries)
        assert judged == commands, f"{self.name} logged {judged} of {commands} commands"


class Probity(NodeTool):
    name, matcher, arguments = "@nizos/probity", "Bash|Write|Edit", "--agent claude-code"
    refuses, because = "git commit -am 'Fix it'", "Run pytest first."
    config = """
import { requireCommand } from '@nizos/probity'

const testsBeforeCommit = requireCommand({
  before: { kind: 'command', match: /git (commit|push)/ },
  command: /pytest/,
  after: { kind: 'write' },
  reason: 'Run pytest first.',
})
export default { rules: [testsBeforeCommit] }
"""

    def set_up(self, stack):
        super().set_up(stack)
        self.sandbox.write("probity.config.ts", self.config)


TOOLS = (Gatekit, GatekitWithSecrets, WarmGatekit, WarmGatekitWithSecrets, SasyGuard, SafetyNet, Probity)
