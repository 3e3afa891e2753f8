"""The examples in the manual, for tests to run."""

import re
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (REPOSITORY / page).read_text())


def files(page):
    """The blocks that a comment gives a file's name."""
    return dict(re.findall(r"(?ms)^<!-- file: (\S+) -->\n```\w*\n(.*?)^```", (REPOSITORY / page).read_text()))
