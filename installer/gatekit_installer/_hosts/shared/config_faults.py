"""Finds what in a host's own config would keep the hooks from running."""

from collections.abc import Callable, Collection
from typing import Any

from gatekit_installer._editing.formats import KeyPath
from gatekit_installer._editing.merge import lookup
from gatekit_installer._editing.parsed import table
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._model.host import ConfigFile


def switched_off(
    files: list[ConfigFile], workspace: Workspace, *keys: KeyPath, off: bool = False
) -> list[str]:
    """Return a sentence if the last of `files` to set one of `keys` sets it to `off`."""
    settings = [(file, key, lookup(file.data(workspace), key, None)) for file in files for key in keys]
    return [
        f"{file.path} sets {'.'.join(map(str, key))} = {str(off).lower()}"
        for file, key, value in [each for each in settings if each[2] is not None][-1:]
        if bool(value) == off
    ]


def malformed_hooks(
    file: ConfigFile, workspace: Workspace, event: str, is_valid: Callable[[Any], bool]
) -> list[str]:
    """Describe the groups under `event` that have no list of handlers, or an invalid handler."""
    groups = lookup(file.data(workspace), ("hooks", event))
    return [
        f"a malformed hook (number {number} under {event})"
        for number, group in enumerate(groups if isinstance(groups, list) else (), 1)
        if not (isinstance(handlers := lookup(group, ("hooks",)), list) and all(map(is_valid, handlers)))
    ]


def unknown_events(file: ConfigFile, known: Collection[str]) -> list[str]:
    """Warn of events not in `known`. The host may know them, or may ignore the whole file over one."""
    return [
        f'{file.path} has hooks for "{event}". If the host has no such event, it ignores the whole file'
        for event in table(file.data(Workspace()), *file.events)
        if event not in known
    ]
