"""`verify --live`: has the user's own host make a harmless call, which the installed hook must refuse."""

import os
import re
import secrets
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from gatekit._facade.events import PRE_TOOL, SESSION_START, STOP
from gatekit._facade.hook import CHECK_VARIABLE, live_probe
from gatekit_installer._discovery.availability import checked_version, program_of
from gatekit_installer._errors import BackendNotFound
from gatekit_installer._hosts.drivers import DRIVERS
from gatekit_installer._hosts.other_tools import unclassified
from gatekit_installer._model.host import Target
from gatekit_installer._model.policy_queries import matchers_of
from gatekit_installer._model.versions import is_older
from gatekit_installer._options import Options
from gatekit_installer._reports import LiveCheckReport
from gatekit_installer._scripted_model.confinement import Launch, UnconfinedError
from gatekit_installer._scripted_model.driver import Driver
from gatekit_installer._scripted_model.script import Script
from gatekit_installer._scripted_model.session import run_host
from gatekit_installer._scripted_model.transcript import HostRunError, Transcript
from gatekit_installer._scripted_model.variables import fence, scrubbed
from gatekit_installer._verify import live_causes
from gatekit_shims import hook_entries

SECONDS = 120


def check(
    report: LiveCheckReport, target: Target, cwd: Path, options: Options, *, is_trusted: bool
) -> LiveCheckReport:
    """Run the host and add the outcome to `report`, whose only problem so far may be a lack of trust."""
    host, driver = target.host, DRIVERS[target.host.name]

    def failed(problem: str) -> LiveCheckReport:
        return replace(report, live_passed=False, problems=(*report.problems, problem))

    try:
        version = checked_version(host)
    except BackendNotFound as error:
        return failed(str(error))
    if not (report.gate_hook_installed or report.problems) or is_older(version, host.min_gate_version):
        return failed(live_causes.too_old(target))
    options.progress(f"Running {host.display_name} against a scripted model on this machine...")
    probe = Probe(target, driver, cwd)
    try:
        transcript, events = probe.run(version)
    except UnconfinedError as error:
        return failed(live_causes.unconfined(target, error))
    except HostRunError as error:
        return failed(live_causes.cut_short(target, version, error))
    warnings = (*report.warnings, *driver.warnings, *_unknown_tools(target, transcript))
    report = replace(report, live_events=events, warnings=warnings)
    refusal = probe.refusal_in(transcript)
    if refusal or (probe.awaited == SESSION_START and SESSION_START in events and transcript.context):
        caveats = () if probe.awaited == PRE_TOOL else (live_causes.NO_CALL,)
        warnings = (*report.warnings, *caveats)
        return replace(report, live_passed=report.ok, live_refusal=refusal, warnings=warnings)
    # A lack of trust is reported as the cause here, and not a second time.
    problem = live_causes.not_refused(target, cwd, version, transcript, events, is_trusted=is_trusted)
    return replace(report, gate_hook_installed=False, live_passed=False, problems=(problem,))


def _unknown_tools(target: Target, transcript: Transcript) -> list[str]:
    """Warn of the offered tools that neither gatekit nor the policy has heard of."""
    named = {name for matcher in matchers_of(target.policy["gates"]) for name in matcher.get("native", ())}
    unknown = [tool for tool in unclassified(target.host.codec, transcript.tools) if tool not in named]
    return [live_causes.unknown_tools(target, unknown)] if unknown else []


class Probe:
    """Provokes a hook with a shell call, the only tool sure to be harmless, else by a stop or the start."""

    def __init__(self, target: Target, driver: Driver, cwd: Path) -> None:
        self._target, self._driver, self._cwd = target, driver, cwd
        self._secret = secrets.token_hex(8)
        self._steps = [self._command()] if self._has_shell_hook() else []
        self.awaited = PRE_TOOL if self._steps else STOP if STOP in target.policy["events"] else SESSION_START

    def run(self, version: str | None) -> tuple[Transcript, tuple[str, ...]]:
        """Run the host, and return its transcript and the kinds of event that reached the evaluator."""
        host, leftovers = self._target.host, list[str]()
        is_recent = bool(version) and not is_older(version, host.tested_version)
        with tempfile.TemporaryDirectory(prefix="gatekit-", ignore_cleanup_errors=True) as folder:
            scratch = Path(folder)
            brief = f"{self.awaited} {self._secret} {self._target.file('.sh')}"
            (scratch / live_probe.BRIEF).write_bytes(os.fsencode(brief))

            def start(url: str) -> tuple[list[str], dict[str, str]]:
                confinement = self._driver.confine(Launch(self._target, self._cwd, is_recent, url, scratch))
                leftovers.extend(confinement.leftovers)
                env = self._inherited() | fence(url) | self._driver.environment(url) | confinement.environment
                return [program_of(host), *confinement.arguments], env | {CHECK_VARIABLE: folder}

            try:
                transcript = run_host(
                    Script(self._driver, self._steps), start, cwd=self._cwd, timeout=SECONDS
                )
            finally:
                _remove([path for glob in leftovers for path in host.config_home().glob(glob)])
            notes = sorted(scratch.glob(f"{live_probe.HEARD}/*"), key=lambda note: note.stat().st_mtime_ns)
            return transcript, tuple(note.name for note in notes)

    def refusal_in(self, transcript: Transcript) -> str | None:
        """Return the line in which the model got the refusal. An echo of the call has only the secret."""
        lines = "\n".join([*transcript.results, *transcript.followups]).splitlines()
        return next((line.strip() for line in lines if live_probe.refusal(self._secret) in line), None)

    def _command(self) -> str:
        """Return a harmless command that prints words which a gate looks for, or the shim would pass it."""
        routes = self._target.policy["routes"]
        route = routes.get(f"{PRE_TOOL}.shell")
        choices = [*route["blocks"], *route["notes"]] if route else []
        plain = (each for each in choices if not " ".join(each).strip(live_probe.PLAIN))
        words = next(plain, ["pwsh"])  # Gates on paths or checks have none, but no filter passes that word.
        return " ".join([live_probe.COMMAND + self._secret, *words])

    def _has_shell_hook(self) -> bool:
        target = self._target
        tool = target.host.codec.tools["shell"][0]
        return any(
            re.search(entry.matcher or "", tool)
            for entry in hook_entries(target.running_install(), target.policy, target.host.dialect)
            if entry.event == PRE_TOOL
        )

    def _inherited(self) -> dict[str, str]:
        host = self._target.host
        # Drop the variables of an agent that runs this check, and two that make Gemini CLI hide ours.
        foreign = {*host.agent_variables, host.dialect.project_variable, host.dialect.session_variable}
        foreign |= {"GITHUB_SHA", "SURFACE"}
        kept = {name: value for name, value in scrubbed(os.environ).items() if name not in foreign}
        return kept | {"PWD": str(self._cwd)}


def _remove(paths: list[Path]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
