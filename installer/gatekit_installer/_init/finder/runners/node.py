"""Reads package scripts, and the tasks of turbo and nx."""

import re
from collections.abc import Iterator

from gatekit_installer._editing.parsed import table
from gatekit_installer._init.finder.environments import NODE_LAUNCHERS, node_manager
from gatekit_installer._init.finder.runners.base import Runner, Task
from gatekit_installer._init.folder import Folder

_PLACEHOLDER = re.compile(r"no test specified|^(echo [^&;|]*|exit 0|true)?$")
_SEVERAL = re.compile(r"\b(?:run-s|run-p|npm-run-all2?|concurrently) ([^&;|]*)")


def _read_scripts(folder: Folder) -> Iterator[Task]:
    manager = node_manager(folder)
    for name, script in table(folder.json("package.json"), "scripts").items():
        if not isinstance(script, str) or _PLACEHOLDER.search(script):
            continue
        # `bun test` is bun's own test runner, not the script.
        command = f"{manager} test" if name == "test" and manager != "bun" else f"{manager} run {name}"
        called = [word.strip("'\"") for words in _SEVERAL.findall(script) for word in words.split()]
        needs = (f"pre{name}", *(re.sub("^(npm|pnpm|yarn|bun):", "", word) for word in called), f"post{name}")
        yield Task(name, command, "package.json", (script,), needs, _key(name))


def _read_turbo(folder: Folder) -> Iterator[Task]:
    config = folder.jsonc(file := folder.first("turbo.json", "turbo.jsonc"))
    for name, keys in (table(config, "tasks") or table(config, "pipeline")).items():
        command = f"{NODE_LAUNCHERS[node_manager(folder)]} turbo run {name}"
        body = ("turbo watch",) if table(keys).get("persistent") else ()
        yield Task(name, command, file, body, definition=_key(name))


def _read_nx(folder: Folder) -> Iterator[Task]:
    config = folder.jsonc("nx.json")
    plugins = config.get("plugins")
    options = [table(plugin, "options") for plugin in plugins] if isinstance(plugins, list) else []
    inferred = [name for each in options for key, name in each.items() if key.endswith("argetName")]
    for name in (*table(config, "targetDefaults"), *inferred):
        if isinstance(name, str):
            command = f"{NODE_LAUNCHERS[node_manager(folder)]} nx run-many -t {name}"
            yield Task(name, command, "nx.json", definition=f'"{re.escape(name)}"')


def _key(name: str) -> str:
    return rf'"{re.escape(name)}" *: *(?:\{{|"(?![\^~]?\d))'


SCRIPTS = Runner(
    ("npm", "pnpm", "yarn", "bun", "nr"),
    _read_scripts,
    "node",
    fillers=("run", "run-script", "-s", "--silent", "--if-present", "--parallel", "--stream"),
    takes_many=False,
    elsewhere=("-r", "--recursive", "--workspaces", "-ws", "workspaces", "--filter", "--workspace"),
)
TURBO = Runner(("turbo",), _read_turbo, "node", fillers=("run", "--continue", "--concurrency=*"))
NX = Runner(
    ("nx",), _read_nx, "node", fillers=("run-many", "affected", "-t", "--target", "--targets", "--all")
)
