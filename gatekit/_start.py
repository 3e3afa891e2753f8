"""Starts the hook process from one file of bytecode: finding each module takes longer than judging a call.

Like a .pyc that file is only a cache, and a module whose source has changed is imported the usual way.
Shims that users have committed run this file by its path, before gatekit can be imported, and call
`from_shim`. So its place, that name and the arguments are a stored format.
"""

import _imp
import _signal  # type: ignore[import-not-found]
import builtins
import marshal
import posix
import sys
from _frozen_importlib import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from types import ModuleType

_EXTENSIONS = ("_blake2", "_datetime", "_sha1", "_stat", "fcntl", "gc", "select")  # Of Python, for hooks.
_UNUSABLE = (OSError, ValueError, EOFError, TypeError)


def from_shim() -> None:
    """Judge the event on standard input, with the arguments that a shim has passed, and exit."""
    library, dependencies, version, state_home, *arguments = sys.argv[1:]
    if version != "1":  # A later gatekit's shim, which then gives the on_error reply.
        posix._exit(1)
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)  # If the host ignores it, no child's status is kept.
    libraries, package = [library, *dependencies.split(":")], f"{library}/gatekit"
    sys.path += libraries
    builtins.__import__ = importer = _Importer(bytecode_file(state_home, package), package)
    import gc

    gc.disable()
    from gatekit._hook.process import serve_shim

    serve_shim(libraries, arguments)
    try:
        if importer.is_stale:
            from gatekit._store.bytecode import save_bytecode

            save_bytecode(bytecode_file(state_home, package))
    finally:
        posix._exit(0)  # The reply is out, and tidying up would only cost time.


def bytecode_file(state_home: str, package: str) -> str:
    return f"{state_home}/python/code-{sys.implementation.cache_tag}-{posix.stat(package).st_ino}"


def _load_extension(name: str) -> None:
    """Load one from its usual place without a search. If it is not there, the usual import finds it."""
    if name in sys.builtin_module_names:
        _imp.exec_builtin(module := _imp.create_builtin(ModuleSpec(name, None)))
        sys.modules[name] = module
        return
    for folder in (each for each in sys.path if each.endswith("/lib-dynload")):
        try:
            spec = ModuleSpec(name, None, origin=f"{folder}/{name}{_imp.extension_suffixes()[0]}")
            _imp.exec_dynamic(module := _imp.create_dynamic(spec))
            sys.modules[name] = module
        except ImportError:
            pass


class _Importer:
    """Stands in for `__import__`. A finder would still pay for importlib's locks and specs.

    The file holds the index's length, the index, and each module's code, which is read only when needed.
    The index has a line for each module: its name, its source's place and change time, and where its code is.
    """

    def __init__(self, file: str, package: str) -> None:
        self._usual, self._package = builtins.__import__, package
        self._loaded: dict[str, ModuleType] = {}
        self._index = ""
        try:
            self._file = posix.open(file, posix.O_RDONLY)
            length = int.from_bytes(posix.read(self._file, 2))
            self._index, self._start = posix.read(self._file, length).decode(), 2 + length
        except _UNUSABLE:
            pass
        self.is_stale = "\ngatekit " not in self._index

    def __call__(
        self,
        name: str,
        globals: "Mapping[str, object] | None" = None,
        locals: "Mapping[str, object] | None" = None,
        fromlist: "Sequence[str] | None" = (),
        level: int = 0,
    ) -> "ModuleType":
        if name not in sys.modules:
            (_load_extension if name in _EXTENSIONS else self._load)(name)
        if fromlist and not level and (module := self._loaded.get(name)):
            names = vars(module)
            for missing in {*fromlist}.difference(names) if "__path__" in names else ():
                self._load(f"{name}.{missing}")
            if "__path__" not in names or names.keys() >= {*fromlist}:
                return module
        return self._usual(name, globals, locals, fromlist or (), level)

    def _load(self, name: str) -> None:
        """Load a module if the file has it, as it now is. If not, the usual import finds it."""
        if (line := self._index.find(f"\n{name} ")) < 0:
            return
        parent, _, own_name = name.rpartition(".")
        if parent and parent not in sys.modules:
            self(parent)
        if name in sys.modules:  # Its parent has imported it.
            return
        try:
            _, place, changed, offset, length = self._index[line : self._index.find("\n", line + 1)].split()
            source = f"{self._package}/{place}"
            if posix.stat(source).st_ctime_ns != int(changed):
                raise ValueError(source)
            code = marshal.loads(posix.pread(self._file, int(length), self._start + int(offset)))
        except _UNUSABLE:
            self.is_stale = True
            return
        module = sys.modules[name] = self._loaded[name] = type(sys)(name)
        module.__file__ = source
        if source.endswith("/__init__.py"):
            module.__path__ = [source.rpartition("/")[0]]
        exec(code, vars(module))
        if parent:
            setattr(sys.modules[parent], own_name, module)
