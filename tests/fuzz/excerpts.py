"""JSON and TOML excerpts: an edit through one gives the bytes, or the refusal, of one on the whole text."""

import random
from unittest import mock

from gatekit_installer._editing import snapshots
from gatekit_installer._editing.formats import FORMATS, FormatError, json_excerpt, key_paths
from gatekit_installer._editing.merge import Document
from tests.formats.documents import random_document
from tests.formats.test_excerpts import random_edit
from tests.fuzz import json_editor

SEEDS = [random_document(random.Random(seed), name) for seed in range(20) for name in ("jsonc", "toml")]
SEEDS += [
    '[a]\nl = [\n["b"]\n]\n[b.c]\n[[d]]\n[e]\ns = """\n[a]\n"""\n',
    '{"a":{"b":1,"c":"}"},"d":[2],"e":3}',
]
TOKENS = [
    *json_editor.TOKENS,
    "\n[a]\n",
    "\n[[b]]\n",
    "[a.b]",
    "a.b=1\n",
    '"""',
    "'''",
    "\n#",
    "={}",
    "\ufeff",
]


@mock.patch.object(snapshots, "WORTH_FOLDING", 0)
@mock.patch.object(json_excerpt, "WORTH_FOLDING", 0)
def check(text):
    for name in ("jsonc+commas", "toml"):
        try:
            FORMATS[name].parse(text)
        except FormatError:
            continue
        check_edits(name, text)


def check_edits(name, text):
    document, chance = Document(text.encode(), name), random.Random(text)
    for step in range(3):
        edit, *arguments = random_edit(chance, document.data, f"é{step}")
        whole, refusal = attempt(getattr(FORMATS[name], edit), text, *arguments)
        assert attempt(getattr(document, edit), *arguments)[1] == refusal, (edit, arguments)
        text = text if refusal else whole
        assert document.text == text, (edit, arguments)
        assert key_paths.same(document.data, FORMATS[name].parse(text)), (edit, arguments)


def attempt(edit, *arguments):
    try:
        return edit(*arguments), None
    except FormatError as error:
        return None, str(error)
