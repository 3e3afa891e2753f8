"""Reads the tasks of a Taskfile."""

import re
from collections.abc import Iterator

from gatekit_installer._editing.parsed import items, strings, table
from gatekit_installer._init.finder.runners.base import Runner, Task
from gatekit_installer._init.folder import Folder

_MAX_STEPS = 100
_FILES = [f"{t}askfile{dist}.{ending}" for dist in ("", ".dist") for t in "Tt" for ending in ("yml", "yaml")]


def _read(folder: Folder) -> Iterator[Task]:
    file = folder.first(*_FILES)
    for name, value in table(folder.yaml(file), "tasks").items():
        keys = table(value)
        steps = items(keys.get("cmds", keys.get("cmd")) if keys else value)[:_MAX_STEPS]
        before = items(keys.get("deps"))[:_MAX_STEPS]
        body = strings([table(step).get("cmd", step) for step in steps])
        needs = strings([*before, *(table(step).get("task") for step in (*before, *steps))])
        if keys.get("watch") == "true":
            body = (*body, "task --watch")
        is_callable = keys.get("internal") != "true" and "requires" not in keys and "prompt" not in keys
        yield Task(
            name, f"task {name}", file, body, needs, rf"^  \W?{re.escape(name)}\W?:(?: |$)", is_callable
        )


RUNNER = Runner(("task", "go-task"), _read)
