"""The files that travel with a project's copy of a policy: its rules, its scripts, and what those import."""

import ast
import contextlib
import glob
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from gatekit._facade.policy import Policy, PolicyError, parse_python, policy_folder
from gatekit_installer._editing.resources import Resource, plain_file
from gatekit_installer._editing.workspace import read_file
from gatekit_installer._model.host import Target
from gatekit_installer._model.target import error_at

LITTER = {".git", "__pycache__", ".DS_Store"}
_VARIABLE = re.compile(r"\$(?:GATEKIT_POLICY_DIR|\{GATEKIT_POLICY_DIR\})/")
_FOR_GIT = {
    ".gitattributes": ("keeps git from changing these files", "* -text\n"),
    ".gitignore": ("git-ignores their bytecode", "__pycache__/\n"),
}


def companions(target: Target) -> list[Resource]:
    """Return a copy of each file. Every host has its own, since each renews its policy on its own."""
    host, home, source = target.host.name, target.file(""), _source_folder(target)
    found = {}
    for file in sorted(_with_imports(_named_files(target))):
        _require_inside(target, file)
        name, content = file.relative_to(source).as_posix(), read_file(file) or b""
        # A wheel may have lost a script's mode.
        mode = 0o755 if content.startswith(b"#!") or file.stat().st_mode & 0o100 else None
        found[name] = plain_file(f"{host}.files.{name}", home / name, "goes with the policy", content, mode)
    for name, (label, text) in _FOR_GIT.items() if found else ():
        found.setdefault(name, plain_file(f"{host}.files.{name}", home / name, label, text))
    return [*found.values()]


def missing_scripts(target: Target) -> list[str]:
    """Warn of each path under $GATEKIT_POLICY_DIR that leads to nothing which could be copied."""
    source = _source_folder(target)
    bare = [
        f'`{line}` names no file under $GATEKIT_POLICY_DIR, so none is copied for it. List them in "files"'
        for line in _lines_of(target.policy)
        if "GATEKIT_POLICY_DIR" in line and not (target.policy["files"] or any(_names_in(line)))
    ]
    return bare + [
        f"$GATEKIT_POLICY_DIR/{name} is not in the policy's folder, so the project gets no copy. "
        'If the name is filled in later, list the files in "files"'
        for name in dict.fromkeys(_script_names(target.policy))
        if not _matches(source, name)
    ]


def _source_folder(target: Target) -> Path:
    return Path(policy_folder(str(target.source_file)))


def _require_inside(target: Target, file: Path) -> None:
    """Refuse a link to elsewhere. An installer may have linked each of a package's files, the policy too."""
    folders = (_source_folder(target).resolve(), target.source_file.resolve().parent)
    if not any(map(file.resolve().is_relative_to, folders)):
        problem = "a link leads out of the policy's folder, so this cannot be copied into a project"
        raise PolicyError(str(file), None, problem)


def _named_files(target: Target) -> list[Path]:
    source, found = _source_folder(target), []
    for gate in target.policy["gates"]:
        name = gate["rule"].rpartition(":")[0]
        if name and not os.path.isabs(name):
            if not (matches := _matches(source, glob.escape(name))):
                problem = f"{name} is outside the policy's folder, so it cannot be copied into a project"
                raise error_at(target, ("gate", gate["name"], "rule"), "rule", problem)
            found += matches
    for pattern in target.policy["files"]:
        if not (matches := _matches(source, pattern)):
            raise error_at(target, ("files",), pattern, f'"{pattern}" matches no file in {source}')
        found += matches
    return found + [file for name in _script_names(target.policy) for file in _matches(source, name)]


def _matches(folder: Path, pattern: str) -> list[Path]:
    """Return the files in `folder` that a glob matches. A folder stands for all that is in it."""
    names = glob.glob(pattern, root_dir=folder, recursive=True)
    paths = [Path(os.path.normpath(folder / name)) for name in names]
    return [
        file
        for path in paths
        if path.is_relative_to(folder)
        for file in (path, *path.rglob("*"))
        if file.is_file() and not LITTER & {*file.relative_to(folder).parts}
    ]


def _lines_of(policy: Policy) -> list[str]:
    runs = [each["run"] for each in policy["handlers"]] + [each["run"] for each in policy["checks"].values()]
    return [gate["when"] for gate in policy["gates"]] + runs


def _script_names(policy: Policy) -> list[str]:
    """Return what follows $GATEKIT_POLICY_DIR/ in the policy's commands."""
    return [name for line in _lines_of(policy) for name in _names_in(line)]


def _names_in(line: str) -> Iterator[str]:
    lexer = shlex.shlex(line, posix=True, punctuation_chars="();<>|&`")
    lexer.whitespace_split, lexer.commenters = True, ""
    with contextlib.suppress(ValueError):  # An open quote, as in a comment or a here-document.
        for word in lexer:
            before, *names = _VARIABLE.split(word)
            if names and word != line and re.search(r"[\s(]", before):  # A quoted line, as for `sh -c`.
                yield from _names_in(word)
            else:
                yield from (name.partition(":")[0] for name in names if name)


def _with_imports(files: list[Path]) -> set[Path]:
    """Add the modules and packages that Python would find beside these files, and those that they import."""
    pending, seen = [(file, file.parent) for file in files], set()
    while pending:
        if (entry := pending.pop()) not in seen:
            seen.add(entry)
            file, folder = entry
            for name in _imported_names(file):
                modules = [*_matches(folder, f"{name}.py"), *_matches(folder, f"{name}/**/*.py")]
                pending += [(module, folder) for module in modules]
    return {file for file, _ in seen}


def _imported_names(file: Path) -> Iterator[str]:
    try:
        tree = parse_python(str(file)) if file.suffix in (".py", "") else None
    except PolicyError:
        return  # A shell script, or a template.
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
