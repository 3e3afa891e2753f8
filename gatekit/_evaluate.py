"""From a host's payload to its reply. The runtime's one error boundary is here."""

from gatekit import _files, _log
from gatekit._cache import current_policy
from gatekit._event import (
    IGNORED,
    PRE_TOOL,
    SESSION_START,
    STOP,
    Answer,
    CannotJudgeError,
)
from gatekit._hosts import Codec, codec_for
from gatekit._hosts.base import parse_payload
from gatekit._install import Install
from gatekit._refusals import judge
from gatekit._scene import Scene, answer_error
from gatekit._session import Session, session_path, sweep
from gatekit._standing import summary_for_shim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# `verify` sends a payload with this key, which touches no session and runs none of the policy's commands.
PROBE_KEY = "gatekit_probe"


class OutOfTime(BaseException):
    """Not an Exception, so that nothing on the way swallows it."""


def respond(
    install: Install,
    payload: bytes,
    expected: str = "",
    set_deadline: "Callable[[float], object]" = lambda _: None,
) -> tuple[Answer, bytes]:
    """`expected` is the kind of event that the hook was registered for, if that is known."""
    codec, on_error = codec_for(install.host), install.on_error
    answer, native_event = Answer(), ""
    where = {"name": install.name, "host": install.host, "root": install.root, "session": ""}
    logged: list[dict[str, str]] = []
    try:
        policy, problem = current_policy(install)
        on_error = policy["on_error"]
        set_deadline(policy["deadline"])
        event = codec.decode(parse_payload(payload))
        if expected == PRE_TOOL and event.kind != PRE_TOOL:
            raise CannotJudgeError(f"the hook's payload is not {install.host}'s report of a tool call")
        native_event, where["session"] = event.payload["hook_event_name"], event.session
        if PROBE_KEY in event.payload:
            answer.notices.append(f"{event.payload[PROBE_KEY]} {policy['digest']}")
            answer.refuse("deny", "gatekit refuses its own probe.")
        elif event.kind != IGNORED:
            path = session_path(install.sessions_folder(), install.host, event.session)
            scene = Scene(install, policy, codec, event, Session(path))
            answer, logged = scene.answer, scene.logged
            _play(scene, problem)
        set_deadline(0)
    except (Exception, OutOfTime) as error:
        set_deadline(0)
        native_event = native_event or codec.native_event(expected or _guess_event(codec, payload))
        kind = codec.events.get(native_event, IGNORED)
        if kind != PRE_TOOL or (answer.decision == "ask" and on_error == "deny"):
            answer.clear()
        answer_error(answer, install, on_error, kind, _cause(error))
        logged.append({"what": "error", "gate": "", "tool": "", "detail": _cause(error)})
    _log.append([where | entry for entry in logged])
    return answer, codec.encode(native_event, answer)


def reply_to_error(install: Install, payload: bytes, expected: str, cause: str) -> bytes:
    """For a hook that could not even find its policy."""
    codec, answer = codec_for(install.host), Answer()
    kind = expected or _guess_event(codec, payload)
    answer_error(answer, install, install.on_error, kind, cause)
    return codec.encode(codec.native_event(kind), answer)


def _guess_event(codec: Codec, payload: bytes) -> str:
    """What an unreadable payload was about. Refusing a stop by mistake could loop forever."""
    name = payload.partition(b'"hook_event_name"')[2][:40].lstrip(b': "').partition(b'"')[0]
    return codec.events.get(name.decode(errors="replace"), PRE_TOOL)


def _cause(error: BaseException) -> str:
    if isinstance(error, CannotJudgeError):
        return str(error)
    if isinstance(error, OutOfTime):
        return "it ran out of time (a slow `args` regex, `when` command or `watch`, or a stuck hook's lock)"
    return f"it failed with {type(error).__name__}: {error}"


def _play(scene: Scene, problem: str) -> None:
    kind, session = scene.event.kind, scene.session
    with session:
        _advance(scene)
        _tell_about_policy(scene, problem)
        if not _save(scene):
            # Judge again, now that the session has a fault: a stop that was not counted could loop.
            scene.answer.clear()
            _advance(scene)
    if session.fault and not any(session.fault in notice for notice in scene.answer.notices):
        scene.answer.announce(f"gatekit: {session.fault}.")
        scene.log("error", "", session.fault)
    if not scene.answer.decision and any(handler["event"] == kind for handler in scene.policy["handlers"]):
        _run_handlers(scene)
    if kind == SESSION_START:
        _greet(scene)
        sweep(scene.install.sessions_folder())


def _advance(scene: Scene) -> None:
    kind, call = scene.event.kind, scene.event.call
    acts = scene.acts_of(call) if call else None
    if kind in (PRE_TOOL, STOP):
        judge(scene, acts)
    if scene.answer.decision != "deny":
        from gatekit._progress import record

        record(scene, acts)


def _save(scene: Scene) -> bool:
    scene.state.root, scene.state.session = scene.install.root, scene.event.session
    summary = summary_for_shim(scene.policy, scene.state)
    return scene.session.save(summary, renew=scene.event.kind == SESSION_START)


def _greet(scene: Scene) -> None:
    """Instructions come this way where a file of them would hide the user's own."""
    scene.log("started", "")
    if scene.event.source != "resume" and _files.stat(file := scene.install.file(".md")):
        scene.answer.context.insert(0, _files.read(file).decode(errors="replace"))


def _run_handlers(scene: Scene) -> None:
    """Outside the session's lock, since these commands may be slow, or call gatekit."""
    from gatekit._commands import run_handlers

    outputs = run_handlers(scene)
    if scene.event.kind != STOP:
        scene.answer.context += outputs
    elif outputs:  # Only a refused stop reaches the model, so the turn goes on, once.
        with scene.session:
            is_first, scene.state.reminded = not scene.state.reminded, True
            if is_first and not scene.session.fault and _save(scene):
                scene.answer.refuse("deny", "\n".join(outputs))


def _tell_about_policy(scene: Scene, problem: str) -> None:
    if problem:
        from gatekit._edited import report_broken

        report_broken(scene, problem)
    elif scene.install.digest not in ("", scene.policy["digest"]):
        from gatekit._edited import report_missing_entries

        report_missing_entries(scene)
