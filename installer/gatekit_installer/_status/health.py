"""Whether each install is whole, current and trusted: it is, if planning it again finds nothing to write."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from gatekit._facade.policy import PolicyError
from gatekit_installer._apply import transaction
from gatekit_installer._discovery.availability import too_old
from gatekit_installer._discovery.locate import is_uninstalled_by_colleague
from gatekit_installer._discovery.selection import (
    gated_main_checkout,
    install_of,
    installed_sites,
    sites_here,
    sources_of,
)
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._errors import InstallError
from gatekit_installer._model.host import Host, Site
from gatekit_installer._model.target import target_for
from gatekit_installer._options import Options
from gatekit_installer._planning.choices import Choices, InstallRequest, is_unlisted
from gatekit_installer._planning.plan import plan_install
from gatekit_installer._records.ledger import Ledger
from gatekit_installer._records.manifest import Manifest


@dataclass(frozen=True)
class Health:
    site: Site
    revision: int
    trusted: bool | None = None
    """None where that cannot be told."""
    drift: list[str] = field(default_factory=list)
    """What someone has edited or deleted."""
    stale: list[str] = field(default_factory=list)
    """The files that `update` would write."""
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ungated: list[str] = field(default_factory=list)
    """Why the host would skip the hooks if it were started here."""
    is_listed: bool = True
    """False if the policy's `hosts` leaves this host out."""
    is_dropped: bool = False
    """It is not listed, and was not asked for by name either."""


def health_of_installs(
    names: list[str],
    cwd: Path,
    scopes: list[Options],
    version_of: Callable[[Host], str | None] = lambda _: None,
) -> list[Health]:
    find = installed_sites if scopes[0].policy else sites_here
    with transaction.locked_for_reading(scopes[0]):
        found = []
        for options in scopes:
            own = find(names, cwd, options)
            found += [_health(site, cwd, options, version_of(site.host)) for site in own]
            if not (main := gated_main_checkout(cwd, options)):
                continue
            for site in find(names, main, options):
                is_shadowed = any((each.host.name, each.name) == (site.host.name, site.name) for each in own)
                if site.host._hooks_reach_worktrees(site) and not is_shadowed:
                    health = _health(site, main, options, version_of(site.host))
                    note = f"it is installed in {main}, and gates this worktree too. Change it there"
                    found.append(replace(health, notes=[note, *health.notes]))
        return found


def _health(site: Site, cwd: Path, options: Options, version: str | None) -> Health:
    ledger, revision, gone = Ledger(), 0, []
    try:
        manifest = ledger.manifest_of(site)
        revision, gone = manifest.revision, _what_is_gone(site, manifest, options)
        sources = [options.policy] if options.policy else sources_of(site, options)
        source = next((file for file in sources if ledger.workspace.read(file) is not None), options.policy)
        target = target_for(site.host, cwd, replace(options, policy=source))
        target = replace(target, name=site.name, root=site.root)
        planned = plan_install(
            ledger, InstallRequest(target, None, grant_trust=False, version=version), options
        )
    except (PolicyError, InstallError) as error:
        return Health(site, revision, problems=gone if gone and _is_missing(error) else [*gone, str(error)])
    plan = planned.plan
    written = (str(step.absolute_path or step.relative_path) for step in plan.steps if step.writes)
    outdated = too_old(site.host, version, has_hooks=planned.is_gated)
    return Health(
        site,
        revision,
        trusted=not planned.trust_withheld if site.host.shows_trust else None,
        drift=[*plan.drift, *planned.edits.deleted],
        stale=[*dict.fromkeys(written)],
        problems=[*gone, *outdated, *plan.conflicts, *site.host.config_faults(target, Workspace())],
        notes=[*plan.notes],
        ungated=site.skipped_in(cwd),
        is_listed=not is_unlisted(target),
        is_dropped=is_unlisted(target) and not Choices.of(manifest).by_name,
    )


def _is_missing(error: Exception) -> bool:
    return isinstance(error, PolicyError) and not os.path.lexists(error.file)


def _what_is_gone(site: Site, manifest: Manifest, options: Options) -> list[str]:
    """Say what it means for the gates that git, or someone, has taken the install's files away."""
    install = install_of(site, options)
    uninstall, is_taken_away = f"`{install.uninstall_command()}`", install.is_taken_away()
    if is_uninstalled_by_colleague(install):
        return [f"a commit has uninstalled it, so it is NOT gated. To remove what is left, run {uninstall}"]
    if (
        (manifest.has_hooks or is_taken_away)
        and site.host.dialect.has_project_hooks
        and not site.files_with_hooks()
    ):
        file = site.host.hook_files(site)[0].path
        again = f" or `{options.command} install{site.scope_flag}`" * os.path.exists(install.policy_file)
        return [
            f"a new session of {site.host.display_name} is NOT gated: {file} no longer has the hooks. "
            f"Bring them back with git{again}, or run {uninstall}"
        ]
    if is_taken_away:
        return [
            f"its files are gone from this checkout. The last good policy holds until you run {uninstall}"
        ]
    return []
