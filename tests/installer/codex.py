"""Codex's own view of which hooks it trusts, worked out apart from the installer's."""

import hashlib
import json
import re

from tests.installer.machine import parse


def hooks_with_hashes(file):
    """Each hook's key, hash and command."""
    for event, groups in (parse(file) if file.exists() else {}).get("hooks", {}).items():
        name = re.sub("(?<=.)([A-Z])", r"_\1", event).lower()
        for g, group in enumerate(groups):
            for h, handler in enumerate(group["hooks"]):
                identity = group | {"event_name": name, "hooks": [{"async": False} | handler]}
                text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
                yield (
                    f"{file}:{name}:{g}:{h}",
                    f"sha256:{hashlib.sha256(text.encode()).hexdigest()}",
                    handler["command"],
                )


def trust_by_command(machine, file=None):
    config = machine.home / ".codex/config.toml"
    state = (parse(config) if config.exists() else {}).get("hooks", {}).get("state", {})
    hooks = hooks_with_hashes(file or machine.project / ".codex/hooks.json")
    return {command: state.get(key, {}).get("trusted_hash") == digest for key, digest, command in hooks}


def trust_hook(machine, command):
    """As the person does in Codex's review of new hooks."""
    config = machine.home / ".codex/config.toml"
    hooks = hooks_with_hashes(machine.project / ".codex/hooks.json")
    key, digest = next((key, digest) for key, digest, each in hooks if each == command)
    earlier = config.read_bytes().decode() if config.exists() else ""
    machine.write(config, f'{earlier}\n[hooks.state.{json.dumps(key)}]\ntrusted_hash = "{digest}"\n')
