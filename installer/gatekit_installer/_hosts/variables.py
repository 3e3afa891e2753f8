"""A policy's ${VARIABLE}, for hosts that spell it otherwise."""

import re
from typing import Any

from gatekit._types import Server

VARIABLE = r"\$\{([A-Za-z_]\w*)\}"


def respelled(value: Any, spelling: str) -> Any:
    """`spelling` has \\1 for the name."""
    if isinstance(value, dict):
        return {key: respelled(item, spelling) for key, item in value.items()}
    if isinstance(value, list):
        return [respelled(item, spelling) for item in value]
    return re.sub(VARIABLE, spelling, value) if isinstance(value, str) else value


def unfilled_defaults(servers: dict[str, Server]) -> list[str]:
    return [
        f'the server "{name}" gets its ${{NAME:-default}} as plain text. This host can fill in only ${{NAME}}'
        for name, server in servers.items()
        if re.search(r"\$\{\w+:-", str(server))
    ]
