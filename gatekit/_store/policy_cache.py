"""The compiled policy, kept on this machine and renewed when its source or the compiler changes."""

import time

from gatekit._model.errors import CannotJudgeError
from gatekit._store.install import Install, cache_folder
from gatekit._store.receipts import keep_copy
from gatekit._system import files
from gatekit._system.paths import resolve
from gatekit._text import json
from gatekit._text.paths import parent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import stat_result
    from typing import Any

    from gatekit._model.policy import Policy

_VERSION = 1
_EARLIEST_TRUE_TIME = 10**9  # Reproducible builds give every file one time, in 1970 or 1980.
_PACKAGE = parent(parent(__file__))


def current_policy(
    install: Install, *, stamp_at_once: bool = False, only_looks: bool = False
) -> "tuple[Policy, str]":
    """Return the policy in force. If that is the last good one, also return what is wrong with the file.

    With `only_looks` the cache stays as it is, since the hooks may run another copy of gatekit. But if this
    very copy has made it and has changed since, it is renewed: a shim cannot tell, and would disagree.
    """
    file, host = install.policy_file, install.host
    status = files.stat(file)  # Before reading, so that an edit in between leaves the stamp out of date.
    try:
        on_disk = files.read_regular(file).decode("latin-1")  # So that any bytes can be kept as JSON.
    except OSError:
        on_disk = None
    folder = cache_folder(file)
    cached = _read(f"{folder}/{host}.json")
    is_by_this_compiler = _is_by_this_compiler(cached, install.command)
    is_upgraded = not is_by_this_compiler and cached.get("by") == [install.command, _PACKAGE]
    is_current = is_by_this_compiler and cached.get("seen", False) == on_disk
    if not is_current:
        cached = _compile(install, on_disk, cached.get("good"))
        if not _is_by_this_compiler(cached, install.command):
            return cached["policy"], cached["problem"]  # This process has outlived an upgrade.
    if only_looks and not is_upgraded:
        return cached["policy"], cached["problem"]
    try:
        if not is_current:
            _remove_other_stamps(folder, host, cached["policy"]["digest"])
            _keep_filter(f"{folder}/{host}", cached["policy"])
            files.replace(f"{folder}/{host}.json", json.dumps(cached))
            # An upgrade makes the package's folder newer than the compiled policy, which shims look for.
            files.link(f"{folder}/{host}.compiler", _PACKAGE)
            keep_copy(install.file(".json"))
        if status and not cached["problem"] and _can_be_stamped(status, at_once=stamp_at_once):
            _stamp(f"{folder}/{host}", cached["policy"]["digest"], file, status)
    except OSError:
        pass  # Slower, but as right: every hook compiles the policy.
    return cached["policy"], cached["problem"]


def _read(path: str) -> "dict[str, Any]":
    try:
        cached: dict[str, Any] = json.loads(files.read(path))
        return cached if cached["version"] == _VERSION and cached["policy"]["digest"] else {}
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return {}


def _is_by_this_compiler(cached: "dict[str, Any]", command: str) -> bool:
    sources = cached.get("compiler")
    if cached.get("by") != [command, _PACKAGE] or not isinstance(sources, dict):
        return False
    return files.change_times(sources) == [*sources.values()]


def _compile(install: Install, on_disk: str | None, last_good: str | None) -> "dict[str, Any]":
    from gatekit._policy import PolicyError, compile_policy, compiler_files, decode_source, read_source

    file, problem = install.policy_file, ""
    try:
        source = read_source(file) if on_disk is None else decode_source(on_disk.encode("latin-1"), file)
        policy, last_good = compile_policy(source, file, install.host, install.command), source
    except PolicyError as error:
        problem = str(error)
        try:
            if last_good is None:
                raise
            policy = compile_policy(last_good, file, install.host, install.command)
        except PolicyError:
            raise CannotJudgeError(
                "the policy is broken", f", and the user must mend it: {problem}"
            ) from None
    kept = {"seen": on_disk, "good": last_good, "problem": problem, "policy": policy}
    maker = {"by": [install.command, _PACKAGE], "compiler": compiler_files(install.host)}
    return {"version": _VERSION, **maker, **kept}


def _keep_filter(stem: str, policy: "Policy") -> None:
    """Write the filter for shims that were made from an earlier policy. The number is its format's."""
    from gatekit._policy import filter_file

    files.replace(f"{stem}.filter-1", filter_file(policy).encode())


def _can_be_stamped(policy: "stat_result", *, at_once: bool) -> bool:
    """Whether a change to the policy would show in its modification time, or in where its path leads."""
    if policy.st_mtime < _EARLIEST_TRUE_TIME:
        return not policy.st_mode & 0o222  # As in the Nix store, where a change is another file.
    # Some shells compare times in whole seconds, and would miss a second save that soon.
    return at_once or abs(time.time() - policy.st_mtime) > 2


def _stamp(stem: str, digest: str, file: str, policy: "stat_result") -> None:
    """Tell shims made from `digest` that they hold while the policy is this file, with this time."""
    path = f"{stem}.stamp.{digest}"
    if not (stamp := files.stat(path)) or stamp.st_mtime_ns != policy.st_mtime_ns:
        files.touch(path, policy.st_mtime_ns)
    if not (source := files.stat(f"{stem}.source")) or source.st_ino != policy.st_ino:
        files.link(f"{stem}.source", resolve(file))


def _remove_other_stamps(folder: str, host: str, digest: str) -> None:
    for name in files.names_in(folder):
        if name.startswith(f"{host}.stamp.") and name != f"{host}.stamp.{digest}":
            files.remove(f"{folder}/{name}")
