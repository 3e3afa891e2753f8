"""Works out which commits a push or a pull request would publish, and what the remote has in their place."""

from collections.abc import Iterator

from gatekit._model.git import Push, Tip
from gatekit._watch.history import History

_HEADS, _TAGS = "refs/heads/", "refs/tags/"
_DEFAULT_BRANCHES = ("HEAD", "main", "master", "trunk", "develop")
_SETTINGS = ("config", "--get-regexp", r"^(push|remote|branch)\.")
_BRANCH = ("symbolic-ref", "--quiet", "HEAD")


def tips_of(history: History, push: Push) -> Iterator[Tip]:
    refs = _Refs(history, push)
    if push.pr_base is not None:
        return iter([refs.pull_request(push.refspecs[0] if push.refspecs else "HEAD", push.pr_base)])
    pairs = [pair for refspec in push.refspecs or refs.default_refspecs() for pair in refs.expand(refspec)]
    return (refs.tip(source, destination) for source, destination in dict.fromkeys(pairs))


def destinations_of(history: History, push: Push) -> list[str] | None:
    """Return the remote's branches that a push changes or deletes. None if it needs an upstream."""
    refs = _Refs(history, push)
    refspecs = push.refspecs or refs.default_refspecs()
    if refspecs == ["HEAD:"]:
        return None
    deleted = [each.partition(":")[2] for each in refspecs if each.removeprefix("+").startswith(":")]
    names = deleted + [refs.destination(*pair) for refspec in refspecs for pair in refs.expand(refspec)]
    names = [
        _HEADS + name.removeprefix("heads/") if not name.startswith("refs/") else name
        for name in names
        if name
    ]
    return [name.removeprefix(_HEADS) for name in names if name.startswith(_HEADS)]


class _Refs:
    """One repository's branches and settings, as a push to one remote sees them."""

    def __init__(self, history: History, push: Push) -> None:
        self._history, self._new_tags = history, push.new_tags
        self._settings: dict[str, list[str]] = {}
        history.ask_ahead(_SETTINGS, _BRANCH)
        for line in history.lines(*_SETTINGS):
            key, _, value = line.partition(" ")
            self._settings.setdefault(key, []).append(value)
        current = "".join(history.lines(*_BRANCH)).removeprefix(_HEADS)
        self._branch = push.new_branch or current
        keys = (f"branch.{self._branch}.pushremote", "remote.pushdefault", f"branch.{self._branch}.remote")
        self._remote = push.remote or next(filter(None, map(self._setting, keys)), "origin")

    def default_refspecs(self) -> list[str]:
        if self._setting(f"remote.{self._remote}.mirror") == "true":
            return ["refs/heads/*", "refs/tags/*"]
        if configured := self._settings.get(f"remote.{self._remote}.push"):
            return configured
        if (mode := self._setting("push.default")) in ("upstream", "tracking"):
            return [f"HEAD:{self._setting(f'branch.{self._branch}.merge')}"]
        return [":" if mode == "matching" else "HEAD"]

    def expand(self, refspec: str) -> list[tuple[str, str]]:
        """Return the source and the destination of each ref that a refspec pushes. A deletion has none."""
        source, _, destination = refspec.removeprefix("+").partition(":")
        if not source and not destination:  # Every branch that the remote has too.
            return [pair for pair in self.expand(f"{_HEADS}*") if self._on_remote(pair[1])]
        if "*" not in source:
            return [(source, destination)] if source and not source.startswith("^") else []
        start, _, end = source.partition("*")
        names = self._branches() + self._unpublished_tags()
        middles = [
            name[len(start) :].removesuffix(end)
            for name in names
            if name.startswith(start) and name.endswith(end)
        ]
        return [(start + each + end, (destination or source).replace("*", each)) for each in middles]

    def destination(self, source: str, given: str) -> str:
        """Return the ref that a source goes to, where the refspec may leave that to the settings."""
        if given or source in ("HEAD", "@"):
            return given or self._branch
        name = source.removeprefix("refs/").removeprefix("heads/")
        if name != self._branch and (
            name in self._new_tags or self._history.resolve(_TAGS + name.removeprefix("tags/"))
        ):
            return _TAGS + name
        for refspec in self._settings.get(f"remote.{self._remote}.push", ()):
            for each, mapped in self.expand(refspec):
                if mapped and each.removeprefix(_HEADS) == name:
                    return mapped
        follows_upstream = self._setting("push.default") in ("upstream", "tracking")
        return (follows_upstream and self._setting(f"branch.{name}.merge")) or source

    def tip(self, source: str, destination: str) -> Tip:
        commit, is_head = self._resolve(source)
        name = destination or (self._branch if source in ("HEAD", "@") else source)
        return Tip(commit, self._on_remote(name) or self._latest_shared(commit), is_head=is_head, name=source)

    def pull_request(self, branch: str, base: str) -> Tip:
        commit, is_head = self._resolve(branch.rpartition(":")[2])
        base = base or self._setting(f"branch.{self._branch}.gh-merge-base")
        # In a fork, it asks to change the repository that was forked.
        chosen = [key[7:].rpartition(".")[0] for key in self._settings if key.endswith(".gh-resolved")]
        remotes = [each for each in (*chosen, "upstream") if self._setting(f"remote.{each}.url")]
        places = [*(f"refs/remotes/{each}/" for each in (*remotes, self._remote)), _HEADS]
        refs = (place + name for place in places for name in ([base] if base else _DEFAULT_BRANCHES))
        target = next(filter(None, map(self._history.resolve, refs)), "")
        shared = self._history.lines("merge-base", target, commit) if target and commit else []
        return Tip(commit, "".join(shared), is_head=is_head, name=branch)

    def _branches(self) -> list[str]:
        """Return the full names, with the one that the line may be about to make."""
        names = self._history.lines("for-each-ref", "--format=%(refname)", _HEADS)
        return names + ([_HEADS + self._branch] if self._branch else [])

    def _unpublished_tags(self) -> list[str]:
        """Return the full names of the tags whose commit the remote is not known to have."""
        new = {*self._history.lines("rev-list", "--tags", "--not", f"--remotes={self._remote}", "--")}
        tags = self._history.lines("for-each-ref", "--format=%(refname) %(objectname) %(*objectname)", _TAGS)
        names = [name for name, *objects in map(str.split, tags) if new.intersection(objects)]
        return names + [_TAGS + name for name in self._new_tags]

    def _resolve(self, source: str) -> tuple[str, bool]:
        """Return a source's commit, and whether it is HEAD's. One that is not there yet will be."""
        is_current = source.removeprefix("refs/").removeprefix("heads/") in ("HEAD", "@", self._branch)
        commit = "" if is_current else self._history.resolve(source)
        return commit or self._history.resolve("HEAD"), not commit

    def _on_remote(self, branch: str) -> str:
        return self._history.resolve(f"refs/remotes/{self._remote}/{branch.removeprefix(_HEADS)}")

    def _latest_shared(self, commit: str) -> str:
        """Return the newest commit at or below `commit` that the remote has on any branch."""
        if not commit:
            return ""
        new = self._history.lines(
            "rev-list", "--boundary", commit, "--not", f"--remotes={self._remote}", "--"
        )
        return next((line[1:] for line in new if line.startswith("-")), "") if new else commit

    def _setting(self, key: str) -> str:
        return self._settings.get(key, [""])[-1]
