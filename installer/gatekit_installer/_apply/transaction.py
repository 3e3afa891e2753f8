"""Applies plans: one installer at a time, all or nothing, and after recovering from any earlier crash."""

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import TypeVar

from gatekit_installer._apply.journal import Batch, Journal, Outcome, net_changes
from gatekit_installer._apply.rewrites import FileChanged, Rewrites
from gatekit_installer._editing.snapshots import forget_snapshots
from gatekit_installer._editing.workspace import Change, read_file
from gatekit_installer._errors import InstallConflict, InstallError, VerificationFailed
from gatekit_installer._options import Options
from gatekit_installer._planning.plan import PreparedPlan
from gatekit_installer._records.ledger import installs_home, manifest_file
from gatekit_installer._system.folders import real_path
from gatekit_installer._system.lock import holding

_Result = TypeVar("_Result")
_TRIES = 10
_UNCHANGED = "Nothing was changed."
_RECOVERIES = {
    Outcome.ROLLBACK: "was rolled back",
    Outcome.COMMIT: "was carried through unverified, since its files had been edited meanwhile. Run it again",
    Outcome.ABANDON: "is partly in place, since its files have been edited meanwhile. Run it again",
}


@contextlib.contextmanager
def locked(options: Options) -> Iterator[None]:
    """Hold the lock and recover from any crash. A user's installs share files, so they share one lock."""
    installs_home().mkdir(mode=0o700, parents=True, exist_ok=True)
    waiting = f"Waiting for another {options.command} to finish..."
    with holding(installs_home() / "lock", lambda: options.progress(waiting)):
        for journal in _journals():
            records, outcome = journal.open_records(), journal.recover()
            if records:
                installs = ", ".join(records[0]["revisions"])
                options.warn(f"an interrupted {records[0]['mode']} ({installs}) {_RECOVERIES[outcome]}")
        yield


def locked_for_reading(options: Options) -> contextlib.AbstractContextManager[None]:
    """Like `locked`, but do without where nothing was ever installed, or nothing can be written."""
    return locked(options) if os.access(installs_home(), os.W_OK) else contextlib.nullcontext()


def is_interrupted() -> bool:
    return any(journal.open_records() for journal in _journals())


def apply(
    plan: Callable[[], list[PreparedPlan]], check: Callable[[list[PreparedPlan]], _Result], options: Options
) -> tuple[list[PreparedPlan], _Result]:
    """Plan, write and check, and roll back if any of that fails. The caller must hold the lock.

    If a host saves one of the files meanwhile, start again from the plan, so that its changes are kept.
    """
    for _ in range(_TRIES):
        try:
            return _apply_once(plan(), check, options)
        except FileChanged as error:
            path = error.path
        forget_snapshots()
    raise InstallConflict(
        f"{path} changed just now, at each of {_TRIES} tries. "
        f"Close the program that keeps writing it, and try again\n{_UNCHANGED}"
    )


def _apply_once(
    plans: list[PreparedPlan], check: Callable[[list[PreparedPlan]], _Result], options: Options
) -> tuple[list[PreparedPlan], _Result]:
    """Raise FileChanged only if all was rolled back."""
    if not (changing := [prepared for prepared in plans if _changes_anything(prepared)]):
        return plans, check(plans)
    journal, rewrites = Journal(manifest_file(changing[0].plan.install_id).parent), _rewrites_of(changing)
    try:
        journal.write(batch := _batch_of(changing))
        try:
            result = check(plans)
        except VerificationFailed:
            _require_kept(batch, rewrites)  # A lost edit may be the cause.
            raise
        _require_kept(batch, rewrites)
        journal.end(Outcome.COMMIT)
    except BaseException as error:
        problem = _roll_back(journal, rewrites, options.command)
        if isinstance(error, FileChanged):
            raise InstallConflict(f"{error}\n{problem}") if problem else error from None
        if isinstance(error, InstallError):
            raise type(error)(f"{error}\n{problem or _UNCHANGED}") from None
        if isinstance(error, OSError):
            file = error.filename2 or error.filename or "a file"
            raise InstallError(f"cannot write {file}: {error.strerror}\n{problem or _UNCHANGED}") from error
        raise
    return plans, result


def _rewrites_of(plans: list[PreparedPlan]) -> Rewrites:
    resources = [each for prepared in plans for each in prepared.interim.resources]
    return Rewrites(
        {real_path(each.path): each.format for each in resources if each.is_shared and each.format}
    )


def _require_kept(batch: Batch, rewrites: Rewrites) -> None:
    """Raise FileChanged if a host has saved a copy that it read before the batch was written."""
    for change in net_changes(batch.changes):
        if rewrites.have_lost(change):
            raise FileChanged(change.path)


def _journals() -> list[Journal]:
    return [Journal(folder) for folder in sorted(installs_home().glob("*/"))]


def _changes_anything(prepared: PreparedPlan) -> bool:
    file = manifest_file(prepared.plan.install_id)
    return bool(prepared.changes) or read_file(file) != prepared.manifest.dump()


def _batch_of(plans: list[PreparedPlan]) -> Batch:
    """Order the changes so that, at every point, the manifests own all that may be in the files."""
    changes: list[Change] = []
    for prepared in plans:
        file = manifest_file(prepared.plan.install_id)
        earlier = [change.after for change in changes if change.path == file] or [read_file(file)]
        interim, final = prepared.interim.dump(), prepared.manifest.dump()
        changes += [Change(file, earlier[-1], interim, 0o600), *prepared.changes]
        changes += [Change(file, interim, final, 0o600)]
    return Batch(
        plans[0].plan.mode,
        {prepared.plan.install_id: prepared.plan.revision for prepared in plans},
        [change for change in changes if change.before != change.after],
        sorted({folder for prepared in plans for folder in prepared.interim.folders}),
    )


def _roll_back(journal: Journal, rewrites: Rewrites, command: str) -> str:
    """Roll back. If that fails, return what to tell the user, and otherwise an empty string."""
    try:
        if journal.recover(rewrites) == Outcome.ROLLBACK:
            return ""
    except (OSError, InstallError):
        return f"It could not be rolled back either. Mend that, and `{command} status` will do it."
    return (
        f"It was NOT rolled back, since its files were edited meanwhile. To remove it: `{command} uninstall`"
    )
