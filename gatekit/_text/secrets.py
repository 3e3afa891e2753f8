"""Masks what looks like a secret in a line of a file, and leaves enough to tell which line it is."""

import re

_LONGEST_LINE = 1000  # Well over what is shown, so that no secret is cut too short to be noticed.
# The first group of each is the part that stays.
_SECRETS = (
    r"""(?i)((?:pass|pwd|secret|token|key|auth|login|credential|bearer)[\w-]*["'\]]*[\s:=(,>]+)[^\s:=].*""",
    r"(\b[A-Z][A-Z0-9_]*=).+",  # A variable, as a shell or a `.env` file sets it.
    r"(://)[^\s/]+(?=@)",
    r"()(?:(?=[\w+/-]*\d)[\w+/-]{16,}|[A-Za-z]{20,})=*",
)


def without_secrets(line: str) -> str:
    line = line.strip()[:_LONGEST_LINE]
    for regex in _SECRETS:
        line = re.sub(regex, r"\1***", line)
    return line
