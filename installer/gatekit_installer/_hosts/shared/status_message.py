"""The key by which Claude Code and Codex say why a hook that may run checks takes long."""

from gatekit._facade.events import PRE_TOOL, STOP
from gatekit_installer._editing.resources import STATUS_MESSAGE
from gatekit_installer._model.host import Target
from gatekit_shims import HookEntry


def status_message(target: Target, entry: HookEntry) -> dict[str, str]:
    gates = [gate for gate in target.policy["gates"] if gate["checks"]]
    blocks = {STOP if "event" in matcher else PRE_TOOL for gate in gates for matcher in gate["block"]}
    return {"statusMessage": STATUS_MESSAGE} if entry.event in blocks and entry.kind != "edit" else {}
