"""Finds the commands that CI runs on a change, in GitHub Actions and GitLab CI."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from gatekit_installer._editing.parsed import items, strings, table
from gatekit_installer._init.finder.guides import mentions_in
from gatekit_installer._init.finder.model import Citation, Mention
from gatekit_installer._init.folder import Folder

_MAX_FILES = 20
_MAX_SCRIPTS = 300
_MAX_SCRIPT = 5000
_ON_A_CHANGE = {"push", "pull_request", "merge_group", "workflow_call"}
_LIKELY = re.compile(r"(?i)\bci\b|test|lint|check|main")
_UNRELATED = re.compile(r"(?i)release|deploy|publish|nightly|bench|docs|e2e|integration|fuzz|windows|codeql")


def in_workflows(folder: Folder) -> list[Mention]:
    files = folder.matching(r"\.github/workflows/[^/]+\.ya?ml")
    files = sorted((f for f in files if not _UNRELATED.search(f)), key=lambda file: not _LIKELY.search(file))
    found = {file: _github(folder.yaml(file)) for file in files[:_MAX_FILES]}
    found[".gitlab-ci.yml"] = _gitlab(folder.yaml(".gitlab-ci.yml"))
    return [
        _with_line(mention, folder)
        for file, scripts in found.items()
        for script, place in dict.fromkeys(islice(scripts, _MAX_SCRIPTS))
        for mention in mentions_in(script[:_MAX_SCRIPT], Citation(file), place, folder)[0]
    ]


def _github(workflow: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield each step's script, and the folder that it runs in."""
    if not _ON_A_CHANGE.intersection(table(workflow, "on") or strings(workflow.get("on"))):
        return
    for name, job in islice(table(workflow, "jobs").items(), _MAX_SCRIPTS):
        if _UNRELATED.search(name):
            continue
        defaults = table(workflow, "defaults", "run") | table(job, "defaults", "run")
        for step in items(table(job).get("steps"))[:_MAX_SCRIPTS]:
            given = table(step).get("working-directory", defaults.get("working-directory"))
            place = posixpath.normpath(given) if isinstance(given, str) else "."
            for script in strings(table(step).get("run"))[:1]:
                yield script, "" if place == "." else place


def _gitlab(pipeline: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name, job in pipeline.items():
        if not _UNRELATED.search(name) and "script" in table(job):
            yield "\n".join(line[:_MAX_SCRIPT] for line in strings(job["script"])[:50]), ""


def _with_line(mention: Mention, folder: Folder) -> Mention:
    text, command = folder.text(mention.source.file), " ".join(mention.words)
    at = text.find(f" {command}\n")
    at = text.find(command) if at < 0 else at
    return (
        mention
        if at < 0
        else replace(mention, source=Citation(mention.source.file, text.count("\n", 0, at) + 1))
    )
