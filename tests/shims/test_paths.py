"""The shim's filter for `path` gates, against the evaluator, on a disk with links and odd names."""

import random

import pytest

from gatekit import evaluate
from gatekit._codecs import codec_for
from tests.shims.test_plugin import before, play  # noqa: F401
from tests.shims.test_shim import HANDED_OVER, ROUNDS, SHELLS, needs, replace_interpreter, spy_on_interpreter
from tests.support.agent import AGENTS, ALL_HOSTS, encode
from tests.support.disks import disk_that_ignores

POLICY = """protect = false
[gate.secrets]
block = { path = ["//**/.env", "//**/.env.*", "*.pem", "~/.ssh", "lib/generated/**"] }
"""
FILES = (
    *(".env", "README.md", "src/app.py", "certs/site.pem", "lib/generated/a.py", "out/notes", "its/way"),
    *("odd/my site.pem", "wide/é.pem"),
)
LINKS = {
    "deep/link": "../.env",
    "deep/er/chain": "../link",
    "deep/keys": "~/.ssh",
    "deep/gone": "../.env.local",
    "deep/sources": "../src",
    "deep/inner": "er",
    "out/app.py": "../.env",
    "spaced/my link": "../.env",
    "nest/a b/hop": "../../.env",
    "it's/way": "../.env",
    "~/shortcut": "~/.ssh/id",
}
# Each is refused, and each needs another part of the filter.
GATED = (
    *("cat .env", "cat .e''nv", r"cat .e\nv", r"cat .\env", 'cat .e$""nv', "cat $'\\x2eenv'", "cat .e\\\nnv"),
    *("cat deep/link", "cat deep/er/chain", "cat deep/keys/new", "echo a >deep/gone", "cat deep/inner/chain"),
    *("true\ncat\tdeep/link", "(cat<deep/link)", "echo `cat deep/link`", "sh -c 'cat deep/link'"),
    *("cat .e*", "cat .en?", "cat .en[v]", "cat '.en[v ]'", "cat .en[^x]", "cat c*/*", "cat d*/l*"),
    *("cat d*/k*/new", "cat certs/*/x", "cat wide/?.pe?", "cat 'odd/my s'*", "cat .e{n,x}v", "cat .en(v|x)"),
    *("cd deep && cat link", "cd deep; cd er; cat chain", "cd; cat shortcut", "git -C deep add link"),
    *("make all link -Cdeep", "env --chdir=deep cat link", "echo 'cd er; cat chain' | (cd deep; sh)"),
    *("cat ~/shortcut", "cat $HOME/shortcut", "cat ${HOME}/shortcut", 'cat "$PWD"/deep/link'),
    *("cat ${PWD}/deep/link", "cat $(pwd)/deep/link", "cat src/../deep/link", "cat nosuch/../deep/link"),
    *("rm -r lib", "rm -rf ~", "mv lib old", "git rm -r .", "cp src/app.py out/", "cp src/a* out/"),
    *("grep -rfdeep/link", "grep --file=deep/link", "dd if=deep/link", "cat 'spaced/my link'"),
    *(r"cat spaced/my\ link", "cat 'nest/a b/hop'", "cd 'nest/a b' && cat hop", "cat 'nest/a '*/hop"),
    *('cat "it\'s/way"', r"echo 'cat deep/link\ntrue' | sh", "pwsh -c 'gc deep\\link'"),
    *("cat 'dee[p ]/link'", "cat spa*'/my link'", "apply_patch <<E\n*** Add File:deep/gone\nE"),
)
UNRELATED = (
    *("ls -la src", "git log --oneline main..HEAD | head -5", "cd src && cat app.py", "wc -l src/*.py"),
    *('grep -rn "def a\\|os.environ" src 2>&1', "cat deep/sources/app.py", "sed -n '1,40p' src/app.py"),
    *("python -c 'print(a[0])'", "cat ~/notes $HOME/more", "cp README.md src/", "echo $X > /dev/null"),
)


@pytest.fixture
def disk(sandbox, monkeypatch):
    monkeypatch.setenv("HOME", str(sandbox.home))
    for name in (*FILES, sandbox.home / ".ssh/id"):
        sandbox.write(name, "")
    for name, target in LINKS.items():
        link = sandbox.project / name.replace("~", str(sandbox.home))
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target.replace("~", str(sandbox.home)))


@pytest.fixture
def spied(gated, sandbox, disk):
    agent = gated(POLICY)
    spy_on_interpreter(sandbox)
    return agent


@pytest.fixture(params=SHELLS)
def on_each_shell(request, spied):
    program, *arguments = SHELLS[request.param]
    spied.shell_command = [needs(program), *arguments]
    return spied


def verdicts(agent, call, **fields):
    """Whether the evaluator refuses a call, and whether the shim passes it."""
    payload = agent.payload(agent.pre_capture, **call) | fields
    is_refused = bool(evaluate(encode(payload), host=agent.host, cwd=agent.launch).decision)
    return is_refused, HANDED_OVER not in agent.fire(payload).notice


def random_line(rng):
    """Commands on paths that are spelled in any way, from any folder."""

    def spelled(path):
        at = rng.randrange(len(path))
        start, one, end = path[:at], path[at], path[at + 1 :]
        changes = [path] * 4 + [f"./{path}", f"src/../{path}", f"{start}*", f"{start}{{{one},z}}{end}"]
        changes += [f"{start}?{end}", f"{start}[{one}]{end}", f"{start}*{end}", f"{path}/x"]
        word = rng.choice(changes)
        escaped = "".join(f"\\{each}" if each in " '" else each for each in word)
        return rng.choice([escaped, escaped, f'"{word}"', f'""{escaped}', f'"$PWD/{word}"'])

    parts = rng.choice([*FILES, *LINKS, *["src/app.py", "README.md", "nosuch/a"] * 4]).split("/")
    cut = rng.randrange(len(parts))
    folder, path = "/".join(parts[:cut]), spelled("/".join(parts[cut : rng.choice([cut + 1, 9, 9])]))
    verb = rng.choice(["cat ", "tee ", "grep -nf", "echo >", "dd of=", "rm -r ", "cp README.md ", "ls -l "])
    line = rng.choice(["{}", "{} | head", "true\n{}", "x=$({})", "if true; then {}; fi"]).format(verb + path)
    return rng.choice(['cd "{}" && {}', '(pushd "{}"; {})']).format(folder, line) if folder else line


@pytest.mark.parametrize("host_name", ["claude"])
def test_each_way_to_a_gated_path_is_handed_over_and_other_lines_are_not(on_each_shell):
    agent = on_each_shell
    assert [line for line in GATED if verdicts(agent, agent.shell_call(line)) != (True, False)] == []
    assert [line for line in UNRELATED if verdicts(agent, agent.shell_call(line)) != (False, True)] == []


@pytest.mark.parametrize("host_name", ["claude"])
def test_what_would_take_the_shim_long_is_handed_over(spied, sandbox):
    for number in range(700):
        (sandbox.project / f"many/a {number}").mkdir(parents=True)
    for line in (f"curl -d{'abcdefghij' * 300}", 'ls "many"', f"cp a b; echo {'/' * 3900}"):
        assert verdicts(spied, spied.shell_call(line)) == (False, False)


@pytest.mark.parametrize("host_name", ["claude"])
def test_no_random_line_is_passed_that_the_evaluator_refuses(on_each_shell):
    agent, rng = on_each_shell, random.Random(str(on_each_shell.shell_command[-1]).rpartition("/")[2])
    lines = [random_line(rng) for _ in range(150 * ROUNDS)]
    found = [verdicts(agent, agent.shell_call(line)) for line in lines]
    assert [line for line, each in zip(lines, found, strict=True) if each == (True, True)] == []
    assert min(found.count((True, False)), found.count((False, True))) > 20


@pytest.mark.parametrize("host_name", ALL_HOSTS)
def test_a_file_tool_goes_by_its_path_and_not_its_content(spied):
    for path in (".env", "deep/link", "deep/keys/new", "deep/gone", "src/../deep/link", "spaced/my link"):
        for call in (spied.read_call(path), spied.write_call(path, "a\n")):
            assert verdicts(spied, call) == (True, False), call
    for path in ("src/app.py", "deep/sources/new.py"):
        for call in (spied.read_call(path), spied.write_call(path, 'load(".env") * é\\\n../a.pem\n')):
            assert verdicts(spied, call) == (False, True), call


@pytest.mark.parametrize("host_name", ["claude"])
def test_the_folder_that_a_call_starts_in_counts(on_each_shell, sandbox):
    agent = on_each_shell
    for cwd, path in (
        ("deep/keys", "id"),
        ("deep/inner", "chain"),
        ("lib/generated", "a.py"),
        (".", "~/shortcut"),
    ):
        for call in (agent.shell_call(f"cat {path}"), agent.call("Grep", {"pattern": "a", "path": path})):
            assert verdicts(agent, call, cwd=str(sandbox.project / cwd)) == (True, False), call


@pytest.mark.parametrize("host_name", ["gemini", "qwen", "kimi", "cursor", "devin", "opencode"])
def test_the_folder_that_a_shell_tool_is_given_counts(spied):
    call = spied.shell_call("cat link")
    assert verdicts(spied, call) == (False, True)
    call["tool_input"][codec_for(spied.host).folder_key] = "deep"
    assert verdicts(spied, call) == (True, False)


@pytest.mark.parametrize("host_name", ["codex"])
def test_each_header_of_a_patch_counts(on_each_shell):
    headers = ("*** Add File:deep/gone", "  *** Move to:  deep/link  ", "***\tDelete File: deep/link")
    for header in (*headers, "*** Add File: deep/link\r", "*** Add File: a\\n/../deep/link"):
        patch = f'*** Begin Patch\n*** Add File: a\n+"b"\\\n{header}'
        for ending in ("", "\n*** End Patch"):
            call = on_each_shell.call("apply_patch", {"command": patch + ending})
            assert verdicts(on_each_shell, call) == (True, False), header


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_disk_that_ignores_case_hides_nothing(spied, sandbox, tmp_path):
    with disk_that_ignores("case", tmp_path) as folder:
        (folder / ".env").touch()
        (folder / "a link").symlink_to(sandbox.project / ".env")
        for path in (".ENV", ".Env.new", "A LINK"):
            for call in (spied.shell_call(f"cat '{folder}/{path}'"), spied.read_call(folder / path)):
                assert verdicts(spied, call) == (True, False), call


def test_a_users_gate_goes_by_the_repository_wherever_the_host_starts(sandbox, disk):
    sandbox.init_git()
    sandbox.install(POLICY, "claude", "--scope", "user", "--policy", "gatekit.toml")
    agent = AGENTS["claude"](sandbox, launch=sandbox.project / "lib")
    assert agent.attempt("cat generated/a.py").refused
    payload = agent.payload(agent.pre_capture, **agent.shell_call("cat deep/link"))
    del payload["cwd"]
    assert agent.fire(payload).refused
    spy_on_interpreter(sandbox)
    assert agent.attempt("cat other.py").silent


def test_opencodes_plugin_passes_no_gated_path(sandbox, disk, play):  # noqa: F811
    sandbox.install(POLICY, "opencode")
    replace_interpreter(sandbox, """echo '{"reason": "judged"}'""")
    gated = [before("bash", {"command": line}) for line in GATED]
    gated += [
        before("read", {"filePath": "deep/link"}),
        before("bash", {"command": "cat link", "workdir": "deep"}),
    ]
    others = [before("bash", {"command": line, "description": "Read .env"}) for line in UNRELATED]
    assert [each["error"] for each in play(*gated, *others)] == ["judged"] * len(gated) + [None] * len(others)
