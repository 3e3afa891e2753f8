"""The installer's only writes. Each leaves a file whole: as it was, or as it should be."""

import contextlib
import os
import stat
from collections.abc import Iterable
from pathlib import Path


def draft_of(path: Path) -> Path:
    """A fixed name, so that recovery can find one that a crash left. The lock keeps out a second writer."""
    return path.with_name(f".{path.name}.gatekit-draft")


def put(path: Path, data: bytes | None, mode: int | None = None) -> None:
    """None deletes. An existing file keeps its mode and owner; `mode` is for a new one."""
    draft = draft_of(path)
    draft.unlink(missing_ok=True)
    if data is None:
        path.unlink(missing_ok=True)
        return
    old = path.stat() if path.exists() else None
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with open(
            os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old else mode or 0o666), "wb"
        ) as file:
            file.write(data)
            file.flush()
            if old:
                with contextlib.suppress(PermissionError):
                    os.fchown(file.fileno(), old.st_uid, old.st_gid)
                os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
            os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise


def append_line(path: Path, line: bytes) -> None:
    with open(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), "ab") as file:
        size = os.fstat(file.fileno()).st_size
        is_torn = size and os.pread(file.fileno(), 1, size - 1) != b"\n"
        file.write((b"\n" if is_torn else b"") + line + b"\n")
        file.flush()
        os.fsync(file.fileno())


def remove_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with contextlib.suppress(OSError):
            folder.rmdir()
