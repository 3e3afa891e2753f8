"""What a refusal imports. Each module here is paid for on every gated call."""

import shlex
import sys

import pytest

from gatekit import _json
from tests.support.agent import AGENTS
from tests.support.policies import CLASSIFY_FIRST, TESTS_BEFORE_COMMIT

HOT_PATH = {
    *("gatekit", "gatekit._acts", "gatekit._cache", "gatekit._evaluate", "gatekit._event", "gatekit._files"),
    *("gatekit._globs", "gatekit._hook", "gatekit._hosts", "gatekit._hosts.base", "gatekit._hosts.claude"),
    *("gatekit._install", "gatekit._json", "gatekit._log", "gatekit._paths", "gatekit._progress"),
    *("gatekit._refusals", "gatekit._scene", "gatekit._session", "gatekit._standing"),
    *("_datetime", "fcntl", "orjson", "orjson.orjson"),
}


def names_in(report):
    return {
        line.rpartition("|")[2].strip() for line in report.splitlines() if line.startswith("import time:")
    }


def imported_by(sandbox, use):
    report = sandbox.root / "imports"
    sandbox.program("traced", f'exec {shlex.quote(sys.executable)} -X importtime "$@" 2>"{report}"')
    for record in sandbox.state.glob("**/runtime"):
        record.write_text(f"{sandbox.bin / 'traced'}\n" + record.read_text().partition("\n")[2])
    assert use().refused
    at_start = sandbox.run(sys.executable, "-X", "importtime", "-I", "-S", "-c", "pass").stderr
    return names_in(report.read_text()) - names_in(at_start)


@pytest.fixture
def agent(sandbox):
    sandbox.install(CLASSIFY_FIRST + TESTS_BEFORE_COMMIT, "claude")
    return AGENTS["claude"](sandbox)


def test_a_refusal_imports_exactly_these(sandbox, agent):
    assert imported_by(sandbox, lambda: agent.attempt("ls")) == HOT_PATH


def test_a_shell_line_adds_only_the_scanner(sandbox, agent):
    more = imported_by(sandbox, lambda: agent.attempt("git commit")) - HOT_PATH
    assert more
    assert all(name.startswith(("gatekit._shell", "gatekit._patches")) for name in more)


def test_an_orjson_that_failed_the_probe_is_imported_plainly(sandbox, agent):
    (record,) = sandbox.state.glob("orjson/*")
    record.write_bytes(b"")
    assert "dataclasses" in imported_by(sandbox, lambda: agent.attempt("ls"))


def test_the_probe_survives_an_orjson_that_crashes(sandbox, monkeypatch):
    monkeypatch.setenv("HOME", str(sandbox.home))
    sandbox.write("libraries/orjson/__init__.py", "import posix; posix.abort()")
    own = _json.__file__.removesuffix("/gatekit/_json.py")
    assert not _json.accepts_stand_ins([own, str(sandbox.project / "libraries")])
