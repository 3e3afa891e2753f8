"""What the model and the person are told."""

from gatekit._model.events import DENY, PRE_TOOL, Answer
from gatekit._text.terminal import excerpt, printable, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._engine.gate_status import Unmet
    from gatekit._engine.matching import Blocked
    from gatekit._model.policy import Gate, Requirement

CANNOT_ASK = "It needs the user's approval, which this host cannot ask for: leave it to them."


def refusal(gate: "Gate", blocked: "Blocked", steps: str) -> str:
    return _join(
        f'gatekit: gate "{gate["name"]}" refuses {_subject(blocked)}.', *blocked.facts, steps, gate["reason"]
    )


def question(gate: "Gate", blocked: "Blocked", steps: str) -> str:
    opening = f'gatekit: gate "{gate["name"]}" needs the user\'s approval for {_subject(blocked)}.'
    return _join(opening, *blocked.facts, steps, gate["reason"])


def warning(gate: "Gate", blocked: "Blocked", steps: str) -> str:
    return printable(
        _join(f'gatekit warning: gate "{gate["name"]}" is shut.', *blocked.facts, steps, gate["reason"])
    )


def with_opinion(said: str, steps: str) -> str:
    """Put what a `when` command or a rule has said ahead of the steps. It need not end like a sentence."""
    return f"{said}\n{steps}" if said else steps


def way_out(gate: "Gate", command: str, session: str) -> tuple[str, str]:
    """Say how to lift a gate: to the model, and to the person."""
    lift = f"`{command} lift {gate['name']} --session {quoted(session)}` in their own terminal"
    return (
        f"If you cannot go on, tell the user that they can run {lift}.",
        f'gatekit: gate "{gate["name"]}" keeps refusing. The user can lift it with {lift}.',
    )


def gave_way(gate: "Gate", refusals: int) -> str:
    return f'gatekit: gate "{gate["name"]}" is still shut, but gave way after {refusals} refusals.'


def no_credit(gate: "Gate", how: str, why: str, *, is_shell: bool) -> str:
    advice = f"{how}, on its own and in the foreground" if is_shell else how
    return f'gatekit: this call does not count for gate "{gate["name"]}", because {why}. To count, {advice}.'


def how_to_meet(requirement: "Requirement", host: str) -> str:
    return requirement["how_in"].get(host, requirement["how"])


def steps_to_open(unmet: "list[Unmet]", host: str) -> str:
    """Tell the model what to do about these requirements, in the host's own tool names."""
    steps: list[str] = []
    reasons = {""}
    for each in unmet:
        if not each.requirement["until"]:
            return f"Nothing opens it: {each.why}." if each.why else ""
        is_said = any(each.why in reason for reason in reasons)
        steps.append(how_to_meet(each.requirement, host) + ("" if is_said else f" ({each.why})"))
        reasons.add(each.why)
    done = "they have" if steps[1:] else "that has"
    return f"First {', and '.join(steps)}. When {done} succeeded, try again." if steps else ""


def report_error(answer: Answer, event_kind: str, cause: str, on_error: str, uninstall: str) -> None:
    """Add an error to `answer`. A tool call follows `on_error`, and nothing else is ever blocked."""
    cause = cause.rstrip(".")
    if event_kind != PRE_TOOL:
        answer.announce(f"gatekit could not judge a {event_kind} event: {cause}.")
    elif on_error != DENY:
        answer.announce(f'gatekit let a call through unjudged (on_error = "allow"): {cause}.')
    else:
        notice = f"gatekit refused a call that it cannot judge: {cause}."
        answer.refuse(DENY, f"{notice} If this goes on, the user can mend that or run `{uninstall}`.")
        answer.notices += [] if notice in answer.notices else [notice]


def _subject(blocked: "Blocked") -> str:
    if not (operation := blocked.operation):
        return "to end the turn"
    command, path = operation.command, operation.paths[0]
    if not (command and command.forms):
        return excerpt(path) if path else "this call"
    line = command.shown()
    if "adds" in blocked.matcher:
        from gatekit._text.secrets import without_secrets

        line = without_secrets(line)
    is_file_hidden = "path" in blocked.matcher and path.rpartition("/")[2] not in excerpt(line)
    return excerpt(line) + (f", on {excerpt(path)}" if is_file_hidden and not blocked.facts else "")


def _join(*sentences: str) -> str:
    """Join sentences with a space. One that ends with a command's output ends its own line."""
    return "".join(each if each.endswith("\n") else f"{each} " for each in sentences if each).strip()
