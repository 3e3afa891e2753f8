"""The states that a repository can be in."""

import pytest

from gatekit._watch import Watched
from tests.watch.support import fingerprint, is_clean, shell, watched


def test_stashing_and_popping(repo):
    committed = fingerprint(repo)
    repo.write("src/a.py", "edited")
    edited = fingerprint(repo)
    repo.git("stash")
    assert fingerprint(repo) == committed
    repo.git("stash", "pop")
    assert fingerprint(repo) == edited


@pytest.mark.parametrize(
    "action",
    [
        "echo staged > src/a.py; git add src; echo 'a = 1' > src/a.py",
        "git rm --cached src/a.py",
        "echo x > src/new; git add src; rm src/new",
    ],
)
def test_a_change_in_the_index_alone_is_not_clean(repo, action):
    before = fingerprint(repo)
    shell(repo, action)
    both = watched(repo)
    assert (both.fingerprint(), both.is_clean()) == (before, False)


def test_staged_changes_to_other_files_are_clean(repo):
    shell(repo, "echo x >> README.md; echo x > src/notes.md; git add .")
    assert is_clean(repo, "*.py")


@pytest.mark.parametrize("content", ["", "text"])
def test_intent_to_add(repo, content):
    repo.write("src/new.py", content)
    untracked = fingerprint(repo)
    repo.git("add", "--intent-to-add", "src/new.py")
    assert (fingerprint(repo), is_clean(repo)) == (untracked, False)


def test_before_the_first_commit(folder):
    folder.init_git()
    untracked = fingerprint(folder)
    assert not is_clean(folder)
    folder.git("add", "--all")
    assert (fingerprint(folder), is_clean(folder)) == (untracked, False)
    assert is_clean(folder, "*.rs")


@pytest.mark.parametrize("theirs", ["echo theirs > src/a.py", "rm src/a.py"])
@pytest.mark.parametrize("pattern", ["src", "*.py"])
def test_a_conflict_is_what_the_work_tree_holds(repo, theirs, pattern):
    shell(repo, f"git checkout -b other; {theirs}; git commit -am theirs")
    shell(repo, "git checkout main; echo ours > src/a.py; git commit -am ours")
    ours = fingerprint(repo, pattern)
    assert repo.run("git", "merge", "other").returncode == 1
    repo.write("src/a.py", "ours\n")
    assert (fingerprint(repo, pattern), is_clean(repo, pattern)) == (ours, False)
    repo.write("src/a.py", "resolved\n")
    resolved = fingerprint(repo, pattern)
    repo.git("add", "src")
    assert fingerprint(repo, pattern) == resolved != ours


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
@pytest.mark.parametrize("change", ["echo edited > src/a.py", "rm src/a.py"])
def test_files_that_git_was_told_not_to_look_at(repo, flag, change):
    before = fingerprint(repo)
    repo.git("update-index", flag, "src/a.py")
    assert (fingerprint(repo), is_clean(repo)) == (before, True)
    shell(repo, change)
    assert fingerprint(repo) != before
    assert not is_clean(repo)


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
@pytest.mark.parametrize("pattern", ["src", "*.py"])
def test_files_outside_a_sparse_checkout_stand_as_committed(repo, index, pattern):
    before = fingerprint(repo, pattern)
    repo.git("sparse-checkout", "set", "--cone", index, "src/other")
    assert not (repo.project / "src/deep").exists()
    assert (fingerprint(repo, pattern), is_clean(repo, pattern)) == (before, True)
    repo.write("src/deep/b.py", "edited")
    assert fingerprint(repo, pattern) != before
    assert not is_clean(repo, pattern)


@pytest.mark.parametrize("committed", [b"one\n", b"one\r\n"])
@pytest.mark.parametrize(
    "setup",
    [
        "git config core.autocrlf true",
        "git config core.autocrlf input",
        "echo '* text=auto' > .gitattributes",
        "echo '*.py text eol=crlf' > .gitattributes",
    ],
)
def test_line_end_conversion(repo, setup, committed):
    repo.write("src/a.py", committed)
    repo.commit_all()
    before = fingerprint(repo)
    shell(repo, setup + "; touch -t 200101010000 src/a.py")
    assert fingerprint(repo) == before
    repo.write("src/a.py", b"one\r\ntwo\r\n")
    repo.write("src/new.py", b"new\r\n")
    edited = fingerprint(repo)
    for step in [
        "git add .",
        "git commit -m x",
        "touch -t 200101010000 src/*.py",
        "rm src/*.py; git restore .",
    ]:
        shell(repo, step)
        assert fingerprint(repo) == edited != before


def test_sha256(folder):
    folder.git("init", "--object-format=sha256")
    folder.init_git()
    shell(folder, "ln -s a.py src/link")
    untracked = fingerprint(folder)
    folder.commit_all()
    shell(folder, "touch -h -t 200101010000 src/a.py src/link")
    assert (fingerprint(folder), is_clean(folder)) == (untracked, True)
    folder.write("src/a.py", "edited")
    assert fingerprint(folder) != untracked


def test_two_worktrees_agree(repo):
    other = repo.root / "other"
    repo.git("worktree", "add", other)
    assert Watched(str(other), ["src/**"]).is_clean()
    (other / "src/a.py").write_text("edited")
    assert Watched(str(other), ["src/**"]).fingerprint() != fingerprint(repo)
    repo.write("src/a.py", "edited")
    repo.commit_all()
    assert Watched(str(other), ["src/**"]).fingerprint() == fingerprint(repo)
