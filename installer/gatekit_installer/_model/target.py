"""Works out the policy, root folder and `Target` that a command means."""

import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from gatekit._facade.policy import (
    Policy,
    PolicyError,
    compile_policy,
    find_policy,
    line_of,
    nearest,
    project_root,
    read_source,
)
from gatekit._facade.store import FOLDER, SCOPES
from gatekit_installer._errors import GateHookUnsupported, InstallError
from gatekit_installer._model.host import Host, Target
from gatekit_installer._options import SCOPE_DESCRIPTIONS, Options
from gatekit_installer._system.folders import home_folder, real_path, xdg_home

# Stands in where no one host is meant. It can ask and warn, and has every kind of tool.
ANY_HOST = "claude"


class LoadedPolicy(NamedTuple):
    source: str
    policy: Policy


def policy_file_for(cwd: Path, options: Options) -> Path:
    if options.policy:
        file = Path(os.path.abspath(options.policy))
        return real_path(file.parent) / file.name
    if options.scope == "user":
        return xdg_home("XDG_CONFIG_HOME", ".config") / "gatekit" / "gatekit.toml"
    return find_policy(cwd)


def load(file: Path) -> LoadedPolicy:
    """Read and compile a policy. Use the result only for what is the same in every host."""
    source = read_source(str(file))
    return LoadedPolicy(source, _compiled(source, str(file)))


@lru_cache(maxsize=8)
def _compiled(source: str, file: str) -> Policy:
    return compile_policy(source, file, ANY_HOST)


def root_for(host: Host, cwd: Path, options: Options) -> Path:
    if options.scope not in SCOPES:
        raise InstallError(f'unknown scope "{options.scope}". {nearest(options.scope, SCOPES)}')
    if options.scope == "user":
        return host.config_home()
    try:
        marker = policy_file_for(cwd, options)
    except PolicyError:
        marker = next((folder for folder in (cwd, *cwd.parents) if (folder / FOLDER).is_dir()), cwd) / FOLDER
    return project_root(cwd, marker)


def target_for(host: Host, cwd: Path, options: Options) -> Target:
    file = policy_file_for(cwd, options)
    source, policy = load(file)
    root = root_for(host, cwd, options)
    if options.scope not in host.scopes:
        others = " or ".join(f"--scope {scope} ({SCOPE_DESCRIPTIONS[scope]})" for scope in host.scopes)
        raise GateHookUnsupported(f"{host.display_name} has no {options.scope} scope. Use {others}")
    if str(root).encode(errors="replace") != os.fsencode(root):
        raise InstallError(f"{root} is not UTF-8 text, so no host could record trust for it. Rename it")
    if options.scope != "user" and root == real_path(home_folder()):
        raise InstallError(
            "the home folder is not a project: its config applies everywhere. Use --scope user"
        )
    return Target(host, policy["name"], options.scope, root, file, source, options.command)


def error_at(target: Target, keys: tuple[str, ...], word: str, problem: str) -> PolicyError:
    """Return an error that points at `word` in the value of one of the policy's keys."""
    line = line_of(target.source, keys, word)
    return PolicyError(str(target.source_file), line, f"{'.'.join(keys)}: {problem}")
