"""Reads mise's tasks: those in its config, and those that are files."""

import re
from collections.abc import Iterator
from typing import Any

from gatekit_installer._editing.parsed import items, strings, table
from gatekit_installer._init.finder.runners.base import Runner, Task
from gatekit_installer._init.folder import Folder

_MAX_FILES = 200
_CONFIGS = ("mise.toml", ".mise.toml", ".config/mise.toml", ".config/mise/config.toml", ".mise/config.toml")
_TASK_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")


def _read(folder: Folder) -> Iterator[Task]:
    file = folder.first(*_CONFIGS)
    config = folder.toml(file)
    yield from _tasks_in(table(config, "tasks"), file)
    for place in strings(table(config, "task_config").get("includes"))[:10] or _TASK_FOLDERS:
        if place.endswith(".toml") and place in folder.files:
            yield from _tasks_in(folder.toml(place), place)
        for script in folder.matching(rf"{re.escape(place)}/[\w/-]+(\.sh|\.py)?")[:_MAX_FILES]:
            name = script[len(place) + 1 :].partition(".")[0].replace("/", ":").removesuffix(":_default")
            yield Task(name, f"mise run {name}", script, (folder.text(script),))


def _tasks_in(tasks: dict[str, Any], file: str) -> Iterator[Task]:
    for name, value in tasks.items():
        keys = table(value)
        steps = items(keys.get("run") if keys else value)
        called = [each for step in steps for key in ("task", "tasks") for each in items(table(step).get(key))]
        needs = strings([*items(keys.get("depends")), *called])
        definition = rf"""^(?:\[(?:tasks\.)?)?["']?{re.escape(name)}["']?(?:\]| *=)"""
        yield Task(name, f"mise run {name}", file, strings(steps), needs, definition)


RUNNER = Runner(("mise",), _read, fillers=("run", "r", "tasks"), takes_many=False, elsewhere=("--cd", "-C"))
