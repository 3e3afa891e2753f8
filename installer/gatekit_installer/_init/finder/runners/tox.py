"""Reads tox's environments."""

import configparser
import re
from collections.abc import Iterator
from typing import Any

from gatekit_installer._editing.parsed import items, strings, table
from gatekit_installer._init.finder.environments import python_program
from gatekit_installer._init.finder.model import TESTS
from gatekit_installer._init.finder.runners.base import Runner, Task
from gatekit_installer._init.folder import Folder


def _read(folder: Folder) -> Iterator[Task]:
    file, environments = _environments(folder)
    program = python_program(folder, "tox")
    for name, script in environments.items():
        # `py` is the base environment on the Python at hand. A bare `tox` would run every version.
        is_base = name == "py"
        definition = r"^\[(testenv|.*env_run_base)\]" if is_base else rf"^\[.*env[:.]{re.escape(name)}\]"
        role = TESTS if is_base else ""
        yield Task(name, f"{program} -e {name}", file, (script,), definition=definition, role=role)


def _environments(folder: Folder) -> tuple[str, dict[str, str]]:
    """Return the file that configures tox, and each environment's commands."""
    if folder.has("tox.ini"):
        return "tox.ini", _from_ini(folder)
    if folder.has("tox.toml"):
        return "tox.toml", _from_toml(folder.toml("tox.toml"))
    return "pyproject.toml", _from_toml(table(folder.toml("pyproject.toml"), "tool", "tox"))


def _from_ini(folder: Folder) -> dict[str, str]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(folder.text("tox.ini"))
    except configparser.Error:
        folder.skip("tox.ini", "is not valid INI")
        return {}
    return {
        section.partition(":")[2] or "py": parser[section]["commands"]
        for section in parser.sections()
        if section.partition(":")[0] == "testenv" and "commands" in parser[section]
    }


def _from_toml(config: dict[str, Any]) -> dict[str, str]:
    tables = {"py": config.get("env_run_base"), **table(config, "env")}
    commands = {name: items(table(keys).get("commands")) for name, keys in tables.items()}
    return {
        name: "\n".join(" ".join(strings(words)) for words in each) for name, each in commands.items() if each
    }


RUNNER = Runner(("tox",), _read, "python", fillers=("run", "r", "-e", "-q", "-v", "-vv"))
