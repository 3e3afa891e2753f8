"""Tries the keys that look into a call, once a matcher's other keys have matched an operation."""

from gatekit._engine.context import Context
from gatekit._engine.details.findings import Finding, any_regex, quote, split_after
from gatekit._engine.matching import Operation, ParsedCall
from gatekit._engine.path_matching import path_in_globs
from gatekit._model.errors import CannotJudgeError
from gatekit._model.git import COMMIT
from gatekit._text.paths import relative

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gatekit._engine.details.offences import Offence
    from gatekit._engine.details.writes import Writes
    from gatekit._model.policy import Matcher

_CHEAPEST_FIRST = ("branch", "message", "body", "changed")


class Fit:
    """How a matcher's keys fit an operation. It is unknown if none rules it out, and one cannot be tried."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.misfit: Finding | None = None
        self.error: CannotJudgeError | None = None

    @property
    def is_sure(self) -> bool:
        return not (self.misfit or self.error)

    def add(self, examine: "Callable[[], Finding]") -> "Fit":
        try:
            if not self.misfit:
                self.findings.append(finding := examine())
                self.misfit = None if finding.fits else finding
        except CannotJudgeError as error:
            self.error = self.error or error
        return self


class Inspector:
    """An operation of None stands for a stop."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._writes: Writes | None = None
        self._in_edits: dict[tuple[str, int], list[Offence]] = {}  # Many commands may write to one file.

    def fit(self, matcher: "Matcher", operation: Operation | None, *, surely: bool) -> Fit:
        """Try all keys but `adds` and `lacks`."""
        fit = Fit()
        for key in filter(matcher.__contains__, _CHEAPEST_FIRST):
            fit.add(lambda: self._examine(key, matcher, operation, surely=surely))  # noqa: B023
        return fit

    def offences(
        self, matcher: "Matcher", operation: Operation, is_spared: "Callable[[str], bool]" = lambda _: False
    ) -> "list[Offence]":
        """Try `adds` and `lacks` on the file that an operation edits, or on those that it commits."""
        from gatekit._engine.details.content import EVERY_FILE, in_commit, in_edit
        from gatekit._engine.details.offences import offences_in

        context, globs = self.context, matcher.get("path", EVERY_FILE)
        if not (call := context.call):
            return []

        def is_wanted(path: str) -> bool:
            return path_in_globs(context.env.paths, globs, path) and not is_spared(path)

        if call.git_action(operation) == COMMIT:
            changes = in_commit(context, call, operation, globs, is_wanted, self._writes_of(call))
            return offences_in(context, matcher, changes)
        path = operation.paths[-1]
        if "edit" not in operation.kinds or not ("path" in matcher or self._worktree_around(path)):
            return []
        if (key := (path, id(matcher))) not in self._in_edits:
            self._in_edits[key] = offences_in(context, matcher, in_edit(operation, self._writes_of(call)))
        return self._in_edits[key]

    def is_in_other_repository(self, operation: Operation | None) -> bool:
        """Whether it is git's work on a repository that is not this project's."""
        if not (operation and operation.folder and (call := self.context.call)):
            return False
        paths, command = self.context.env.paths, operation.command
        is_git = call.git_action(operation) or (command and command.program == "git")
        # A folder that is not there yet may be a worktree that this line adds.
        is_made_here = "worktree" in call.tool.command and not paths.is_folder(operation.folder)
        return bool(is_git) and not is_made_here and self.context.is_elsewhere(operation.folder)

    def require_repository(self, operation: Operation | None) -> None:
        """Raise SplitLineError if git would work on a repository that the line has yet to make."""
        call, paths = self.context.call, self.context.env.paths
        if not (call and operation and (last := operation.command) and call.git_action(operation)):
            return
        from gatekit._shell.git import git_command

        for command in (each.command for each in call.commands() if each.command):
            if (git := git_command(command)) and git.name in ("init", "clone") and last.may_follow(command):
                folder = operation.folder
                is_there = folder and paths.is_folder(folder) and paths.repository_around(folder)
                is_ours = paths.covers_every_repository or not self.context.is_elsewhere(folder)
                if is_ours and not is_there:
                    raise split_after(command, "what the repository holds")

    def _examine(self, key: str, matcher: "Matcher", operation: Operation | None, *, surely: bool) -> Finding:
        if key == "branch":
            return self._branch(matcher, operation, surely=surely)
        if key == "changed":
            from gatekit._engine.details.changed_files import examine_changed

            return examine_changed(self.context, matcher["changed"], operation)
        return self._text(key, matcher["message"] if key == "message" else matcher["body"], operation)

    def _branch(self, matcher: "Matcher", operation: Operation | None, *, surely: bool) -> Finding:
        from gatekit._engine.details.branches import examine_branch

        worktree = self.context.worktree_of(operation.folder if operation else None)
        path = operation.paths[-1] if operation and operation.kinds != ("shell",) else ""
        is_about_a_file = path and not matcher.keys() & {"command", "git"}
        if is_about_a_file and not (worktree := self._worktree_around(path)):
            return Finding("The file is outside the repository.", fits=False)
        return examine_branch(self.context, matcher["branch"], operation, worktree, surely=surely)

    def _text(self, key: str, regexes: list[str], operation: Operation | None) -> Finding:
        from gatekit._engine.details.commit_messages import how_to_reword, text_in_call

        call, text = self.context.call, None
        if call and operation:
            text = text_in_call(self.context, call, operation, self._writes_of(call), key)
        if text is None:
            return Finding("", fits=False)
        fits = self.context.env.search(regexes, text)
        verb = "matches" if fits else "does not match"
        said = f"Its {key} ({quote(text)}) {verb} {any_regex(regexes)}.{how_to_reword(operation)}"
        return Finding(said, fits=fits, place=f"its {key}")

    def _worktree_around(self, path: str) -> str:
        worktree = self.context.worktree_of(path)
        return worktree if path and relative(path, worktree) is not None else ""

    def _writes_of(self, call: ParsedCall) -> "Writes":
        from gatekit._engine.details.writes import Writes

        self._writes = self._writes or Writes(self.context, call)
        return self._writes
