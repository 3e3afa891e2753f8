import shutil

import pytest

from benchmarks.timing import HEADING, Process, Row, empty_shell
from tests.conftest import sandbox as sandbox
from tests.support.agent import encode

_ROWS = pytest.StashKey[list[Row]]()


@pytest.fixture
def compare(benchmark, request, sandbox, monkeypatch):
    """Times one hook as installed, each run straight after one of its baseline."""
    monkeypatch.chdir(sandbox.project)

    def measure(
        case, agent, payload, baseline, target=None, *, says=b"", rounds=200, before_each=lambda: None
    ):
        """`says` must be in every reply, and there must be none without it."""
        (command,) = agent.commands(payload["hook_event_name"], payload["tool_name"])
        argv = [shutil.which(agent.shell_program), "-c", command]
        hook = Process(case, argv, sandbox.env | agent.env(), encode(payload))
        # Whatever starts first after a pause or a large process is slower, so let that be this.
        warm_up = empty_shell("sh", sandbox.env)

        def set_up():
            before_each()
            for process in (warm_up, baseline, warm_up):
                process.once()
            hook.prepare()

        def check():
            hook.finish()
            assert says in hook.output if says else not hook.output

        benchmark.pedantic(hook.run, setup=set_up, teardown=check, rounds=rounds)
        before_each()
        row = Row(case, hook, baseline, target, hook.peak_megabytes())
        benchmark.extra_info.update(baseline=baseline.label, ratio=row.ratio, megabytes=row.megabytes)
        request.config.stash.setdefault(_ROWS, []).append(row)

    return measure


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.write_line("\n".join([HEADING, *map(str, config.stash.get(_ROWS, []))]))
