"""The differences in how hosts start their hooks."""

from dataclasses import dataclass

TO_STDERR = "echo 'MESSAGE' >&2"


@dataclass(frozen=True)
class Dialect:
    project_variable: str = ""
    """The variable that holds the launch folder, for a host that may start a hook somewhere else."""
    session_variable: str = ""
    """The variable that holds the session's id. With it, an open gate need not read the payload."""
    has_lookahead: bool = True
    """Whether a matcher can say "every tool but these"."""
    guest_variables: tuple[str, ...] = ()
    """Variables that are set by the other hosts that run these hooks."""
    has_project_hooks: bool = True
    """Whether a project has a hook config. If not, its hooks go in the user's, tied to its path."""
    idle_prompt: str = ""
    """How a prompt event's payload ends when nobody has typed anything."""
    pastes_variables: bool = True
    """Whether it may paste in `$NAME` as it loads a command, as Gemini CLI does. `${NAME-}` is left alone."""
    short_refusal: str = ""
    """A command that shows MESSAGE before `exit 2`, for a host where that is a shorter refusal than JSON."""
    short_notice: str = ""
    """The same for a notice, before `exit 0`."""
    uses_account_shell: bool = False
    """Whether it runs hooks and the agent's commands with the user's login shell, which may be `pwsh`."""
    process_variable: str = ""
    """The variable that holds its process id, which tells its own hook from one that inherited the rest."""
    small_kinds: tuple[str, ...] = ("read", "search")
    """The kinds of call that a shim takes in with `read`: faster below 1.5 KB, but a second a megabyte."""
