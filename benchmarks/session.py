"""A typical session of 200 calls, as payloads."""

import random

SHELL_LINES = (
    "ls -la src",
    "git status --short",
    "git diff --stat HEAD~1",
    "git log --oneline -5",
    "grep -rn \"def answer\" src | sed 's/ *$//' 2>&1",
    "find . -name '*.py' -not -path './.venv/*' | head -20",
    'cd "$(git rev-parse --show-toplevel)" && wc -l src/*.py',
    "python -c 'import app; print(app.answer)'",
    "cat README.md | tail -n 30",
    'for f in src/*.py; do echo "== $f"; head -5 "$f"; done',
    "sed -n '1,40p' src/app.py",
    "mkdir -p build && cp src/app.py build/",
    'pip list 2>/dev/null | grep -i "requests\\|httpx"',
    "ruff check src",
)
SHARES = {"read": 80, "edit": 40, "shell": 70, "test": 6, "commit": 4}


def calls(agent):
    """A commit comes straight after a test run."""
    rng, source = random.Random(1), 'def answer():\n    return 42  # "quoted"\n' * 20
    makers = {
        "read": lambda: [agent.read_call("src/app.py")],
        "edit": lambda: [agent.write_call("src/app.py", source)],
        "shell": lambda: [agent.shell_call(rng.choice(SHELL_LINES))],
        "test": lambda: [agent.shell_call("pytest -q")],
        "commit": lambda: [agent.shell_call("pytest -q"), agent.shell_call("git commit -am 'Fix it'")],
    }
    shares = SHARES | {"test": SHARES["test"] - SHARES["commit"]}
    groups = [makers[kind]() for kind, count in shares.items() for _ in range(count)]
    rng.shuffle(groups)
    return [call for group in groups for call in group]


def payloads(agent):
    """Before and after each call."""
    for call in calls(agent):
        yield agent.payload(agent.pre_capture, **call)
        is_shell = call["tool_name"] == agent.shell_tool
        yield agent.payload(agent.shell_captures[0] if is_shell else agent.read_capture, **call)
