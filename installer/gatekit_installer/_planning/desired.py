"""The resources that a policy asks for in one host, in the order that they are written."""

import re
from dataclasses import replace
from pathlib import Path

from gatekit._facade.policy import escape, word_matches
from gatekit_installer._editing.formats import KeyPath
from gatekit_installer._editing.merge import handler_of
from gatekit_installer._editing.resources import Entry, Resource, plain_file, text_block
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._errors import GateHookUnsupported
from gatekit_installer._model.host import ConfigFile, Target
from gatekit_installer._model.policy_queries import awaited_tools
from gatekit_installer._planning import instructions
from gatekit_installer._planning.choices import Choices
from gatekit_installer._planning.companions import companions
from gatekit_installer._system.folders import real_path
from gatekit_installer._system.git import exclude_file
from gatekit_shims import render_shim


def wanted_resources(target: Target, choices: Choices, workspace: Workspace) -> list[Resource]:
    """List the resources. Hooks come before servers, so that a server is never there without its gate."""
    resources = [] if choices.prompt_only else _shim_and_hooks(target, choices)
    resources += _servers(target, "mcp", target.host.servers_place(target), _awaited_by_server(target))
    if choices.fallback and (place := target.host.fallback_servers_place()):
        # This entry serves every project, so it neither widens permissions nor holds up a session's start.
        resources += _servers(target, "mcp.fallback", place, {})
    resources += _instructions(target, choices, workspace) + instructions.skills(target)
    if target.scope != "project":
        resources = [replace(resource, personal=True, guarded=True) for resource in resources]
    resources = [
        replace(each, mode=0o600, guarded=True) if _is_users_config(each, target) else each
        for each in resources
    ]
    return resources + _exclusions(target, resources)


def widened_permissions(target: Target) -> list[str]:
    note = target.host.tool_access_note
    awaited = _awaited_by_server(target) if note else {}
    return [note.format(server=name, tools=", ".join(tools)) for name, tools in awaited.items()]


def _is_users_config(resource: Resource, target: Target) -> bool:
    return bool(resource.format) and (target.scope == "user" or not resource.path.is_relative_to(target.root))


def _shim_and_hooks(target: Target, choices: Choices) -> list[Resource]:
    host, found = target.host.name, []
    if target.policy_file == target.file(".toml"):
        found += companions(target)  # First, so that no copy names a rule that is not there yet.
        found.append(plain_file(f"{host}.policy", target.policy_file, "copy of the policy", target.source))
    if target.scope == "project":
        path = target.file(".sh").with_name(".gitattributes")
        found.append(plain_file("gitattributes", path, "keeps git from breaking the shim", "* text eol=lf\n"))
    shim = render_shim(target.running_install(), target.policy, target.host.dialect)
    hooks = [
        file.hooks(host, _hook_entries(file, target, choices)) for file in target.host.hook_files(target)
    ]
    return [*found, plain_file(f"{host}.shim", target.file(".sh"), "shim", shim), *hooks]


def _hook_entries(file: ConfigFile, target: Target, choices: Choices) -> tuple[Entry, ...]:
    entries = file.hook_entries(target)
    for entry in entries if choices.without_on_failure else ():
        handler_of(entry.value).pop("onFailure", None)
    return entries


def _servers(
    target: Target, resource_name: str, where: tuple[ConfigFile, KeyPath], awaited: dict[str, list[str]]
) -> list[Resource]:
    host, (file, place), entries = target.host, where, []
    for name, server in target.policy["servers"].items():
        entries.append(Entry("member", (*place, name), host.server(server, file), host.tool_access_keys))
        settings = host.tool_access(target, awaited[name]) if name in awaited else {}
        entries += [Entry("member", (*place, name, *key), value) for key, value in settings.items()]
    resource = file.holding(f"{host.name}.{resource_name}", "MCP servers", *entries, kind="json_mcp_registry")
    return [replace(resource, guarded=True)] if entries else []


def _awaited_by_server(target: Target) -> dict[str, list[str]]:
    awaited = awaited_tools(target.policy).items()
    found = {
        name: [tool for server, tools in awaited if word_matches(server, name) for tool in tools]
        for name in target.policy["servers"]
    }
    return {name: tools for name, tools in found.items() if tools}


def _instructions(target: Target, choices: Choices, workspace: Workspace) -> list[Resource]:
    """Choose a way to give the model its instructions that hides none of the user's own."""
    if not (target.policy["instructions"] or choices.prompt_only or choices.allow_agents_md_append):
        return []
    host, resource_id = target.host, f"{target.host.name}.instructions"
    text = instructions.instructions(target, enforced=not choices.prompt_only)
    marks = instructions.marks(target)
    if target.scope != "local" and (shared := host.shared_instructions_file(target)):
        content = workspace.read(shared)
        is_free = host.may_create(shared) and (content is None or marks[0].encode() in content)
        if choices.allow_agents_md_append or is_free:
            if real_path(shared) == instructions.source_of(target):  # The host has that part already.
                text = instructions.gates_stanza(target, enforced=not choices.prompt_only)
            text = text.replace(marks[1], "")
            return [text_block(resource_id, shared, "instructions", marks, text)]
    if own := host.own_instructions_file(target):
        file = plain_file(resource_id, own, "instructions", f"{host.instructions_header}{text}\n")
        return [file, *host.instructions_pointer(target, own)]
    if not choices.prompt_only:
        label = "instructions, given at session start"
        return [plain_file(resource_id, target.file(".md"), label, text + "\n")]
    if setting := host.instructions_setting(target, f"{marks[0]}\n{text}\n{marks[1]}", workspace):
        return [setting]
    raise GateHookUnsupported(
        f"this {host.display_name} is too old to enforce gates, and describing them would hide your own "
        f"instructions. Upgrade it ({host.install_hint}), or pass --allow-agents-md-append"
    )


def _exclusions(target: Target, resources: list[Resource]) -> list[Resource]:
    """Return the block for git's exclude file that keeps this machine's files out of `git status`."""
    paths = [each.path for each in resources if each.personal and each.path.is_relative_to(target.root)]
    paths += [target.file(".json")] if target.scope == "local" else []
    if target.scope == "user" or not paths or not (file := exclude_file(target.root)):
        return []
    owner = f"{target.name} for {target.host.name} ({target.scope})"
    lines = "\n".join(_ignore_line(path.relative_to(target.root)) for path in dict.fromkeys(paths))
    marks = (f"# begin {owner}", f"# end {owner}")
    block = text_block(f"{target.host.name}.exclude", file, "git-ignores personal files", marks, lines)
    return [replace(block, personal=True)]


def _ignore_line(path: Path) -> str:
    """Spell `path` as an ignore pattern. A line end or a final space can only be matched by a wildcard."""
    return "/" + re.sub(r"[\r\n]| \Z", "?", escape(path.as_posix()))
