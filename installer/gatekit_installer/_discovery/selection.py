"""Which hosts, and which installs, a command means."""

import contextlib
import os
from dataclasses import replace
from pathlib import Path

from gatekit._facade.policy import PolicyError
from gatekit._facade.store import Install, git_root
from gatekit_installer._discovery.availability import find_program
from gatekit_installer._discovery.locate import install_for_hook
from gatekit_installer._errors import BackendNotFound, ConfigClobber
from gatekit_installer._hosts import all_hosts, host_named
from gatekit_installer._model.host import Host, Site
from gatekit_installer._model.target import load, policy_file_for, root_for
from gatekit_installer._options import Options
from gatekit_installer._records.ledger import Ledger
from gatekit_installer._records.manifest import REMOVED
from gatekit_installer._system.git import main_checkout


def hosts_for(names: list[str], cwd: Path, options: Options) -> list[Host]:
    """Return the hosts named, else the policy's, else those installed, else those on the PATH."""
    names = names or load(policy_file_for(cwd, options)).policy["hosts"]
    hosts = [host_named(name) for name in names] or [site.host for site in installed_sites([], cwd, options)]
    hosts = hosts or [host for host in all_hosts() if find_program(host) and options.scope in host.scopes]
    if not hosts:
        example = f"{options.command} install {' '.join(host.name for host in all_hosts())}"
        raise BackendNotFound(
            f"no host was named, and none is on the PATH. For example: {example} --no-verify"
        )
    return _unique(hosts)


def without_absent_hosts(hosts: list[Host], cwd: Path, options: Options) -> list[Host]:
    """Drop the hosts that a team's install covers and this machine lacks, unless none would be left."""
    absent = [host for host in hosts if not find_program(host) and installed_sites([host.name], cwd, options)]
    if len(absent) == len(hosts):
        return hosts
    for host in absent:
        options.progress(f"Skipping {host.display_name}, which is not on the PATH.")
    return [host for host in hosts if host not in absent]


def sites_here(names: list[str], cwd: Path, options: Options) -> list[Site]:
    """Return every install in the scope that this command made, under any policy."""
    sites = _all_sites(names, cwd, options)
    return [site for site in sites if install_of(site, options).command == options.command]


def gated_main_checkout(cwd: Path, options: Options) -> Path | None:
    """Return the main checkout, if `cwd` is in a linked worktree and the main one has an install."""
    main = main_checkout(top := Path(git_root(str(cwd))))
    return main if main != top and options.scope != "user" and sites_here([], main, options) else None


def installed_sites(names: list[str], cwd: Path, options: Options) -> list[Site]:
    """Return this policy's installs, even if the policy is broken, renamed or gone."""
    if not (file := _chosen_policy(cwd, options)):
        return sites_here(names, cwd, options)
    name = None
    with contextlib.suppress(PolicyError):
        name = load(file).policy["name"]
    sites = _all_sites(names, cwd, options)
    return [site for site in sites if site.name == name or file in sources_of(site, options)]


def require_known_policy(cwd: Path, scopes: list[Options]) -> None:
    """Raise PolicyError if the policy that was named cannot be read, and nothing here came from it either."""
    if not (options := scopes[0]).policy:
        return
    try:
        load(policy_file_for(cwd, options))
    except PolicyError as error:
        if not any(installed_sites([], cwd, each) for each in scopes):
            problem = f"{error.problem}. Nothing here was installed from it either"
            raise PolicyError(error.file, error.line, problem) from None


def unlisted_sites(cwd: Path, options: Options) -> list[Site]:
    """Return this policy's installs in hosts that its `hosts` leaves out."""
    listed = load(policy_file_for(cwd, options)).policy["hosts"]
    return (
        [site for site in installed_sites([], cwd, options) if site.host.name not in listed] if listed else []
    )


def with_installed_policy(cwd: Path, options: Options) -> Options:
    """If no policy is found here, choose the one that was installed from elsewhere with --policy."""
    if _chosen_policy(cwd, options):
        return options
    files = {each for site in sites_here([], cwd, options) for each in sources_of(site, options)[:1]}
    return replace(options, policy=files.pop()) if len(files) == 1 else options


def sources_of(site: Site, options: Options) -> list[Path]:
    """Return the policy that `site` was installed from on this machine, then the one that its hooks read."""
    manifest = None
    with contextlib.suppress(ConfigClobber):
        manifest = Ledger().stored(site.install_id)
    source = manifest.policy if manifest and manifest.status != REMOVED else ""
    return [Path(file) for file in (source, install_of(site, options).policy_file) if file]


def _all_sites(names: list[str], cwd: Path, options: Options) -> list[Site]:
    ledger, hosts = Ledger(), _unique([*map(host_named, names)] or all_hosts())
    return [
        site for host in hosts for site in ledger.sites(host, options.scope, root_for(host, cwd, options))
    ]


def _unique(hosts: list[Host]) -> list[Host]:
    return list({host.name: host for host in hosts}.values())


def install_of(site: Site, options: Options) -> Install:
    """Return the install as its hooks see it, with the policy and the command that its receipt names."""
    install = site.install()
    install.command = options.command
    install.follow_receipt()
    return install


def _chosen_policy(cwd: Path, options: Options) -> Path | None:
    try:
        file = policy_file_for(cwd, options)
    except PolicyError:
        return None
    return file if options.policy or os.path.lexists(file) else None


def installs_around(cwd: Path, scopes: list[Options]) -> list[Install]:
    """Return every install that judges calls here, under any policy, and what a bare `hook` would use."""
    found = {}
    for host in all_hosts():
        root = root_for(host, cwd, replace(scopes[0], scope="project"))
        installs = Install("", host.name, "project", str(root)).neighbours()
        for options in reversed(scopes):
            with contextlib.suppress(PolicyError):
                installs.insert(0, install_for_hook(host.name, None, cwd, options))
        wanted = {options.scope for options in scopes}
        found.update({each.file(""): each for each in installs if each.scope in wanted})
    return list(found.values())
