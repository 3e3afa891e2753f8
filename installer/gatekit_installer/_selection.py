"""Which hosts, and which installs, a command means."""

import contextlib
import shutil
from dataclasses import replace
from pathlib import Path

from gatekit._install import Install
from gatekit._policy import PolicyError
from gatekit_installer._errors import BackendNotFound
from gatekit_installer._hosts import Host, all_hosts, host_named
from gatekit_installer._ledger import Ledger
from gatekit_installer._locate import install_for_hook
from gatekit_installer._options import Options
from gatekit_installer._target import Site, load, policy_file_for, root_for
from gatekit_installer._workspace import Workspace


def hosts_for(names: list[str], cwd: Path, options: Options) -> list[Host]:
    """Those named, else the policy's, else those installed, else those on the PATH."""
    names = names or load(policy_file_for(cwd, options))[1]["hosts"]
    hosts = [host_named(name) for name in names] or [site.host for site in installed_sites([], cwd, options)]
    hosts = hosts or [
        host for host in all_hosts() if shutil.which(host.binary_name) and options.scope in host.scopes
    ]
    if not hosts:
        example = f"{options.command} install {' '.join(host.name for host in all_hosts())}"
        raise BackendNotFound(
            f"no host was named, and none is on the PATH. For example: {example} --no-verify"
        )
    return list({host.name: host for host in hosts}.values())


def installed_sites(names: list[str], cwd: Path, options: Options) -> list[Site]:
    """This policy's installs. They are found even if the policy is broken, renamed or gone."""
    file = name = None
    with contextlib.suppress(PolicyError):
        file = policy_file_for(cwd, options)
        name = load(file)[1]["name"]
    ledger, found = Ledger(Workspace()), []
    for host in {host.name: host for host in [*map(host_named, names)] or all_hosts()}.values():
        root = root_for(host, cwd, options)
        known = [each for each in ledger.manifests() + ledger.receipts_in(root) if each.root == root]
        sources = {
            each.name: each.policy
            for each in reversed(known)
            if (each.host, each.scope) == (host.name, options.scope)
        }
        for other, source in sorted(sources.items()):
            site = Site(host, other, options.scope, root)
            install = site.install()
            install.follow_receipt()
            is_its = other == name or str(file) in (source, install.policy_file)
            if is_its or (file is None and install.command == options.command):
                found.append(site)
    return found


def installs_around(cwd: Path, scopes: list[Options]) -> list[Install]:
    """Every install that judges calls here, under any policy, and `hook` with no install."""
    found = {}
    for host in all_hosts():
        here = Install(
            "", host.name, "project", str(root_for(host, cwd, replace(scopes[0], scope="project")))
        )
        installs = here.neighbours()
        for options in scopes:
            with contextlib.suppress(PolicyError):
                installs.insert(0, install_for_hook(host.name, None, cwd, options))
        wanted = {options.scope for options in scopes}
        found.update({each.file(""): each for each in installs if each.scope in wanted})
    return list(found.values())
