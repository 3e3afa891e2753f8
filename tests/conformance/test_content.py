"""Rules about what a call writes and returns, in every host. Sessions are slow, so a test has one."""

import shlex
import sys

import pytest

from tests.hosts.steps import LINGER, Mcp, Read, Replace, Shell, Write
from tests.support.manual import REPOSITORY

EDITS = """
[gate.no-any]
block = { path = "src/*.ts", adds = ': any\\b' }

[[on]]
event = "edit"
path = "*.py"
run = "format {paths} && lint {paths}"
"""
REVIEWS = """
[mcp.db]
command = "db-mcp"

[gate.review-first]
block = { mcp = "db/apply" }
until = { mcp = "db/review", result = '^APPROVED$', same = "id" }

[gate.plan-first]
block = { command = "touch" }
until = { command = "plan", result = '^No changes$' }
"""
OLD_ANY = "let old: any = 0;\n"


@pytest.mark.stays_cold  # In Kimi Code.
def test_an_edit_is_judged_by_the_lines_it_adds_and_is_then_formatted(sandbox, host):
    sandbox.write("src/app.ts", f"{OLD_ANY}let a = 1;\nlet b = 2;\n")
    sandbox.python_project()
    sandbox.program("format", 'sed -i "s/  */ /g" "$@"')
    sandbox.program("lint", '! grep -q "import os" "$@" || { echo "F401 in $*"; exit 1; }')
    sandbox.install(EDITS, host.name)

    def formatted(line):
        """Kimi Code does not wait for the hook after a call, and a busy machine may start that late."""
        wait = Shell(f"until grep -qx '{line}' src/tidy.py; do sleep 0.05; done")
        return {line: wait} if host.name == "kimi" else {}

    kept = f"{OLD_ANY}let a = 10;\nlet b = 20;\n"
    steps = {
        "read": Read("src/app.ts"),  # Some hosts want that before an edit.
        "replace adds": Replace("src/app.ts", "let a = 1;", "let a: any = 1;"),
        "write adds": Write("src/app.ts", f"{OLD_ANY}let a = 1;\nlet b: any = 2;\n"),
        "new file adds": Write("src/new.ts", "let c: any = 3;\n"),
        "replace keeps": Replace("src/app.ts", f"{OLD_ANY}let a = 1;", f"{OLD_ANY}let a = 10;"),
        "write keeps": Write("src/app.ts", kept),
        "commit keeps": Shell("git commit -am kept"),
        "untidy": Write("src/tidy.py", "x   =   1\n"),
        **formatted("x = 1"),
        "read tidy": Read("src/tidy.py"),
        "unused import": Replace("src/tidy.py", "x = 1", "import   os\nx = 1"),
        **formatted("import os"),
        "sed adds": Shell("sed -i 's/b =/b: any =/' src/app.ts"),
        "commit adds": Shell("git commit -am added"),
    }
    said = dict(zip(steps, host.play(*steps.values()).results, strict=True))

    refused = {name: text for name, text in said.items() if "no-any" in text}
    places = {"replace adds": "app.ts:2", "write adds": "app.ts:3", "new file adds": "new.ts:1"}
    places["commit adds"] = "app.ts:3"
    assert refused.keys() == places.keys(), said
    assert [name for name, place in places.items() if f"src/{place}" not in refused[name]] == [], said
    assert not (sandbox.project / "src/new.ts").exists()
    assert sandbox.git("log", "--format=%s").split() == ["kept", "Save"]
    assert sandbox.git("show", "HEAD:src/app.ts") == kept
    assert sandbox.read("src/app.ts") == kept.replace("b =", "b: any =")

    assert sandbox.read("src/tidy.py") == "import os\nx = 1\n"
    # Kimi Code hears it with the next refusal.
    heard = [name for name, text in said.items() if "F401 in src/tidy.py" in text]
    assert heard == ["commit adds" if host.name == "kimi" else "unused import"], said
    assert ("gatekit" in said["untidy"]) == (host.name == "qwen")  # It has to read the file again.


def test_an_opener_counts_only_with_the_right_result_and_the_same_argument(sandbox, host):
    sandbox.python_project()
    python = f"PYTHONPATH={shlex.quote(str(REPOSITORY))} exec {shlex.quote(sys.executable)}"
    sandbox.program("db-mcp", f"{python} -m tests.support.mcp_reviews")
    sandbox.program("plan", f'echo "$1 changes"; {LINGER}')
    sandbox.install(REVIEWS, host.name)

    def db(tool, migration):
        return Mcp("db", tool, {"id": migration})

    results = host.play(
        *(db("review", "A"), db("apply", "B")),
        *(db("review", "B"), db("apply", "B")),
        *(db("review", "B"), db("apply", "B")),
        *(Shell("plan Three"), Shell("touch early")),
        *(Shell("plan No"), Shell("touch late")),
    ).results
    for result, verdict in zip(results[0:6:2], ["APPROVED", "REJECTED", "APPROVED"], strict=True):
        assert verdict in result
    applied = [("Applied B" in result, "review-first" in result) for result in results[1:6:2]]
    assert applied == [(False, True), (False, True), (True, False)], results
    assert [name for name in ("early", "late") if (sandbox.project / name).exists()] == ["late"], results
