"""The shortcut for lines that only look agrees with the shell scanner."""

import random

from gatekit._shell import scan
from gatekit._shell.git import git_command
from gatekit_installer._init.finder.testing import runs_tests
from gatekit_installer._replay.looking import only_looks

STARTS = ("cat", "sed -n", "sed", "git log", "git", "rg", "cd", "echo", "catalog", "lsof", "pytest", "rm")
WORDS = (
    *(
        "a.py",
        "a.py",
        "-n",
        "'1,9p'",
        '"a b"',
        "2>&1",
        "2>/dev/null",
        "commit",
        "pytest",
        "-i",
        "'-i'",
        "-ni",
    ),
    *("''-i", '"-"i', "--in-place", "> a", ">a", "2>a", "2>/dev/null.py", "$(rm a)", '"$(rm a)"', "`rm a`"),
    *("<(rm a)", "'; rm a'", "\nrm a", "& rm a", "\\' ; rm a ; \\'", "#' \nrm a #'", "{-i,a}"),
)


def assert_changes_nothing(line):
    for command in scan(line):
        kinds = [*command.kinds, *(kind for _, each in command.redirects for kind in each)]
        git = git_command(command)
        assert "edit" not in kinds, line
        assert not (git and (git.action() or command.rewrites_tree)), line
        assert not runs_tests((*command.forms[-1],)), line


def test_a_line_that_only_looks_changes_nothing_and_runs_no_tests():
    chance, looking = random.Random(0), 0
    for _ in range(20_000):
        commands = (
            " ".join([chance.choice(STARTS), *chance.choices(WORDS, k=chance.randrange(3))])
            for _ in range(chance.randint(1, 2))
        )
        if not only_looks(line := chance.choice([" && ", "|", "; ", " || "]).join(commands)):
            continue
        looking += 1
        assert_changes_nothing(line)
    assert looking > 1000
