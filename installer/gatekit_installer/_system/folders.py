"""The current folder and the user's own, and the one spelling by which a path is known here."""

import os
from pathlib import Path

from gatekit._facade.store import files, resolve


def real_path(path: str | os.PathLike[str]) -> Path:
    """Return the path without symlinks, and in the letter case and Unicode form that its disk has."""
    return Path(resolve(os.path.realpath(path)))


def current_folder() -> Path:
    return real_path(os.getcwd())


def home_folder() -> Path:
    """Return the user's home folder, or raise OSError."""
    return Path(files.home() or "/")


def xdg_home(variable: str, default: str) -> Path:
    value = os.environ.get(variable, "")
    return Path(value) if os.path.isabs(value) else home_folder() / default
