"""The shape of a compiled policy. Plain JSON, so that a hook loads it without building anything.

Import this only under TYPE_CHECKING on the hot path.
"""

from typing import Any, TypedDict


class Matcher(TypedDict, total=False):
    """A description of calls or events. All of its keys must match."""

    tool: list[str]
    native: list[str]
    mcp: list[list[str]]  # [server, tool] globs.
    path: list[str]
    command: list[list[str]]
    git: list[str]  # Any of GIT_ACTIONS.
    without: list[str]
    exact: bool
    whole: bool
    env: list[str]
    cwd: list[str]
    args: dict[str, list[str]]
    event: list[str]
    branch: list[str]
    changed: list[str]
    # These five are regexes.
    message: list[str]
    body: list[str]
    adds: list[str]
    lacks: list[str]
    result: list[str]
    same: list[str]
    writes: bool
    is_backstop: bool  # It repeats another matcher's `adds` or `lacks` for commits.
    words: list[list[str]]  # A call can match only if it holds every word of one of these lists.
    # If present, paths are not followed through symlinks, so `words` can rule a call out. These match too.
    as_written: list[str]


class Requirement(TypedDict):
    """One thing that a gate waits for."""

    key: str  # Changes with its meaning, so that an edited policy does not inherit what was earned.
    until: list[Matcher]
    # Those of `until` for which the hook before the call has to note how things stood.
    noted: list[Matcher]
    watch: list[str]
    how: str  # What the model must do, in the host's own tool names.
    how_in: dict[str, str]  # The same for other hosts that run this one's hooks, where it differs.


class Gate(TypedDict):
    name: str
    block: list[Matcher]
    spare: list[Matcher]  # The policy's `except`.
    requirements: list[Requirement]  # Empty only if it has checks.
    checks: list[str]
    reset: list[Matcher]
    start: str
    expires: float | None
    uses: int | None
    when: str
    rule: str  # "FILE:FUNCTION", or empty.
    timeout: float
    action: str
    max_blocks: int | None
    reason: str
    built_in: bool


class Check(TypedDict):
    """A command whose exit status gatekit sees for itself."""

    name: str
    key: str  # Changes with its meaning, so that an edited check does not inherit passes.
    run: str
    words: list[str]  # A line can hold this very command only if it has them all. Empty: none is looked for.
    each: list[str]
    watch: list[str]  # From the worktree's root, with `each` worked in.
    timeout: float
    expires: float | None
    run_by: str
    policy_folder: str


class Handler(TypedDict):
    """An `[[on]]` command."""

    event: str
    match: list[Matcher]  # The calls that it follows. Empty for a session's events.
    run: str
    script: str  # The same, with "$@" for {paths}.
    timeout: float


class Server(TypedDict, total=False):
    command: str
    args: list[str]
    env: dict[str, str]
    url: str
    headers: dict[str, str]


class Route(TypedDict):
    """What matters for one kind of tool, before or after its calls."""

    tools: list[str]  # "*", a kind, "native:NAME" or "mcp:SERVER/TOOL".
    blocks: list[list[str]]  # Words of calls that may be refused.
    notes: list[list[str]]  # Words of calls that may change the session's state.
    runs: list[tuple[str, str]]  # A word of each check's command, and that command, which a line may hold.
    awaited: list[list[str]]  # Words of calls that matter only if the hook before them has left a note.
    rules: list[tuple[str, str]]  # The role and gate of each matcher that nothing in a call can rule out.
    path_rules: list[tuple[str, str]]  # The same for those that `names` can.
    names: list[str]  # A path can match those only if it holds one of these, or leads to one that does.


class Wrappers(TypedDict):
    """How to find the commands that other programs run."""

    own: list[str]  # The policy's `wrappers`.
    sought: list[list[str]]  # Patterns that an unknown program is taken to run if its words spell them.


class Policy(TypedDict):
    name: str
    command: str  # What hints tell the person to run: gatekit, or a vendor's launcher.
    folder: str  # The one that holds its rules and scripts.
    hosts: list[str]
    on_error: str
    wrappers: Wrappers
    instructions: str
    skills: list[str]
    files: list[str]
    servers: dict[str, Server]
    gates: list[Gate]
    checks: dict[str, Check]
    watched_at_stop: list[Check]  # The files whose change in a session matters to a stop.
    wait: float  # Seconds that a hook waits for checks.
    handlers: list[Handler]
    events: list[str]  # The session events that it needs.
    routes: dict[str, Route]  # By "EVENT.KIND".
    deadline: float  # Seconds that a hook may take.
    digest: str  # Of all that a shim or a host's entries depend on.


class Receipt(TypedDict):
    """What an install put into a host. It lies beside the shim, so that teams commit it."""

    version: int
    policy: str  # From the project root, or absolute.
    command: str
    needs: list[str]
    options: list[str]
    resources: list[dict[str, Any]]
    origins: dict[str, dict[str, Any]]
