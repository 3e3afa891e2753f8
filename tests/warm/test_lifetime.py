"""What the worker leaves to the cold path, what makes it out of date, and how it starts and ends."""

import ast
import json
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import gatekit
from gatekit._hook.warm.request import VARIABLES
from tests.shims.test_shim import needs
from tests.stress.support import has_ended, install, under
from tests.support.agent import Claude
from tests.support.policies import CHECKS_BEFORE_COMMIT, NO_FORCE_PUSH, TESTS_BEFORE_COMMIT
from tests.support.warm import await_worker, wait_until

FORCE = "git push --force"
PACKAGE = Path(gatekit.__file__).parent


def standing(sandbox):
    (status,) = json.loads(sandbox.attempt("status", "--json").stdout)
    return status["warm"]


def test_a_hook_starts_it_detached_and_private_and_off_ends_it(sandbox):
    agent = install(sandbox, NO_FORCE_PUSH)
    sandbox.attempt("warm", "off")
    assert agent.attempt(FORCE).refused
    assert (standing(sandbox), sandbox.processes()) == ("off", [])
    sandbox.attempt("warm", "on")
    assert standing(sandbox) == "idle"
    with under(agent, "bash", "-c", 'exec env SECRET=1 "$@" 9>~/held', "bash"):
        assert agent.attempt(FORCE).refused
    worker = await_worker(sandbox)
    assert "warm evaluator: on, and running" in sandbox.attempt("status").stdout
    assert (worker.cwd(), worker.terminal(), worker.net_connections("all")) == ("/", None, [])
    assert "SECRET" not in worker.environ()
    assert {Path(each.path).name.rpartition(".")[2] for each in worker.open_files()} == {"lock", "reply"}
    assert (sandbox.state / "warm").stat().st_mode & 0o777 == 0o700
    worker.suspend()
    sandbox.attempt("warm", "off")
    assert has_ended(worker)
    assert not (sandbox.state / "warm").exists()


def test_uninstall_ends_it_and_keeps_the_choice(sandbox):
    install(sandbox, NO_FORCE_PUSH)
    worker = await_worker(sandbox)
    assert sandbox.attempt("uninstall", "--yes").returncode == 0
    assert has_ended(worker)
    assert [each.name for each in (sandbox.state / "warm").iterdir()] == ["client-1.sh"]


def test_uninstall_ends_the_worker_of_an_earlier_policy(sandbox):
    install(sandbox, NO_FORCE_PUSH)
    sandbox.write("other.toml", NO_FORCE_PUSH)
    assert sandbox.attempt("update", "--policy", "other.toml", "--yes", "--no-verify").returncode == 0
    assert sandbox.attempt("uninstall", "--yes").returncode == 0
    wait_until(lambda: not sandbox.processes())


@pytest.mark.parametrize("command", [("uninstall", "--yes"), ("warm", "off")])
def test_a_hook_that_outlasts_the_end_starts_no_other(sandbox, command):
    sandbox.program("cond", ": > ~/in; until [ -e ~/go ]; do sleep 0.05; done")
    agent = install(sandbox, '[gate.w]\nblock = { command = "ship" }\nwhen = "cond"\n')
    with ThreadPoolExecutor() as pool:
        hook = pool.submit(agent.attempt, "ship")
        wait_until((sandbox.home / "in").exists)
        assert sandbox.attempt(*command).returncode == 0
        (sandbox.home / "go").touch()
        assert hook.result().refused
    assert [*sandbox.state.glob("warm/**/lock")] == []


@pytest.mark.parametrize("file", ["client-1.sh", "current"])
def test_it_exits_once_no_hook_can_find_it(sandbox, file):
    install(sandbox, NO_FORCE_PUSH)
    worker = await_worker(sandbox)
    next(sandbox.state.rglob(file)).unlink()
    wait_until(lambda: has_ended(worker))


@pytest.mark.parametrize("limit", ["_IDLE_SECONDS = worker._TICK = 1", "daemon.peak_memory = sizes.pop"])
def test_it_exits_when_idle_or_too_large(sandbox, limit):
    install(sandbox, NO_FORCE_PUSH)
    (worker := await_worker(sandbox)).kill()
    wait_until(lambda: has_ended(worker))
    preface = "import sys; sys.path += sys.argv[3:]; from gatekit._hook.warm import worker\n"
    sandbox.start_workers(f"{preface}worker._TICK, sizes = 1, [0] * 999 + [40 << 20, 0]; worker.{limit}\n")
    wait_until(lambda: not sandbox.processes())
    assert [each.name for each in sandbox.state.glob("warm/**/claude/*")] == ["lock"]


def test_it_neither_grows_nor_leaks_descriptors(sandbox):
    sandbox.python_project()
    agent = install(sandbox, TESTS_BEFORE_COMMIT)
    worker, sizes = await_worker(sandbox), []
    for _ in range(2):
        for _ in range(25):
            agent = Claude(sandbox)
            assert agent.attempt("git commit").refused
            assert agent.shell("pytest").silent
        wait_until(lambda: not [*sandbox.state.glob("warm/**/[0-7]")])
        sizes.append((worker.num_fds(), worker.memory_info().rss))
    assert sandbox.answers() >= 140
    assert sizes[1][0] == sizes[0][0]
    assert sizes[1][1] < min(sizes[0][1] + (1 << 20), 40 << 20)


def test_an_edited_policy_a_lift_and_a_reset_count_at_once(sandbox):
    agent = install(sandbox, NO_FORCE_PUSH)
    assert agent.attempt(FORCE).refused
    sandbox.write("gatekit.toml", NO_FORCE_PUSH.replace("Use", "Try"))
    assert "Try --force" in agent.attempt(FORCE).reason
    sandbox.attempt("lift")
    assert not agent.attempt(FORCE).refused
    sandbox.attempt("reset")
    assert agent.attempt(FORCE).refused
    assert sandbox.answers() >= 3


def test_the_policys_own_code_runs_cold_once_and_in_the_callers_environment(sandbox):
    sandbox.python_project()
    note = 'echo "$0 $WHO${GATEKIT_WARM-}" >> ~/ran'
    for name in ("suite", "cond", "after"):
        sandbox.program(name, note.replace("$0", name))
    sandbox.write("rules.py", "def judge(event):\n    return 'First.'\n")
    gates = '[gate.w]\nblock = { command = "ship" }\nwhen = "cond"\n'
    gates += '[gate.r]\nblock = { command = "drop" }\nrule = "rules.py:judge"\n'
    agent = install(sandbox, CHECKS_BEFORE_COMMIT + gates + '[[on]]\nevent = "prompt"\nrun = "after"\n')
    sandbox.write("src/app.py", "answer = 2\n")
    with under(agent, "env", "WHO=caller"):
        assert not agent.attempt("git commit -a").refused
        assert agent.attempt("ship").refused
        agent.prompt()
    assert (sandbox.home / "ran").read_text() == "suite caller\ncond caller\nafter caller\n"
    assert "First." in agent.attempt("drop").reason
    sandbox.write("rules.py", "def judge(event):\n    return 'And second.'\n")
    assert "And second." in agent.attempt("drop").reason
    assert sandbox.answers() == 0
    assert not agent.attempt("git commit -a").refused  # The pass is there, so nothing has to be run.
    assert sandbox.answers() == 1


def test_git_is_found_and_run_as_the_caller_would(sandbox):
    sandbox.python_project()
    agent = install(sandbox, TESTS_BEFORE_COMMIT)
    script = f'#!/bin/sh\necho "${{XDG_CONFIG_HOME-unset}}" >> ~/ran; exec {shutil.which("git")} "$@"\n'
    (own := sandbox.write(sandbox.root / "own/git", script)).chmod(0o755)
    for variables, seen in ((["XDG_CONFIG_HOME=/a\nb"], "/a\nb\n"), ([], "unset\n")):
        with under(agent, "env", f"PATH={own.parent}:{sandbox.bin}", *variables):
            agent.attempt("pytest")
        assert (sandbox.home / "ran").read_text().endswith(seen)
    assert sandbox.answers() == 2


def test_every_variable_that_judging_reads_travels_with_the_request():
    source = "".join(file.read_text() for file in PACKAGE.rglob("*.py"))
    read = {*re.findall(r'(?:getenv|own_environment\(\)\.get)\(b?"(\w+)"', source)}
    assert "PATH" in read
    assert read <= {*VARIABLES}


def test_no_module_has_a_cache_that_could_outlive_a_request():
    """The worker empties the first, and only the installer fills or uses the others."""
    found = {
        file.stem
        for file in PACKAGE.rglob("*.py")
        for node in ast.parse(file.read_text()).body
        if re.search(r"^\w+(: .*)? = (\{\}|\[\]|set\(\))$|^@\S*cache|^ +global ", ast.unparse(node), re.M)
    }
    assert found == {"names", "index_file", "lean_code"}


@pytest.mark.parametrize("change", ["a module", "another copy", "python"])
def test_an_upgrade_retires_it(sandbox, change):
    agent = install(sandbox, NO_FORCE_PUSH)
    library, python = sandbox.root / "library", sandbox.root / "python"
    shutil.copytree(PACKAGE, library / "gatekit")
    python.symlink_to(sys.executable)

    def record(library):
        for file in sandbox.state.glob("**/runtime"):
            file.write_text(f"{python}\n{library}\n{file.read_text().splitlines()[2]}\n")

    record(library)
    assert wait_until(lambda: agent.attempt(FORCE).refused and sandbox.answers())
    worker, answers = await_worker(sandbox), sandbox.answers()
    if change == "python":
        shutil.copy(sys.executable, sandbox.root / "newer")
        (sandbox.root / "pyvenv.cfg").write_text(f"home = {Path(sys.executable).resolve().parent}\n")
        (sandbox.root / "newer").rename(python)
    else:
        if change == "another copy":
            record(library := Path(shutil.copytree(library, sandbox.root / "other")))
        module = library / "gatekit/_text/terminal.py"
        module.write_text(module.read_text() + "printable = str.upper\n")
    assert ("USE --FORCE" in agent.attempt(FORCE).reason) == (change != "python")
    assert sandbox.answers() == answers
    wait_until(lambda: has_ended(worker))


def test_protect_keeps_the_agent_from_it(sandbox):
    agent = install(sandbox, "protect = true\n" + NO_FORCE_PUSH)
    assert agent.attempt("gatekit warm on").refused
    assert agent.write(sandbox.state / "warm/client-1.sh").decision == "ask"


def test_the_client_passes_shellcheck(sandbox):
    done = sandbox.run(needs("shellcheck"), sandbox.state / "warm/client-1.sh")
    assert done.returncode == 0, done.stdout
