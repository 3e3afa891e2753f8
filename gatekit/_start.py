"""Starts the hook process from one file of bytecode: finding each module takes longer than judging a call.

Like a .pyc that file is only a cache, and a module whose source has changed is imported the usual way.
Shims that users have committed call `from_shim`, so its name and its arguments are a stored format.
"""

import builtins
import gc
import marshal
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from types import ModuleType

_PACKAGE = __file__.rpartition("/")[0]
_UNUSABLE = (OSError, ValueError, EOFError, TypeError)


def from_shim() -> None:
    library, dependencies, version, state_home, *arguments = sys.argv[1:]
    if version != "1":  # A later gatekit's shim, which then gives the on_error reply.
        posix._exit(1)
    gc.disable()
    sys.path += dependencies.split(":")
    builtins.__import__ = importer = _Importer(_bytecode_file(state_home))
    from gatekit._hook import serve_shim

    serve_shim([library, *dependencies.split(":")], arguments)
    try:
        if importer.is_stale:
            save_bytecode(state_home)
    finally:
        posix._exit(0)  # The reply is out, and tidying up would only cost time.


def save_bytecode(state_home: str) -> None:
    from gatekit import _files

    _files.replace(_bytecode_file(state_home), b"")  # First, so that no work is done where it cannot be kept.
    from importlib.machinery import SourceFileLoader
    from pathlib import Path

    index, code = {}, b""
    for file in Path(_PACKAGE).rglob("*.py"):
        parts = file.relative_to(_PACKAGE).with_suffix("").parts
        if parts[0] not in ("_api", "_policy", "_types"):  # Off the hot path.
            name, changed = ".".join(["gatekit", *parts]).removesuffix(".__init__"), file.stat().st_ctime_ns
            module = marshal.dumps(SourceFileLoader(name, str(file)).get_code(name))
            index[name] = (str(file), changed, len(code), len(module))
            code += module
    head = marshal.dumps(index)
    _files.replace(_bytecode_file(state_home), len(head).to_bytes(2) + head + code)


class _Importer:
    """Stands in for `__import__`. A finder would still pay for importlib's locks and specs.

    The file holds the index's length, the index, and each module's code, which is read only when needed.
    """

    def __init__(self, file: str) -> None:
        self._usual = builtins.__import__
        self._index: dict[str, tuple[str, int, int, int]] = {}
        try:
            self._file = posix.open(file, posix.O_RDONLY)
            length = int.from_bytes(posix.read(self._file, 2))
            self._index, self._start = dict(marshal.loads(posix.read(self._file, length))), 2 + length
        except _UNUSABLE:
            pass
        self.is_stale = not self._index

    def __call__(
        self,
        name: str,
        globals: "Mapping[str, object] | None" = None,
        locals: "Mapping[str, object] | None" = None,
        fromlist: "Sequence[str] | None" = (),
        level: int = 0,
    ) -> "ModuleType":
        if name.startswith("gatekit") and not level:
            for each in (name, *[f"{name}.{inner}" for inner in fromlist or ()]):
                if each in self._index and each not in sys.modules:
                    self._load(each)
        return self._usual(name, globals, locals, fromlist or (), level)

    def _load(self, name: str) -> None:
        parent, _, own_name = name.rpartition(".")
        if parent not in sys.modules:
            self(parent)
        if name in sys.modules:
            return
        source, changed, offset, length = self._index[name]
        try:
            if not source.startswith(f"{_PACKAGE}/") or posix.stat(source).st_ctime_ns != changed:
                raise ValueError(source)
            code = marshal.loads(posix.pread(self._file, length, self._start + offset))
        except _UNUSABLE:
            self.is_stale = True
            return
        module = sys.modules[name] = type(sys)(name)
        module.__file__ = source
        if source.endswith("/__init__.py"):
            module.__path__ = [source.rpartition("/")[0]]
        exec(code, vars(module))
        setattr(sys.modules[parent], own_name, module)


def _bytecode_file(state_home: str) -> str:
    return f"{state_home}/python/code-{sys.implementation.cache_tag}-{posix.stat(_PACKAGE).st_ino}"
