"""Checks, without the host, that an installed hook runs and can save its sessions."""

import json
import os
import secrets
import subprocess
import tempfile
from pathlib import Path

from gatekit._facade.events import PRE_TOOL, SESSION_START
from gatekit._facade.hook import PROBE_KEY
from gatekit._facade.store import files
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._model.host import Target
from gatekit_installer._records.hook_commands import command_for

_SECONDS = 60


def probe_hook(target: Target, folder: Path) -> list[str]:
    """Run a command from the host's config as the host would. Only the evaluator can echo the secret."""
    host, secret = target.host, secrets.token_hex(8)
    file = host.hook_files(target)[0]
    commands = file.commands_of(target, Workspace())
    kind = PRE_TOOL if command_for(PRE_TOOL, commands) else SESSION_START
    if not (command := command_for(kind, commands)):
        return [f"{file.path} has none of gatekit's hooks. Run `{target.command} install{target.scope_flag}`"]
    event = host.codec.native_event(kind)
    payload = {"session_id": "+probe", "hook_event_name": event, "tool_name": "probe", PROBE_KEY: secret}
    # Nothing inherited from an agent's session may point the shim at another project, or at an open gate.
    inherited = (host.dialect.project_variable, host.dialect.session_variable)
    try:
        done = subprocess.run(
            [host.shell, "-c", command],
            input=json.dumps(payload).encode(),
            cwd=folder,
            env={name: value for name, value in os.environ.items() if name not in inherited},
            capture_output=True,
            timeout=_SECONDS,
        )
    except (OSError, subprocess.SubprocessError) as error:
        return [f"the hook command in {file.path} does not run: {error}"]
    reply = (done.stdout or done.stderr).decode(errors="replace").strip()
    if done.returncode == 0 and secret in reply:
        return []
    return [f"the hook command in {file.path} did not reach the evaluator. It said: {reply or 'nothing'}"]


def unwritable_state(target: Target) -> list[str]:
    """Report a sessions folder that cannot be written. The probe needs none, but no gate opens without it."""
    usual = target.install().sessions_folder()
    folder, error = _try_writing(Path(usual))
    if not error or (files.is_forbidden(error) and not _try_writing(Path(files.spare_of(usual)))[1]):
        return []
    return [f"sessions cannot be saved ({error.strerror}). Make {folder} a writable folder"]


def _try_writing(wanted: Path) -> tuple[Path, OSError | None]:
    """Return the nearest folder that exists, and why it takes no file."""
    nearest_folder = next(folder for folder in (wanted, *wanted.parents) if os.path.lexists(folder))
    try:
        tempfile.TemporaryFile(dir=nearest_folder).close()
    except OSError as error:
        return nearest_folder, error
    return nearest_folder, None
