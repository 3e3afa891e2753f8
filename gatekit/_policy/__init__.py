"""Reads a `gatekit.toml` and compiles it for one host. Off the hot path: hooks use the cached result."""

from gatekit._policy.compile import compile_policy, compile_with_scenarios
from gatekit._policy.filters import filter_file, routed_kinds, shim_variables
from gatekit._policy.identity import compiler_files
from gatekit._policy.matchers import kinds_of
from gatekit._policy.routes import needs_of, unmet_needs
from gatekit._policy.rules import check_rules, parse_python
from gatekit._policy.scenarios import Scenario, ScenarioStep
from gatekit._policy.source import (
    POLICY_NAME,
    PolicyError,
    decode_source,
    encoding_of,
    find_policy,
    line_of,
    nearest,
    policy_folder,
    project_root,
    read_source,
)

__all__ = [
    "POLICY_NAME",
    "PolicyError",
    "Scenario",
    "ScenarioStep",
    "check_rules",
    "compile_policy",
    "compile_with_scenarios",
    "compiler_files",
    "decode_source",
    "encoding_of",
    "filter_file",
    "find_policy",
    "kinds_of",
    "line_of",
    "nearest",
    "needs_of",
    "parse_python",
    "policy_folder",
    "project_root",
    "read_source",
    "routed_kinds",
    "shim_variables",
    "unmet_needs",
]
