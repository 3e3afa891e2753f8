"""Tells the `git checkout` of a file from that of a branch, where no `--` says which it is."""

from gatekit._shell.git import git_command, is_computed
from gatekit._shell.patterns import form_matches
from gatekit._text.globs import is_glob
from gatekit._text.paths import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._engine.environment import Environment
    from gatekit._model.policy import Matcher
    from gatekit._shell import Command


def matches_with_dashes(
    matcher: "Matcher", pattern: list[str], command: "Command", folder: str | None, env: "Environment"
) -> bool:
    """Whether a checkout of files would match the pattern if it had its `--`."""
    without, exact = matcher.get("without", []), matcher.get("exact", False)
    form = command.once("with dashes", lambda: _with_dashes(command, folder, env))
    question = ("matches with dashes", (*pattern,), (*without,), exact)
    return bool(form) and command.once(question, lambda: form_matches(pattern, form, without, exact))


def _with_dashes(command: "Command", folder: str | None, env: "Environment") -> list[str]:
    """Return a checkout of files with `--` before them, and nothing for any other command."""
    git = git_command(command)
    if not (git and git.program == "git" and git.name == "checkout" and git.dashes_at is None):
        return []
    if not git.operands or git.has("-b", "-B", "--orphan", "--track", "--detach"):
        return []
    files = git.operands if _is_path(git.operands[0], folder, env) else git.operands[1:]
    words = command.forms[-1][::-1]
    for file in reversed(files):
        words.remove(file)
    return [*words[::-1], "--", *files] if files else []


def _is_path(word: str, folder: str | None, env: "Environment") -> bool:
    """Whether git will take the first operand for a path. As for git, a branch of that name comes first."""
    if word.startswith((".", "/")) or word.endswith("/") or (is_glob(word) and not is_computed(word)):
        return True  # No branch can be named so.
    paths, (stem, _, extension) = env.paths, word.rpartition(".")
    has_extension = bool(stem) and extension[:1].isalpha() and not stem[-1].isdigit()  # Unlike `1.x`.
    if not (has_extension or paths.exists(absolute(word, folder or paths.root, paths.home))):
        return False
    refs = env.details.refs(paths.worktree_of(folder or paths.root))
    # Both `origin/a` and `a` name the branch `refs/remotes/origin/a`.
    names = [ref.split("/", 2)[2] for ref in refs]
    names += [ref.split("/", 3)[-1] for ref in refs if ref.startswith("refs/remotes/")]
    return word not in names
