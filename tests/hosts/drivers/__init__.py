"""Run a real coding agent headless against a scripted model on loopback."""

from .claude import Claude
from .codex import Codex
from .copilot import Copilot
from .driver import Driver
from .gemini import Gemini
from .kimi import Kimi
from .opencode import Opencode
from .qwen import Qwen
from .session import play
from .steps import Compact, EndTurn, Mcp, Native, Parallel, Read, Shell, Step, Subagent, Write
from .transcript import Conversation, PlayError, Transcript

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
