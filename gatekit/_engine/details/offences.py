"""The `adds` and `lacks` keys: which lines and new files of a change they match."""

from gatekit._engine.context import Context
from gatekit._engine.details.findings import Finding, any_regex, quote
from gatekit._text.changes import FileChange, Line, without
from gatekit._text.paths import relative
from gatekit._text.secrets import without_secrets
from gatekit._text.terminal import listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._model.policy import Matcher

_MOST_QUOTED = 5


class Offence:
    """A file that a matcher's `adds` and `lacks` fit, with the lines that `adds` found."""

    def __init__(self, change: FileChange, lines: list[Line]) -> None:
        self.change, self.lines = change, lines


def offences_in(context: Context, matcher: "Matcher", changes: list[FileChange]) -> list[Offence]:
    return [offence for change in changes if (offence := offence_in(context, matcher, change))]


def offence_in(context: Context, matcher: "Matcher", change: FileChange) -> Offence | None:
    env, lines = context.env, []
    if "lacks" in matcher:
        by_line = [f"(?m){regex}" for regex in matcher["lacks"]]
        if not (change.is_new and change.is_exact) or env.search(by_line, change.text()):
            return None
    if "adds" in matcher:
        added = change.added()
        if not (found := env.search_each(matcher["adds"], {line.text for line in added})):
            return None
        lines = [line for line in added if line.text in found]
        if not (lines := without(lines, [each.text for each in change.removed()], ignore_indent=True)):
            return None
    return Offence(change, lines)


def described(context: Context, matcher: "Matcher", offences: list[Offence]) -> Finding:
    def name(path: str) -> str:
        return relative(path, context.worktree_of(path)) or path

    if not offences:
        text = f"It adds no line that matches {any_regex(matcher['adds'])}." if "adds" in matcher else ""
        return Finding(text, fits=False)
    if "adds" not in matcher:
        files = listed([*dict.fromkeys(name(each.change.path) for each in offences)])
        text = f"A new file has to contain {any_regex(matcher['lacks'])}, which is not in {files}."
        return Finding(text, fits=True, place=files)
    lines = {line.place_in(name(each.change.path)): line.text for each in offences for line in each.lines}
    shown = [
        f"  {place}: {quote(without_secrets(text))}\n" for place, text in [*lines.items()][:_MOST_QUOTED]
    ]
    more = f"  and {len(lines) - _MOST_QUOTED} more\n" if len(lines) > _MOST_QUOTED else ""
    lacking = f", to a new file without {any_regex(matcher['lacks'])}" if "lacks" in matcher else ""
    text = f"It adds what matches {any_regex(matcher['adds'])}{lacking}:\n{''.join(shown)}{more}"
    return Finding(text, fits=True, place=listed([*lines]))
