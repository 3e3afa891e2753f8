"""Rewrites the parts of the manual that come from the code. With --check, fails if any is out of date."""

import json
import os
import re
import sys
from pathlib import Path

from gatekit._facade.events import ALIASES, POST_TOOL, PRE_TOOL, PROMPT, SESSION_START, TOOL_KINDS, VSCODE
from gatekit._facade.policy import SCHEMA
from gatekit_installer._hosts import BUILT_IN
from gatekit_installer._model.host import Host, Target

DOCS = Path(__file__).parent
HOME, PROJECT = "/no-home", Path("/no-project")
MOMENTS = {SESSION_START: "start", PROMPT: "prompt", PRE_TOOL: "before a call", POST_TOOL: "after a call"}
FEATURES = {
    "any": "Always",
    "in a project": "In a project",
    "servers": "`[mcp.*]`",
    "mcp": "`mcp` matchers",
    "search or web": "`tool` is `*`, `search` or `web`",
    "until": "`until`",
    "until command": "`until` a command",
    "until mcp": "`until` an MCP tool",
    "result": "`result`",
    "adds": "`adds`, `lacks`",
    "watch": "`watch`",
    "warn": '`action = "warn"`',
    "stop": "Stop gates",
    "on call": "`[[on]]` edit or tool",
    "on prompt": "`[[on]]` prompt",
    "on session-end": "`[[on]]` session-end",
}


def capabilities(host: Host) -> dict[str, str]:
    codec = host.codec
    unseen = [kind for kind in TOOL_KINDS if kind != "mcp" and kind not in codec.tools]
    return {
        "Host": host.display_name,
        "Name": f"`{host.name}`",
        "Tested on": host.tested_version or "**not verified against the real host**",
        "[Oldest](#versions)": host.oldest_tested_version or "",
        "Scopes": ", ".join(host.scopes),
        "Tools with no hook": ", ".join(unseen) or "none",
        "`ask`": "asks" if codec.can_ask else "denies",
        "Stops refused": "one a turn" if codec.refuses_one_stop else "`max_blocks`",
        "Context reaches the model": ", ".join(MOMENTS[event] for event in codec.context_events),
        "Notices reach you": "yes" if codec.shows_notices else "through the model",
        "MCP names": f"`{codec.wire_name('demo', 'lookup')}`",
    }


def vscode_capabilities() -> dict[str, str]:
    """Return the row for VS Code's agent, which has a codec of its own and Copilot's install."""
    host = BUILT_IN[ALIASES[VSCODE]]()
    host.name, host.display_name = VSCODE, "VS Code"
    host.tested_version = host.oldest_tested_version = None
    return capabilities(host)


def places(host: Host) -> dict[str, str]:
    target = Target(host, "NAME", "project", PROJECT, PROJECT / "gatekit.toml", "version = 1", "gatekit")
    shared = host.shared_instructions_file(target)
    instructions = host.own_instructions_file(target) or (shared and host.may_create(shared) and shared)
    moved = f" (`{host.home_variable}`)" if host.home_variable else ""
    return {
        "Host": host.display_name,
        "Hooks": " and ".join(spell(file.path) for file in host.hook_files(target)),
        "MCP servers": spell(host.servers_place(target)[0].path),
        "Instructions": spell(instructions) if instructions else "Context at the session's start",
        "Skills": spell(host.folder(target) / "skills"),
        "User scope (moved by)": spell(host.config_home()) + moved,
    }


def caveats(hosts: list[Host]) -> list[dict[str, str]]:
    return [
        {"Host": host.display_name, "Applies with": FEATURES[feature], "Limit": text[0].upper() + text[1:]}
        for host in hosts
        for feature, text in host.caveats.items()
    ]


def spell(path: Path) -> str:
    return f"`{str(path).removeprefix(f'{PROJECT}/').replace(HOME, '~')}`"


def table(rows: list[dict[str, str]]) -> str:
    lines = [rows[0].keys(), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def hosts_page() -> str:
    hosts = [host() for host in BUILT_IN.values()]
    tables = {
        "capabilities": [*map(capabilities, hosts), vscode_capabilities()],
        "caveats": caveats(hosts),
        "places": [*map(places, hosts)],
    }
    return re.sub(
        r"(?s)(<!-- generated: (\w+) -->\n).*?(<!-- end -->)",
        lambda found: found[1] + table(tables[found[2]]) + found[3],
        (DOCS / "hosts.md").read_text(),
    )


def main() -> None:
    os.environ.clear()
    os.environ["HOME"] = HOME
    for file, text in {
        DOCS / "hosts.md": hosts_page(),
        DOCS / "gatekit.schema.json": json.dumps(SCHEMA, indent=2) + "\n",
    }.items():
        if "--check" not in sys.argv:
            file.write_text(text)
        elif file.read_text() != text:
            sys.exit(f"{file} is out of date. Run `make docs`")


if __name__ == "__main__":
    main()
