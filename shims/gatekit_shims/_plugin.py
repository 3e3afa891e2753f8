"""Renders opencode's plugin, which takes the place of a hook config."""

import json
import re

from gatekit._facade.events import STOP_TAG, codec_for
from gatekit._facade.policy import Policy
from gatekit._facade.store import Install
from gatekit_shims._dialect import Dialect
from gatekit_shims._entries import HookEntry, hook_entries
from gatekit_shims._input_keys import prose_keys
from gatekit_shims._template import fill, policy_in_project


def render_plugin(install: Install, policy: Policy, dialect: Dialect) -> str:
    about = {
        "name": install.name,
        "scope": install.scope,
        "policy": policy_in_project(install) or install.policy_file,
        "digest": policy["digest"],
        "on_error": policy["on_error"],
    }
    # The first that matches is run, and the pattern for MCP tools also fits `apply_patch`.
    entries = sorted(hook_entries(install, policy, dialect), key=lambda entry: entry.kind in ("mcp", "other"))
    hooks = "".join(f"  {json.dumps(_hook(entry, policy))},\n" for entry in entries)
    prose = prose_keys(codec_for(install.host))
    values = {"command": install.command, "install": json.dumps(about), "hooks": f"[\n{hooks}]"}
    return fill("plugin.js", values | {"stop_tag": STOP_TAG, "prose": json.dumps(prose)})


def commands_in_plugin(text: str) -> list[str]:
    return [json.loads(found) for found in re.findall(r'"command": ("(?:[^"\\\n]|\\["\\bfnrtu])*")', text)]


def _hook(entry: HookEntry, policy: Policy) -> dict[str, object]:
    hook: dict[str, object] = {"event": entry.native_event, "matcher": entry.matcher}
    if route := policy["routes"].get(key := f"{entry.event}.{entry.kind}"):
        needs = {key: route["rules"], f"{key}+paths": route["names"], f"{key}+notes": route["awaited"]}
        hook |= {
            "marks": [mark for mark, filtered in needs.items() if filtered],
            "words": route["blocks"] + route["notes"] + [[word] for word, _ in route["runs"]],
            "skipsProse": entry.kind in ("shell", "read", "edit", "search"),
        }
    return hook | {"command": entry.command}
