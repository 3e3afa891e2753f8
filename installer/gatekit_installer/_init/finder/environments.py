"""How a project starts its tools: its package manager, and its Python environment."""

import re
from itertools import product
from pathlib import PurePosixPath

from gatekit_installer._editing.parsed import table
from gatekit_installer._init.folder import Folder

_NODE_LOCKS = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
NODE_LAUNCHERS = {"npm": "npx", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bunx"}
_PYTHON_LOCKS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile": "pipenv"}
_PYTHON_TABLES = {"[tool.uv": "uv", "[tool.poetry": "poetry"}


def node_manager(folder: Folder) -> str:
    for place in (folder, folder.top):
        named = place.json("package.json").get("packageManager")
        if isinstance(named, str) and (name := named.partition("@")[0]) in NODE_LAUNCHERS:
            return name
        if lock := place.first(*_NODE_LOCKS):
            return _NODE_LOCKS[lock]
    return "npm"


def node_packages(folder: Folder) -> set[str]:
    """Return the packages that the folder's package.json depends on."""
    package = folder.json("package.json")
    return {*table(package, "dependencies"), *table(package, "devDependencies")}


def python_launcher(folder: Folder) -> str:
    """Return what goes before a Python tool, such as "uv run ", or "" if the project names nothing."""
    for place in (folder, folder.top):
        found = [name for lock, name in _PYTHON_LOCKS.items() if place.has(lock)]
        found += [name for start, name in _PYTHON_TABLES.items() if start in place.text("pyproject.toml")]
        if found:
            return f"{found[0]} run "
    return ""


def in_environment(folder: Folder, command: str) -> str:
    """Return a Python tool's command in a form that needs no activated environment, if there is one."""
    if launcher := python_launcher(folder):
        return launcher + command
    places = ("", "../" * len(PurePosixPath(folder.path).parts))
    for place, name in product(places, (".venv", "venv")):
        if folder.has(f"{place}{name}/pyvenv.cfg") and folder.has(f"{place}{name}/bin/{command.split()[0]}"):
            return f"{place}{name}/bin/{command}"
    return command


def python_program(folder: Folder, name: str, package: str = "") -> str:
    """Return how to start a program that people also install on its own, such as tox."""
    package = package or name
    is_dependency = re.search(
        rf"""(?m)["']{package}(?:-uv)?["'<>=~\[]|^{package} *=""", folder.text("pyproject.toml")
    )
    return in_environment(folder, name) if is_dependency else name
