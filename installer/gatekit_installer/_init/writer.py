"""Writes recipes into a new policy, or adds them to one."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from gatekit._facade.policy import POLICY_NAME, compile_policy, decode_source, encoding_of, project_root
from gatekit._facade.store import git_root
from gatekit_installer._discovery.past_sessions import PastSessions
from gatekit_installer._editing.parsed import items
from gatekit_installer._editing.workspace import read_file
from gatekit_installer._errors import InstallError
from gatekit_installer._init.checks import existing_checks, render_check
from gatekit_installer._init.finder.formatters import Formatter, find_formatters
from gatekit_installer._init.finder.model import FoundCheck
from gatekit_installer._init.finder.project import find_checks, given_checks, with_unique_names
from gatekit_installer._init.finder.typed import typed_commands
from gatekit_installer._init.folder import Folder
from gatekit_installer._init.recipes import RECIPES, RecipeInputs, render
from gatekit_installer._model.target import ANY_HOST
from gatekit_installer._system import disk
from gatekit_installer._system.folders import real_path

_DEFAULT = "checks-before-commit"
_WITH_CHECK = "gatekit init checks-before-commit --check 'COMMAND'"
_HEADER = """\
# Gates for coding agents. `gatekit test` plays the [[test]] tables, and `gatekit install` enforces the gates.
version = 1
"""
_PLACEHOLDER = """\
# Name your own server here, and its tool in the gate below.
[mcp.demo]
command = "demo-mcp"
"""
_NO_FORMATTER = """\
found no formatter in {root}. Add yours to the policy, like this:
[[on]]
event = "edit"
path = "*.py"
run = "ruff format {{paths}}\""""
_GUIDES = (
    "CONTRIBUTING.md",
    "docs/CONTRIBUTING.md",
    ".github/CONTRIBUTING.md",
    "ARCHITECTURE.md",
    "README.md",
)

Review = Callable[[list[FoundCheck]], list[FoundCheck]]


@dataclass(frozen=True)
class InitRequest:
    recipes: list[str]
    checks: list[str]
    guide: str | None
    mcp_tool: str | None
    past: PastSessions


@dataclass
class Draft:
    policy: Path
    is_new: bool
    recipes: list[str]
    checks: list[str] = field(default_factory=list)
    """The commands that the new gates wait for."""
    new_checks: list[FoundCheck] = field(default_factory=list)
    """Those of them that are added to the policy."""
    text: str = ""
    """The text to add to the policy."""
    warnings: list[str] = field(default_factory=list)


def place(cwd: Path, chosen: Path | None) -> tuple[Path, Path]:
    """Return the policy's path, which need not exist yet, and the project's root."""
    top = Path(git_root(str(cwd)))
    nearest = [folder / POLICY_NAME for folder in (cwd, *cwd.parents) if folder.is_relative_to(top)]
    file = chosen.absolute() if chosen else next(filter(Path.exists, nearest), top / POLICY_NAME)
    return file, project_root(cwd, file)


def draft(file: Path, root: Path, request: InitRequest, review: Review | None = None) -> Draft:
    """Work out what to add to a policy. `review` may change or drop the checks that were found."""
    folder, source = Folder(root), decode_source(read_file(file) or b"", str(file))
    result = Draft(file, not source.strip(), [*dict.fromkeys(request.recipes)])
    if not result.is_new:
        _drop_present(result, source, has_checks=bool(request.checks))
    is_default = not request.recipes
    used_flags = {"--check"} if is_default else {RECIPES[name].flag for name in result.recipes}
    guide = request.guide or folder.first(*_GUIDES)
    if "read-first" in result.recipes and not folder.has(guide):
        raise InstallError(
            f"there is no guide {guide or 'here'}. Name one: gatekit init read-first --guide FILE"
        )
    checks = _settle_checks(result, source, folder, request, review) if "--check" in used_flags else []
    if is_default:
        result.recipes = [_DEFAULT if checks else "no-force-push"]
    if "--check" in used_flags and not checks:
        if not is_default:
            raise InstallError(f"found no test runner in {root}. Name yours: {_WITH_CHECK}")
        result.warnings.append(f"found no test runner here. To gate commits on yours: {_WITH_CHECK}")
    result.warnings += _unused_flags(request, used_flags)
    parts = [_HEADER if result.is_new else "", *map(render_check, result.new_checks)]
    if "mcp-first" in result.recipes and not request.mcp_tool:
        parts.append(_PLACEHOLDER)
        result.warnings.append('put your own server and tool in place of "demo" before you install')
    formatters = _settle_formatters(result, source, folder) if "format-on-edit" in result.recipes else []
    inputs = RecipeInputs(root, checks, guide, request.mcp_tool or "demo/intent_classify", formatters)
    result.text = "\n".join([*parts, *(render(name, inputs) for name in result.recipes)])
    compile_policy(f"{source}\n{result.text}", str(file), ANY_HOST)
    return result


def save(result: Draft) -> None:
    """Append the draft to the policy. An existing file keeps its encoding and its line ends."""
    content = b"" if result.is_new else read_file(result.policy) or b""
    source, text = decode_source(content, str(result.policy)), result.text
    if source and not source.endswith("\n"):
        text = "\n" + text
    added = text.replace("\n", "\r\n" if "\r\n" in source else "\n").encode(encoding_of(content))
    disk.put(real_path(result.policy), content + added, None)


def _settle_checks(
    result: Draft, source: str, folder: Folder, request: InitRequest, review: Review | None
) -> list[FoundCheck]:
    """Return the checks for a new gate, and note in the draft those that the policy does not have yet."""
    checks = present = existing_checks(source, folder)
    if request.checks:
        checks = [check for check in present if check.run in request.checks]
        new = [command for command in request.checks if all(command != check.run for check in checks)]
        result.new_checks = with_unique_names(given_checks(folder, new), {check.name for check in present})
    elif not present:
        result.new_checks = find_checks(folder, typed_commands(request.past))
        result.warnings += folder.warnings
        if review and result.new_checks:
            result.new_checks = review(result.new_checks)
            if not result.new_checks:
                raise InstallError(
                    f"every check was dropped, so nothing was written. To name one: {_WITH_CHECK}"
                )
    checks = [*checks, *result.new_checks]
    result.checks = [check.run for check in checks]
    if checks and not (folder.root / ".git").exists():
        result.warnings.append("this is no git repository, and checks go by what git says has changed")
    return checks


def _settle_formatters(result: Draft, source: str, folder: Folder) -> list[Formatter]:
    """Return the project's formatters that the policy does not run yet. If it runs all, drop the recipe."""
    if not (found := find_formatters(folder)):
        raise InstallError(_NO_FORMATTER.format(root=folder.root))
    present = [each["run"] for each in items(tomllib.loads(source).get("on"))]
    new = [each for each in found if not any(each.command.split("venv/bin/")[-1] in run for run in present)]
    if not new:
        result.warnings.append("the policy runs the project's formatters already")
        result.recipes.remove("format-on-edit")
    return new


def _drop_present(result: Draft, source: str, *, has_checks: bool) -> None:
    if not (result.recipes or has_checks):
        raise InstallError(f"{result.policy} exists. To add to it, name a recipe: gatekit init --list")
    present = [gate["name"] for gate in compile_policy(source, str(result.policy), ANY_HOST)["gates"]]
    if not result.recipes and _DEFAULT in present:
        raise InstallError(f'{result.policy} has the gate "{_DEFAULT}" already. Edit its checks there')
    result.warnings += [f'there is a gate "{name}" already' for name in result.recipes if name in present]
    result.recipes = [name for name in result.recipes if name not in present]


def _unused_flags(request: InitRequest, used: set[str]) -> list[str]:
    flags = {"--check": request.checks, "--guide": request.guide, "--mcp": request.mcp_tool}
    return [f"{flag} has no effect on these recipes" for flag in flags if flags[flag] and flag not in used]
