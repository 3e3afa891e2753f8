"""What `echo` and `printf` write: a text that is called exact is the one that bash prints.

An input is a list of words. Each is quoted, so bash runs nothing but that one builtin.
"""

import shlex
import shutil
import subprocess

from gatekit._shell import scan
from gatekit._shell.literal import Literals

SEEDS = ["a,b", "-n,a", "-e,a\\tb\\n", "%s\\n,a,b", "%b %%,a\\n", "--,%d\\n,7", "-ne,-E,\\x41"]
SEEDS += ["-e,\\1 \\0101 \\033[m \\' \\?", "-e,a\\cb", "%b,\\101\\0101", "a\\cb", "%d %d,010", "-v,a,b"]
TOKENS = [
    "%s",
    "%b",
    "%d",
    "%%",
    "\\n",
    "\\\\",
    "\\0",
    "\\x4",
    "\\u00e9",
    "\\c",
    "\\'",
    '\\"',
    "-e,",
    "-n,",
    "--,",
]
BASH = shutil.which("bash")


def check(text):
    if any(character in text for character in "\0\1\x7f"):
        return  # bash drops the first of these, and uses the others as its own marks.
    for program in ("echo", "printf"):
        line = shlex.join([program, *text.split(",")])
        ours = Literals(lambda _: None).printed_by(scan(line)[0].words, None)
        if ours and ours.is_exact:
            done = subprocess.run(
                [BASH, "--norc", "-c", line], env={"LC_ALL": "C.UTF-8"}, capture_output=True
            )
            if done.returncode == 0 and not done.stderr and is_text(done.stdout):
                assert ours.text == done.stdout.decode(), program


def is_text(data):
    return b"\0" not in data and data.decode(errors="ignore").encode() == data
