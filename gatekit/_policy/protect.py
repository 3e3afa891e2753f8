"""The two built-in gates that keep an agent from turning the others off."""

from typing import TYPE_CHECKING

from gatekit._globs import escape
from gatekit._hosts import CODECS, Codec, codec_for
from gatekit._policy.gates import read_gate
from gatekit._policy.table import Table

if TYPE_CHECKING:
    from gatekit._types import Gate

NAMES = ("protect-commands", "protect-files")
_VERBS = ("lift", "uninstall", "remove")


def protecting_gates(policy_file: str, codec: Codec, command: str) -> "list[Gate]":
    commands: dict[str, object] = {
        "block": {"command": [f"{each} {verb}" for each in sorted({"gatekit", command}) for verb in _VERBS]},
        "reason": "Only the user may lift or remove gates, in their own terminal.",
    }
    configs = sorted({file for host in (*CODECS, codec.host) for file in codec_for(host).config_files})
    policy_name = policy_file.rpartition("/")[2]
    paths = [escape(policy_name), ".gatekit", "~/.local/state/gatekit"]
    paths += [glob for file in configs for glob in (f"**/{file}", f"~/{file}")]
    files: dict[str, object] = {
        "block": [
            {"tool": "edit", "path": paths},
            {"command": ["rm", "mv", "git rm", "git mv"], "path": configs},
        ],
        "action": "ask",
        "reason": "This file defines the project's gates, so changing it is the user's decision.",
    }
    commands_gate, files_gate = (
        read_gate(name, Table(values, (), "", policy_file), codec)
        for name, values in zip(NAMES, (commands, files), strict=True)
    )
    # Names as written only. Following symlinks would send every edit through Python.
    names = {
        _plain_part(policy_name),
        ".gatekit",
        "state/gatekit",
        *(file.rpartition("/")[2] for file in configs),
    }
    folders = sorted({file.partition("/")[0] for file in configs})
    edits, removals = files_gate["block"]
    edits.update({"as_written": True, "words": [[name] for name in sorted(names)]})
    removals.update(
        {"as_written": True, "words": [[folder, verb] for folder in folders for verb in ("rm", "mv")]}
    )
    commands_gate["built_in"] = files_gate["built_in"] = True
    return [commands_gate, files_gate]


def _plain_part(name: str) -> str:
    """The longest run of `name` that needs no quoting in a shell or in JSON."""
    plain = "".join(
        letter if letter.isascii() and (letter.isalnum() or letter in "._-") else " " for letter in name
    )
    return max(plain.split(), key=len, default=":")  # Every payload holds a colon.
