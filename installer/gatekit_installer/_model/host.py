"""The types that a host is declared with. They refer to each other, so they share a module."""

import hashlib
import os
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from gatekit._facade.events import Codec, codec_for
from gatekit._facade.policy import Policy, Server, compile_policy
from gatekit._facade.store import Install, scope_flag
from gatekit_installer._editing.formats import FormatError, KeyPath
from gatekit_installer._editing.merge import Document, handler_of, lookup, marked_hooks
from gatekit_installer._editing.resources import Claim, Entry, Kind, Resource
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._errors import ConfigClobber
from gatekit_installer._system.folders import home_folder
from gatekit_shims import Dialect, HookEntry, hook_entries, shim_reference

# Seconds. The evaluator keeps its own, shorter deadline, since a hook that times out fails open.
HOOK_TIMEOUT = 600


@dataclass(frozen=True)
class Site:
    """Where a policy is installed for one host. That is enough to remove the install.

    A plug-in may use `host`, `name`, `scope`, `root` and `file_stem`. The rest is private.
    """

    host: "Host"
    name: str
    """The policy's name."""
    scope: str
    """One of "project", "local" and "user"."""
    root: Path
    """The project's root or, in user scope, the host's own config folder."""

    @property
    def install_id(self) -> str:
        place = hashlib.sha256(os.fsencode(self.root)).hexdigest()[:12]
        return f"{self.name}-{self.host.name}-{self.scope}-{place}"

    @property
    def scope_flag(self) -> str:
        return scope_flag(self.scope)

    @property
    def file_stem(self) -> str:
        """The name, without a suffix, for a file of this install's own in the host's folder."""
        return f"{self.name}.local" if self.scope == "local" else self.name

    def install(self) -> Install:
        return Install(self.name, self.host.name, self.scope, str(self.root))

    def file(self, ending: str) -> Path:
        """Return the path of the shim (.sh), receipt (.json), instructions (.md) or policy copy (.toml)."""
        return Path(self.install().file(ending))

    def files_with_hooks(self) -> "list[ConfigFile]":
        """Return those of the host's config files that hold a hook of this install now."""
        return [file for file in self.host.hook_files(self) if file.hooks_of(self, Workspace())]

    def is_below_root_outside_git(self, launch: Path) -> bool:
        return self.scope != "user" and launch != self.root and not (self.root / ".git").exists()

    def skipped_in(self, launch: Path) -> list[str]:
        """Return a warning if the host, started in `launch`, would run without the hooks."""
        why = self.host.skips_config(self, launch)
        return [f"{self.host.display_name} started in {launch} is NOT gated: {why}"] if why else []


@dataclass(frozen=True)
class Target(Site):
    """A `Site` with the policy that goes there.

    A plug-in may also use `source_file`, `command`, and `policy["servers"]` and `policy["on_error"]`.
    """

    source_file: Path
    """The policy file that the user edits."""
    source: str
    command: str
    """The command that hints name: "gatekit", or a vendor's own."""

    @property
    def policy_file(self) -> Path:
        """The policy that hooks read. A project gets a copy of one from elsewhere, for the team to commit."""
        file, root = self.source_file, self.root
        # A vendor's policy may be in the project's own virtual environment, which nobody commits.
        is_foreign = not file.is_relative_to(root) or "site-packages" in file.relative_to(root).parts
        return self.file(".toml") if self.scope == "project" and is_foreign else file

    @cached_property
    def policy(self) -> Policy:
        return compile_policy(self.source, str(self.policy_file), self.host.name, self.command)

    def install(self) -> Install:
        install = super().install()
        install.command = self.command
        return install

    def running_install(self) -> Install:
        install = self.install()
        install.policy_file = str(self.policy_file)
        return install


@dataclass(frozen=True)
class ConfigFile:
    """One of a host's config files. Its methods read it, or describe the resources that go into it."""

    path: Path
    format: str = "json"
    personal: bool = False
    events: KeyPath = ("hooks",)
    """The table that holds its lists of hooks."""
    boilerplate: tuple[tuple[str, Any], ...] = ()
    """The keys that it starts with, if gatekit creates it."""

    def data(self, workspace: Workspace) -> dict[str, Any]:
        """Return the parsed file, or {} if it does not parse. The planner reports that as a conflict."""
        try:
            return Document(workspace.read(self.path), self.format).data
        except (FormatError, ConfigClobber):
            return {}

    def listed(self, workspace: Workspace, key: KeyPath, names: Collection[str]) -> list[str]:
        """Return a sentence for each of `names` that is in the list at `key`."""
        items = lookup(self.data(workspace), key)
        found = [name for name in names if isinstance(items, list) and name in items]
        return [f'{self.path} lists "{name}" in "{key[-1]}"' for name in found]

    def hook_entries(self, target: Target) -> tuple[Entry, ...]:
        install, host = target.running_install(), target.host
        entries, numbers = [], Counter[str]()
        for hook in hook_entries(install, target.policy, host.dialect):
            name, value = host.hook(target, hook)
            key = (*self.events, name, shim_reference(install, host.dialect), numbers[name])
            entries.append(Entry("hook", key, value))
            numbers[name] += 1
        return tuple(entries)

    def hooks_of(self, site: Site, workspace: Workspace) -> list[Entry]:
        """Return the hooks in this file that run the install's shim."""
        try:
            document = Document(workspace.read(self.path), self.format)
            return marked_hooks(document, self.events, shim_reference(site.install(), site.host.dialect))
        except (FormatError, ConfigClobber):
            return []

    def commands_of(self, site: Site, workspace: Workspace) -> list[str]:
        return [handler_of(hook.value)["command"] for hook in self.hooks_of(site, workspace)]

    def holding(
        self, resource_id: str, label: str, *entries: Entry, kind: Kind = "json_fragment"
    ) -> Resource:
        kind = "toml_fragment" if self.format == "toml" else kind
        resource = Resource(resource_id, kind, self.path, label, self.format, entries)
        return replace(resource, personal=self.personal, boilerplate=self.boilerplate)

    def hooks(self, host: str, entries: tuple[Entry, ...] = (), claims: tuple[Claim, ...] = ()) -> Resource:
        resource_id = f"{host}.hooks{'.local' if self.personal else ''}"
        kind: Kind = "json_hooks_registry" if self.format else "plain_file"
        return replace(self.holding(resource_id, "gate hooks", *entries, kind=kind), claims=claims)

    def trust(self, resource_id: str, label: str, *entries: Entry, mode: int | None = 0o600) -> Resource:
        resource = self.holding(resource_id, label, *entries)
        return replace(resource, mode=mode, personal=True, guarded=True, is_trust=True)

    def trust_in_list(self, key: str, site: Site, workspace: Workspace) -> list[Resource]:
        """Return the project's entry for the list of trusted folders at `key`, unless a parent is listed."""
        listed = self.data(workspace).get(key, [])
        is_covered = isinstance(listed, list) and any(str(each) in listed for each in site.root.parents)
        if site.scope == "user" or (is_covered and str(site.root) not in listed):
            return []
        folder = Entry("item", (key, str(site.root)), str(site.root))
        return [self.trust(f"{site.host.name}.trust.project", "trust in this project", folder)]


class Host:
    """A host's declaration: where its config lives, how entries are spelled, and how trust is granted."""

    name: str
    display_name: str
    binary_name: str
    other_binary_names: tuple[str, ...] = ()
    install_hint: str
    home_variable = ""
    """The environment variable that moves the host's own config."""
    folder_name = ""
    """The name of its config folder, in a project and in the home folder. Default: ".NAME"."""
    tested_version: str | None = None
    """The version that the tests run. Without one, installs say that the host is not verified."""
    oldest_tested_version: str | None = None
    """The oldest version on which the conformance suite passes. An older one is named as untested."""
    caveats: dict[str, str] = {}
    """A warning for each feature (see `features_of`), shown to users whose policy has that feature."""
    min_version: str | None = None
    """An older version is refused, since gates are known not to hold in it."""
    min_gate_version: str | None = None
    """The first version whose hooks see every tool. Before it, gates are only described to the model."""
    min_on_failure_version: str | None = None
    """The first version known to run a hook that has `onFailure`, if older ones may skip that hook."""
    longest_session_end: int | None = None
    """Seconds after which it exits without waiting for a session-end hook, whatever that hook's timeout."""
    schema_key: str | None = None
    known_schema_versions: tuple[str, ...] = ()
    """Values of `schema_key` in the hook config. Empty for a config that has no version."""
    spawn_strategy: Literal["execvpe", "subprocess"] = "execvpe"
    scopes: tuple[str, ...] = ("project", "user")
    shell = "bash"
    """The shell that runs its hook commands."""
    dialect = Dialect()
    groups_hooks = True
    """Whether a matcher holds a list of handlers, rather than standing in the handler itself."""
    shows_trust = True
    """Whether `trust` covers all that the host asks for, so that gatekit can tell if it is trusted."""
    instructions_header = ""
    agent_variables: tuple[str, ...] = ()
    """Environment variables that it sets for the commands that its agent runs."""
    hookless_flags: tuple[str, ...] = ()
    """Its own flags that can start it without the hooks."""
    tool_access_keys: tuple[str, ...] = ()
    """The keys of a server's entry that `tool_access` may set."""
    tool_access_note = ""
    """Tells the user what those keys let the model do unasked. It has {server} and {tools} in it."""

    @property
    def codec(self) -> Codec:
        return codec_for(self.name)

    def config_home(self) -> Path:
        return self.moved_home() or home_folder() / (self.folder_name or f".{self.name}")

    def moved_home(self) -> Path | None:
        return Path(os.path.abspath(moved)) if (moved := os.environ.get(self.home_variable)) else None

    def folder(self, site: Site) -> Path:
        return site.root if site.scope == "user" else site.root / (self.folder_name or f".{self.name}")

    def hook_files(self, site: Site) -> list[ConfigFile]:
        raise NotImplementedError

    def settings_files(self, site: Site) -> list[ConfigFile]:
        """Return the files that can switch the hooks or servers off. A later one overrides an earlier one."""
        return []

    def hook(self, target: Target, entry: HookEntry) -> tuple[str, dict[str, Any]]:
        """Return the name of a list in the hook config, and the item to add to it."""
        matcher, handler = {"matcher": entry.matcher} if entry.matcher else {}, self.handler(target, entry)
        return entry.native_event, matcher | ({"hooks": [handler]} if self.groups_hooks else handler)

    def handler(self, target: Target, entry: HookEntry) -> dict[str, Any]:
        return {"type": "command", "command": entry.command, "timeout": HOOK_TIMEOUT}

    def servers_place(self, target: Target) -> tuple[ConfigFile, KeyPath]:
        raise NotImplementedError

    def fallback_servers_place(self) -> tuple[ConfigFile, KeyPath] | None:
        """Return the file and table for servers when the user declines to trust the project."""
        return None

    def server(self, server: Server, file: ConfigFile) -> dict[str, Any]:
        return {key: value for key, value in server.items() if value}

    def tool_access(self, site: Site, tools: list[str]) -> dict[KeyPath, Any]:
        """Return the server settings that let the model call `tools`, the globs that a gate waits for."""
        return {}

    def own_instructions_file(self, site: Site) -> Path | None:
        """Return a file for gatekit's instructions alone, which the host loads as well as the user's."""
        return None

    def instructions_pointer(self, site: Site, file: Path) -> list[Resource]:
        """Return the settings that make the host load `file`, if it does not by itself."""
        return []

    def shared_instructions_file(self, site: Site) -> Path | None:
        """Return the user's own instructions file, to which gatekit can add a marked block."""
        return None

    def may_create(self, instructions_file: Path) -> bool:
        """Whether gatekit may create the file unasked, because that hides no other instructions."""
        return False

    def instructions_setting(self, site: Site, text: str, workspace: Workspace) -> Resource | None:
        """Return a setting that gives `text` to the model without hooks, unless it would hide the user's.

        The first line of `text` marks it as ours.
        """
        return None

    def trust(self, target: Target, workspace: Workspace) -> list[Resource]:
        """Return the trust that must be recorded for the hooks and servers now in `workspace` to run."""
        return []

    def distrusts(self, site: Site, workspace: Workspace) -> bool:
        """Whether the user has told the host not to trust this project."""
        return False

    def trust_moves(
        self, hook_file: Path, before: bytes | None, after: bytes | None
    ) -> tuple[Resource | None, dict[KeyPath, KeyPath]]:
        """Return the trust store and the keys to rename in it, in order, for hooks that changed position."""
        return None, {}

    def obstacles(self, target: Target, workspace: Workspace) -> list[str]:
        """Describe settings or names that keep the gates from working. They fail any install."""
        return []

    def limits(self, target: Target) -> list[str]:
        """Describe where the host behaves differently from what the policy asks."""
        return []

    def config_faults(self, target: Target, workspace: Workspace) -> list[str]:
        """Describe others' content that makes the host ignore a whole file. It fails only verification."""
        return []

    def skips_config(self, site: Site, launch: Path) -> str:
        """Return why the host would run without the hooks if started in `launch`, or "" if it would not."""
        return ""

    def _hooks_reach_worktrees(self, site: Site) -> bool:
        """Whether a main checkout's install is known to gate linked worktrees that lack its files."""
        return False
