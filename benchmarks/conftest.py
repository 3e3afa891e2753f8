import pytest

from benchmarks.timing import HEADING, Row, empty_shell, hook_process
from tests.conftest import sandbox as sandbox

_ROWS = pytest.StashKey[list[Row]]()


@pytest.fixture
def time_process(benchmark, request, sandbox, monkeypatch):
    """Times a process, each run straight after one of its baseline."""
    monkeypatch.chdir(sandbox.project)

    def measure(timed, baseline, target=None, *, says=b"", rounds=200, before_each=lambda: None):
        """`says` must be in every output, and there must be none without it."""
        # Whatever starts first after a pause or a large process is slower, so let that be this.
        warm_up = empty_shell("sh", sandbox.env)

        def set_up():
            before_each()
            for process in (warm_up, baseline, warm_up):
                process.once()
            timed.prepare()

        def check():
            timed.finish()
            assert says in timed.output if says else not timed.output

        benchmark.pedantic(timed.run, setup=set_up, teardown=check, rounds=rounds)
        before_each()
        row = Row(timed.label, timed, baseline, target, timed.peak_megabytes())
        benchmark.extra_info.update(baseline=baseline.label, ratio=row.ratio, megabytes=row.megabytes)
        request.config.stash.setdefault(_ROWS, []).append(row)

    return measure


@pytest.fixture
def compare(time_process):
    """Times one hook as installed."""

    def measure(case, agent, payload, *arguments, **options):
        time_process(hook_process(case, agent, payload), *arguments, **options)

    return measure


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.write_line("\n".join([HEADING, *map(str, config.stash.get(_ROWS, []))]))
