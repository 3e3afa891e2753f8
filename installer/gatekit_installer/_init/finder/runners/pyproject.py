"""Reads the tasks that poe and pdm keep in pyproject.toml."""

import re
from collections.abc import Iterator

from gatekit_installer._editing.parsed import items, strings, table
from gatekit_installer._init.finder.environments import python_program
from gatekit_installer._init.finder.runners.base import Runner, Task
from gatekit_installer._init.folder import Folder

_FILE = "pyproject.toml"


def _tasks(folder: Folder, program: str, *place: str) -> Iterator[Task]:
    for name, value in table(folder.toml(_FILE), "tool", *place).items():
        keys = table(value) or {"sequence" if isinstance(value, list) else "cmd": value}
        steps = [*items(keys.get("sequence")), *items(keys.get("composite")), *items(keys.get("deps"))]
        needs = strings([table(step).get("ref", step) for step in steps])
        scripts = [table(step).get(key) for step in (keys, *steps) for key in ("cmd", "shell")]
        body = (*(" ".join(strings(script)) for script in scripts), *needs)
        definition = rf"^\[tool\.{place[0]}\.\w+\.{re.escape(name)}\]|^{re.escape(name)}(?:\.\w+)? *= *[^\[ ]"
        yield Task(name, f"{program} {name}", _FILE, body, needs, definition)


def _read_poe(folder: Folder) -> Iterator[Task]:
    return _tasks(folder, python_program(folder, "poe", "poethepoet"), "poe", "tasks")


def _read_pdm(folder: Folder) -> Iterator[Task]:
    return _tasks(folder, "pdm run", "pdm", "scripts")


POE = Runner(("poe",), _read_poe, "python", takes_many=False)
PDM = Runner(("pdm",), _read_pdm, "python", fillers=("run",), takes_many=False)
