"""Compiling a policy, and reading the result: its types, globs and patterns."""

from gatekit._model.checks import BY_AGENT
from gatekit._model.gates import openers_of
from gatekit._model.policy import Check, Gate, Matcher, Policy, Receipt, Requirement, Route, Server
from gatekit._policy import (
    POLICY_NAME,
    PolicyError,
    Scenario,
    ScenarioStep,
    check_rules,
    compile_policy,
    compile_with_scenarios,
    decode_source,
    encoding_of,
    find_policy,
    kinds_of,
    line_of,
    nearest,
    needs_of,
    parse_python,
    policy_folder,
    project_root,
    read_source,
    routed_kinds,
    shim_variables,
)
from gatekit._policy.filters import in_any_case, route_key
from gatekit._policy.schema import SCHEMA
from gatekit._shell import ScanError, scan
from gatekit._shell.known.files import COPIERS, REMOVE
from gatekit._shell.known.options import POWERSHELLS
from gatekit._shell.pattern_text import literal_prefix
from gatekit._text.globs import escape, is_glob, path_matches, word_matches
from gatekit._watch import ReadError, Watched
from gatekit._watch.ignores import Ignores
