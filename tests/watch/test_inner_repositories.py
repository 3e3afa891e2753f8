"""Submodules, and repositories that merely lie inside the project."""

import pytest

from tests.watch.support import fingerprint, is_clean, shell

PATTERNS = ["src/**", "*.py", "src/lib/code/*.py", "src/*/code", "**/code/**", "**"]


@pytest.fixture
def nested(repo):
    shell(repo, "git config --global user.name Test; git config --global user.email test@example.invalid")
    repo.write("src/lib/code/c.py", "c = 1\n")
    repo.write("src/lib/notes.md", "notes\n")
    shell(repo, "cd src/lib; git init; git add .; git commit -m first")
    return repo


@pytest.fixture
def submodule(nested):
    shell(nested, "git submodule add ./src/lib src/lib; git submodule absorbgitdirs; git commit -m add")
    shell(nested, "git config submodule.src/lib.ignore all; git config diff.ignoreSubmodules all")
    return nested


@pytest.mark.parametrize("pattern", PATTERNS)
def test_an_edit_in_a_submodule(submodule, pattern):
    before = fingerprint(submodule, pattern)
    assert is_clean(submodule, pattern)
    submodule.write("src/lib/code/c.py", "edited")
    edited = fingerprint(submodule, pattern)
    assert edited != before
    for step in ["true", "git -C src/lib commit -am edit", "git update-index src/lib"]:
        shell(submodule, step)
        assert (fingerprint(submodule, pattern), is_clean(submodule, pattern)) == (edited, False)
    shell(submodule, "git -c submodule.src/lib.ignore=none -c diff.ignoreSubmodules=none commit -m bump")
    assert (fingerprint(submodule, pattern), is_clean(submodule, pattern)) == (edited, True)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_an_edit_in_a_nested_repository(nested, pattern):
    before = fingerprint(nested, pattern)
    nested.write("src/lib/code/c.py", "edited")
    edited = fingerprint(nested, pattern)
    assert edited != before
    shell(nested, "git -C src/lib commit -am edit")
    assert not is_clean(nested, pattern)
    nested.commit_all()
    assert (fingerprint(nested, pattern), is_clean(nested, pattern)) == (edited, True)


@pytest.mark.parametrize("patterns", [["*.py"], ["src", "!*.md"], ["src", "!src/lib"]])
def test_unwatched_files_in_a_submodule(submodule, patterns):
    before = fingerprint(submodule, *patterns)
    submodule.write("src/lib/notes.md", "edited")
    assert (fingerprint(submodule, *patterns), is_clean(submodule, *patterns)) == (before, True)


def test_a_submodule_that_is_not_checked_out(submodule):
    submodule.git("submodule", "deinit", "src/lib")
    empty = fingerprint(submodule)
    assert is_clean(submodule)
    submodule.write("src/lib/stray.py", "x")
    assert fingerprint(submodule) != empty
    assert not is_clean(submodule)


def test_a_deleted_submodule(submodule):
    before = fingerprint(submodule, "*.py")
    shell(submodule, "rm -r src/lib")
    assert fingerprint(submodule, "*.py") != before
    assert not is_clean(submodule, "*.py")


def test_a_repository_in_the_place_of_a_tracked_file(nested):
    shell(nested, "rm src/a.py; mv src/lib src/a.py")
    before = fingerprint(nested)
    nested.write("src/a.py/code/c.py", "edited")
    assert fingerprint(nested) != before


@pytest.mark.parametrize("layout", ["--index-version=4", "--split-index", "--skip-worktree README.md"])
def test_a_submodule_is_found_in_every_index_format(submodule, layout):
    submodule.git("update-index", *layout.split())
    before = fingerprint(submodule, "*.py")
    submodule.write("src/lib/code/c.py", "edited")
    assert fingerprint(submodule, "*.py") != before
