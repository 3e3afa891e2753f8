"""Odd paths and policy text stay text in everything that is written."""

import json
import os

import pytest

from tests.installer.codex import trust_by_command
from tests.installer.machine import MCP_FILES, PERMIT
from tests.support.agent import HOSTS
from tests.support.policies import NO_FORCE_PUSH

TEXT = "a b 'c' \"d\" $HOME $(touch ran) `touch ran` \\n é日\n@name@ * {x} #"
QUOTED = json.dumps(TEXT)


@pytest.mark.parametrize("scope", ["project", "user"])
def test_in_the_folders_and_the_policys_name(sandbox, scope):
    sandbox.home = sandbox.home.rename(sandbox.root / f"home {TEXT}")
    sandbox.project = sandbox.project.rename(sandbox.root / TEXT)
    sandbox.env["HOME"] = str(sandbox.home)
    sandbox.fake_hosts()
    sandbox.init_git()
    flags = ("--scope", scope, "--policy", sandbox.write(f"{TEXT}/{TEXT}.toml", NO_FORCE_PUSH))
    before = sandbox.snapshot()
    sandbox.gatekit("install", *flags, "--yes", "--trust")
    assert all(sandbox.holds(host) for host in HOSTS)
    hooks = (sandbox.home if scope == "user" else sandbox.project) / ".codex/hooks.json"
    assert set(trust_by_command(sandbox, hooks).values()) == {True}
    sandbox.gatekit("uninstall", *flags)
    assert sandbox.snapshot() == before


def test_in_the_policy(sandbox):
    policy = f"""
        instructions = "rules.md"
        [mcp."a.b"]
        command = {QUOTED}
        args = [{QUOTED}, ""]
        env = {{ {QUOTED} = {QUOTED} }}
        [gate.g]
        block = [{{ command = "deploy" }}, {{ native = {QUOTED} }}, {{ path = {QUOTED} }}]
        until = {{ mcp = {json.dumps("a.b/it's $(touch ran) `x` é")} }}
        reason = {QUOTED}
    """
    sandbox.write("gatekit.toml", policy)
    sandbox.write("rules.md", TEXT)
    before = sandbox.snapshot()
    sandbox.install(policy, *HOSTS)
    for host in HOSTS:
        servers = sandbox.data(MCP_FILES[host])["mcp_servers" if host == "codex" else "mcpServers"]
        assert servers["a.b"].items() >= {"command": TEXT, "args": [TEXT, ""], "env": {TEXT: TEXT}}.items()
        assert TEXT in sandbox.agent(host).attempt("deploy").reason
    assert [(each["trusted"], each["stale"]) for each in sandbox.json("status")] == [(True, [])] * 3
    sandbox.gatekit("uninstall")
    assert sandbox.snapshot() == before


def test_a_path_that_no_config_can_hold_is_refused(sandbox, host_name):
    sandbox.project = sandbox.project.rename(sandbox.root / os.fsdecode(b"caf\xe9"))
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    assert "not UTF-8" in sandbox.refuses("install", host_name, *PERMIT)
