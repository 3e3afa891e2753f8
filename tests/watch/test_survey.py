"""Within one event, git is asked nothing twice."""

import shutil

import pytest

from gatekit._watch import index_file
from gatekit._watch.survey import Survey
from tests.watch.support import fingerprint, shell

REAL_GIT = shutil.which("git")


@pytest.fixture
def asked(repo):
    """Returns the subcommands that git has run since it was last called."""
    log = repo.home / "asked"
    repo.program("git", f'echo "$*" >> ~/asked; exec {REAL_GIT} "$@"')

    def take():
        lines = log.read_text().splitlines() if log.exists() else []
        log.write_text("")
        return sorted(line.partition("checkStat=default ")[2].split()[0] for line in lines)

    return take


@pytest.mark.parametrize(
    "watches",
    [
        [["src/**", "*.py", "pyproject.toml"], ["*.md"], ["src/deep/**", "!*.txt"]],
        [["src/**", "/README.md"], ["src/deep/**"], ["/README.md"]],
    ],
)
def test_different_watches_share_one_look(repo, asked, watches):
    repo.write("src/deep/b.py", "edited")
    apart, survey = [fingerprint(repo, *globs) for globs in watches], Survey()
    asked()
    assert [survey.files(str(repo.project), globs).fingerprint() for globs in watches] == apart
    assert asked() == ["diff-files", "hash-object", "ls-files"]


def test_a_wider_watch_is_not_answered_from_a_narrower_look(repo):
    repo.write("README.md", "edited")
    survey = Survey()
    assert survey.files(str(repo.project), ["src/**"]).is_clean()
    assert survey.files(str(repo.project), ["src/**", "/README.md"]).unstaged() == ["README.md"]
    assert survey.files(str(repo.project), ["*.md"]).unstaged() == ["README.md"]


def test_answers_about_an_earlier_index_are_not_used(repo):
    repo.write("README.md", "edited")
    survey = Survey()
    assert survey.files(str(repo.project), ["*.py"]).is_clean()
    shell(repo, "git add README.md")
    later = survey.files(str(repo.project), ["*.md"])
    assert (later.staged(), later.unstaged()) == (["README.md"], [])


def test_commits_are_asked_about_once(repo, asked):
    history = Survey().history(str(repo.project))
    for globs in (["*.py"], ["*.md"]):
        committed = history.fingerprint(history.resolve("HEAD"), globs, "")
    assert asked() == ["ls-tree", "rev-parse"]
    assert committed == fingerprint(repo, "*.md")


@pytest.mark.parametrize("globs", [["src/**"], ["*.py", "README.md"], ["**", "!deep", "b.py"]])
def test_a_pass_outlasts_the_growth_of_the_index(repo, monkeypatch, globs):
    shell(repo, "echo new > src/new.py; rm src/a.py; chmod +x src/deep/b.py; git add src/deep")
    in_a_short_one = fingerprint(repo, *globs)
    monkeypatch.setattr(index_file, "_SHORT_BYTES", 0)
    assert fingerprint(repo, *globs) == in_a_short_one
