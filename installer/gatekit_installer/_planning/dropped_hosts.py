"""Installs in hosts that were taken out of the policy's `hosts`. They gate until someone removes them."""

from pathlib import Path

from gatekit_installer._discovery.selection import unlisted_sites
from gatekit_installer._model.host import Site
from gatekit_installer._options import Options
from gatekit_installer._planning.choices import Choices
from gatekit_installer._records.ledger import Ledger


def dropped_sites(cwd: Path, options: Options) -> list[Site]:
    ledger = Ledger()
    return [site for site in unlisted_sites(cwd, options) if not Choices.of(ledger.manifest_of(site)).by_name]


def dropped_message(site: Site, command: str) -> str:
    which = f"{site.host.name}{site.scope_flag}"
    return (
        f"{site.host.display_name} is still gated, though the policy's `hosts` leaves it out. "
        f"To remove its gates: `{command} uninstall {which}`. To keep them: `{command} update {which}`"
    )
