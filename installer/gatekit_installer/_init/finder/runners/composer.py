"""Reads Composer's scripts."""

import re
from collections.abc import Iterator

from gatekit_installer._editing.parsed import strings, table
from gatekit_installer._init.finder.runners.base import Runner, Task
from gatekit_installer._init.folder import Folder


def _read(folder: Folder) -> Iterator[Task]:
    for name, value in table(folder.json("composer.json"), "scripts").items():
        needs = tuple(step[1:].partition(" ")[0] for step in strings(value) if step.startswith("@"))
        body = tuple(step.removeprefix("@") for step in strings(value))
        yield Task(name, f"composer {name}", "composer.json", body, needs, f'"{re.escape(name)}" *:')


RUNNER = Runner(("composer",), _read, "php", fillers=("run", "run-script"), takes_many=False)
