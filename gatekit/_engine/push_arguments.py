"""Reads what a push or a pull request names."""

from gatekit._engine.matching import ParsedCall
from gatekit._model.git import Push
from gatekit._shell.git import GitCommand, is_computed

_NAMING_THE_BRANCH = ("branch --show-current", "rev-parse --abbrev-ref HEAD", "symbolic-ref --short HEAD")
_CURRENT_BRANCH = [form.format(each) for each in _NAMING_THE_BRANCH for form in ("$(git {})", "`git {}`")]


def read_push(git: GitCommand | None, call: ParsedCall) -> Push | None:
    """Return None for one that only deletes."""
    if not git or git.has("-d", "--delete"):
        return None
    remote, *refspecs = git.operands or [git.value("--repo")]
    if refspecs[:1] == ["tag"]:
        refspecs = [f"refs/tags/{name}" for name in refspecs[1:2]] + refspecs[2:]
    refspecs = [_with_head(each, call.tool.command) for each in refspecs]
    refspecs += ["refs/heads/*"] if git.has("--all", "--branches", "--mirror") else []
    refspecs += ["refs/tags/*"] if git.has("--tags", "--mirror") else []
    return Push(remote, refspecs)


def unknown_source(push: Push) -> str:
    """Return a refspec whose commit is known only once the line runs, or ""."""
    return next((each for each in push.refspecs if is_computed(each.partition(":")[0])), "")


def read_pull_request(git: GitCommand | None, call: ParsedCall) -> Push:
    if not git:
        head, base = (str(call.tool.arguments.get(key) or "") for key in ("head", "base"))
    elif git.program == "gh":
        head, base = git.value("--head", "-H"), git.value("--base", "-B")
    else:
        head, base = git.value("--source-branch", "-s"), git.value("--target-branch", "-b")
    request = Push("", [head] if head else [])
    request.pr_base = base
    return request


def _with_head(refspec: str, line: str) -> str:
    """Put HEAD for a substitution that gives the current branch, or a variable that the line sets to one."""
    source, colon, destination = refspec.removeprefix("+").partition(":")
    assignment = f"{source.strip('${}')}="
    is_variable = source.startswith("$") and line.count(assignment) == 1
    value = line.partition(assignment)[2].lstrip('"') if is_variable else source
    return f"HEAD{colon}{destination}" if value.startswith(tuple(_CURRENT_BRANCH)) else refspec
