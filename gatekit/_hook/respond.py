"""Turns a host's payload into its reply. The runtime's one error boundary is here."""

from gatekit._codecs import Codec, codec_for
from gatekit._codecs.payload import parse_payload
from gatekit._engine.context import ERROR
from gatekit._hook.pipeline import Pipeline
from gatekit._model.errors import CannotJudgeError, OutOfTime
from gatekit._model.events import DENY, IGNORED, PRE_TOOL, Answer, HookEvent
from gatekit._store import log
from gatekit._store.install import Install
from gatekit._store.policy_cache import current_policy
from gatekit._system import files
from gatekit._text.paths import absolute
from gatekit._text.terminal import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gatekit._model.policy import Policy

# `verify` sends a payload with this key, which touches no session and runs none of the policy's commands.
PROBE_KEY = "gatekit_probe"
# `verify --live` cannot add to a host's payloads, so it sets this for the host.
CHECK_VARIABLE = "GATEKIT_LIVE_CHECK"
LARGEST_PAYLOAD = 64 << 20


def respond(
    install: Install,
    payload: bytes,
    expected: str = "",
    set_deadline: "Callable[[float], object]" = lambda _: None,
    new_pipeline: "Callable[[Install, Policy, Codec, HookEvent], Pipeline]" = Pipeline,
    write_log: "Callable[[list[dict[str, str]]], object]" = log.append,
) -> tuple[Answer, bytes]:
    """Judge a payload, and return the answer and the host's reply.

    `expected` is the kind of event that the hook was registered for, if that is known. The warm evaluator
    gives its own `new_pipeline` and `write_log`, which hold back all changes.
    """
    codec, on_error = codec_for(install.host), install.on_error
    answer, native_event, pipeline, failure = Answer(), "", None, None
    try:
        policy, problem = current_policy(install)
        on_error = policy["on_error"]
        set_deadline(policy["deadline"])
        if len(payload) > LARGEST_PAYLOAD:
            raise CannotJudgeError(
                f"the hook's payload is over {LARGEST_PAYLOAD >> 20} MB. Send less at once"
            )
        fields = parse_payload(payload)
        codec = codec_for(codec.guest_in(fields) or install.host)
        event = codec.decode(fields)
        if expected == PRE_TOOL and event.kind != PRE_TOOL:
            raise CannotJudgeError(f"the hook's payload is not {install.host}'s report of a tool call")
        native_event = event.name
        if PROBE_KEY in fields:
            native_event = codec.native_event(PRE_TOOL)
            answer.refuse(DENY, f"gatekit refuses its own probe {fields[PROBE_KEY]}.")
        elif not _answers_live_check(install, event, answer) and _take_on(install, codec, event):
            pipeline = new_pipeline(install, policy, codec, event)
            pipeline.run(problem)
        set_deadline(0)
    except (Exception, OutOfTime) as error:
        set_deadline(0)
        from gatekit._hook.failures import as_cannot_judge

        failure = as_cannot_judge(error)
    answer = pipeline.decision.answer if pipeline else answer
    if failure:
        from gatekit._hook.failures import guess_event, report_failure

        native_event = native_event or codec.native_event(expected or guess_event(codec, payload))
        report_failure(answer, codec.events.get(native_event, IGNORED), failure, on_error, install)
    write_log(_log_entries(install, pipeline, failure.cause if failure else ""))
    # Hosts show these to the person.
    answer.reasons, answer.notices = [*map(printable, answer.reasons)], [*map(printable, answer.notices)]
    return answer, codec.encode(native_event, answer)


def _answers_live_check(install: Install, event: HookEvent, answer: Answer) -> bool:
    """Fill in `answer` if `verify --live` started the host, and return whether it did."""
    if not (folder := files.getenv(CHECK_VARIABLE)):
        return False
    from gatekit._hook.live_probe import answer_check

    return answer_check(folder, install, event, answer)


def _take_on(install: Install, codec: Codec, event: HookEvent) -> bool:
    """Return whether the event is this install's to judge. A subagent's is moved to the topmost session."""
    if codec.host != install.host:
        from gatekit._hook.foreign_hosts import has_own_hooks

        if has_own_hooks(codec, install, event):
            return False
    if codec.has_child_sessions and event.session:
        from gatekit._store.subagents import root_session

        root = root_session(install, event)
        if root != event.session and not event.call:
            return False
        event.session = root
    return event.kind != IGNORED


def _log_entries(install: Install, pipeline: Pipeline | None, failure: str) -> list[dict[str, str]]:
    where = {"name": install.name, "host": install.host, "root": install.root, "session": ""}
    entries = []
    if pipeline:
        event, call = pipeline.event, pipeline.event.call
        where["session"] = event.session
        if logged := pipeline.decision.log:
            from gatekit._store.redact import for_log

            shown = for_log(call, absolute(event.cwd, install.root, files.home())) if call else ""
            entries = [
                where | vars(each) | {"tool": call.native if call else "", "call": shown} for each in logged
            ]
    if failure:
        entries.append(where | {"what": ERROR, "gate": "", "tool": "", "detail": failure})
    return entries
