"""The manual's examples work."""

import itertools
import json
import re
import shlex
import sys

import pytest

from gatekit._policy import compile_policy
from gatekit_installer._cli import cli
from gatekit_installer._hosts import BUILT_IN
from gatekit_installer._init.recipes import RECIPES
from tests.support import manual
from tests.support.agent import AGENTS
from tests.support.policies import CLASSIFY_FIRST
from tests.support.suite import FAILURE

ROOT = manual.REPOSITORY
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    found = [block for page in PAGES for block in manual.blocks(page, language)]
    return [block for block in found if not block.startswith("[project")]


@pytest.mark.parametrize("source", blocks("toml"), ids=itertools.count())
def test_policies_compile(source):
    policy = compile_policy(source, "gatekit.toml", "claude")
    assert policy["handlers"] or not policy["gates"][0]["built_in"]


@pytest.mark.parametrize("code", blocks("python"), ids=itertools.count())
def test_python_runs(sandbox, code):
    sandbox.fake_hosts()
    sandbox.write("gatekit.toml", CLASSIFY_FIRST)
    done = sandbox.run(sys.executable, "-c", code)
    assert done.returncode == 0, done.stderr


def test_the_readme_shows_a_real_refusal(sandbox):
    readme = PAGES[0].read_text()
    sandbox.python_project()
    sandbox.install(blocks("toml")[0], "claude")
    agent = AGENTS["claude"](sandbox)
    sandbox.program("pytest", f"echo {FAILURE}; exit 1")
    agent.shell("sed -i s/1/2/ src/app.py")
    reason = re.sub(r"/\S+\.log", "...", agent.attempt("git commit -am Fix").reason)
    assert FAILURE in reason
    assert " ".join(reason.split()) in " ".join(readme.split())


@pytest.mark.parametrize(
    ("in_readme", "in_performance"),
    [
        ("Mean per tool call", "Mean per tool call, over the session"),
        ("An ordinary shell command", "Unrelated shell command"),
        ("A commit whose check", "Commit whose [check](checks.md) has passed"),
        ("A refusal", "Refusal"),
    ],
)
def test_the_readme_rounds_the_measured_figures(in_readme, in_performance):
    def figure(page, row):
        return float(re.search(rf"(?m)^\| {re.escape(row)}[^|]*\| ([\d.]+)", (ROOT / page).read_text())[1])

    assert figure("README.md", in_readme) == float(f"{figure('docs/performance.md', in_performance):.2g}")


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors(page):
    """Those that GitHub gives the page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_to_a_file_and_a_heading():
    def leads_somewhere(page, link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors(target))

    pages = [*PAGES, *ROOT.glob("examples/*/README.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([^):]+)\)", prose(page))]
    assert any("#" in link for _, link in links)
    assert [f"{page.name}: {link}" for page, link in links if not leads_somewhere(page, link)] == []


def test_the_readme_lists_every_page():
    manual_section = PAGES[0].read_text().partition("## Manual")[2]
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in manual_section] == []


def test_generated_parts_are_up_to_date(sandbox):
    done = sandbox.run(sys.executable, ROOT / "docs/generate.py", "--check")
    assert done.returncode == 0, done.stderr


def test_the_hosts_declare_the_versions_that_the_tests_run():
    pins = json.loads((ROOT / "tests/hosts/package.json").read_text())["dependencies"]
    tested = [host for host in BUILT_IN.values() if host.tested_version]
    assert {host.install_hint.split()[-1]: host.tested_version for host in tested} == pins


@pytest.mark.parametrize(
    "source", [each for each in blocks("toml") if "[[test]]" in each], ids=itertools.count()
)
def test_scenarios_pass(sandbox, source):
    sandbox.write("gatekit.toml", source)
    sandbox.gatekit("test")


# test_tutorial.py plays the tutorial's, which build on each other.
CONSOLES = [each for each in blocks("console") if each not in manual.blocks("docs/tutorial.md", "console")]


@pytest.mark.parametrize("session", CONSOLES, ids=itertools.count())
def test_a_console_shows_what_is_printed(sandbox, session):
    sandbox.python_project()
    sandbox.install(blocks("toml")[0], "claude")
    command, _, output = session.partition("\n")
    assert sandbox.gatekit(*shlex.split(command)[2:]).stdout.startswith(output)


def test_every_command_line_parses():
    lines = [line for block in blocks("sh") for line in block.splitlines()]
    lines += [span for page in PAGES for span in re.findall(r"`(gatekit [a-z]+ [^`]*)`", page.read_text())]
    commands = [
        shlex.split(line.removesuffix("|"), comments=True)
        for line in lines
        if line.split()[:1] == ["gatekit"]
    ]
    assert len(commands) > 10
    for _, name, *words in commands:
        if name != "cannot" and not any(word.isupper() or word == "otter" for word in words):
            cli.commands[name].make_context(name, words)


@pytest.mark.parametrize(("page", "names"), [("commands.md", cli.commands), ("init.md", RECIPES)])
def test_every_command_and_recipe_is_in_the_manual(page, names):
    text = (ROOT / "docs" / page).read_text()
    assert [name for name in names if f"`{name}" not in text] == []
