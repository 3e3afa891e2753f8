"""How a host starts its hooks."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    project_variable: str = ""
    """Names the launch folder, where a hook may start somewhere else."""
    session_variable: str = ""
    """Holds the session's id, which spares an open gate from reading the payload."""
    has_lookahead: bool = True
    """Whether a matcher can say "every tool but these"."""
