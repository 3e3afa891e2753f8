"""A bad policy is refused with its file, line, and the nearest valid name."""

import pytest

from gatekit import PolicyError
from gatekit._policy import compile_policy, decode_source
from tests.support.policies import CLASSIFY_FIRST, TESTS_BEFORE_COMMIT

GATE = '[gate.g]\nblock = { tool = "*" }\n'
CHECK = '[check.tests]\nrun = "pytest"\n'
OPENED = GATE + 'until = { mcp = "a/b" }\n'


@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        ('# Ours\n\n[gates.g]\nblock = { tool = "*" }', 3, 'Did you mean "gate"?'),
        (GATE + 'untill = { mcp = "a/b" }', 3, 'Did you mean "until"?'),
        (GATE + '\n[gate.h]\nblock = { tool = "shel" }', 5, 'Did you mean "shell"?'),
        (GATE + 'until_all = [\n  { command = "a" },\n  { comand = "b" },\n]', 5, 'Did you mean "command"?'),
        ('gate.g.block.tool = "*"\ngate.g.acton = "ask"', 2, 'Did you mean "action"?'),
        ('hosts = [\n  "codex",\n  "Claude",\n]', 3, 'Did you mean "claude"?'),
        ('on_error = "explode"', 1, "Expected one of: deny, allow"),
        (
            '[[on]]\nevent = "stop"\nrun = "a"\n[[on]]\nevent = "session_start"\nrun = "b"',
            5,
            '"session-start"?',
        ),
        (CHECK + GATE + 'checks = ["test"]', 5, 'there is no check "test". Did you mean "tests"?'),
        (GATE + 'checks = ["tests"]', 3, "Add [check.tests]"),
        (CHECK + GATE + 'checks = "tests"\nwatch = "src"', 6, "Put it in the check's own table"),
        ('[check.tests]\nwatch = "src"', 1, '"run" is missing'),
        (CHECK + 'run_by = "agnet"', 3, 'Did you mean "agent"?'),
        (CHECK + 'each = "packages/**"', 3, "level by level"),
        (CHECK + 'watch = "~/data"', 3, "outside the repository"),
        (CHECK + 'watch = "//srv/data"', 3, "outside the repository"),
        (CHECK + 'each = "//srv/*"', 3, "outside the repository"),
        ('[gate.g]\nblock = { git = "commit", changed = "//etc/app" }', 2, "outside the repository"),
        ('[gate.g]\nblock = { git = "commit", changed = "~/a" }', 2, "outside the repository"),
        (CHECK + "timeout = 0", 3, "above 0"),
        ("wait = 5", 1, "there is no [check.NAME]"),
        ("wait = 600\n" + CHECK, 1, "550"),
        ('[gate.g]\nblock = { git = "comit" }', 2, 'Did you mean "commit"?'),
        ("", 1, "the file is empty"),
        ("version = 2\nnovelty = 1", 1, "Upgrade gatekit"),
        ('name = "../up"', 1, "not a valid name"),
        ('protect = "no"', 1, "expected true or false"),
        ('[gate]\nblock = "x"', 2, "[gate.example]"),
        ('\n[gate.g]\nuntil = { mcp = "a/b" }', 2, '"block" is missing'),
        ('[gate.g]\nblock = "git commit"', 2, "expected a table"),
        ("[gate.g]\nblock = {}", 2, "needs a key"),
        ("[gate.g]\nblock = { command = [] }", 2, "empty list"),
        ('[gate.g]\nblock = { native = "mcp__github__*" }', 2, "not one exact name"),
        ('[gate.g]\nblock = { mcp = "demo" }', 2, '"server/tool"'),
        ('[gate.g]\nblock = { mcp = "a/b", command = "c" }', 2, "no call can match"),
        ('[gate.g]\nblock = { command = "a && b" }', 2, "a && b"),
        ('[gate.g]\nblock = { tool = "shell", exact = true }', 2, 'only with "command"'),
        ('[gate.g]\nblock = { path = "../x" }', 2, "leaves the project"),
        ('[gate.g]\nblock = { args = { x = "(" } }', 2, "invalid regular expression"),
        ('[gate.g]\nblock = { adds = "(" }', 2, "invalid regular expression"),
        (GATE + 'until = { mcp = "a/b", result = "[" }', 3, "invalid regular expression"),
        ('[gate.g]\nblock = { event = "prompt" }', 2, "stop"),
        (GATE + 'until = { event = "stop" }', 3, "an event goes in"),
        (OPENED + 'until_all = [{ mcp = "a/c" }]', 4, "not both"),
        (OPENED + "expires = 30", 4, '"30m"'),
        (OPENED + 'start = "clean"', 4, 'needs "watch"'),
        (OPENED + 'start = "open"', 4, "never shut"),
        (OPENED + "max_blocks = 0", 4, "above 0"),
        (GATE + 'watch = "src"', 3, "nothing opens"),
        ('[gate.protect-files]\nblock = { tool = "*" }', 1, "built-in"),
        ('[mcp.demo]\ncommand = "a"\nurl = "https://example.com"', 1, "either"),
        ('[mcp.demo]\ncommand = "a"\nenv = { PORT = 80 }', 3, "expected a string"),
        (GATE + "reason = \u201cNo\u201d", 3, "curly quotes"),
        (GATE + 'reason = "unclosed', 3, "invalid TOML"),
        (GATE + '[[test]]\nname = "a"\nsteps = [\n{ command = "a", expect = "denied" }]', 6, '"deny"?'),
        (GATE + '[[test]]\nname = "a"\nsteps = { command = "a", read = "b" }', 5, "exactly one of"),
        (GATE + '[[test]]\nname = "a"\ngates = "h"\nsteps = { read = "b" }', 5, "Expected one of: g,"),
        (GATE + 'reason\xa0= "No"', 3, "non-breaking space"),
        (GATE + GATE, 3, "invalid TOML"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_errors(source, line, message, line_end):
    with pytest.raises(PolicyError) as raised:
        compile_policy(source.replace("\n", line_end), "gatekit.toml", "claude")
    assert str(raised.value).startswith(f"gatekit.toml:{line}: ")
    assert message in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_policy_saved_on_windows_means_the_same(encoding):
    source = CLASSIFY_FIRST + TESTS_BEFORE_COMMIT
    saved = decode_source(source.replace("\n", "\r\n").encode(encoding), "gatekit.toml")
    assert compile_policy(saved, "gatekit.toml", "claude") == compile_policy(source, "gatekit.toml", "claude")


def test_the_command_exits_2_and_writes_nothing(sandbox):
    file = sandbox.write("gatekit.toml", b"\n# caf\xe9\n")
    before = sandbox.snapshot()
    done = sandbox.gatekit("install", "claude", "--yes", "--trust", "--no-verify", expect=2)
    assert f"{file}:2: this is not UTF-8" in done.stderr
    assert sandbox.snapshot() == before


def test_a_string_where_a_list_is_usual_means_a_list_of_it():
    source = 'hosts = <"codex">\n[gate.g]\nblock = <{ command = <"a"> }>\n'
    source += 'until = { command = "b", without = <"-k"> }\nwatch = <"src">'
    bare, listed = (source.translate(str.maketrans("<>", pair)) for pair in ("  ", "[]"))
    assert compile_policy(bare, "gatekit.toml", "claude") == compile_policy(listed, "gatekit.toml", "claude")
