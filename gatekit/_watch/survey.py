"""The work trees and commits as one event finds them."""

from gatekit._watch.git import Answers
from gatekit._watch.watched import Watched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._watch.history import History


class Survey:
    """Each thing is looked at when it is first asked about, and only then. Make a new one to look again."""

    def __init__(self) -> None:
        self._answers = Answers()
        self._watched: dict[tuple[str, ...], Watched] = {}
        self._histories: dict[str, History] = {}

    def files(self, worktree: str, globs: list[str]) -> Watched:
        return self._watched.setdefault((worktree, *globs), Watched(worktree, globs, self._answers))

    def history(self, worktree: str) -> "History":
        from gatekit._watch.history import History

        if worktree not in self._histories:
            self._histories[worktree] = History(worktree, self._answers)
        return self._histories[worktree]
