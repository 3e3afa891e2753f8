"""A session's state as JSON. A key that was added after the first release is optional."""

from gatekit._model.state import Credit, PastVerdict, RunningCall, SessionState
from gatekit._text import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VERSION = 1
# Among a running call's notes: a key, the starts of two keys, and the start of a value.
_FOLDER, _HEAD, _ASIDE, _DOUBT = "folder", "HEAD ", "aside ", "spoiled: "
# The type of each key's value, and of that value's items. These are stored as they are.
_PLAIN: dict[str, tuple[type, type]] = {
    **dict.fromkeys(("root", "session"), (str, str)),
    **dict.fromkeys(("reset", "lifted", "told", "worktrees", "applied"), (list, str)),
    **dict.fromkeys(("refusals", "streaks", "uses"), (dict, int)),
    "started": (float, float),
    **dict.fromkeys(("reminded", "has_other_worktrees"), (bool, bool)),
    **dict.fromkeys(("baselines", "owed"), (dict, str)),
}
_TYPES = _PLAIN | {
    **dict.fromkeys(("earned_on", "judged"), (dict, str)),
    **dict.fromkeys(("held", "held_gates"), (list, str)),
    "earned_at": (dict, float),
    "running": (dict, dict),
}


def dump_state(state: SessionState) -> bytes:
    credits = {f"{key} {tree}": each for key, trees in state.credits.items() for tree, each in trees.items()}
    stored = {
        "version": _VERSION,
        **{key: getattr(state, key) for key in _PLAIN},
        "earned_at": {key: credit.time for key, credit in credits.items()},
        "earned_on": {key: credit.fingerprint for key, credit in credits.items()},
        "running": {key: _dump_notes(call) for key, call in state.running.items()},
        "held": [*state.held],
        "held_gates": [*state.held.values()],
        "judged": {
            key: f"{each.digest} {each.decision} {each.reason}".strip() for key, each in state.judged.items()
        },
    }
    return json.dumps(stored)


def parse_state(data: bytes) -> SessionState:
    """Read a stored state. Raises ValueError or RecursionError."""
    stored: Any = json.loads(data)
    if not isinstance(stored, dict) or stored.get("version") != _VERSION:
        raise ValueError(f"not a version {_VERSION} state")
    stored = {
        "uses": {},
        "owed": {},
        "held_gates": [],
        "worktrees": [],
        "applied": [],
        "has_other_worktrees": False,
    } | stored
    for key, (expected, item_type) in _TYPES.items():
        _check(key, stored.get(key), expected, item_type)
    state = SessionState(stored["started"])
    vars(state).update({key: stored[key] for key in _PLAIN}, is_new=False)
    for key, time in stored["earned_at"].items():
        requirement, _, tree = key.partition(" ")
        state.credits.setdefault(requirement, {})[tree] = Credit(time, stored["earned_on"].get(key, ""))
    state.running = {key: _parse_notes(notes) for key, notes in stored["running"].items()}
    state.held = dict.fromkeys(stored["held"], "") | dict(
        zip(stored["held"], stored["held_gates"], strict=False)
    )
    state.judged = {
        key: PastVerdict(*[*text.split(" ", 2), "", ""][:3]) for key, text in stored["judged"].items()
    }
    return state


def _check(key: str, value: "Any", expected: type, item_type: type) -> None:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if type(value) is not expected or any(type(item) is not item_type for item in items):
        raise ValueError(f'"{key}" has the wrong type')


def _dump_notes(call: RunningCall) -> dict[str, str]:
    doubts = {key: _DOUBT + why for key, why in call.doubts.items()}
    heads = {_HEAD + worktree: commit for worktree, commit in call.heads.items()}
    aside = {_ASIDE + key: f"{credit.time} {credit.fingerprint}" for key, credit in call.set_aside.items()}
    return {_FOLDER: call.folder} | call.fingerprints | doubts | heads | aside


def _parse_notes(notes: dict[str, str]) -> RunningCall:
    _check("running", notes, dict, str)
    call = RunningCall(notes.pop(_FOLDER, ""))
    for key, note in notes.items():
        if key.startswith(_HEAD):
            call.heads[key.removeprefix(_HEAD)] = note
        elif key.startswith(_ASIDE):
            time, _, fingerprint = note.partition(" ")
            call.set_aside[key.removeprefix(_ASIDE)] = Credit(float(time), fingerprint)
        else:
            (call.doubts if note.startswith(_DOUBT) else call.fingerprints)[key] = note.removeprefix(_DOUBT)
    return call
