"""What git can say about the watched files without reading them, asked all at once."""

from gatekit._watch import filtering
from gatekit._watch.errors import WatchError, shown
from gatekit._watch.git import Git
from gatekit._watch.listing import COMMAND, SUBMODULE, Listing, is_submodule, path_of
from gatekit._watch.processes import Finished
from gatekit._watch.selection import Selection

_ATTEMPTS = 5
# "dirty" still reports a submodule that is at another commit, but does not look at its files.
_DIFF_OPTIONS = [b"-z", b"--raw", b"--no-renames", b"--ignore-submodules=dirty"]


class Survey:
    """Git is asked about whole top-level folders, since a narrower pathspec would hide the submodules and
    nested repositories that hold watched files."""

    def __init__(self, git: Git, selection: Selection, with_head: bool) -> None:
        self._git = git
        self._selection = selection
        self._scope = [b"--", *(selection.only_names() or ())]
        self._staged_command = [b"diff-index", b"--cached", *_DIFF_OPTIONS, b"HEAD", *self._scope]
        answers = self._ask(with_head)
        self._staged = answers.get("staged")

        everything = Listing(git.output(answers["index"]))
        unusual = everything.unusual()
        self.index = self._watched_entries(everything, answers.get("watched"))
        self.unusual = unusual if self.index is everything else self.index.unusual()
        self.submodules = {path_of(record) for record in unusual if is_submodule(record)}
        self.is_index_empty = not self.index.records
        self.touched = _changes(git.output(answers["touched"]))
        self.untracked = git.output(answers["untracked"]).split(b"\0")[:-1]
        self._check_nothing_was_skipped(answers["touched"].errors + answers["untracked"].errors)

    def index_equals_head(self) -> bool:
        if self._staged is None:
            [self._staged] = self._git.run(self._staged_command)
        if self._staged.code != 0 and self._is_before_first_commit():
            return self.is_index_empty and not any(map(self._selection.inside, self.submodules))
        staged = _changes(self._git.output(self._staged))
        return not any(self._concerns(path, modes) for path, modes in staged.items())

    def has_unstaged_modes(self) -> bool:
        """Whether a type, an executable bit or a submodule's commit differs from the index."""
        return any(
            (modes[0] != modes[1] or SUBMODULE in modes) and self._concerns(path, modes)
            for path, modes in self.touched.items()
        )

    def _concerns(self, path: bytes, modes: list[bytes]) -> bool:
        return self._selection.includes(path) or (SUBMODULE in modes and bool(self._selection.inside(path)))

    def _is_before_first_commit(self) -> bool:
        [head] = self._git.run([b"rev-parse", b"--quiet", b"--verify", b"HEAD"])
        return head.code == 1 and bool(self._git.ask(b"symbolic-ref HEAD"))

    def _ask(self, with_head: bool) -> dict[str, Finished]:
        caches = [b"--exclude=" + name for name in self._selection.caches]
        questions = {
            "touched": [b"diff-files", *_DIFF_OPTIONS, *self._scope],
            "untracked": [b"ls-files", b"-z", b"--others", b"--exclude-standard", *caches, *self._scope],
            "index": [*COMMAND.split(), *self._scope],
        }
        if not filtering.takes_whole_folders(self._selection) and (
            command := filtering.command_for(self._selection)
        ):
            questions["watched"] = command + self._scope
        if with_head:
            questions["staged"] = self._staged_command
        for _ in range(_ATTEMPTS):
            # Answers from before and after a `git add` would, put together, hide that edit.
            stamp = self._git.index_stamp()
            answers = self._git.run(*questions.values())
            if self._git.index_stamp() == stamp:
                return dict(zip(questions, answers, strict=True))
        raise WatchError(f"git's index in {shown(self._git.root)} keeps changing")

    def _watched_entries(self, everything: Listing, filtered: Finished | None) -> Listing:
        if filtered is not None:
            watched = Listing(self._git.output(filtered))
            filtering.mend_wide_names(watched, everything, self._selection)
            return watched
        if filtering.takes_whole_folders(self._selection):
            return everything
        return filtering.filter_here(everything, self._selection)

    def _check_nothing_was_skipped(self, warnings: bytes) -> None:
        """Git passes over what it cannot read with a warning, and still succeeds."""
        for line in warnings.splitlines():
            subject, _, reason = line.rpartition(b": ")
            if subject.startswith(b"warning: could not open directory '"):
                path = subject.partition(b"'")[2].removesuffix(b"'").removesuffix(b"/")
                is_watched = path == b"." or bool(self._selection.inside(path))
            else:
                path = subject
                is_watched = self.index.entry(path) is not None
            if is_watched:
                raise WatchError(f"cannot read {shown(self._git.root)}/{shown(path)}: {shown(reason)}")


def _changes(raw_diff: bytes) -> dict[bytes, list[bytes]]:
    """The old and the new mode of each path."""
    fields = raw_diff.split(b"\0")
    return {fields[at + 1]: fields[at][1:].split()[:2] for at in range(0, len(fields) - 1, 2)}
