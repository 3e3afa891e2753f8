"""Asks git about the watched files without reading them. All the commands run at once."""

from gatekit._system.errors import ReadError, shown
from gatekit._system.processes import Finished
from gatekit._watch import plain_patterns
from gatekit._watch.git import Git
from gatekit._watch.index_file import IndexFile
from gatekit._watch.listing import COMMAND, SUBMODULE, Listing, path_of
from gatekit._watch.selection import Selection

_ATTEMPTS = 5
# "dirty" still reports a submodule that is at another commit, but does not look at its files.
DIFF_OPTIONS = [b"-z", b"--raw", b"--no-renames", b"--ignore-submodules=dirty"]


class GitStatus:
    """The index entries, changed files, untracked files and submodules of one repository.

    Git is asked about whole top-level folders, since a narrower pathspec would hide the submodules and nested
    repositories that hold watched files.
    """

    def __init__(self, git: Git, selection: Selection, with_head: bool) -> None:
        self._git = git
        self._selection = selection
        self._index_file = IndexFile(git.root)
        self._selects_here = plain_patterns.are_plain(selection) and self._index_file.is_short()
        self._names = self._scope()
        self._staged_command = self._scoped(b"diff-index", b"--cached", *DIFF_OPTIONS, b"HEAD")
        listed, touched, *others = self._ask_about_one_index(with_head)
        self._staged = others.pop() if with_head else None
        self.untracked, everything = _split_listing(git.output(listed))
        if self._selects_here:
            self.index = plain_patterns.select(selection, everything)
        else:
            from gatekit._watch.filtering import watched_entries

            self.index = watched_entries(selection, everything, [*map(git.output, others)])
        self.submodules = everything.submodules()
        self.touched = _changes(git.output(touched))
        self._check_nothing_was_skipped(touched.errors + listed.errors)

    def staged(self) -> list[bytes]:
        """Return the watched paths in which the index differs from HEAD."""
        if self._staged is None:
            [self._staged] = self._git.run(self._staged_command, about=self._index_file.stamp())
        if self._staged.code != 0 and self._is_before_first_commit():
            return [*map(path_of, self.index.records()), *filter(self._selection.inside, self.submodules)]
        return watched_changes(self._git.output(self._staged), self._selection)

    def moved_submodules(self) -> list[bytes]:
        """Return the watched submodules that are at another commit than the index says."""
        moved = [path for path, modes in self.touched.items() if SUBMODULE in modes]
        return [path for path in moved if self._selection.inside(path)]

    def has_unstaged_modes(self) -> bool:
        """Whether a type, an executable bit or a submodule's commit differs from the index."""
        return any(
            (modes[0] != modes[1] or SUBMODULE in modes) and _concerns(self._selection, path, modes)
            for path, modes in self.touched.items()
        )

    def _is_before_first_commit(self) -> bool:
        [head] = self._git.run([b"rev-parse", b"--quiet", b"--verify", b"HEAD"])
        return head.code == 1 and bool(self._git.ask(b"symbolic-ref HEAD"))

    def _ask_about_one_index(self, with_head: bool) -> list[Finished]:
        """Run the commands, and retry if the index changed: output from around a `git add` hides its edit."""
        for _ in range(_ATTEMPTS):
            stamp = self._index_file.stamp()
            commands = self._commands() + [self._staged_command] * with_head
            answers = self._git.run(*commands, about=stamp)
            if self._index_file.stamp() == stamp:
                return answers
        raise ReadError(f"git's index in {shown(self._git.root)} keeps changing")

    def _commands(self) -> list[list[bytes]]:
        """Return those that list the files, the changed ones and, unless that is done here, the watched."""
        listing, filters = COMMAND.split(), []
        if not self._selects_here:
            from gatekit._watch.filtering import commands_for, is_exact

            filters = commands_for(self._selection)
            if is_exact(self._selection) and not self._index_file.may_list_submodules():
                listing = [b"ls-files", b"-z", b"-v"]
        caches = [b"--exclude=" + name for name in self._selection.caches]
        return [  # The slowest starts first.
            self._scoped(*listing, b"--others", b"--exclude-standard", *caches),
            self._scoped(b"diff-files", *DIFF_OPTIONS),
            *filters,
        ]

    def _scope(self) -> list[bytes] | None:
        """Return the top-level names to ask about, or None for all. More will do, if git has told of them."""
        names = self._selection.only_names()
        if not self._selects_here:
            return names
        earlier = self._git.answers.scopes.setdefault(self._git.root, [])
        earlier.append(names)
        return next(each for each in earlier if each is None or (names is not None and {*names} <= {*each}))

    def _scoped(self, *command: bytes) -> list[bytes]:
        """Limit a command to the top-level names that can hold watched files."""
        names = self._names or []
        if not self._selection.fold:
            return [*command, b"--", *names]
        return [b"--no-literal-pathspecs", *command, b"--", *(b":(icase,literal)" + name for name in names)]

    def _check_nothing_was_skipped(self, warnings: bytes) -> None:
        """Raise ReadError if git could not read a watched path. Git itself only warns, and exits 0."""
        for line in warnings.splitlines():
            subject, _, reason = line.rpartition(b": ")
            if subject.startswith(b"warning: could not open directory '"):
                path = subject.partition(b"'")[2].removesuffix(b"'").removesuffix(b"/")
                is_watched = path == b"." or bool(self._selection.inside(path))
            else:
                path = subject
                is_watched = self.index.entry(path) is not None
            if is_watched:
                raise ReadError(f"cannot read {shown(self._git.root)}/{shown(path)}: {shown(reason)}")


def _split_listing(output: bytes) -> tuple[list[bytes], Listing]:
    """Split what `ls-files -v --others` prints: first each untracked file, tagged "?", and then the index."""
    end = output.find(b"\0", output.rfind(b"\0? ") + 1) + 1 if output.startswith(b"? ") else 0
    return [record[2:] for record in output[:end].split(b"\0")[:-1]], Listing(output[end:])


def watched_changes(raw_diff: bytes, selection: Selection) -> list[bytes]:
    return [path for path, modes in _changes(raw_diff).items() if _concerns(selection, path, modes)]


def _concerns(selection: Selection, path: bytes, modes: list[bytes]) -> bool:
    return selection.includes(path) or (SUBMODULE in modes and bool(selection.inside(path)))


def _changes(raw_diff: bytes) -> dict[bytes, list[bytes]]:
    """Parse a raw diff into the old and new mode of each path."""
    fields = raw_diff.split(b"\0")
    return {fields[at + 1]: fields[at][1:].split()[:2] for at in range(0, len(fields) - 1, 2)}
