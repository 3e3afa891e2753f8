"""Reads a `gatekit.toml` and compiles it for one host. Off the hot path: hooks use the cached result."""

from gatekit._policy.compile import compile_policy
from gatekit._policy.matchers import kinds_of
from gatekit._policy.routes import needs_of, unmet
from gatekit._policy.source import (
    PolicyError,
    decode_source,
    find_policy,
    line_of,
    nearest,
    project_root,
    read_source,
)

__all__ = [
    "PolicyError",
    "compile_policy",
    "decode_source",
    "find_policy",
    "kinds_of",
    "line_of",
    "nearest",
    "needs_of",
    "project_root",
    "read_source",
    "unmet",
]
