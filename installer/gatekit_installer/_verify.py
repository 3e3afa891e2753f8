"""Checks that an install works: its servers answer with the tools it names, and its hook command runs."""

import json
import os
import secrets
import subprocess
from pathlib import Path
from typing import Any

from gatekit._evaluate import PROBE_KEY
from gatekit._event import PRE_TOOL, SESSION_START
from gatekit._globs import is_glob, word_matches
from gatekit._policy import nearest
from gatekit_installer._mcp import McpError, list_tools
from gatekit_installer._merge import lookup
from gatekit_installer._options import Options
from gatekit_installer._planning import Planned
from gatekit_installer._reach import awaited_tools, mcp_names
from gatekit_installer._reports import LiveCheckReport
from gatekit_installer._target import Target
from gatekit_installer._workspace import Workspace
from gatekit_shims import shim_reference

_SECONDS = 60


class Verifier:
    """One for all hosts, so that each server is started once."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._listings: dict[str, list[str] | McpError] = {}

    def check(self, target: Target, planned: Planned) -> LiveCheckReport:
        problems, warnings, tools = self._check_servers(target)
        healthy = not problems if target.policy["servers"] else None
        works = False
        if "prompt-only" not in planned.manifest.options:
            self.options.progress(f"Probing the hook in {target.host.display_name}'s config...")
            faults = target.host.doubts(target, Workspace()) + _probe(target)
            problems += faults
            works = not faults and not planned.trust_withheld
        return LiveCheckReport(
            target.host.name, works, healthy, tuple(tools), None, tuple(problems), tuple(warnings)
        )

    def _check_servers(self, target: Target) -> tuple[list[str], list[str], list[str]]:
        policy, tools = target.policy, []
        problems: list[str] = []
        warnings = [
            f'a gate waits for the server "{server}", which the policy does not define, so it was not checked'
            for server in awaited_tools(policy)
            if not any(word_matches(server, name) for name in policy["servers"])
        ]
        matchers = [m for gate in policy["gates"] for m in (*gate["block"], *gate["spare"], *gate["reset"])]
        named = [(server, tool) for server, tool in mcp_names(matchers) if not is_glob(tool)]
        named += [(server, tool) for server, awaited in awaited_tools(policy).items() for tool in awaited]
        for name in policy["servers"]:
            listing = self._list(target, name)
            if isinstance(listing, McpError):
                (warnings if listing.needs_login else problems).append(
                    f'the MCP server "{name}" failed: {listing}'
                )
                continue
            tools += [f"{name}/{tool}" for tool in listing]
            for tool in dict.fromkeys(tool for server, tool in named if server == name):
                if not any(word_matches(tool, each) for each in listing):
                    offer = nearest(tool, listing) if listing else "It has no tools at all."
                    problems.append(
                        f'the MCP server "{name}" has no tool "{tool}", which the policy names. {offer}'
                    )
        return problems, warnings, tools

    def _list(self, target: Target, name: str) -> "list[str] | McpError":
        if name not in self._listings:
            self.options.progress(f'Asking the MCP server "{name}" for its tools...')
            folder = Path.cwd() if target.scope == "user" else target.root
            try:
                self._listings[name] = list_tools(target.policy["servers"][name], cwd=folder, env=os.environ)
            except McpError as error:
                self._listings[name] = error
        return self._listings[name]


def _probe(target: Target) -> list[str]:
    """Run a command from the host's config as the host would. Only the evaluator can echo the secret."""
    host, secret = target.host, secrets.token_hex(8)
    file, mark = host.hook_files(target)[0], shim_reference(target.install())
    hooks = [
        (event, command)
        for event in map(host.codec.native_event, (PRE_TOOL, SESSION_START))
        for command in _commands_in(lookup(file.data(Workspace()), ("hooks", event)))
        if mark in command
    ]
    if not hooks:
        return [f"{file.path} has none of gatekit's hooks. Run `{target.command} install`"]
    event, command = hooks[0]
    payload = {"session_id": "+probe", "hook_event_name": event, "tool_name": "probe", PROBE_KEY: secret}
    # Nothing inherited from an agent's session may point the shim at another project, or at an open gate.
    inherited = (host.dialect.project_variable, host.dialect.session_variable)
    try:
        done = subprocess.run(
            [host.shell, "-c", command],
            input=json.dumps(payload).encode(),
            cwd=Path.cwd() if target.scope == "user" else target.root,
            env={name: value for name, value in os.environ.items() if name not in inherited},
            capture_output=True,
            timeout=_SECONDS,
        )
    except (OSError, subprocess.SubprocessError) as error:
        return [f"the hook command in {file.path} does not run: {error}"]
    reply = (done.stdout or done.stderr).decode(errors="replace").strip()
    if done.returncode == 0 and secret in reply:
        return []
    return [f"the hook command in {file.path} did not reach the evaluator. It said: {reply or 'nothing'}"]


def _commands_in(value: Any) -> list[str]:
    if isinstance(value, list):
        return [command for item in value for command in _commands_in(item)]
    if isinstance(value, dict):
        return [str(value["command"])] if "command" in value else _commands_in(value.get("hooks"))
    return []
