"""Finds the formatters that a project uses, as commands that take the names of files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gatekit_installer._init.finder.environments import in_environment, node_manager, node_packages
from gatekit_installer._init.folder import Folder

# Files in which a project names the tools that it runs.
_SETTINGS = (
    *("pyproject.toml", ".pre-commit-config.yaml", ".golangci.yml", ".golangci.yaml"),
    *("Makefile", "justfile", "tox.ini", "AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md"),
)
_SCRIPTS = ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts")
# Those that one file calls for: that file, the command, and the endings of the files that it formats.
_BY_FILE = (
    ("mix.exs", "mix format", ("ex", "exs")),
    ("build.zig", "zig fmt", ("zig",)),
    ("pubspec.yaml", "dart format", ("dart",)),
    (".clang-format", "clang-format -i", ("c", "h", "cc", "cpp", "hpp")),
)


@dataclass(frozen=True)
class Formatter:
    command: str
    endings: tuple[str, ...]
    source: str
    """The file that shows that the project uses it."""


def find_formatters(folder: Folder) -> list[Formatter]:
    """Return at most one formatter for each language, going by the files at the project's root."""
    by_file = [Formatter(command, endings, folder.first(file)) for file, command, endings in _BY_FILE]
    choices = [_python(folder), _node(folder), _go(folder), _rust(folder), *([each] for each in by_file)]
    return [found for each in choices if (found := next((one for one in each if one.source), None))]


def _naming(folder: Folder, pattern: str) -> str:
    return next((file for file in _SETTINGS if re.search(pattern, folder.text(file))), "")


def _python(folder: Folder) -> Iterator[Formatter]:
    # Without --force-exclude, ruff formats a file that it is given even if the project excludes it.
    ruff, black = in_environment(folder, "ruff format --force-exclude"), in_environment(folder, "black")
    endings = ("py", "pyi")
    yield Formatter(ruff, endings, _naming(folder, r"\bruff[ .-]format\b"))
    yield Formatter(black, endings, _naming(folder, r"""\[tool\.black\]|id: black\b|["']black[\["'<>=~]"""))
    yield Formatter(
        ruff, endings, folder.first("ruff.toml", ".ruff.toml") or _naming(folder, r"\[tool\.ruff\b")
    )


def _node(folder: Folder) -> Iterator[Formatter]:
    needed = node_packages(folder)
    # Not npx, which downloads a package of that name if none is installed.
    start = "yarn " if node_manager(folder) == "yarn" else "node_modules/.bin/"
    for name, command in {
        "prettier": "prettier --write",
        "@biomejs/biome": "biome format --write --no-errors-on-unmatched",
    }.items():
        yield Formatter(start + command, (*_SCRIPTS, "css"), "package.json" if name in needed else "")
    yield Formatter("deno fmt", _SCRIPTS, folder.first("deno.json", "deno.jsonc"))


def _go(folder: Folder) -> Iterator[Formatter]:
    if folder.has("go.mod"):
        yield Formatter("gofumpt -w", ("go",), _naming(folder, r"\bgofumpt\b"))
        yield Formatter("gofmt -w", ("go",), "go.mod")


def _rust(folder: Folder) -> Iterator[Formatter]:
    # rustfmt does not read Cargo.toml, and `cargo fmt` formats every file.
    edition = re.search(r'(?m)^(?:package\.)?edition *= *"(\d{4})"', folder.text("Cargo.toml"))
    command = f"rustfmt --edition {edition[1]}" if edition else "rustfmt"
    yield Formatter(command, ("rs",), folder.first("Cargo.toml"))
