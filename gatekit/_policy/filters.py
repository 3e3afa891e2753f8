"""Spells a route's filter as the shim's variables, for the shim itself and for a copy in the state folder."""

import re
from typing import TYPE_CHECKING

from gatekit._model.events import POST_TOOL, PRE_TOOL, TOOL_KINDS
from gatekit._text.globs import pattern_parts

if TYPE_CHECKING:
    from gatekit._model.policy import Policy, Route

_PLAIN_RUN = re.compile(r"[A-Za-z0-9_./:=@+& -]+")  # It reads the same in JSON, and in a field of the filter.


def empty_route() -> "Route":
    return {
        "tools": [],
        "blocks": [],
        "notes": [],
        "runs": [],
        "awaited": [],
        "rules": [],
        "path_rules": [],
        "names": [],
    }


def is_plain_run(run: str) -> bool:
    return bool(_PLAIN_RUN.fullmatch(run))


def names_in(globs: list[str]) -> list[str]:
    """Return texts of which a path between slashes must hold one to match. Empty if a glob has none."""
    names = [_name_in(glob) for glob in globs if not glob.startswith("!")]
    return names if all(names) else []


def _name_in(glob: str) -> str:
    """Pick a glob's longest plain text, with a slash at each end that is also the end of a name."""
    found = [""]
    for part in pattern_parts(glob.removeprefix("~/")):
        known = re.sub(r"[\[\\].*", "*", part, flags=re.DOTALL)  # What follows may not stand for itself.
        # An accent may be stored as a character of its own, after a plain letter.
        found += re.findall(r"/?[A-Za-z0-9._-]+/?", f"/{known}/") if part.isascii() else []
    return max(reversed(found), key=len)


def shim_variables(route: "Route") -> dict[str, str]:
    """Return them in the order in which a shim reads them from `filter_file`."""
    roles = {role for role, _ in route["rules"]}
    return {
        "rules": "block" if "block" in roles else "note" if roles else "",
        "blocks": _word_patterns(route["blocks"]),
        "notes": _word_patterns(route["notes"]),
        "awaited": _word_patterns(route["awaited"]),
        "names": "|".join(f"*{in_any_case(name)}*" for name in route["names"]),
        "runs": "|".join(f"{word},{run}" for word, run in route["runs"]),
    }


def filter_file(policy: "Policy") -> str:
    """Return the policy's digest, and then a line for each event and kind: its route and its variables."""
    lines = [policy["digest"]]
    for event in (PRE_TOOL, POST_TOOL):
        # "other" means the same to an earlier shim only if the same kinds have routes of their own.
        for kind in (*TOOL_KINDS, f"other:{routed_kinds(policy)}"):
            key = route_key(policy, event, kind)
            variables = shim_variables(policy["routes"].get(key) or empty_route())
            lines.append(";".join([f"{event}.{kind}", key, *variables.values()]))
    return "\n".join([*lines, ""])


def route_key(policy: "Policy", event: str, kind: str) -> str:
    """Return the route that takes a kind of tool: its own, or else "other", which the policy may lack too."""
    return f"{event}.{kind}" if f"{event}.{kind}" in policy["routes"] else f"{event}.other"


def routed_kinds(policy: "Policy") -> str:
    return ",".join(policy["routes"])


def _word_patterns(choices: list[list[str]]) -> str:
    """Pack word pairs into the fewest arguments for `mentions`. Words are plain, so its `eval` is safe."""
    partners: dict[str, list[str]] = {}
    for first, *second in choices:
        partners.setdefault(f"*{first}*", []).append(f"*{second[0]}*" if second else "*")
    groups: dict[str, list[str]] = {}
    for first, seconds in partners.items():
        groups.setdefault("|".join(seconds), []).append(first)
    return " ".join(f"{'|'.join(firsts)},{seconds}" for seconds, firsts in groups.items())


def in_any_case(name: str) -> str:
    """Return a shell pattern for a name, on a disk that may ignore case."""
    return "".join(f"[{each.lower()}{each.upper()}]" if each.isalpha() else each for each in name)
