"""`init`'s readers of task files, guides and workflows. An input is a file's name, and then its text.

Whatever is found makes a valid policy, and a BOM and CRLF change nothing.
"""

import tempfile
import tomllib
from pathlib import Path

from gatekit_installer._init.checks import render_check
from gatekit_installer._init.finder.project import find_checks
from gatekit_installer._init.folder import Folder

FILES = {
    "Makefile": "T = pytest\ntest: lint\n\t@$(T) -q\nlint:\n\truff check\n",
    "justfile": "test *a: lint\n  pytest {{a}}\nlint:\n  ruff check\n",
    "Taskfile.yml": "tasks:\n  test:\n    deps: [a]\n    cmds:\n      - pytest\n",
    "mise.toml": '[tasks.test]\nrun = "pytest"\ndepends = ["a"]\n',
    "pyproject.toml": '[tool.poe.tasks]\ntest = "pytest"\n[tool.pdm.scripts]\nlint = {cmd = "ruff check"}\n',
    "tox.ini": "[tox]\nenvlist = py3{11,12}\n[testenv]\ncommands = pytest\n[testenv:lint]\ncommands = ruff\n",
    "noxfile.py": '@nox.session(name="test")\ndef a(session):\n    session.run("pytest")\n',
    "package.json": '{"scripts": {"test": "vitest run"}, "workspaces": ["src/*"], "packageManager": "pnpm"}',
    "turbo.json": '{"tasks": {"test": {}}}',
    "composer.json": '{"scripts": {"test": ["@lint", "phpunit"]}}',
    "Rakefile": "task default: %w[test]\ntask :test do\n  sh 'rspec'\nend\n",
    "Cargo.toml": '[workspace]\nmembers = ["src/*"]\n',
    "AGENTS.md": "Run `pytest -q`, never `tox`.\n```sh\ncd src\n$ ruff check \\\n  .\n```\n",
    "README.md": "# Testing\n\n    uv run pytest\n",
    ".github/workflows/ci.yml": "on: [push]\njobs:\n  a:\n    steps:\n      - run: pytest\n",
    ".gitlab-ci.yml": "test:\n  script:\n    - pytest\n",
}
SEEDS = [f"{name}\n{text}" for name, text in FILES.items()]
TOKENS = [
    "pytest",
    "ruff check",
    "make ",
    "npm run ",
    "cd ",
    " && ",
    "test",
    "$(",
    "{{",
    "```",
    "\n\t",
    "\n  ",
]
TOKENS += ["&a ", "*a", "null", "[]", "{}", "\\\n", "include ", "%", "\\u0000", "\\ud83d", "../", "**"]
OTHER_FILES = {"src/app.py": "", "src/lib.ts": "", "tests/test_app.py": ""}


def check(text):
    name, _, content = text.replace("\r", "").replace("\ufeff", "").partition("\n")
    if name not in FILES:
        return
    checks = found_with(name, content)
    for each in checks:
        (table,) = tomllib.loads(render_check(each))["check"].values()
        assert (table["run"], table["watch"]) == (each.run, [*each.watch])
    assert found_with(name, "\ufeff" + content.replace("\n", "\r\n")) == checks


def found_with(name, content):
    with tempfile.TemporaryDirectory() as root:
        for file, text in (OTHER_FILES | {name: content}).items():
            Path(root, file).parent.mkdir(parents=True, exist_ok=True)
            Path(root, file).write_bytes(text.encode())
        return find_checks(Folder(Path(root)), {})
