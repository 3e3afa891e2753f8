"""One headless run of a host, from launch to transcript."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from gatekit_installer._live.driver import Driver, Launch
from gatekit_installer._live.model import Model
from gatekit_installer._live.script import Script
from gatekit_installer._live.server import serve
from gatekit_installer._live.steps import Compact, Step, walk
from gatekit_installer._live.transcript import PlayError, Transcript

from . import process

PROMPT = "Run the scripted steps."
SPARE_REQUESTS = 30
"""Allowed on top of two a step, for follow-ups and the host's own errands."""


def play(
    driver: Driver,
    steps: Sequence[Step],
    *,
    cwd: Path,
    env: Mapping[str, str],
    resume: bool = False,
    prompt: str = PROMPT,
    flags: Sequence[str] = (),
    timeout: float = 120,
) -> Transcript:
    """Play the steps in a new session, or with `resume` in the latest one that was started in `cwd`.

    The host is found on the PATH in `env`, and inherits nothing from this process's environment.
    """
    script = Script(steps, driver, cwd)
    model = Model(script, max_requests=2 * len(list(walk(steps))) + SPARE_REQUESTS)
    errors: list[Exception] = []
    with serve(lambda post: driver.respond(post, model.reply), errors.append) as url:
        command = driver.command(Launch(url, prompt, steps, resume, flags))
        host_env = {**env, **driver.environment(url)}
        exit_code, output = process.run(command, cwd, host_env, timeout, give_up=lambda: bool(errors))

    def failure(cause: object) -> PlayError:
        return PlayError(f"{command[0]}: {cause}\nIts output ended:\n{output[-2000:]}")

    if errors:
        raise failure(errors[0]) from errors[0]
    if exit_code is None:
        raise failure(f"still running after {timeout:g} seconds")
    conversation = script.conversation()
    if len(conversation.compactions) < steps.count(Compact()):
        raise failure("the conversation was not compacted")
    return Transcript(**vars(conversation), exit_code=exit_code, output=output)
