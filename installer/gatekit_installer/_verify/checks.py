"""Checks that an install works: its servers answer with the tools it names, and its hook command runs."""

import os
from dataclasses import replace
from pathlib import Path

from gatekit._facade.policy import Policy, is_glob, nearest, word_matches
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._model.host import Target
from gatekit_installer._model.policy_queries import awaited_tools, matchers_of, mcp_names
from gatekit_installer._options import Options
from gatekit_installer._planning.dead_globs import dead_globs
from gatekit_installer._planning.plan import PreparedPlan
from gatekit_installer._planning.tool_mentions import tool_mentions
from gatekit_installer._reports import LiveCheckReport
from gatekit_installer._verify.hook_probe import probe_hook, unwritable_state
from gatekit_installer._verify.mcp import McpError, list_tools


class Verifier:
    """Checks installs. Use one for all hosts, so that each server is started only once.

    A tool that only the instructions name wedges no session, so its absence is a problem only if `is_strict`.
    """

    def __init__(
        self, cwd: Path, options: Options, *, host_starts_in_cwd: bool, is_strict: bool = False
    ) -> None:
        self.cwd, self.options, self.host_starts_in_cwd = cwd, options, host_starts_in_cwd
        self._is_strict = is_strict
        self._listings: dict[str, list[str] | McpError] = {}

    def check(self, target: Target, prepared: PreparedPlan) -> LiveCheckReport:
        report = self.check_servers(target)
        if not prepared.is_gated:
            return replace(report, gate_hook_installed=False)
        config_faults = target.host.config_faults(target, Workspace())
        if not self.options.verify:
            return replace(report, warnings=(*report.warnings, *config_faults))
        if target.scope != "user":
            report = replace(report, warnings=(*report.warnings, *dead_globs(target.policy, target.root)))
        self.options.progress(f"Probing the hook in {target.host.display_name}'s config...")
        faults = config_faults + unwritable_state(target) + probe_hook(target, self._folder_for(target))
        works = not faults and not prepared.trust_withheld
        return replace(report, gate_hook_installed=works, problems=(*report.problems, *faults))

    def check_servers(self, target: Target) -> LiveCheckReport:
        policy = target.policy
        if not self.options.verify:
            return LiveCheckReport(target.host.name, gate_hook_installed=None)
        problems: list[str] = []
        warnings = [
            f'a gate waits for the server "{server}", which the policy does not define, so it was not checked'
            for server in awaited_tools(policy)
            if not any(word_matches(server, name) for name in policy["servers"])
        ]
        listed = {}
        for name in policy["servers"]:
            if isinstance(listing := self._list(target, name), McpError):
                failure = f'the MCP server "{name}" failed: {listing}'
                (warnings if listing.needs_login else problems).append(failure)
            else:
                listed[name] = listing
        problems += _missing_tools(policy, listed, dict.fromkeys(_named_by_gates(policy), "the policy"))
        mentioned = {
            (each.server, each.tool): each.place for each in tool_mentions(target)[::-1] if each.server
        }
        (problems if self._is_strict else warnings).extend(_missing_tools(policy, listed, mentioned))
        return LiveCheckReport(
            target.host.name,
            gate_hook_installed=None,
            mcp_healthy=not problems if listed or problems else None,
            observed_tool_names=tuple(f"{name}/{tool}" for name, tools in listed.items() for tool in tools),
            problems=tuple(problems),
            warnings=tuple(warnings),
        )

    def _list(self, target: Target, name: str) -> list[str] | McpError:
        if name not in self._listings:
            self.options.progress(f'Asking the MCP server "{name}" for its tools...')
            # Hosts start a server where they were started themselves.
            folder = self.cwd if self.host_starts_in_cwd else self._folder_for(target)
            server = target.policy["servers"][name]
            try:
                self._listings[name] = list_tools(server, cwd=folder, env=os.environ)
            except McpError as error:
                self._listings[name] = error
        return self._listings[name]

    def _folder_for(self, target: Target) -> Path:
        return self.cwd if target.scope == "user" else target.root


def _named_by_gates(policy: Policy) -> list[tuple[str, str]]:
    names = mcp_names(matchers_of(policy["gates"]))
    named = [(server, tool) for server, tool in names if not is_glob(server + tool)]
    return named + [(server, tool) for server, awaited in awaited_tools(policy).items() for tool in awaited]


def _missing_tools(
    policy: Policy, listed: dict[str, list[str]], named: dict[tuple[str, str], str]
) -> list[str]:
    """`named` says what names each server and tool."""
    problems = []
    for (server, tool), place in named.items():
        meant = [name for name in policy["servers"] if word_matches(server, name)]
        if not meant or not all(name in listed for name in meant):
            continue
        tools = [each for name in meant for each in listed[name]]
        if not any(word_matches(tool, each) for each in tools):
            offer = nearest(tool, tools) if tools else "It has no tools at all."
            problems.append(f'the MCP server "{server}" has no tool "{tool}", which {place} names. {offer}')
    return problems
