"""Consent to the files, and the hosts' trust."""

import pytest

from gatekit_installer._hosts.codex.trust import hash_of
from tests.installer.codex import trust_by_command, trust_hook
from tests.installer.machine import PERMIT
from tests.support.agent import HOSTS
from tests.support.policies import CHECKS_BEFORE_COMMIT, CLASSIFY_FIRST, DEMO_SERVER, NO_FORCE_PUSH

CODEX_CONFIG = "../home/.codex/config.toml"


@pytest.fixture(autouse=True)
def _ready(sandbox):
    sandbox.fake_hosts()
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)


def is_trusted(sandbox):
    return all(status["trusted"] for status in sandbox.json("status"))


def test_without_a_terminal_each_refusal_names_its_flag_and_variable(sandbox, host_name):
    said = sandbox.refuses("install", host_name)
    assert all(word in said for word in ("ConsentRequired", "--yes", "GATEKIT_ASSUME_CONSENT=1"))
    said = sandbox.refuses("install", host_name, "--yes")
    assert all(word in said for word in ("TrustRequired", "--trust", "GATEKIT_AUTO_TRUST=1"))
    assert not sandbox.state.exists()


def test_the_variables_stand_for_the_flags_and_trust_warns_even_when_quiet(sandbox):
    env = {"GATEKIT_ASSUME_CONSENT": "1", "GATEKIT_AUTO_TRUST": "1", "GATEKIT_SKIP_LIVE_CHECK": "1"}
    sandbox.program("codex", "exit 1")
    sandbox.refuses("install", "codex", env=env | {"GATEKIT_ASSUME_CONSENT": "0"})
    for _ in range(2):
        done = sandbox.gatekit("install", "codex", "--quiet", env=env)
        assert done.stdout == ""
        assert done.stderr.startswith("warning: codex: ")
        assert "trust" in done.stderr
    assert is_trusted(sandbox)


def test_one_question_shows_and_settles_all_for_every_host(sandbox):
    sandbox.write("gatekit.toml", CLASSIFY_FIRST + CHECKS_BEFORE_COMMIT)
    screen, _, after = sandbox.refuses("install", *HOSTS, answers="n").partition("[y/N]")
    assert "you declined" in after
    assert screen.count('outside the host\'s sandbox, check "tests": suite') == 1
    assert screen.count("is started with: demo-mcp") == 1
    before = sandbox.snapshot()
    said = sandbox.gatekit("install", *HOSTS, answers="y").stderr
    assert said.startswith(screen)
    assert (said.count("[y/N]"), said.count("outside the host's sandbox")) == (1, 1)
    assert is_trusted(sandbox)
    written = [name for name, found in sandbox.snapshot().items() if found[0] and before.get(name) != found]
    assert "home/.codex/config.toml" in written
    assert [name for name in written if name.removeprefix("my project/") not in screen] == []
    trust = screen.partition("would be recorded")[2]
    assert all(name in trust for name in (".claude.json", ".codex/config.toml", "trustedFolders.json"))


@pytest.mark.parametrize("answer", ["y", "n"])
def test_yes_leaves_one_question_about_trust(sandbox, answer):
    assert sandbox.gatekit("install", *HOSTS, "--yes", answers=answer).stderr.count("[y/N]") == 1
    assert [each["trusted"] for each in sandbox.json("status")] == [answer == "y"] * len(HOSTS)


def test_an_update_asks_once_too(sandbox):
    sandbox.install(NO_FORCE_PUSH, *HOSTS)
    sandbox.write("gatekit.toml", CLASSIFY_FIRST)
    assert sandbox.gatekit("update", answers="y").stderr.count("[y/N]") == 1
    assert is_trusted(sandbox)


def test_a_clone_that_only_lacks_trust_is_told_of_its_code_on_the_same_screen(sandbox, new_machine):
    sandbox.init_git()
    sandbox.install(CLASSIFY_FIRST, "codex")
    sandbox.commit_all()
    colleague = new_machine()
    colleague.fake_hosts()
    colleague.git("clone", "--quiet", sandbox.project, ".")
    screen = colleague.gatekit("install", answers="y").stderr.partition("[y/N]")[0]
    assert all(words in screen for words in ("would run code that came with", "demo-mcp", "config.toml"))
    assert is_trusted(colleague)


def test_the_screen_shows_the_plan_as_it_is_with_the_trust(sandbox):
    sandbox.write("gatekit.toml", DEMO_SERVER)
    sandbox.write(CODEX_CONFIG, f'projects."{sandbox.project}".trust_level = "untrusted"\n')
    assert "go into your user config" not in sandbox.gatekit("install", "codex", answers="y").stderr
    assert "mcp_servers" not in sandbox.data(CODEX_CONFIG)


def test_consent_is_remembered_for_that_set_of_files_until_uninstall(sandbox):
    sandbox.gatekit("install", "claude", "--trust", "--no-verify", answers="y")
    sandbox.write("gatekit.toml", NO_FORCE_PUSH.replace("push", "pull"))
    sandbox.gatekit("update", "--no-verify")
    sandbox.write("gatekit.toml", CLASSIFY_FIRST)
    assert "ConsentRequired" in sandbox.refuses("update", "--no-verify")
    sandbox.gatekit("uninstall")
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    assert "ConsentRequired" in sandbox.refuses("install", "claude", "--no-verify")


def test_no_server_starts_before_consent(sandbox):
    sandbox.program("demo-mcp", "touch started")
    sandbox.write("gatekit.toml", CLASSIFY_FIRST)
    assert "you declined" in sandbox.refuses("install", "claude", answers="n")


@pytest.mark.parametrize("how", [{"answers": "n"}, {"env": {"GATEKIT_SKIP_LIVE_CHECK": "1"}}])
def test_missing_trust_is_a_warning_that_install_trust_mends(sandbox, how):
    assert "gatekit install codex --trust" in sandbox.gatekit("install", "codex", "--yes", **how).stderr
    assert not (sandbox.home / ".codex").exists()
    assert "NOT trusted" in sandbox.gatekit("status").stdout
    sandbox.gatekit("install", "codex", *PERMIT)
    assert set(trust_by_command(sandbox).values()) == {True}


def test_trust_covers_this_project_these_hooks_and_these_servers_only(sandbox):
    sandbox.write(".mcp.json", '{"mcpServers": {"theirs": {"command": "x"}}}')
    sandbox.add_foreign_hook("codex")
    sandbox.install(CLASSIFY_FIRST, *HOSTS)
    project = str(sandbox.project)
    assert sandbox.data("../home/.claude.json") == {"projects": {project: {"hasTrustDialogAccepted": True}}}
    assert sandbox.data(".claude/settings.local.json")["enabledMcpjsonServers"] == ["demo"]
    assert sandbox.data("../home/.gemini/trustedFolders.json") == {project: "TRUST_FOLDER"}
    assert sandbox.data(CODEX_CONFIG)["projects"] == {project: {"trust_level": "trusted"}}
    assert [command for command, trusted in trust_by_command(sandbox).items() if not trusted] == [
        "their-check"
    ]


def test_a_command_that_someone_changed_is_not_trusted_as_ours(sandbox):
    sandbox.gatekit("install", "codex", "--yes", "--no-verify")
    sandbox.replace(".codex/hooks.json", "trap alt 0", "trap alt 0; something-else")
    sandbox.gatekit("install", *PERMIT, expect=1)
    assert set(trust_by_command(sandbox).values()) == {False}


@pytest.mark.parametrize("was_trusted", [True, False])
def test_uninstall_takes_back_only_the_trust_that_it_granted(sandbox, was_trusted):
    levels = ("true", "trusted", "TRUST_FOLDER") if was_trusted else ("false", "untrusted", "DO_NOT_TRUST")
    project = sandbox.project
    sandbox.write(
        "../home/.claude.json", f'{{"projects": {{"{project}": {{"hasTrustDialogAccepted": {levels[0]}}}}}}}'
    )
    sandbox.write(CODEX_CONFIG, f"[projects.'{project}']\ntrust_level = '{levels[1]}' # mine\n")
    sandbox.write("../home/.gemini/trustedFolders.json", f'{{"{project}": "{levels[2]}"}}')
    before = sandbox.snapshot()
    sandbox.install(NO_FORCE_PUSH, *HOSTS)
    assert is_trusted(sandbox)
    sandbox.gatekit("uninstall")
    assert sandbox.snapshot() == before


def test_trust_that_the_person_withdrew_is_no_drift(sandbox):
    sandbox.install(NO_FORCE_PUSH, "gemini")
    sandbox.replace("../home/.gemini/trustedFolders.json", "TRUST_FOLDER", "DO_NOT_TRUST")
    assert not is_trusted(sandbox)
    sandbox.gatekit("uninstall")
    assert "DO_NOT_TRUST" in sandbox.read("../home/.gemini/trustedFolders.json")


def test_gemini_needs_no_trust_below_a_trusted_folder(sandbox):
    sandbox.write("../home/.gemini/trustedFolders.json", f'{{"{sandbox.root}": "TRUST_FOLDER"}}')
    sandbox.gatekit("install", "gemini", "--yes")
    assert is_trusted(sandbox)


def test_the_hash_is_codexs_own():
    identity = {
        "event_name": "pre_tool_use",
        "hooks": [{"type": "command", "command": "a", "timeout": 600, "x": 1}],
    }
    assert hash_of(identity) == "sha256:f33622ba8381ebf002217985a3513a3f71de80b71e3ea667e18d0efec90f673c"


@pytest.mark.parametrize("update_first", [False, True])
def test_other_codex_hooks_stay_as_trusted_as_they_were(sandbox, update_first):
    sandbox.write(CODEX_CONFIG, 'model = "x"\n')
    sandbox.install(NO_FORCE_PUSH, "codex")
    expected = {"first": False, "second": True, "third": False, "fourth": True}
    for command, trusted in expected.items():
        sandbox.add_foreign_hook("codex", command)
        if trusted:
            trust_hook(sandbox, command)
    if update_first:
        sandbox.update("protect = false")
    sandbox.gatekit("uninstall")
    assert trust_by_command(sandbox) == expected
    assert len(sandbox.data(CODEX_CONFIG)["hooks"]["state"]) == 2


def test_a_hook_switched_off_in_codex_is_noticed(sandbox):
    sandbox.install(NO_FORCE_PUSH, "codex")
    sandbox.replace(CODEX_CONFIG, 'pre_tool_use:0:0"]\n', 'pre_tool_use:0:0"]\nenabled = false\n')
    assert "enabled = false" in sandbox.gatekit("status", expect=1).stdout


def test_codex_falls_back_to_the_user_config_until_the_project_is_trusted(sandbox):
    sandbox.write("gatekit.toml", CLASSIFY_FIRST)
    assert "go into your user config" in sandbox.gatekit("install", "codex", "--yes", answers="ny").stderr
    assert sandbox.data(CODEX_CONFIG) == {"mcp_servers": {"demo": {"command": "demo-mcp"}}}
    assert sandbox.json("status")[0]["stale"] == []
    shared = {name: found for name, found in sandbox.snapshot().items() if name.startswith("my project")}
    sandbox.gatekit("install", *PERMIT)
    assert "mcp_servers" not in sandbox.data(CODEX_CONFIG)
    assert shared.items() <= sandbox.snapshot().items()


def test_a_project_marked_untrusted_falls_back_unless_the_person_declines(sandbox):
    sandbox.write("gatekit.toml", DEMO_SERVER)
    sandbox.write(CODEX_CONFIG, f'projects."{sandbox.project}".trust_level = "untrusted"\n')
    before = sandbox.snapshot()
    sandbox.gatekit("install", "codex", "--yes", answers="nn")
    assert "mcp_servers" not in sandbox.data(CODEX_CONFIG)
    sandbox.gatekit("update", "--yes", "--no-verify")
    assert "mcp_servers" in sandbox.data(CODEX_CONFIG)
    sandbox.gatekit("uninstall")
    assert sandbox.snapshot() == before


def test_a_gates_server_is_reachable_and_wider_permissions_are_announced(sandbox):
    said = sandbox.install(CLASSIFY_FIRST + '[mcp.other]\nurl = "https://example.invalid"', *HOSTS).stderr
    claude, gemini = (sandbox.data(name)["mcpServers"] for name in (".mcp.json", ".gemini/settings.json"))
    assert claude["demo"]["alwaysLoad"] is gemini["demo"]["trust"] is True
    assert claude["other"] == gemini["other"] == {"type": "http", "url": "https://example.invalid"}
    assert sandbox.data(".codex/config.toml")["mcp_servers"] == {
        "demo": {
            "command": "demo-mcp",
            "required": True,
            "tools": {"intent_classify": {"approval_mode": "approve"}},
        },
        "other": {"url": "https://example.invalid"},
    }
    assert 'Codex may call intent_classify of "demo" unasked' in said
    assert 'Gemini CLI may call every tool of "demo" unasked' in said


def test_a_command_that_hooks_run_is_warned_of_until_it_has_been_shown(sandbox):
    def commands_in(done):
        return [line.partition("sandbox, ")[2] for line in done.stderr.splitlines() if "will run" in line]

    def with_handler(command):
        return f'{CHECKS_BEFORE_COMMIT}[[on]]\nevent = "stop"\nrun = "{command}"\n'

    sandbox.write("gatekit.toml", CHECKS_BEFORE_COMMIT)
    assert commands_in(sandbox.gatekit("install", "claude", *PERMIT)) == ['check "tests": suite']
    assert commands_in(sandbox.update(CHECKS_BEFORE_COMMIT + NO_FORCE_PUSH)) == []
    assert commands_in(sandbox.update(with_handler("first"))) == ["[[on]] stop: first"]
    sandbox.write("gatekit.toml", with_handler("second"))
    for looking in ("status", "plan"):  # They list every command, and record nothing.
        assert sandbox.gatekit(looking).stdout.count("hooks will run") == 2
    assert commands_in(sandbox.update(with_handler("second"))) == ["[[on]] stop: second"]
    assert "second" not in str(sandbox.manifests()[0]["announced"])
    sandbox.gatekit("uninstall")
    assert len(commands_in(sandbox.gatekit("install", "claude", *PERMIT))) == 2


@pytest.mark.parametrize("damage", ["[unclosed", f"big = {'1' * 5000}"], ids=["with a line", "without"])
def test_a_broken_store_of_trust_is_named_once_when_hooks_would_move(sandbox, damage):
    sandbox.install(NO_FORCE_PUSH, "codex")
    sandbox.add_foreign_hook("codex")
    sandbox.write(CODEX_CONFIG, f"{damage}\n{sandbox.read(CODEX_CONFIG)}")
    (problem,) = sandbox.refuses("uninstall").splitlines()
    assert problem.endswith("Mend the file and try again")
