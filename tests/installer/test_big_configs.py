"""A host's big config: it is parsed once, and the host may save it again at any moment."""

import json

import pytest

from gatekit_installer import _lifecycle
from gatekit_installer._apply.pending import Pending
from gatekit_installer._editing.formats.checked import Checked
from gatekit_installer._editing.workspace import Change
from gatekit_installer._errors import InstallConflict, VerificationFailed
from gatekit_installer._hosts import host_named
from gatekit_installer._model.target import target_for
from gatekit_installer._options import Options
from gatekit_installer._system import disk
from gatekit_installer._verify import checks
from tests.installer.big_configs import claude_state, codex_config
from tests.installer.machine import PERMIT
from tests.support.policies import CLASSIFY_FIRST, NO_FORCE_PUSH

STATE = claude_state(0.3)
CONFIGS = {
    "indented": ("claude", ".claude.json", STATE),
    "one line": ("claude", ".claude.json", claude_state(0.3, indent=None)),
    "BOM and CRLF": ("claude", ".claude.json", b"\xef\xbb\xbf" + STATE.replace(b"\n", b"\r\n")),
    "comments": ("gemini", ".gemini/settings.json", "// Zoë's\n".encode() + STATE),
    "TOML": ("codex", ".codex/config.toml", codex_config(0.1)),
}


class Claude:
    """Saves ~/.claude.json as Claude Code does: all of it, with a change of its own each time."""

    def __init__(self, sandbox):
        self.file, self.project = sandbox.write(sandbox.home / ".claude.json", STATE), str(sandbox.project)
        self.saves = 0

    def read(self):
        return json.loads(self.file.read_bytes())

    def save(self, data=None):
        self.saves += 1
        self.file.with_suffix(".new").write_bytes(self._dump(data or self.read()))
        self.file.with_suffix(".new").replace(self.file)

    def has_trust(self):
        return self.read()["projects"].get(self.project, {}).get("hasTrustDialogAccepted", False)

    def has_only_its_own(self):
        return self.file.read_bytes() == self._dump(json.loads(STATE))

    def _dump(self, data):
        data["tipsHistory"] |= {f"tip-{number}": number for number in range(self.saves)}
        return json.dumps(data, indent=2, ensure_ascii=False).encode()


@pytest.fixture
def claude(sandbox, in_process):
    sandbox.fake_hosts()
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    return Claude(sandbox)


@pytest.fixture
def after(monkeypatch):
    """Has `action` follow the first few calls of a function whose first argument fits."""

    def arrange(owner, name, action, *, times=1, first=None):
        function, left = getattr(owner, name), iter(range(times))

        def wrapper(*arguments):
            result = function(*arguments)
            if first in (None, arguments[0]) and next(left, None) is not None:
                return action() or result
            return result

        monkeypatch.setattr(owner, name, wrapper)

    return arrange


def install(sandbox):
    """Returns the questions that were asked."""
    asked = []
    options = Options(ask=lambda question: asked.append(question) or True)
    _lifecycle.install([host_named("claude")], sandbox.project, options, "install")
    return asked


def uninstall(sandbox):
    _lifecycle.uninstall([target_for(host_named("claude"), sandbox.project, Options())], Options())


def others(sandbox):
    return {name: found for name, found in sandbox.snapshot().items() if name != "home/.claude.json"}


@pytest.mark.parametrize("scope", ["project", "user"])
@pytest.mark.parametrize(("host", "name", "content"), CONFIGS.values(), ids=CONFIGS)
def test_uninstall_restores_every_byte(sandbox, host, name, content, scope):
    sandbox.write(sandbox.home / name, content)
    flags = (host, "--scope", scope, "--policy", sandbox.write("gatekit.toml", CLASSIFY_FIRST), *PERMIT)
    before = sandbox.snapshot()
    assert len(sandbox.gatekit("plan", *flags).stdout) < 50_000
    sandbox.gatekit("install", *flags)
    assert max(file.stat().st_size for file in sandbox.state.glob("installs/*/*")) < 50_000
    sandbox.gatekit("uninstall", *flags)
    assert sandbox.snapshot() == before


@pytest.mark.parametrize("scope", ["project", "user"])
@pytest.mark.parametrize(("host", "name", "content"), CONFIGS.values(), ids=CONFIGS)
def test_a_command_parses_it_once(sandbox, in_process, monkeypatch, host, name, content, scope):
    sandbox.write(sandbox.home / name, content)
    policy, parse, sizes = sandbox.write("gatekit.toml", CLASSIFY_FIRST), Checked.parse, []
    monkeypatch.setattr(Checked, "parse", lambda self, text: sizes.append(len(text)) or parse(self, text))
    options = Options(scope=scope, policy=policy, consent=True, trust=True, verify=False)
    _lifecycle.install([host_named(host)], sandbox.project, options, "install")
    _lifecycle.uninstall([target_for(host_named(host), sandbox.project, options)], options)
    assert len([size for size in sizes if size > len(content) / 4]) <= 2


@pytest.mark.parametrize("moment", ["planned", "logged", "drafted"])
def test_a_save_before_the_write_is_kept(sandbox, claude, after, moment):
    def arrange():
        if moment == "planned":
            after(_lifecycle, "plan_all", claude.save, times=3)
            after(_lifecycle, "plan_removals", claude.save, times=3)
        elif moment == "logged":
            after(Pending, "save", claude.save, times=3)
        else:
            after(disk, "write_draft", claude.save, times=3, first=claude.file)

    before = others(sandbox)
    arrange()
    assert len(install(sandbox)) == 1  # For consent and trust, and not again after the save.
    assert (claude.saves, claude.has_trust(), sandbox.holds("claude")) == (3, True, True)
    arrange()
    uninstall(sandbox)
    assert claude.saves >= 6
    assert claude.has_only_its_own()
    assert others(sandbox) == before


def test_a_save_after_the_write_needs_no_second_try(sandbox, claude, after):
    after(checks, "probe_hook", claude.save, times=99)
    install(sandbox)
    assert (claude.saves, claude.has_trust()) == (1, True)
    uninstall(sandbox)
    assert claude.has_only_its_own()


def test_an_edit_that_the_host_saves_over_is_made_again(sandbox, claude, after):
    older = claude.read()
    after(checks, "probe_hook", lambda: claude.save(older), times=2)
    assert len(install(sandbox)) == 1
    assert (claude.saves, claude.has_trust()) == (2, True)
    older = claude.read()
    after(disk, "remove_empty", lambda: claude.save(older))  # The last step of writing.
    uninstall(sandbox)
    assert claude.saves == 3
    assert claude.has_only_its_own()


@pytest.mark.parametrize("saves_while_rolling_back", [0, 2])
def test_a_failed_check_is_rolled_back_around_a_save(sandbox, claude, after, saves_while_rolling_back):
    def fail():
        claude.save()
        after(disk, "write_draft", claude.save, times=saves_while_rolling_back, first=claude.file)
        return ["it is broken"]

    before = others(sandbox)
    after(checks, "probe_hook", fail)
    with pytest.raises(VerificationFailed, match="it is broken\nNothing was changed"):
        install(sandbox)
    assert claude.saves == 1 + saves_while_rolling_back
    assert claude.has_only_its_own()
    assert others(sandbox) == before


def test_a_rollback_keeps_what_the_host_put_beside_our_entry(sandbox, claude, after):
    def fail():
        data = claude.read()
        data["projects"][claude.project]["history"] = ["hello"]
        claude.save(data)
        return ["it is broken"]

    after(checks, "probe_hook", fail)
    with pytest.raises(VerificationFailed, match="Nothing was changed"):
        install(sandbox)
    assert claude.read()["projects"][claude.project] == {"history": ["hello"]}


def test_a_host_that_never_rests_ends_the_command_with_nothing_changed(sandbox, claude, after):
    before = others(sandbox)
    after(disk, "write_draft", claude.save, times=99, first=claude.file)
    with pytest.raises(InstallConflict, match=r"\.claude\.json changed .* 10 tries.*\nNothing was changed"):
        install(sandbox)
    assert claude.saves == 10
    assert claude.has_only_its_own()
    assert others(sandbox) == before
    assert (sandbox.manifests(), [*sandbox.state.rglob("*pending*")]) == ([], [])


def test_a_file_that_is_half_saved_is_read_again(sandbox, claude, after):
    claude.file.write_bytes(STATE[:100_000])
    after(disk, "read", lambda: claude.save(json.loads(STATE)), first=claude.file)
    install(sandbox)
    assert claude.has_trust()


def test_a_crash_leaves_one_copy_to_recover_from(sandbox):
    file = sandbox.write(sandbox.home / ".claude.json", STATE)
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    command, before, restore = ("install", "claude", *PERMIT), sandbox.snapshot(), sandbox.save()
    writes = sandbox.gatekit(*command, fault=("none", 0)).writes
    restore()
    sandbox.attempt(
        *command, fault=("kill", 1 + max(n for n, each in enumerate(writes) if file.name in each))
    )
    assert file.read_bytes() != STATE
    assert sum(each.stat().st_size for each in sandbox.state.rglob("pending.*")) < 1.3 * len(STATE)
    assert "rolled back" in sandbox.gatekit("status").stderr
    assert sandbox.snapshot() == before


def test_both_versions_of_the_pending_changes_are_read(tmp_path):
    path, pending = tmp_path / "config", Pending(tmp_path)
    edited = STATE[:100_000] + b"\xff" + STATE[100_000:]
    versions = [(None, STATE), (STATE, edited), (edited, b""), (b"", None)]
    pending.save(changes := [Change(path, old, new, 0o600) for old, new in versions])
    assert pending.load() == changes
    pending.contents.write_bytes(STATE)
    assert pending.load() is None
    pending.index.write_text(json.dumps([[str(path), 0o600, None, "\xff"]]))
    assert pending.load() == [Change(path, None, b"\xff", 0o600)]
