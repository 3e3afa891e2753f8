import pytest

from benchmarks.timing import HEADING, Row, empty_shell
from tests.support.sandbox import Sandbox

_ROWS = pytest.StashKey[list[Row]]()


@pytest.fixture
def rows(request):
    """Of the table that is printed at the end."""
    return request.config.stash.setdefault(_ROWS, [])


@pytest.fixture
def sandbox(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("box"))


@pytest.fixture
def other_sandbox(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("box"))


@pytest.fixture
def compare(benchmark, rows, sandbox, monkeypatch):
    """Times a process, each run straight after one of its baseline."""
    monkeypatch.chdir(sandbox.project)

    def measure(
        timed, baseline, target=None, *, says=b"", rounds=200, megabytes=None, before_each=lambda: None
    ):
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
        row = Row(timed, baseline, target, timed.peak_megabytes(), megabytes)
        benchmark.extra_info.update(baseline=baseline.label, ratio=row.ratio, megabytes=row.megabytes)
        rows.append(row)

    return measure


def pytest_terminal_summary(terminalreporter, config):
    if rows := config.stash.get(_ROWS, []):
        terminalreporter.write_line("\n".join([HEADING, *map(str, rows)]))
