"""Finds each `{mcp:SERVER/TOOL}` in the instructions and skills, and those that cannot name a tool."""

import re
from typing import NamedTuple

from gatekit._facade.policy import nearest, word_matches
from gatekit_installer._model.host import Target
from gatekit_installer._planning.instructions import MCP_TOOL, written_texts

# Whatever was meant as one, even without its closing brace.
_ATTEMPT = re.compile(r"\{ ?mcp ?:(?:[^{}]*\}|[^{}\s]*)", re.IGNORECASE)


class ToolMention(NamedTuple):
    place: str
    """The file and line."""
    text: str
    server: str = ""
    """Empty, like `tool`, if the text is malformed."""
    tool: str = ""


def tool_mentions(target: Target) -> list[ToolMention]:
    found = []
    for file, text in written_texts(target).items():
        name = file.relative_to(target.root) if file.is_relative_to(target.root) else file
        for number, line in enumerate(text.split("\n"), 1):
            for attempt in _ATTEMPT.findall(line):
                parts = MCP_TOOL.fullmatch(attempt)
                found.append(ToolMention(f"{name}:{number}", attempt, *(parts.groups() if parts else ())))
    return found


def doubtful_mentions(target: Target) -> list[str]:
    """Warn of malformed mentions and unknown servers. The first may be plain text, the second the user's."""
    servers, warnings = [*target.policy["servers"]], dict[str, str]()
    for place, text, server, _ in tool_mentions(target):
        if not server:
            problem = "is not of the form {mcp:SERVER/TOOL}, so the model gets it as it is"
        elif not any(word_matches(server, name) for name in servers):
            offer = f". {nearest(server, servers)}" if servers else ""
            problem = f'names the server "{server}", which the policy does not define{offer}'
        else:
            continue
        warnings.setdefault(text, f"{place}: `{text[:80]}` {problem}")
    return sorted(warnings.values())
