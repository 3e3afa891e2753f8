"""`init` goes by the checks that the project's agents have run, and offers to replay their sessions."""

import json

import pytest

from tests.init.projects import PYTHON
from tests.support.past import PastClaude

CI = {".github/workflows/ci.yml": "on: push\njobs:\n  a:\n    steps:\n      - run: python -m pytest\n"}


@pytest.fixture
def past(sandbox):
    sandbox.init_git()
    for name, content in PYTHON.items():
        sandbox.write(name, content)
    return PastClaude(sandbox).prompt()


def found(sandbox, files=()):
    for name in files:
        sandbox.write(name, files[name])
    done = sandbox.attempt("init", "--dry-run", "--json")
    draft = json.loads(done.stdout)
    return {check["run"]: check["source"]["runs"] for check in draft["new_checks"]}, draft["text"]


def test_the_command_run_most_beats_ci(sandbox, past):
    past.shell("uv run pytest -q 2>&1 | tail -5").shell("timeout 60 uv run pytest -x --tb=short")
    past.shell(f"cd '{sandbox.project}' && uv run pytest").shell("poetry run pytest").shell(
        "poetry run pytest"
    )
    checks, text = found(sandbox, CI)
    assert checks == {"uv run pytest": 3}
    assert "# From 3 runs in past sessions." in text


def test_a_guide_beats_history_which_backs_it_up(sandbox, past):
    for line in ("make test", "make test", "uv run pytest", "uv run pytest", "uv run pytest"):
        past.shell(line)
    checks, text = found(sandbox, {"Makefile": "test:\n\tpytest\n", "AGENTS.md": "Run `make test`.\n"})
    assert checks == {"make test": 2}
    assert "# From AGENTS.md:1, and 2 runs in past sessions." in text


def test_subsets_failures_lone_runs_and_other_projects_are_no_evidence(sandbox, past):
    usual = found(sandbox, CI)[0]
    other = PastClaude(sandbox, sandbox.root / "other").prompt()
    for _ in range(3):
        past.shell("uv run pytest tests/test_one.py").shell("uv run pytest -k one").shell(
            "uv run mypy", status=1
        )
        past.shell("cd ../other && uv run pytest")
        other.shell("uv run pytest")
    past.shell("uv run pytest")
    assert found(sandbox)[0] == usual


def test_no_value_that_was_typed_reaches_the_policy(sandbox, past):
    for _ in range(2):
        past.shell("TOKEN=hunter2 uv run pytest --token=hunter2 -phunter2 -W hunter2")
        past.shell("uv run --with https://me:hunter2@example.invalid/a.whl mypy")
    checks, text = found(sandbox)
    assert checks["uv run pytest"] == 2
    assert "hunter2" not in text


def test_a_packages_check_is_taken_from_its_folder(sandbox, past):
    (sandbox.project / "pyproject.toml").unlink()
    past.shell("cd api && uv run pytest").shell("cd api && uv run pytest")
    assert found(sandbox, {"api/pyproject.toml": "", "api/app.py": ""})[0]["uv run pytest"] == 2


def test_it_ends_by_offering_a_replay(sandbox, past):
    past.shell("git push --force")
    shown = sandbox.attempt("init", "no-force-push", answers=["y"]).stdout
    assert "1 session (1 claude), 1 tool call" in shown
    assert shown.endswith("gatekit install\n")
    declined = sandbox.attempt("init", "not-on-main", answers=["n"]).stdout
    assert "in your past sessions: gatekit replay\n" in declined
    assert "gatekit replay --policy b.toml\n" in sandbox.attempt("init", "--policy", "b.toml").stdout


def test_the_sessions_that_were_evidence_are_replayed_in_full(sandbox, past):
    past.shell("uv run pytest").shell("uv run pytest")
    PastClaude(sandbox, sandbox.root / "other").prompt().shell("ls")
    shown = sandbox.attempt("init", answers=["a", "n", "y"]).stdout
    assert "from 2 runs in past sessions" in shown
    assert "1 session (1 claude), 2 tool calls" in shown
    assert "Skipped: 1 other project's session.\n" in shown
