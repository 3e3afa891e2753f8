"""The resources that a policy asks for in one host, in the order that they are written."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from gatekit._globs import escape, word_matches
from gatekit_installer import _guidance
from gatekit_installer._errors import GateHookUnsupported
from gatekit_installer._git import exclude_file
from gatekit_installer._reach import awaited_tools
from gatekit_installer._resources import Entry, Kind, Resource, plain_file, text_block
from gatekit_installer._target import Target
from gatekit_installer._workspace import Workspace
from gatekit_shims import hook_entries, render_shim, shim_reference


@dataclass(frozen=True)
class Choices:
    append: bool
    """Instructions may go into the user's own file."""
    prompt_only: bool
    """The host is too old to enforce gates."""
    fallback: bool
    """The project is not trusted, so its servers go into the user's config."""


def wanted_resources(target: Target, choices: Choices, workspace: Workspace) -> list[Resource]:
    """Hooks come before servers, so that a server is never there without its gate."""
    resources = [] if choices.prompt_only else [*_shim_files(target), *_hooks(target)]
    resources += (
        _servers(target, choices) + _instructions(target, choices, workspace) + _guidance.skills(target)
    )
    if target.scope != "project":
        resources = [replace(resource, personal=True, guarded=True) for resource in resources]
    resources = [replace(each, mode=0o600) if _is_users_config(each, target) else each for each in resources]
    return resources + _exclusions(target, resources)


def widened_permissions(target: Target, choices: Choices) -> list[str]:
    awaited = {} if choices.fallback or not target.host.reach_note else _awaited_by_server(target)
    return [
        target.host.reach_note.format(server=name, tools=", ".join(tools)) for name, tools in awaited.items()
    ]


def _is_users_config(resource: Resource, target: Target) -> bool:
    return bool(resource.format) and (target.scope == "user" or not resource.path.is_relative_to(target.root))


def _shim_files(target: Target) -> list[Resource]:
    host, found = target.host.name, []
    if target.policy_file != target.source_file:
        found.append(plain_file(f"{host}.policy", target.policy_file, "copy of the policy", target.source))
    if target.scope == "project":
        attributes = target.file(".sh").with_name(".gitattributes")
        found.append(
            plain_file("gitattributes", attributes, "keeps git from breaking the shim", "* text eol=lf\n")
        )
    shim = render_shim(target.running_install(), target.policy, target.host.dialect)
    return [*found, plain_file(f"{host}.shim", target.file(".sh"), "shim", shim)]


def _hooks(target: Target) -> list[Resource]:
    install, host = target.running_install(), target.host
    entries, numbers = [], Counter[str]()
    for hook in hook_entries(install, target.policy, host.dialect):
        group = ({"matcher": hook.matcher} if hook.matcher else {}) | {"hooks": [host.handler(target, hook)]}
        key = ("hooks", hook.native_event, shim_reference(install), numbers[hook.native_event])
        entries.append(Entry("hook", key, group))
        numbers[hook.native_event] += 1
    return [
        Resource(
            f"{host.name}.hooks{'.local' if file.personal else ''}",
            "json_hooks_registry",
            file.path,
            "gate hooks",
            file.format,
            tuple(entries),
            personal=file.personal,
        )
        for file in host.hook_files(target)
    ]


def _servers(target: Target, choices: Choices) -> list[Resource]:
    host, entries = target.host, []
    file, place = (choices.fallback and host.fallback_servers_place()) or host.servers_place(target)
    awaited = {} if choices.fallback else _awaited_by_server(target)
    for name, server in target.policy["servers"].items():
        entries.append(Entry("member", (*place, name), host.server(server), host.reach_keys))
        settings = host.reach(target, awaited[name]) if name in awaited else {}
        entries += [Entry("member", (*place, name, *key), value) for key, value in settings.items()]
    kind: Kind = "toml_fragment" if file.format == "toml" else "json_mcp_registry"
    resource = Resource(f"{host.name}.mcp", kind, file.path, "MCP servers", file.format, tuple(entries))
    return [replace(resource, personal=file.personal, guarded=True)] if entries else []


def _awaited_by_server(target: Target) -> dict[str, list[str]]:
    awaited = awaited_tools(target.policy).items()
    found = {
        name: [tool for server, tools in awaited if word_matches(server, name) for tool in tools]
        for name in target.policy["servers"]
    }
    return {name: tools for name, tools in found.items() if tools}


def _instructions(target: Target, choices: Choices, workspace: Workspace) -> list[Resource]:
    """Whichever way hides none of the user's own."""
    if not (target.policy["instructions"] or choices.prompt_only or choices.append):
        return []
    host, resource_id = target.host, f"{target.host.name}.instructions"
    text = _guidance.instructions(target, enforced=not choices.prompt_only)
    marks = (f"<!-- begin {target.name} for {host.name} -->", f"<!-- end {target.name} for {host.name} -->")
    if target.scope != "local" and (shared := host.shared_instructions_file(target)):
        content = workspace.read(shared)
        is_free = host.may_create(shared) and (content is None or marks[0].encode() in content)
        if choices.append or is_free:
            return [text_block(resource_id, shared, "instructions", marks, text)]
    if own := host.own_instructions_file(target):
        return [plain_file(resource_id, own, "instructions", text + "\n")]
    if not choices.prompt_only:
        return [
            plain_file(resource_id, target.file(".md"), "instructions, given at session start", text + "\n")
        ]
    if setting := host.instructions_setting(target, text, workspace):
        return [setting]
    raise GateHookUnsupported(
        f"this {host.display_name} is too old to enforce gates, and describing them would hide your own "
        f"instructions. Upgrade it ({host.install_hint}), or pass --allow-agents-md-append"
    )


def _exclusions(target: Target, resources: list[Resource]) -> list[Resource]:
    """Keep this machine's files out of `git status`."""
    paths: list[Path] = [
        each.path for each in resources if each.personal and each.path.is_relative_to(target.root)
    ]
    paths += [target.file(".json")] if target.scope == "local" else []
    if target.scope == "user" or not paths or not (file := exclude_file(target.root)):
        return []
    owner = f"{target.name} for {target.host.name} ({target.scope})"
    lines = "\n".join(f"/{escape(path.relative_to(target.root).as_posix())}" for path in dict.fromkeys(paths))
    block = text_block(
        f"{target.host.name}.exclude",
        file,
        "git-ignores personal files",
        (f"# begin {owner}", f"# end {owner}"),
        lines,
    )
    return [replace(block, personal=True)]
