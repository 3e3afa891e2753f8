"""Imports point one way: installer, then shims, then the runtime."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def imports_of(folder):
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "allowed"),
    [("gatekit", {"gatekit"}), ("shims", {"gatekit", "gatekit_shims"})],
)
def test_no_package_imports_one_above_it(folder, allowed):
    assert {name for name in imports_of(folder) if name.startswith("gatekit")} == allowed
