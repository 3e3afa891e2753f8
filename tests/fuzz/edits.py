"""What an edit writes: a patch made by difflib gives the new text, and the changed lines add up.

An input is a file's old text, a `|`, and its new text.
"""

import difflib
from collections import Counter

from gatekit._model.edits import written
from gatekit._text.changes import FileChange
from gatekit._text.patch_edits import patch_edits
from gatekit_installer._hosts.codex.scripts import patch_for

SEEDS = ["a\nb\nc\n|a\nB\nc\nd\n", "|new\n", "a\n\n\nb\n|b\n\na\n", "*** Update File: f\n@@ a\n-b\n+c\n|"]
TOKENS = ["\n", "\n\n", "\r\n", "|", "@@", "*** ", "Add File: ", "Move to: ", "End of File", "\n+", "\n-"]


def check(text):
    for edit in patch_edits(text):
        (change := FileChange("f", text)).apply(edit)
        change.added()
    old, _, new = text.replace("\r", "").replace("\ufeff", "").partition("|")
    before, after = ([f"{line}\n" for line in each.split("\n")] for each in (old, new))
    change = FileChange("f", "".join(before))
    change.apply(written("f", "".join(after).replace("\n", "\r\n")))
    assert_lines_add_up(change, before, after)
    # With every line as context, a hunk fits in one place only.
    diff = "".join([*difflib.unified_diff(before, after, n=len(text))][2:])
    for description, start in (
        ({"type": "update", "unified_diff": diff or "@@ -1 +1 @@\n " + before[0]}, before),
        ({"type": "add", "content": "".join(after)}, []),
    ):
        (edit,) = patch_edits(patch_for({"f": description}))
        (change := FileChange("f", "".join(start))).apply(edit)
        assert (change.after, change.is_exact) == ("".join(after), True)
        assert_lines_add_up(change, start, after)


def assert_lines_add_up(change, before, after):
    for found, own, other in ((change.added(), after, before), (change.removed(), before, after)):
        assert Counter(f"{line.text}\n" for line in found) == Counter(own) - Counter(other)
        assert all(own[line.number - 1] == f"{line.text}\n" for line in found)
