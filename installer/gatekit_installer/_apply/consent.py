"""Asks the user for consent to write files or run a project's code, and to record the host's trust."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from gatekit._facade.store import git_root
from gatekit_installer._apply.consent_screen import changes_screen, trust_screen
from gatekit_installer._errors import ConsentRequired, TrustRequired
from gatekit_installer._model.host import Site
from gatekit_installer._options import Options
from gatekit_installer._planning.choices import InstallRequest, can_fall_back
from gatekit_installer._planning.plan import PreparedPlan
from gatekit_installer._records.ledger import Ledger
from gatekit_installer._system.git import main_checkout

RUN_BY_INSTALL = "its hooks and MCP servers"


@dataclass(frozen=True)
class Agreement:
    requests: list[InstallRequest]
    """With the user's answers in them."""
    notes_shown: frozenset[str] = frozenset()


def get_agreement(
    requests: list[InstallRequest],
    plans: list[PreparedPlan],
    replan: Callable[[list[InstallRequest]], list[PreparedPlan]],
    options: Options,
    *,
    always: bool,
) -> Agreement:
    """Get the consent and the trust that `plans` lack, with one question for all hosts.

    Consent is needed for files not yet agreed to for that host and folder or, with `always`, for any file.
    """
    site = plans[0].site
    writing = [
        each for each in plans if not options.consent and (each.needs_consent or (always and each.paths))
    ]
    untrusted = [each for each in plans if each.trust_withheld and options.verify]
    code = _unknown_code(site.scope, site.root, options) if options.verify and not writing else None
    if not (writing or untrusted) or not options.ask:
        if writing:
            raise ConsentRequired(_no_terminal(writing, options))
        if code:
            get_consent_to_run(site.scope, site.root, RUN_BY_INSTALL, options)
        if untrusted:
            raise TrustRequired(
                f"{_names(untrusted)} would skip hooks and servers that are not trusted. "
                f"Pass --trust, or set {options.variable('AUTO_TRUST')}=1"
            )
        return Agreement(requests)

    hosts = {each.site.host.name for each in untrusted}
    trusting = [
        replace(each, grant_trust=True) if each.target.host.name in hosts else each for each in requests
    ]
    if not (writing or code):
        is_granted = options.ask("\n".join([*trust_screen(untrusted), "Record that trust?"]))
        return Agreement(trusting if is_granted else _ask_about_fallback(requests, hosts, options.ask))

    shown = replan(trusting) if untrusted else plans  # Trust can change where a server is registered.
    lines = [*changes_screen(shown), *trust_screen(untrusted)]
    lines += [f"This would run code that came with {code}: {RUN_BY_INSTALL}."] if code else []
    question = "Make these changes, and record that trust?" if untrusted else "Make these changes?"
    if not options.ask("\n".join([*lines, question])):
        hint = ". To have the changes without the trust, pass --yes and answer n" * bool(untrusted)
        raise ConsentRequired(f"you declined, so nothing was changed{hint}")
    return Agreement(trusting, frozenset(note for each in shown for note in each.plan.notes))


def _no_terminal(writing: list[PreparedPlan], options: Options) -> str:
    files = {path for each in writing for path in each.paths}
    hosts = " ".join(each.plan.agent_name for each in writing)
    return (
        f"gating {_names(writing)} writes {len(files)} files, and there is no terminal to ask on. "
        f"See them with `{options.command} plan {hosts}{writing[0].site.scope_flag}`, "
        f"then pass --yes or set {options.variable('ASSUME_CONSENT')}=1"
    )


def _names(plans: list[PreparedPlan]) -> str:
    return ", ".join(each.site.host.display_name for each in plans)


def _ask_about_fallback(
    requests: list[InstallRequest], untrusted: set[str], ask: Callable[[str], bool]
) -> list[InstallRequest]:
    """Offer the user's own config for the servers of the hosts that will not load the project's."""
    able = [each for each in requests if each.target.host.name in untrusted and can_fall_back(each.target)]
    names = ", ".join(each.target.host.display_name for each in able)
    is_wanted = bool(able) and ask(
        f"Without it the gates are not enforced. Register the MCP servers in your user config for {names}?"
    )
    return [replace(each, fallback=is_wanted) if each in able else each for each in requests]


def get_consent_to_run(scope: str, root: Path, what: str, options: Options) -> None:
    """Ask before running a project's code, unless the user has installed gates in that folder."""
    if not (folder := _unknown_code(scope, root, options)):
        return
    warning = f"would run code that came with {folder}: {what}"
    if not options.ask:
        ways = f"pass --yes or set {options.variable('ASSUME_CONSENT')}=1"
        raise ConsentRequired(f"this {warning}. If you trust that folder, {ways}")
    if not options.ask(f"This {warning}.\nDo you trust that folder?"):
        raise ConsentRequired("you declined, so nothing was run")


def _unknown_code(scope: str, root: Path, options: Options) -> Path | None:
    """Return the folder that the policy's code came with, if the user has not agreed to running that."""
    if scope == "user":  # The user's own, unless --policy names one in a repository.
        policy = Path(os.path.abspath(options.policy or "/"))
        root = Path(git_root(str(policy.parent)))
        is_installed = any(each.policy == str(policy) for each in Ledger().manifests() if each.consented)
        if not options.policy or is_installed or not (root / ".git").exists():
            return None
    return None if options.consent or _has_consent(root) else root


def _has_consent(root: Path) -> bool:
    roots = (root, main_checkout(root))
    manifests = Ledger().manifests()
    return any(each.consented and each.scope != "user" and each.root in roots for each in manifests)


def untrusted_message(site: Site, command: str) -> str:
    return (
        f"{site.host.display_name} does not trust this yet, and may skip the gates in silence. "
        f"Run `{command} install {site.host.name}{site.scope_flag} --trust`"
    )
