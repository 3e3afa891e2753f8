"""The settings and permissions that come from flags, variables or an embedding program."""

import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from gatekit_installer._terminal import confirm, say

SCOPE_DESCRIPTIONS = {
    "project": "for the team to commit",
    "local": "this checkout only",
    "user": "all of your projects",
}


def terminal_prompt() -> Callable[[str], bool] | None:
    return confirm if sys.stdin and sys.stdin.isatty() else None


@dataclass(frozen=True)
class Options:
    policy: Path | None = None
    scope: str = "project"
    consent: bool = False
    trust: bool = False
    verify: bool = True
    allow_tracked: bool = False
    allow_agents_md_append: bool = False
    quiet: bool = False
    command: str = "gatekit"
    """The command that hints tell the user to run."""
    env_prefix: str = "GATEKIT"
    ask: Callable[[str], bool] | None = None
    """Asks the user a yes-or-no question. None where there is no terminal."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", self.command):
            raise ValueError(f"a command's name is one plain word, not {self.command!r}")

    def with_environment(self) -> "Options":
        return replace(
            self,
            scope="project" if self.scope == "workspace" else self.scope,
            consent=self.consent or self.is_set("ASSUME_CONSENT"),
            trust=self.trust or self.is_set("AUTO_TRUST"),
            verify=self.verify and not self.is_set("SKIP_LIVE_CHECK"),
        )

    def in_every_scope(self) -> "list[Options]":
        return [replace(self, scope=scope) for scope in SCOPE_DESCRIPTIONS]

    def variable(self, name: str) -> str:
        return f"{self.env_prefix}_{name}"

    def is_set(self, name: str) -> bool:
        return os.environ.get(self.variable(name), "").lower() in ("1", "true", "yes")

    def progress(self, message: str) -> None:
        if not self.quiet:
            say(message, err=True)

    def warn(self, message: str) -> None:
        """Print a warning, even with `quiet`."""
        say(f"warning: {message}", err=True)
