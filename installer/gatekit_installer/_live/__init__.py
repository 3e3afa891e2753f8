"""Run a real coding agent headless against a scripted model on loopback.

`check` is `verify --live`. The real-host tests play longer scripts through the same drivers.
"""

from gatekit_installer._live.claude import Claude
from gatekit_installer._live.codex import Codex
from gatekit_installer._live.copilot import Copilot
from gatekit_installer._live.driver import Driver
from gatekit_installer._live.gemini import Gemini
from gatekit_installer._live.kimi import Kimi
from gatekit_installer._live.opencode import Opencode
from gatekit_installer._live.qwen import Qwen
from gatekit_installer._live.session import play
from gatekit_installer._live.steps import (
    Compact,
    EndTurn,
    Mcp,
    Native,
    Parallel,
    Read,
    Shell,
    Step,
    Subagent,
    Write,
)
from gatekit_installer._live.transcript import Conversation, PlayError, Transcript

DRIVERS: dict[str, Driver] = {
    "claude": Claude(),
    "codex": Codex(),
    "gemini": Gemini(),
    "opencode": Opencode(),
    "copilot": Copilot(),
    "qwen": Qwen(),
    "kimi": Kimi(),
}

__all__ = [
    "DRIVERS",
    "Compact",
    "Conversation",
    "Driver",
    "EndTurn",
    "Mcp",
    "Native",
    "Parallel",
    "PlayError",
    "Read",
    "Shell",
    "Step",
    "Subagent",
    "Transcript",
    "Write",
    "play",
]
