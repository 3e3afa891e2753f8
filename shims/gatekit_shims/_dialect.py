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
    guest_variables: tuple[str, ...] = ()
    """Set by the other hosts that run these hooks."""
    has_project_hooks: bool = True
    """If not, a project's hooks are among the user's, and each one is bound to that project's path."""
    idle_prompt: str = ""
    """How a prompt event's payload ends when nobody has typed anything."""
