"""Notebooks: cells are those that `json` finds, and an edit changes one cell and no other."""

import json

from gatekit._model.edits import CellEdit
from gatekit._text.notebooks import cells_of, with_cell

SEEDS = ['{"cells":[{"id":"a","source":["x\\n","y"]},{"source":"z"}]}', '{"cells":[]}', "print(1)\n"]
TOKENS = ['"cells":', '"source":', '"id":', '"cell-0"', "[", "{", "null", "\\ud83d", "1e999", "NaN", "\ufeff"]


def check(text):
    if (cells := cells_of(text)) is not None:
        assert [source for _, source in cells] == ["".join(c["source"]) for c in json.loads(text)["cells"]]
    sources = [source for _, source in cells or ()]
    assert [source for _, source in cells_of(with_cell(text, CellEdit("", "new", inserts=True)))] == [
        "new",
        *sources,
    ]
    parts = text.split(",")
    for ascii_only in (True, False):
        saved = [{"id": f"id{at}", "source": each.splitlines(keepends=True)} for at, each in enumerate(parts)]
        notebook, last = json.dumps({"cells": saved}, ensure_ascii=ascii_only), len(parts) - 1
        for name in (f"id{last}", f"cell-{last}"):
            for inserts, expected in ((False, [*parts[:-1], text]), (True, [*parts, text])):
                edited = with_cell(notebook, CellEdit(name, text, inserts=inserts))
                assert [source for _, source in cells_of(edited)] == expected
