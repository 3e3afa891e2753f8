"""A session in the real mix of calls, as payloads. It changes the project's files and commits them."""

import copy
import itertools
import random

from benchmarks import mix

CALLS = 500
POLICIES = {"`init`'s policy": (), "with `protect-secrets`": ("protect-secrets",)}
"""The recipes that each has beside the default one."""
CONCERNED = ("check", "commit")
"""The other kinds of call are unrelated to any gate."""
CHECK_MARK = "checked"
"""The file in the home folder that a check makes."""

_PARTS, _MODULES = range(1, 21), range(8)
_PYPROJECT = '[project]\nname = "app"\n\n[tool.pytest.ini_options]\n\n[tool.ruff]\n'


def make_project(sandbox):
    """A Python repository with a remote. Its checks take no time, and fail while src/app.py says BUG."""
    sandbox.python_project()
    for part, module in itertools.product(_PARTS, _MODULES):
        sandbox.write(f"src/part{part}/module_{module}.py", "".join(map(mix.CODE.format, range(60))))
        sandbox.write(f"tests/test_{part}.py", "def test_it():\n    pass\n")
    for name, text in {"pyproject.toml": _PYPROJECT, "uv.lock": "", ".gitignore": ".env\nbuild/\n"}.items():
        sandbox.write(name, text)
    sandbox.write(".env", "TOKEN=made-up\n")
    sandbox.program("uv", f': >~/{CHECK_MARK}; read -r first <src/app.py; [ "$first" != BUG ]')
    sandbox.git("init", "--quiet", "--bare", sandbox.root / "origin.git")
    sandbox.git("remote", "add", "origin", sandbox.root / "origin.git")
    publish(sandbox)


def publish(sandbox):
    sandbox.commit_all()
    sandbox.git("push", "--quiet", "--set-upstream", "origin", "main")


def install(sandbox, host, recipes=()):
    """Installs and commits what `init` writes for that project."""
    sandbox.gatekit("init", "checks-before-commit", *recipes)
    sandbox.install(sandbox.read("gatekit.toml"), host)
    publish(sandbox)


def payloads(agent, calls=CALLS):
    """The kind of each call, with its payload before and then after. The call is made in between."""
    chance, writer = random.Random(1), copy.copy(agent)
    writer.fire = lambda payload: payload
    shares = mix.SHARES[agent.host]
    lines = {kind: _dealt(mix.LINES[kind], chance) for kind in mix.LINES}
    kinds = [kind for kind, share in shares.items() for _ in range(share * calls // 100)]
    chance.shuffle(kinds)
    for kind in kinds:
        small, number, text = chance.choice(_PARTS), chance.randrange(100, 999), mix.result(chance)
        file = f"src/part{small}/module_{chance.choice(_MODULES)}.py"
        if kind in lines:
            steps = _shell(writer, next(lines[kind]), text, file=file, small=small, number=number)
        elif kind == "edit":
            steps = _edit(writer, file, number, text if chance.random() < 0.2 else "")
        else:
            steps = _look(writer, kind, file, text)
        yield from ((kind, payload) for payload in steps)


def _dealt(lines, chance):
    """Like cards, so that a short session has each line in its share."""
    deck = [line for line in lines for _ in range(line.weight)]
    while True:
        yield from chance.sample(deck, len(deck))


def _shell(agent, line, text, **blanks):
    command = line.command.format(root=agent.cwd, **blanks)
    call = agent.shell_call(command)
    if agent.host == "claude":
        call["tool_input"]["description"] = line.description
    yield agent.before(call)
    agent.sandbox.run("bash", "-c", command)
    ended = agent.shell_ended(call, 0)
    response = ended["tool_response"]
    yield ended | {"tool_response": response | {"stdout": text} if isinstance(response, dict) else text}


def _edit(agent, file, number, new_file):
    if new_file:
        file, before, after = file.replace("module", f"new{number}"), None, new_file
        call = agent.write_call(file, after)
    else:
        before = agent.sandbox.read(file)
        old = "".join(before.splitlines(keepends=True)[:9])
        new = "".join(map(mix.CODE.format, range(number, number + 2))) + old
        call, after = agent.replace_call(file, old, new), before.replace(old, new, 1)
    yield agent.before(call)
    agent.sandbox.write(file, after)
    ended = agent.after(call, "PostToolUse-write" if new_file else "PostToolUse-edit")
    if agent.host == "claude":
        ended["tool_response"] |= {"content": after} if new_file else {"originalFile": before}
    yield ended


def _look(agent, kind, file, text):
    if kind == "read":
        call = agent.read_call(file)
    elif kind == "search":
        call = agent.call("Grep", {"pattern": "def handle_\\d+", "path": str((agent.cwd / file).parent)})
    elif agent.host == "claude":
        call = agent.call("TodoWrite", {"todos": [{"content": "Run the tests", "status": "pending"}]})
    else:
        call = agent.call("update_plan", {"plan": [{"step": "Run the tests", "status": "pending"}]})
    yield agent.before(call)
    yield agent.after(call, agent.read_capture, tool_response=text)
