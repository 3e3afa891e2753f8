"""Reads a repository's files as untrusted data: within bounds, skipping what is malformed."""

import io
import json
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from gatekit_installer._editing.formats import FORMATS, FormatError
from gatekit_installer._editing.parsed import table
from gatekit_installer._system.git import project_files

MAX_BYTES = 512 * 1024
_MAX_TOTAL_BYTES = 16 * 1024 * 1024
_MAX_WALKED = 200_000
_NOT_SOURCES = {
    *("docs", "doc", "node_modules", "vendor", "third_party"),
    *("dist", "build", "target", "venv", "__pycache__"),
}


class Folder:
    """The root of a project, or a folder in it. Names are relative to the folder."""

    def __init__(self, root: Path, parent: "Folder | None" = None, path: str = "") -> None:
        self.root, self.path = root, path
        self.top: Folder = parent or self
        self.warnings: list[str] = parent.warnings if parent else []
        self._texts: dict[str, str] = {}
        self._budget = _MAX_TOTAL_BYTES
        self.files: list[str]
        if parent:
            self.files = [name[len(path) + 1 :] for name in parent.files if name.startswith(f"{path}/")]
        else:
            self.files = sorted(filter(str.isprintable, {*(project_files(root) or _walk(root))}))

    def inner(self, path: str) -> "Folder":
        return Folder(self.root, self.top, self.cite(path))

    def cite(self, name: str) -> str:
        """Return a file's name relative to the project's root."""
        return f"{self.path}/{name}" if self.path else name

    @cached_property
    def sources(self) -> list[PurePosixPath]:
        """The files that are not hidden, generated, vendored or documentation."""
        files = map(PurePosixPath, self.files)
        return [file for file in files if not any(p in _NOT_SOURCES or p[0] == "." for p in file.parts)]

    def has(self, name: str) -> bool:
        return os.path.isfile(self.root / self.cite(name))

    def has_folder(self, name: str) -> bool:
        return os.path.isdir(self.root / self.cite(name))

    def first(self, *names: str) -> str:
        """Return the first of `names` that is a file here, or "" if none is."""
        return next(filter(self.has, names), "")

    def matching(self, pattern: str) -> list[str]:
        """Return the files whose whole name matches a regex."""
        return [*filter(re.compile(pattern).fullmatch, self.files)]

    def text(self, name: str) -> str:
        """Return a file's text with Unix line ends, or "" if it is missing or cannot be read."""
        if name not in self._texts:
            content = io.BytesIO(self._read(name) if self.has(name) else b"")
            text = io.TextIOWrapper(content, "utf-8-sig", errors="replace").read()
            if "\0" in text:
                self.skip(name, "is not UTF-8 text")
            self._texts[name] = "" if "\0" in text else text
        return self._texts[name]

    def toml(self, name: str) -> dict[str, Any]:
        return self._parse(name, "TOML", tomllib.loads)

    def json(self, name: str) -> dict[str, Any]:
        return self._parse(name, "JSON", json.loads)

    def jsonc(self, name: str) -> dict[str, Any]:
        """Parse JSON that may have comments and trailing commas."""
        return self._parse(name, "JSON", FORMATS["jsonc+commas"].parse)

    def yaml(self, name: str) -> dict[str, Any]:
        """Parse a YAML file. Every scalar is a string, and tags mean nothing."""
        return self._parse(name, "YAML", _load_yaml)

    def line_of(self, name: str, pattern: str) -> int | None:
        """Return the number of the first line that matches a regex."""
        text = self.text(name)
        found = re.search(pattern, text, re.MULTILINE)
        return text.count("\n", 0, found.start()) + 1 if found else None

    def skip(self, name: str, why: str) -> None:
        if (warning := f"skipped {self.cite(name)}, which {why}") not in self.warnings:
            self.warnings.append(warning)

    def _read(self, name: str) -> bytes:
        file = Path(os.path.realpath(self.root / self.cite(name)))
        if not file.is_relative_to(os.path.realpath(self.root)):
            self.skip(name, "leads out of the project")
            return b""
        try:
            with file.open("rb") as stream:
                content = stream.read(min(MAX_BYTES, self.top._budget) + 1)
        except OSError:
            self.skip(name, "cannot be read")
            return b""
        if len(content) > min(MAX_BYTES, self.top._budget):
            self.skip(name, "is too large")
            return b""
        self.top._budget -= len(content)
        return content

    def _parse(self, name: str, kind: str, load: Callable[[str], object]) -> dict[str, Any]:
        try:
            return table(load(text)) if (text := self.text(name)).strip() else {}
        except (ValueError, FormatError, RecursionError):
            self.skip(name, f"is not valid {kind}")
            return {}


def _load_yaml(text: str) -> object:
    import yaml

    try:
        # The loader written in C overflows its stack on deep nesting.
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError from error


def _walk(root: Path) -> Iterator[str]:
    count = 0
    for folder, inner, names in os.walk(root):
        inner[:] = [name for name in inner if name == ".github" or name[0] != "."]
        inner[:] = [name for name in inner if name == "docs" or name not in _NOT_SOURCES]
        yield from (os.path.relpath(os.path.join(folder, name), root) for name in names)
        if (count := count + len(names)) > _MAX_WALKED:
            return
