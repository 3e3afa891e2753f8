"""Works out which calls matter to a policy, so that hosts and shims can skip all the others."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeVar

from gatekit._codecs import CODECS, Codec
from gatekit._model.events import POST_TOOL, PRE_TOOL, PROMPT, SESSION_START, STOP
from gatekit._model.gates import WRITING_WORDS, goes_by_committed_files, reads_content, reads_edits
from gatekit._model.git import COMMIT, MCP_TOOLS, SHELL_WORDS
from gatekit._policy.filters import empty_route, is_plain_run, names_in
from gatekit._policy.gates import digest_of, needs_state_at_stop
from gatekit._policy.matchers import kinds_of

if TYPE_CHECKING:
    from gatekit._model.policy import Check, Gate, Handler, Matcher, Policy, Route

T = TypeVar("T")


def session_events(gates: "list[Gate]", handlers: "list[Handler]", codec: Codec) -> list[str]:
    events = {SESSION_START, *(handler["event"] for handler in handlers if not handler["match"])}
    is_heard = all(codec.takes_context(name) for name, kind in codec.events.items() if kind == POST_TOOL)
    if not is_heard and any(handler["match"] for handler in handlers):
        events.add(STOP)  # The last chance to tell the model that such a command has failed.
    for gate in gates:
        events.update(
            event for matcher in gate["block"] + gate["reset"] for event in matcher.get("event", ())
        )
    # A prompt starts a new turn, by which refusals are counted.
    if codec.needs_prompts or "stop" in events or any(gate["max_blocks"] for gate in gates):
        events.add(PROMPT)
    return sorted(events)


def routes_for(
    gates: "list[Gate]", checks: "dict[str, Check]", handlers: "list[Handler]", codec: Codec
) -> "dict[str, Route]":
    """Build a route for each kind of tool that some matcher singles out, and "other" for the rest."""
    interests = [
        (event, role, gate["name"], matcher)
        for gate in gates
        for event, role, matchers in (*_interests(gate, codec), *_interests_of_checks(gate, checks))
        for matcher in matchers
        if "event" not in matcher
    ]
    followed = [matcher for handler in handlers for matcher in handler["match"]]
    interests += [(POST_TOOL, "on", "", matcher) for matcher in followed]
    if codec.cwd_follows_cd:  # Only the hook before a line can note where it starts.
        interests += [(PRE_TOOL, "on", "", each) for matcher in followed for each in _with_a_cd(matcher)]
    if followed and not codec.awaits_post_hooks:  # The next call has to wait for a formatter.
        followed.append({"tool": ["read", "edit"]})
        interests += [(PRE_TOOL, "on", "", matcher) for matcher in followed]
    routes: dict[str, Route] = {}
    for event, _, _, matcher in interests:
        for kind in _targets(matcher, codec):
            routes[f"{event}.{kind}"] = empty_route()
    for event, role, name, matcher in interests:
        targets = _targets(matcher, codec)
        for key, route in routes.items():
            route_event, _, kind = key.partition(".")
            if route_event == event and (tools := targets.get(kind) or _as_one_of_all(targets, kind)):
                _extend(route["tools"], tools)
                _add_filter(route, kind, (role, name), matcher, codec)
    return dict(sorted(routes.items()))


def _add_filter(route: "Route", kind: str, rule: tuple[str, str], matcher: "Matcher", codec: Codec) -> None:
    """Add what a shim can tell a matcher's calls by, or else the rule that it cannot."""
    role, words = rule[0], _words(matcher, kind)
    if role == "run":
        _extend(route["runs"], [(words[0][0], matcher["command"][0][0])])
    elif words:
        _extend(route["blocks" if role == "block" else "awaited" if role == "awaited" else "notes"], words)
    elif role == "block" and (names := _names(matcher, kind, codec)):
        _extend(route["path_rules"], [rule])
        _extend(route["names"], names)
    else:
        _extend(route["rules"], [rule])


def _names(matcher: "Matcher", kind: str, codec: Codec) -> list[str]:
    """Return the texts of which a matching call's path holds one, if there are any."""
    # Beside `adds`, a commit matches whatever it names. A plugged-in codec may make its paths from anything.
    if (kind == "shell" and reads_content(matcher)) or codec.host not in CODECS:
        return []
    return names_in(matcher.get("path", []))


def _with_a_cd(matcher: "Matcher") -> "list[Matcher]":
    """Return a matcher for the shell lines that may both match this one and change their folder."""
    if "shell" not in (kinds_of(matcher) or ["shell"]):
        return []
    choices = _words(matcher, "shell") or [[]]
    return [{"command": [], "words": [[verb, *words[:1]] for verb in ("cd", "pushd") for words in choices]}]


def _interests(gate: "Gate", codec: Codec) -> "Iterator[tuple[str, str, list[Matcher]]]":
    """Yield each event that matters to a gate, the role that calls play in it, and the matchers for them."""
    yield PRE_TOOL, "block", gate["block"]
    if gate["action"] == "warn" and {PRE_TOOL, POST_TOOL} & {*codec.context_events} == {POST_TOOL}:
        yield POST_TOOL, "warn", gate["block"]
    # Before, since a failed call may have no post hook. After, since an opener may have run beside it.
    yield PRE_TOOL, "reset", gate["reset"]
    yield POST_TOOL, "reset", gate["reset"]
    for requirement in gate["requirements"]:
        yield POST_TOOL, "until", requirement["until"]
        yield PRE_TOOL, "begin", requirement["noted"]


def _interests_of_checks(
    gate: "Gate", checks: "dict[str, Check]"
) -> "Iterator[tuple[str, str, list[Matcher]]]":
    def lines_with(*choices: list[str]) -> "list[Matcher]":
        return [{"command": [], "words": [*choices]}] if choices else []

    # The agent may run the very command of a check, and an unseen change may slip into a commit.
    for check in (checks[name] for name in gate["checks"] if checks[name]["words"]):
        own_run: Matcher = {"command": [[check["run"]]], "words": [check["words"]]}
        yield PRE_TOOL, "run" if is_plain_run(check["run"]) else "begin", [own_run]
        yield POST_TOOL, "awaited", [own_run]
    if any(
        (COMMIT in each.get("git", ()) and gate["checks"]) or goes_by_committed_files(each)
        for each in gate["block"]
    ):
        yield POST_TOOL, "awaited", lines_with(*SHELL_WORDS[COMMIT])
    if needs_state_at_stop(gate):  # A stop needs to know which worktrees the session has worked in.
        yield PRE_TOOL, "visit", [{"tool": ["edit"]}]
        yield POST_TOOL, "visit", lines_with(["worktree"])


def _words(matcher: "Matcher", kind: str) -> list[list[str]]:
    """Return the words of which a call of this kind needs one whole list to match, if there are any."""
    if kind == "shell" and reads_edits(matcher):
        return WRITING_WORDS
    if "words" in matcher or "git" not in matcher:
        return matcher.get("words", [])
    if kind == "shell":
        return [words for action in matcher["git"] for words in SHELL_WORDS[action]]
    return [arguments for action, arguments in MCP_TOOLS.values() if action in matcher["git"]]


def _targets(matcher: "Matcher", codec: Codec) -> dict[str, list[str]]:
    """Return the tools of this host that `matcher` can match, by kind."""
    kinds = kinds_of(matcher)
    if "native" in matcher:
        targets: dict[str, list[str]] = {}
        for name in matcher["native"]:
            if kinds is None or codec.kind_of(name) in kinds:
                targets.setdefault(codec.kind_of(name), []).append(f"native:{name}")
        return targets
    if "mcp" in matcher:
        return {"mcp": [f"mcp:{server}/{tool}" for server, tool in matcher["mcp"]]}
    if kinds is None:
        return {"other": ["*"]}
    targets = {kind: [kind] for kind in kinds if kind == "mcp" or kind in codec.tools}
    if "git" in matcher and "mcp" in targets:
        targets["mcp"] = [
            f"mcp:*/{tool}" for tool, (action, _) in MCP_TOOLS.items() if action in matcher["git"]
        ]
    return targets


def _as_one_of_all(targets: dict[str, list[str]], kind: str) -> list[str]:
    return [kind] if targets.get("other") == ["*"] else []


def _extend(items: list[T], more: list[T]) -> None:
    for item in more:
        if item not in items:
            items.append(item)


def needs_of(policy: "Policy") -> list[str]:
    """List what must be in a host's config for the policy to be enforced."""
    tools = {
        f"{key.partition('.')[0]} {tool}"
        for key, route in policy["routes"].items()
        for tool in route["tools"]
    }
    servers = {f"server {name} {digest_of(server)}" for name, server in policy["servers"].items()}
    return sorted({*policy["events"], *tools, *servers, f"on_error {policy['on_error']}"})


def unmet_needs(policy: "Policy", installed: list[str], codec: Codec) -> list[str]:
    """Return those of the policy's needs that the `installed` ones do not cover."""

    def is_covered(need: str) -> bool:
        event, _, tool = need.partition(" ")
        kind = codec.kind_of(tool[7:]) if tool.startswith("native:") else tool.partition(":")[0]
        return any(wider in installed for wider in (need, f"{event} {kind}", f"{event} *"))

    return [need for need in needs_of(policy) if not is_covered(need)]
