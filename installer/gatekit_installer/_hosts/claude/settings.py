"""Claude Code's settings files, from which Devin also takes hooks unless an event there is new to it."""

import re
from pathlib import Path

from gatekit_installer._editing.parsed import table
from gatekit_installer._editing.resources import Entry
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._hosts.shared.devin_events import DEVIN_EVENTS
from gatekit_installer._model.host import ConfigFile, Site, Target
from gatekit_installer._system.git import main_checkout

_ANY_SHIM = re.compile(r"(\.gatekit|/gatekit/user)/[^/]+/claude(\.local)?\.sh")


class Settings(ConfigFile):
    def hook_entries(self, target: Target) -> tuple[Entry, ...]:
        """Leave out the hook for failed calls where it could cost someone their own hooks in Devin."""
        if self.personal and target.scope == "project" and _is_served_by_main_checkout(self, target):
            return ()
        entries = super().hook_entries(target)
        is_committed = target.scope == "project" and not self.personal
        if is_committed or _has_hooks_for_devin(self):
            return tuple(entry for entry in entries if entry.key[len(self.events)] in DEVIN_EVENTS)
        return entries


def local_settings(root: Path) -> Settings:
    return Settings(root / ".claude" / "settings.local.json", personal=True)


def main_settings(site: Site) -> Settings:
    """Return the main checkout's personal file, which Claude Code reads in every linked worktree too."""
    return local_settings(main_checkout(site.root))


def _is_served_by_main_checkout(own_file: Settings, site: Site) -> bool:
    """Whether a linked worktree needs no personal copy of the hooks. One that has a copy keeps it."""
    main = main_settings(site)
    return (
        main != own_file
        and bool(main.hooks_of(site, Workspace()))
        and not own_file.hooks_of(site, Workspace())
    )


def unheard_failures(target: Target, own_file: ConfigFile) -> list[str]:
    """Say what the policy loses if the user's own file cannot have the hook for failed calls either."""
    lost = []
    if any(handler["match"] for handler in target.policy["handlers"]):
        lost.append("no [[on]] command follows a failed call")
    if target.policy["checks"]:
        lost.append("a check keeps its pass if the agent's own run of it fails")
    if not (lost and _has_hooks_for_devin(own_file)):
        return []
    cause = f"Devin would ignore your own hooks in {own_file.path} if gatekit hooked failed calls there"
    return [f"{cause}. So {', and '.join(lost)}"]


def _has_hooks_for_devin(file: ConfigFile) -> bool:
    """Whether the file has hooks that are not gatekit's, and that Devin would run."""
    events = [
        event
        for event, groups in table(file.data(Workspace()), *file.events).items()
        if isinstance(groups, list) and not all(_ANY_SHIM.search(str(group)) for group in groups)
    ]
    return bool(events) and all(event in DEVIN_EVENTS for event in events)
