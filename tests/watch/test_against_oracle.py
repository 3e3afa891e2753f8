"""Seeded random projects, patterns and operations, against reading every watched file."""

import functools
import os
import random
import shutil

import pytest

from gatekit._text.globs import path_matches
from gatekit._text.paths import caseless
from gatekit._watch import plain_patterns
from gatekit._watch.listing import FILE, Listing, path_of, record_of
from gatekit._watch.selection import Selection
from gatekit._watch.survey import Survey
from tests.support.disks import rule_of
from tests.watch.support import ROUNDS, fingerprint

NAMES = ["src", "lib", "a.py", "b.py", "a.c", "é.c", "[a].c", "a b", "a\n.py", "x.log", "src.py", "A.PY"]
GLOBS = ["*", "**", "*.py", "?.c", "*.[ch]", "[!a].c", "[a].c", "\\[a].c", "[é].c", "s**", "[a", "a*"]
GIT_COMMANDS = [
    "add --all",
    "add --all",
    "add --intent-to-add .",
    "commit --all --message=x",
    "commit --message=x",
    "stash",
    "stash pop",
    "reset",
    "reset --hard HEAD~",
    "rm -r --cached --force src",
]


def random_path(chance, choices=NAMES):
    return "/".join(
        chance.choice(choices[:2] if chance.random() < 0.4 else choices) for _ in range(chance.randint(1, 3))
    )


def random_patterns(chance, choices=NAMES[:4] + GLOBS):
    return [
        chance.choice(["", "", "!"] if number else [""])
        + chance.choice(["", "", "/", "**/"])
        + (random_path(chance, choices) if chance.random() < 0.5 else chance.choice(choices))
        + chance.choice(["", "", "/", "/**"])
        for number in range(chance.randint(1, 4))
    ]


@functools.cache
def folding_of(sandbox):
    return caseless if rule_of(sandbox.root) == "case" else None


def clear(root, name):
    """Remove whatever is at `name`, or in the way of it."""
    path = root
    for part in name.split("/"):
        path /= part
        if path.is_symlink() or path.is_file():
            path.unlink()
    shutil.rmtree(path, ignore_errors=True)


def write_at_random(sandbox, chance):
    name = random_path(chance)
    if folding_of(sandbox):  # Git would go on calling it `a.py`.
        name = name.replace("A.PY", "AB.PY")
    clear(sandbox.project, name)
    return sandbox.write(name, chance.choice(["", "1", "2"]))


def operate(sandbox, chance):
    existing = sorted(files_on_disk(sandbox).keys() - {".gitignore"}) or ["absent"]
    name = chance.choice(existing)
    match chance.choice(["write", "edit", "link", "delete", "touch", "git", "git", "git"]):
        case "write":
            write_at_random(sandbox, chance)
        case "edit":
            clear(sandbox.project, name)
            sandbox.write(name, chance.choice(["1", "2"]))
        case "link":
            path = write_at_random(sandbox, chance)
            path.unlink()
            path.symlink_to(chance.choice(["1", "2"]))
        case "delete":
            clear(sandbox.project, name)
        case "touch" if name != "absent":
            os.utime(sandbox.project / name, (chance.randrange(10**9),) * 2, follow_symlinks=False)
        case "git":
            sandbox.run("git", *chance.choice(GIT_COMMANDS).split())


def files_on_disk(sandbox):
    files = {}
    for folder, folders, names in os.walk(sandbox.project):
        folders[:] = set(folders) - {".git"}
        for name in names:
            path = sandbox.project / folder / name
            content = ("link", os.readlink(path)) if path.is_symlink() else ("file", path.read_bytes())
            files[str(path.relative_to(sandbox.project))] = content
    return files


@pytest.mark.usefixtures("either_index")
@pytest.mark.parametrize("seed", range(6 * ROUNDS))
def test_random_operations(repo, seed):
    chance = random.Random(seed)
    for _ in range(30):
        write_at_random(repo, chance)
    repo.commit_all()
    pattern_lists = [random_patterns(chance) for _ in range(3)]
    pairs, fold = [set() for _ in pattern_lists], folding_of(repo)
    for _ in range(15):
        operate(repo, chance)
        files = {name: content for name, content in files_on_disk(repo).items() if ".log" not in name}
        status = repo.git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        unclean = [line[3:] for line in status.split("\0")[:-1]]
        survey = Survey()
        for patterns, seen in zip(pattern_lists, pairs, strict=True):
            now = survey.files(str(repo.project), patterns)
            assert now.is_clean() != any(path_matches(patterns, name, fold) for name in unclean), patterns
            truth = frozenset(item for item in files.items() if path_matches(patterns, item[0], fold))
            seen.add((truth, now.fingerprint()))
            assert len(dict(seen)) == len({digest for _, digest in seen}) == len(seen), patterns


@pytest.mark.usefixtures("either_index")
@pytest.mark.parametrize("seed", range(3 * ROUNDS))
def test_patterns_select_what_path_matches_does(project, seed):
    chance = random.Random(seed)
    for _ in range(40):
        write_at_random(project, chance)
    if (project.project / ".git").exists():
        project.commit_all()
    names, fold = files_on_disk(project), folding_of(project)
    for _ in range(20):
        patterns = random_patterns(chance)
        spelled_out = ["/" + name.replace("[", "\\[") for name in names if path_matches(patterns, name, fold)]
        assert fingerprint(project, *patterns) == fingerprint(project, "!*", *spelled_out), patterns


def test_plain_patterns_select_what_path_matches_does():
    chance, plain = random.Random(0), 0
    for _ in range(2000 * ROUNDS):
        names = sorted({random_path(chance, [*NAMES, "x\tsrc", "0"]).encode() for _ in range(12)})
        listing = Listing(b"".join(record_of(name, (FILE, b"0" * 40)) + b"\0" for name in names))
        patterns = random_patterns(chance, [*NAMES[:6], "*", "**", "*.py", "*c", "*\tsrc", "0"])
        if plain_patterns.are_plain(selection := Selection.parse(patterns)):
            selected = [*map(path_of, plain_patterns.select(selection, listing).records())]
            assert selected == [name for name in names if path_matches(patterns, name.decode())], patterns
            plain += 1
    assert plain > 500


@pytest.mark.parametrize("seed", range(10 * ROUNDS))
def test_gitignore_files_are_read_as_git_reads_them(folder, hide_git, seed):
    chance = random.Random(seed)
    for _ in range(40):
        write_at_random(folder, chance)
    clear(folder.project, "src/.gitignore")
    for name in (".gitignore", "src/.gitignore"):
        lines = random_patterns(chance, [*NAMES[:4], "*", "**", "*.py", "a*", "a\\ b", "#a", "*.[ch]", "."])
        folder.write(name, "".join(line + chance.choice(["\n", "\r\n", "  \n", "\\ \n"]) for line in lines))
    folder.init_git()
    ignored = folder.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard").split("\0")[:-1]
    hide_git()
    walked = fingerprint(folder, "**", "!.gitignore")
    for name in {*ignored, ".gitignore", "src/.gitignore"}:
        (folder.project / name).unlink()
    assert fingerprint(folder, "**") == walked
