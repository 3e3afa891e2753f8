"""The mix of calls that real sessions have, from which both the timed session and the long history are made.

The shares of the kinds, and of piped and partial test runs, are from 800 public sessions of Claude Code
and Codex. The lines are made up. Their weights are set so that a filter on the words of the whole input
starts Python for nothing about as often as it did on those sessions: before an eighth of all shell calls.
"""

from typing import NamedTuple

SHARES = {  # In percent. Codex reads and searches in its shell.
    "claude": {"read": 30, "search": 9, "edit": 19, "other": 21, "check": 7, "commit": 2, "todo": 12},
    "codex": {"shell read": 54, "edit": 5, "other": 29, "check": 2, "commit": 1, "todo": 9},
}
CODE = 'def handle_{0}(request, *, retries=3):\n    """Handle it."""\n    return send(request, "/v1/{0}")\n'
_TEXT = "".join(map(CODE.format, range(2000)))
_MEAN_RESULT = 3450  # Bytes.


class Line(NamedTuple):
    """A template for a shell line. Only Claude Code sends the description."""

    weight: int
    command: str
    description: str = ""


_CD = 'cd "{root}" && '
_SUMMARY = """
rows = json.loads(Path("data/NAME.json").read_text())
for row in rows[:{small}]:
    print(str(row["id"]).rjust(6), row.get("name", "?"), len(row))
"""
_TABLES = ("users", "orders", "items", "prices", "stock", "carts", "refunds", "regions", "taxes", "fees")
_SCRIPT = "import json\nfrom pathlib import Path\n" + "".join(_SUMMARY.replace("NAME", t) for t in _TABLES)
_OTHER = (
    Line(3, "git status --short", "Show working tree status"),
    Line(2, "git status --short && git log --oneline -{small}", "Show status and recent commits"),
    Line(1, "git diff --stat HEAD", "Review changes before committing"),
    Line(1, "git show --stat HEAD | head -{small}", "Inspect the last commit"),
    Line(3, _CD + "git diff {file} | head -{small}0", "Check the diff"),
    Line(
        4,
        _CD + 'grep -rn "handle_{number}" src/ --include="*.py" | grep -v test_ | head -20',
        "Find callers outside the tests",
    ),
    Line(1, 'grep -n "pytest\\|ruff" pyproject.toml', "See how the tests are run"),
    Line(3, "ls -la src/part{small}/ && wc -l {file}", "List the package's files"),
    Line(2, "wc -l src/part{small}/*.py tests/*.py | sort -n | tail -5", "Count lines of source and tests"),
    Line(3, "sed -n '{small},{number}p' {file}", "Read the handler"),
    Line(2, "cat {file} 2>/dev/null | head -{small}", "Check the module's header"),
    Line(
        2,
        _CD + "uv run python -c \"import json; print(json.load(open('data/{number}.json'))['name'])\" 2>&1",
        "Test that the data loads",
    ),
    Line(
        2,
        "find . -name '*{number}*.py' -not -path './.venv/*' | xargs grep -l retries 2>/dev/null",
        "Find modules that retry",
    ),
    Line(2, "gh pr view {number} --json title,state --jq '.title' 2>&1", "View the pull request"),
    Line(1, "gh run list --limit {small} --json status,conclusion", "Check CI after the push"),
    Line(1, "sed -i 's/handle_{small}(/serve_{small}(/g' {file}", "Rename the handler"),
    Line(1, 'for f in src/part{small}/*.py; do echo "== $f"; head -3 "$f"; done', "Show each file's top"),
    Line(
        1, 'OUT="$TMPDIR/out{number}"; mkdir -p "$OUT" && cp {file} "$OUT/"; echo "exit: $?"', "Save a copy"
    ),
    Line(1, 'cd "$(git rev-parse --show-toplevel)" && ls docs tests', "List docs and tests"),
    Line(1, "git branch --show-current && git stash list", "Show the branch"),
    Line(1, "rm -rf build/tmp{number} && mkdir -p build", "Clean the build folder"),
    Line(1, "sleep 0 && tail -{small} build/server.log 2>&1", "Check the server's log"),
    Line(1, f"python3 - <<'EOF'\n{_SCRIPT}EOF", "Summarize the fixtures"),
)
_CHECKS = (  # 42% are piped, and half of the rest run a part. Not every one is a check of the policy's.
    Line(3, "uv run pytest 2>&1 | tail -{small}", "Run the full test suite"),
    Line(4, _CD + "uv run pytest tests/test_{small}.py -x -q 2>&1 | tail -{small}", "Run the module's tests"),
    Line(2, "uv run ruff check {file} && uv run mypy {file} 2>&1 | tail -5", "Lint and type-check"),
    Line(3, _CD + "uv run mypy src 2>&1 | tail -{small}", "Run the type checker"),
    Line(3, _CD + "python -m pytest tests -q 2>&1 | grep -E 'passed|failed'", "Verify that tests pass"),
    Line(4, "uv run pytest", "Run all tests"),
    Line(2, _CD + "uv run ruff check && uv run pytest", "Run lint and tests before committing"),
    Line(4, "uv run mypy src", "Type-check"),
    Line(4, "uv run pytest tests/test_{small}.py::test_handle_{number} -v", "Run the failing test"),
    Line(2, _CD + "uv run ruff check {file}", "Lint the changed file"),
    Line(4, "python -m pytest -k handle_{number} -q", "Test the handler"),
)
_MESSAGE = (
    "\"$(cat <<'EOF'\nHandle case {number} without a retry\n\n"
    "The handler sent the request again after a timeout, though the server\n"
    'had already stored it. It now asks for the status first, and the tests\ncover both orders.\nEOF\n)"'
)
_COMMITS = (
    Line(3, f"{_CD}git add -A && git commit -m {_MESSAGE} && git status --short", "Commit the fix"),
    Line(1, "git add src && git commit -m 'Mend {number}'", "Stage and commit"),
    Line(
        1, f"git add . && git commit -m {_MESSAGE} && git push origin HEAD 2>&1 | tail -3", "Commit and push"
    ),
)
_READING = (
    Line(9, "sed -n '{small},{number}p' {file}"),
    Line(4, "nl -ba {file} | sed -n '{small},{number}p'"),
    Line(5, 'rg -n "handle_{number}|serve_{small}" src tests'),
    Line(2, "rg --files -g '*.py' -g '!build' | head -{small}0"),
    Line(2, "cat {file}"),
    Line(1, "rg -n 'def test_' tests/test_*.py"),
    Line(1, 'for f in src/part{small}/*.py; do echo "== $f"; head -{number} "$f"; done'),
    Line(1, 'rg -n "git commit|git push" README.md docs .github'),
    Line(1, "git log -{small} --format='%h %s' -- .pre-commit-config.yaml {file}"),
    Line(1, 'rg -n "uv run|pytest|ruff" pyproject.toml README.md'),
)
LINES = {"shell read": _READING, "other": _OTHER, "check": _CHECKS, "commit": _COMMITS}


def result(chance):
    """What a tool returns, of a likely size."""
    return _TEXT[: int(chance.expovariate(1 / _MEAN_RESULT))]
