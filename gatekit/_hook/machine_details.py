"""The engine's `Details` for this machine: files from the disk, and branches and messages from git."""

from gatekit._system import files
from gatekit._system.errors import ReadError
from gatekit._system.paths import git_folder_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gatekit._model.git import Push
    from gatekit._watch.history import History
    from gatekit._watch.survey import Survey

_HEADS = "refs/heads/"
# Files in git's folder that name a commit which is being brought in, and how to reach the text that comes.
_BEING_MERGED = {"MERGE_HEAD": "", "CHERRY_PICK_HEAD": "", "REBASE_HEAD": "", "REVERT_HEAD": "^"}
_PREPARED_MESSAGES = ("rebase-merge/message", "rebase-apply/final-commit", "SQUASH_MSG", "MERGE_MSG")


class MachineDetails:
    def __init__(self, look: "Callable[[], Survey]") -> None:
        self._look = look

    def read(self, path: str) -> bytes | None:
        from gatekit._text.changes import BINARY_PROBE, LARGEST_FILE, is_binary

        try:
            start = files.read_start(path, BINARY_PROBE)
            is_enough = not start or len(start) < BINARY_PROBE or is_binary(start)
            return start if is_enough else files.read_start(path, LARGEST_FILE + 1)
        except OSError as error:
            raise ReadError(f"cannot read {path}: {error.strerror}") from None

    def versions(self, worktree: str, revision: str, paths: list[str]) -> dict[str, bytes]:
        from gatekit._text.changes import LARGEST_FILE, is_binary
        from gatekit._watch.blobs import read_versions

        history = self._history(worktree)
        if not paths or (revision and not (revision := history.resolve(revision))):
            return {}
        found = read_versions(history.git, revision, paths)
        for path in [path for path, data in found.items() if data is None]:
            # Of a file that is too large, it only matters whether it is text. The one on disk stands for it.
            start = self.read(f"{worktree}/{path}") or b""
            if is_binary(start) or len(start) > LARGEST_FILE:
                found[path] = start
            elif not revision:
                advice = f": {path}. Stage the file as it is now, or unstage it"
                raise ReadError(f"a staged file of over {LARGEST_FILE >> 20} MB is not searched", advice)
        return {path: data for path, data in found.items() if data is not None}

    def branch(self, worktree: str) -> str:
        head = _git_file(worktree, "HEAD").removeprefix("ref: ").strip()
        if head == f"{_HEADS}.invalid":  # The refs are in a reftable, which only git can read.
            head = "".join(self._history(worktree).lines("symbolic-ref", "--quiet", "HEAD"))
        name = head if head.startswith(_HEADS) else _being_rebased(worktree)
        return name.removeprefix(_HEADS) if name.startswith(_HEADS) else ""

    def previous_branch(self, worktree: str) -> str:
        names = self._history(worktree).lines(
            "rev-parse", "--quiet", "--verify", "--symbolic-full-name", "@{-1}"
        )
        return "".join(names).removeprefix(_HEADS)

    def refs(self, worktree: str) -> list[str]:
        listing = ("for-each-ref", "--format=%(refname)", _HEADS, "refs/remotes/")
        return self._history(worktree).lines(*listing) if git_folder_of(worktree) else []

    def destinations(self, worktree: str, push: "Push") -> list[str] | None:
        from gatekit._watch.pushes import destinations_of

        return destinations_of(self._history(worktree), push) if git_folder_of(worktree) else []

    def message(self, worktree: str, revision: str) -> str | None:
        history = self._history(worktree)
        if not (commit := history.resolve(revision)):
            return None
        return "\n".join(history.lines("cat-file", "commit", commit)).partition("\n\n")[2]

    def prepared_message(self, worktree: str) -> str:
        return next(filter(None, (_git_file(worktree, name) for name in _PREPARED_MESSAGES)), "")

    def committer(self, worktree: str) -> str:
        return "".join(self._history(worktree).lines("var", "GIT_COMMITTER_IDENT")).rpartition(">")[0] + ">"

    def being_merged(self, worktree: str) -> list[str]:
        # REBASE_HEAD can outlast its rebase.
        names = [name for name in _BEING_MERGED if name != "REBASE_HEAD" or _being_rebased(worktree)]
        return [
            commit + _BEING_MERGED[name] for name in names for commit in _git_file(worktree, name).split()
        ]

    def _history(self, worktree: str) -> "History":
        return self._look().history(worktree)


def _being_rebased(worktree: str) -> str:
    return "".join(_git_file(worktree, f"rebase-{kind}/head-name").strip() for kind in ("merge", "apply"))


def _git_file(worktree: str, name: str) -> str:
    folder = git_folder_of(worktree)
    return (files.read_start(f"{folder}/{name}", 1 << 20) or b"").decode(errors="replace") if folder else ""
