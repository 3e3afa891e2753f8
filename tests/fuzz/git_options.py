"""Options of git and gh: read as git's own parser reads them, and alike in each of gh's spellings."""

import functools
import shlex
from pathlib import Path

from gatekit._shell import scan
from gatekit._shell.git import git_command
from tests.shell.test_git_options import SUBCOMMANDS, Git, assert_read_as_by_git

SEEDS = [f"{name},-q,--no-quiet,a,--,-b" for name in SUBCOMMANDS]
SEEDS += ["commit,-anm,a,--amen,--mess=b", "push,-fu,origin,--force-with-l=a,--no-force", "switch,-cf"]
TOKENS = [",-", ",--", ",--no-", ",--,", ",--end-of-options", "=", "verify", "message", "force", "dry-run"]
git_in = functools.cache(Git)


def check(text):
    if "\0" in text or "\r" in text:  # Git's output is read with universal newlines.
        return
    subcommand, *words = text.split(",")
    # `rev-parse --parseopt` hands on `--end-of-options`, and prints help for these.
    if subcommand in SUBCOMMANDS and not any(
        word.startswith(("--end", "--help", "--git-")) for word in words
    ):
        assert_read_as_by_git(git_in(Path.cwd()), subcommand, words)
    attached = [[f"-t{text}"], [f"-dt={text}"]] if text and text[0] != "=" else []
    for spelling in (["--title", text], [f"--title={text}"], ["-t", text], *attached):
        command = git_command(scan(shlex.join(["gh", "pr", "create", *spelling, "--base", "main"]))[0])
        assert (command.values("--title"), command.value("-B"), command.action()) == ([text], "main", "pr")
