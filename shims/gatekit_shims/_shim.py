"""Fills in the shim's template."""

import re
import shlex
from importlib.resources import files

from gatekit._hosts import Codec, codec_for
from gatekit._install import Install
from gatekit._paths import relative
from gatekit._types import Policy, Route
from gatekit_shims._dialect import Dialect


def render_shim(install: Install, policy: Policy, dialect: Dialect) -> str:
    """For a policy inside the project, the result holds nothing of this machine."""
    codec = codec_for(install.host)
    inside = None if install.scope == "user" else relative(install.policy_file, install.root)
    # "other" goes last, since it takes every kind that has no route of its own.
    routes = sorted(policy["routes"].items(), key=lambda item: item[0].endswith(".other"))
    wordless = [key for key, route in routes if not route["blocks"] and not route["notes"]]
    values = {
        "name": install.name,
        "host": install.host,
        "scope": install.scope,
        "command": install.command,
        "digest": policy["digest"],
        "on_error": policy["on_error"],
        "policy": f"$root/{shlex.quote(inside)}" if inside else shlex.quote(install.policy_file),
        "session": f"${{{dialect.session_variable}-}}" if dialect.session_variable else "''",
        "wordless": f"case $route in {' | '.join(wordless)}) settled && current && pass ;; esac"
        if wordless
        else "",
        "kinds": "\n".join(_kind_cases(policy, codec, dialect)),
        "routes": "\n".join(_route_case(key, route) for key, route in routes),
    }
    template = files("gatekit_shims").joinpath("shim.sh").read_text(encoding="utf-8")
    template = re.sub(r"(?m)^@(\w+)@\n", lambda found: found[0] if values[found[1]] else "", template)
    return re.sub(r"@(\w+)@", lambda found: values[found[1]], template)


def _kind_cases(policy: Policy, codec: Codec, dialect: Dialect) -> list[str]:
    """Only a host whose matchers cannot sort tools into kinds leaves that to the shim."""
    if dialect.has_lookahead:
        return []
    names = {kind: [f'"{name}"' for name in tools] for kind, tools in codec.tools.items()}
    names["mcp"] = [f'"{codec.mcp_prefix}']
    routed = {key.partition(".")[2] for key in policy["routes"]}
    cases = {kind: " | ".join(f"any*'\"tool_name\":'*'{name}'*" for name in names[kind]) for kind in names}
    return [f"    {patterns}) kind={kind} ;;" for kind, patterns in cases.items() if kind in routed]


def _route_case(key: str, route: Route) -> str:
    roles = {role for role, _ in route["rules"]}
    values = {
        "route": key,
        "blocks": " ".join(",".join(words) for words in route["blocks"]),
        "notes": " ".join(",".join(words) for words in route["notes"]),
        "rules": "block" if "block" in roles else "note" if roles else "",
    }
    assignments = " ".join(f"{name}='{value}'" for name, value in values.items() if value or name == "rules")
    return f"  {key.replace('.other', '.*')}) {assignments} ;;"
