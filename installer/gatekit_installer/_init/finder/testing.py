"""Tells by its words alone whether a command runs tests, all of them or some."""

from collections.abc import Sequence

from gatekit_installer._init.finder import names, tools
from gatekit_installer._init.finder.model import TESTS, Words
from gatekit_installer._init.finder.runners import RUNNERS
from gatekit_installer._init.finder.shell import program_of

_RUNNERS = {program for runner in RUNNERS.values() for program in runner.programs}
_RUNNERS |= {"bazel", "cargo", "dart", "deno", "flutter", "hatch", "meson", "playwright", "xcodebuild"}
_TESTING_BY_DEFAULT = ("tox", "nox", "rake")
_ALWAYS_TESTING = ("ctest", "bats", "py.test")


def runs_tests(words: Words) -> bool:
    if found := tools.tool_at(words):
        tool, arguments = found
        is_asked = not tool.needs or tool.language == "go" or _names_tests(arguments, tool.needs.split())
        return TESTS in tool.roles and is_asked and not tools.NEVER_OPTIONS.intersection(arguments)
    program, operands = program_of(words[0]), [word for word in words[1:] if not word.startswith("-")]
    if program in _ALWAYS_TESTING or (program in _TESTING_BY_DEFAULT and not operands):
        return True
    if program in _RUNNERS:
        is_cargo_check = program == "cargo" and operands[:1] == ["check"]
        return not (tools.runs_nothing(words) or is_cargo_check) and _names_tests(operands)
    is_script = program in ("sh", "bash", "python", "python3", "node")
    script = operands[0] if is_script and operands else words[0] if "/" in words[0] else ""
    return bool(script) and _names_tests([program_of(script).partition(".")[0], *operands[:1]])


def _names_tests(words: Sequence[str], more: Sequence[str] = ()) -> bool:
    return any(word in more or names.may_run_tests(word) for word in words if "/" not in word)
