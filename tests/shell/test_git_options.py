"""How git's options are read, with real git as the oracle."""

import functools
import os
import random
import re
import shlex
import shutil
import subprocess
from collections import Counter

import pytest

from gatekit._shell import scan
from gatekit._shell.git import git_command
from gatekit._shell.known.git import OPTIONS, PR_COMMANDS

ROUNDS = int(os.environ.get("GATEKIT_TEST_ROUNDS", "1"))
NEWEST_LISTED = (2, 56)
SUBCOMMANDS = [
    name for name in OPTIONS if OPTIONS[name] and name not in ("stash", "worktree", *PR_COMMANDS.values())
] + ["stash push"]
# A line of git's help: the short name, the long one, and what follows if it takes a value.
HELP_LINE = re.compile(
    r"^    (?=-)(?:-(\w)\b(?:, )?)?(?:--(?:\[no-\])?([\w-]+))?(\[| [<(.\[]| \w\S*(?=  |$))?", re.MULTILINE
)
VALUES = ("x", "-n", "--dry-run", "--", "a=b", "--no-verify")


class Git:
    def __init__(self, folder):
        self.folder = folder
        self.env = {"PATH": os.path.dirname(shutil.which("git")), "HOME": str(folder), "GIT_EDITOR": ":"}
        self.env |= {
            f"GIT_{who}_{what}": "a" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
        }
        self.env["GIT_CONFIG_NOSYSTEM"] = "1"
        self.options_of = functools.cache(self._options_of)
        self.run("init")

    def run(self, *words, stdin=""):
        return subprocess.run(
            ["git", *words], cwd=self.folder, env=self.env, input=stdin, capture_output=True, text=True
        )

    def output(self, *words, stdin=""):
        """With its line ends as they are."""
        command, data = ["git", *words], stdin.encode()
        return subprocess.check_output(command, cwd=self.folder, env=self.env, input=data).decode()

    def _options_of(self, subcommand):
        """Return (short name, long name, mark) for each option in git's own help."""
        done = self.run(*subcommand.split(), "--help-all")
        found = HELP_LINE.findall(done.stdout + done.stderr)
        return [
            (short, long, {"": "", "[": "?"}.get(value, "=")) for short, long, value in found if short or long
        ]


@pytest.fixture
def git(tmp_path):
    return Git(tmp_path)


def read(*words):
    return git_command(scan(shlex.join(["git", *words]))[0])


def spell(rng, options):
    """Return the words for one use of an option, or for a cluster, in any of the ways that git may take."""
    short, long, mark = rng.choice(options)
    value = rng.choice(VALUES)
    if short and (not long or rng.random() < 0.5):
        flags = [letter for letter, _, its_mark in options if letter and not its_mark]
        word, attached = "-" + "".join(rng.sample(flags, min(len(flags), rng.randrange(3)))) + short, value
    else:
        if rng.random() < 0.2:
            long, mark = long[3:] if long.startswith("no-") else f"no-{long}", ""
        word, attached = "--" + long[: rng.choice([None, rng.randint(1, len(long))])], f"={value}"
    return rng.choice([[word + attached], [word, value]]) if mark else [word]


def listed_options(git, subcommand):
    options = git.options_of(subcommand)
    if tuple(map(int, re.findall(r"\d+", git.run("version").stdout)[:2])) > NEWEST_LISTED:
        options = [each for each in options if each[1] in OPTIONS.get(subcommand, "")]
    return options


def assert_read_as_by_git(git, subcommand, words):
    """Return whether git accepts them. `git rev-parse --parseopt` is its parser, and prints each in full."""
    options = listed_options(git, subcommand)
    longs = [long for _, long, _ in options]
    # Where `--no-merged` is an option of its own, `--merged` has no negation, which "!" says.
    lines = [
        ",".join(filter(None, (short, long))) + mark + "!" * (f"no-{long}" in longs) + " help"
        for short, long, mark in options
    ]
    done = git.run(
        "rev-parse", "--parseopt", "--stuck-long", "--", *words, stdin="\n".join(["x", "--", *lines])
    )
    if done.returncode:
        return False
    printed = shlex.split(done.stdout)[2:]
    expected, operands = {}, printed[printed.index("--") + 1 :]
    for word in printed[: printed.index("--")]:
        name, value = word.partition("=")[::2] if word.startswith("--") else (word[:2], word[2:])
        name = name.replace("--no-no-", "--")
        expected.pop(name.replace("--no-", "--") if "--no-" in name else f"--no-{name[2:]}", None)
        expected.setdefault(name, []).append(value)
    ours = read(*subcommand.split(), *words)
    assert {name: ours.values(name) for name in ours.options} == expected, words
    assert ours.operands[subcommand.count(" ") :] == operands, words
    return True


@pytest.mark.parametrize("subcommand", SUBCOMMANDS)
def test_words_are_read_as_gits_own_parser_reads_them(git, subcommand):
    options, rng, accepted = listed_options(git, subcommand), random.Random(subcommand), 0
    for _ in range(24 * ROUNDS):
        parts = [spell(rng, options) for _ in range(rng.randint(1, 3))]
        parts += rng.sample([["a"], ["b"], ["-"], ["--"]], rng.randrange(3))
        words = [word for part in rng.sample(parts, len(parts)) for word in part]
        accepted += assert_read_as_by_git(git, subcommand, words)
    assert accepted > 8 * ROUNDS


def test_a_commit_does_what_is_read_from_its_words(git):
    names = ("message", "no-verify", "dry-run", "amend", "short", "quiet", "all", "untracked-files")
    options = [each for each in git.options_of("commit") if each[1] in names or each[1] == "verify"]
    options = [("" if short not in "mnqau" else short, long, mark) for short, long, mark in options]
    (hook := git.folder / ".git/hooks/pre-commit").write_text("#!/bin/sh\necho hooked\n")
    hook.chmod(0o755)
    git.run("commit", "--allow-empty", "-m", "first")
    rng, seen, before = random.Random(0), Counter(), git.run("log", "--format=%s").stdout.splitlines()
    for number in range(80 * ROUNDS):
        words = ["commit", "--allow-empty", "-m", f"n{number}"]
        words += [word for _ in range(rng.randint(1, 3)) for word in spell(rng, options)]
        done, ours = git.run(*words), read(*words)
        if "error:" in done.stderr or "fatal:" in done.stderr or "Aborting" in done.stderr:
            continue
        after = git.run("log", "--format=%s").stdout.splitlines()
        assert ours.action() == ("commit" if after != before or "hooked" in done.stderr else ""), words
        if after != before:
            assert ours.has("-n") == ("hooked" not in done.stderr), words
            assert ours.has("--amend") == (len(after) == len(before)), words
            assert "\n\n".join(ours.values("-m")) == git.run("log", "-1", "--format=%B").stdout.strip(), words
        seen.update([ours.action(), *ours.options])
        before = after
    assert min(seen[each] for each in ("", "commit", "--no-verify", "--amend")) > 2


def test_a_negation_is_answerable_and_the_later_word_wins():
    assert read("commit", "--edit", "--no-ed").options.keys() == {"--no-edit"}
    assert not read("commit", "--no-edit", "-e").has("--no-edit")
    assert read("commit", "-ma", "--no-message", "--mess", "b", "-mc").values("-m", "--message") == ["b", "c"]


def test_values_come_as_parsed_words():
    command = scan('gh pr create -b "$(cat a)" --title=$T -B=main')[-1]
    body, title, base = git_command(command).words_of("--title", "--base", "--body")
    assert (len(body.substitutions), title.text, title.expansions, base.text) == (1, "$T", 1, "main")
