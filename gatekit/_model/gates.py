"""Picks things out of a compiled policy's gates."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._model.policy import Gate, Matcher, Requirement

# The keys that take git or a file's content to decide. They are tried last.
DETAIL_KEYS = frozenset(("branch", "message", "body", "changed", "adds", "lacks"))
# A shell line spells out what it writes only with one of these.
WRITING_WORDS = [["echo"], ["printf"], ["cat"], ["tee"], ["apply", "patch"]]


def openers_of(gates: "list[Gate]") -> "list[Matcher]":
    """Return the `until` matchers of all these gates."""
    return [matcher for gate in gates for each in gate["requirements"] for matcher in each["until"]]


def watching_requirements(gate: "Gate") -> "list[Requirement]":
    return [each for each in gate["requirements"] if each["watch"]]


def can_lapse(gate: "Gate") -> bool:
    """Whether what it has earned can end by time, by use or by a change to files."""
    return bool(gate["expires"] or gate["uses"] or watching_requirements(gate))


def has_event(matchers: "list[Matcher]", kind: str) -> bool:
    return any(kind in matcher.get("event", ()) for matcher in matchers)


def has_details(matcher: "Matcher") -> bool:
    return not DETAIL_KEYS.isdisjoint(matcher)


def is_met_by_success(opener: "Matcher") -> bool:
    """Whether an exit status says all, so that `opener && blocked` needs no earlier run."""
    return not (has_details(opener) or "result" in opener or "same" in opener)


def reads_content(matcher: "Matcher") -> bool:
    return "adds" in matcher or "lacks" in matcher


def reads_edits(matcher: "Matcher") -> bool:
    """Whether its `adds` or `lacks` is for edits, as it names no commit and no command."""
    return reads_content(matcher) and "git" not in matcher and "command" not in matcher


def goes_by_committed_files(matcher: "Matcher") -> bool:
    """Whether a program that runs ahead of a commit, in its line, could make this match unseen."""
    return "commit" in matcher.get("git", ()) and (reads_content(matcher) or "changed" in matcher)
