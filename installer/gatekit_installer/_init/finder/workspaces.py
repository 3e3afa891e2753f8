"""Finds the projects inside a repository, and writes sets of them as globs."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase

from gatekit._facade.policy import escape, path_matches
from gatekit_installer._editing.parsed import strings, table
from gatekit_installer._init.finder.languages import LANGUAGES, major_languages, manifest_of
from gatekit_installer._init.folder import Folder

_MAX_DEPTH = 3
_NOT_MEMBERS = {
    *("example", "examples", "sample", "samples", "demo", "demos", "playground", "playgrounds", "sandbox"),
    *("test", "tests", "testdata", "fixtures", "__fixtures__", "e2e", "integration-tests", "bench"),
    *("benchmark", "benchmarks", "template", "templates", "scripts", "website"),
}


def members(root: Folder) -> dict[str, set[str]]:
    """Return the folders that are projects of their own, each with its languages.

    Under a manifest at the root, those are the members that it declares, and Go's modules. Cargo, Gradle,
    Maven and .NET have none, since a command at the root covers all and knows what depends on what.
    """
    found: dict[str, set[str]] = defaultdict(set)
    for language in major_languages(root):
        globs = [glob for glob in LANGUAGES[language].manifests if not glob.startswith("requirements")]
        folders = {
            str(file.parent)
            for file in root.sources
            if 1 < len(file.parts) <= _MAX_DEPTH + 1
            and any(fnmatchcase(file.name, glob) for glob in globs)
            and not _NOT_MEMBERS.intersection(file.parts)
        }
        if language != "go":
            if manifest_of(root, language) and (declared := _declared(root, language)) is not None:
                folders = {folder for folder in folders if path_matches(declared, folder)}
            folders = {each for each in folders if not any(each.startswith(f"{outer}/") for outer in folders)}
        for folder in folders:
            found[folder].add(language)
    return dict(sorted(found.items()))


def _declared(root: Folder, language: str) -> list[str] | None:
    """Return the globs of a workspace's members, or None if any folder with a manifest is one."""
    if language == "node":
        listed = root.json("package.json").get("workspaces")
        globs = strings(
            root.yaml("pnpm-workspace.yaml").get("packages") or table(listed).get("packages", listed)
        )
    elif language == "python":
        workspace = table(root.toml("pyproject.toml"), "tool", "uv", "workspace")
        globs = (
            *strings(workspace.get("members")),
            *(f"!{each}" for each in strings(workspace.get("exclude"))),
        )
    else:
        return []
    return anchored(globs[:200]) or None


def anchored(globs: Iterable[str]) -> list[str]:
    """Make globs of folders match only from the root."""
    return [f"!/{glob[1:]}" if glob.startswith("!") else f"/{glob}" for glob in globs]


def as_globs(root: Folder, folders: list[str]) -> tuple[str, ...]:
    """Return globs for exactly these folders. Where it is no longer, `parent/*` also covers future ones."""
    globs: list[str] = []
    for parent in dict.fromkeys(map(posixpath.dirname, folders)):
        inside = [folder for folder in folders if posixpath.dirname(folder) == parent]
        below = [name[len(parent) + 1 :] for name in root.files if name.startswith(f"{parent}/")]
        others = sorted({f"{parent}/{name.partition('/')[0]}" for name in below if "/" in name} - {*inside})
        if parent and len(others) + 1 < len(inside):
            globs += [f"{escape(parent)}/*", *(f"!{escape(folder)}" for folder in others)]
        else:
            globs += map(escape, inside)
    return tuple(globs)
