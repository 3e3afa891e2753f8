"""`branch`, in a real repository."""

import random

import pytest

NOT_ON_MAIN = """protect = false
[gate.not-on-main]
block = { git = ["commit", "push"], branch = ["main", "release/*", "!release/next"] }
"""


@pytest.fixture
def repo(project):
    project.use(NOT_ON_MAIN)
    project.ungated("git branch t && git tag v1 && git push -q origin main:release/1")
    return project


def judged(repo, refused, passing):
    assert [line for line in refused if not repo.refusal(line)] == []
    assert [line for line in passing if repo.refusal(line)] == []


def test_on_main(repo):
    assert 'The branch is "main"' in repo.refusal("git commit -m x")
    assert "join it to what follows with &&" in repo.refusal("git switch t; git commit -m x")
    repo.ungated("git init -q -b main ../other && rm README.md")
    judged(
        repo,
        refused=[
            "git push",
            "git checkout README.md && git commit -m x",
            "git checkout t -- src && git commit -m x",
            "git switch -c t; git commit -m x",
            "if false; then git switch -c new; fi; git commit -m x",
            "make && git switch -c new; git commit -m x",
            "git switch t && git switch - && git commit -m x",
            "git -C ../other switch -c new && git commit -m x",
        ],
        passing=[
            "git switch -c new && git commit -m x",
            "git checkout -b new\ngit add .\ngit commit -m x\ngit push -u origin HEAD",
            'git switch -c "fix/$(date +%s)" && git commit -m x',
            "git switch t 2>/dev/null || git switch -c t; git commit -m x",
            "git switch -c release/next && git commit -m x",
            "git worktree add -b new ../w && cd ../w && git commit -m x",
            "git push origin t v1",
            "git push --tags",
            "git push --dry-run",
            "cd ../other && git commit -m x",
        ],
    )


def test_on_a_topic_branch(repo):
    repo.ungated("git switch -q t")
    assert "Spell it out" in repo.refusal('git push origin "$BRANCH"')
    assert "call of its own" in repo.refusal('git switch "$BRANCH" && git commit -m x')
    judged(
        repo,
        refused=[
            "git push origin HEAD:main",
            "git push origin +t:refs/heads/main",
            "git push origin --delete main",
            "git push origin :release/1",
            "git push --all",
            "git checkout main && git merge t && git push",
            "git checkout release/1 && git commit -m x",
            "git checkout - && git commit -m x",
            "git branch -M main && git push origin HEAD",
            "git worktree add ../w main && git -C ../w commit -m x",
            "gh pr checkout 7 && git push",
        ],
        passing=[
            "git commit -m main && git push -u origin t",
            "git push origin main:t",
            'git push -u origin "$(git branch --show-current)"',
            "git checkout v1 && git commit -m x",
        ],
    )
    push = {"owner": "o", "repo": "r", "files": []}
    assert repo.agent.mcp("github", "push_files", push | {"branch": "main"}).refused
    assert not repo.agent.mcp("github", "push_files", push | {"branch": "t"}).refused


def test_a_rebase_changes_the_branch_that_it_started_on(repo):
    repo.ungated("git commit -q --allow-empty -m x && { git rebase -x false t || true; }")
    assert '"main"' in repo.refusal("git rebase --continue")


def test_git_in_another_repository_is_not_held_however_it_is_started(project):
    project.use('protect = false\n[gate.g]\nblock = { command = "git reset", branch = "main" }')
    project.ungated("git init -q -b main ../other")
    starts = ("git", "/usr/bin/git")
    judged(project, [f"{each} reset" for each in starts], [f"{each} -C ../other reset" for each in starts])


def test_other_calls_go_by_the_worktree_that_they_act_on(project):
    project.use("""protect = false
        [gate.edits]
        block = { tool = "edit", branch = "main" }
        [gate.deploy]
        block  = { command = "deploy" }
        except = { branch = "main" }""")
    project.ungated("git worktree add -q -b t ../w")
    assert project.agent.write("a.py").refused
    assert project.refusal("sed -i s/a/b/ a.py")
    assert not project.agent.write("../w/a.py").refused
    assert not project.agent.write("../notes.md").refused
    assert not project.refusal("git switch -c new && echo x > a.py")
    assert not project.refusal("deploy /tmp/plan")
    assert 'The branch is "t", and not `main`' in project.refusal("cd ../w && deploy")


def test_an_opener_counts_only_on_its_branch(project):
    project.use(
        'protect = false\n[gate.g]\nblock = { command = "deploy" }\nuntil = { command = "ls", branch = "t" }'
    )
    project.does("ls")
    assert project.refusal("ls && deploy")
    project.does("git switch -qc t && ls")
    assert not project.refusal("deploy")


SWITCHES = [
    *("git switch {old}", "git checkout {old}", "git checkout {old} --", "git checkout -q {old} -- src"),
    *(
        "git switch -c {new}",
        "git checkout -b {new} {old}",
        "git switch --cre={new}",
        "git checkout -B {old}",
    ),
    *("git checkout -", "git switch --detach {old}", "git checkout v1", "git checkout far", "git checkout ."),
    *("git checkout -t origin/far", "git branch {new}", "git branch -m {new}", "git rebase -q t {old}"),
    *("git status", "git checkout HEAD", "git switch -c{new}"),
]
ENDINGS = [
    *("git commit --allow-empty -m x", "git commit --allow-empty -m x", "git push", "git push origin"),
    *("git push origin HEAD", "git push origin {old}", "git push origin HEAD:{old}", "git push origin --all"),
    *("git push origin +{old}:{new} v1", "git push -d origin {old}", "git push origin heads/{old} :far"),
]
SETTINGS = [
    "push.default=current",
    "push.default=upstream",
    "push.default=simple",
    "remote.origin.push=refs/heads/t:refs/heads/u",
]


def test_real_git_changes_the_branches_that_were_foreseen(project):
    """Git's own hooks report each branch that a commit or a push is about to change, and then stop it."""
    project.use('protect = false\n[gate.g]\nblock = { git = ["commit", "push"], branch = "*" }')
    hooks = {
        "pre-commit": "git symbolic-ref -q HEAD > ~/changed; exit 1",
        "pre-push": "cut -d ' ' -f 3 > ~/changed; exit 1",
    }
    project.ungated("""set -e; git push -q origin main:far main:t main:u; git commit -q --allow-empty -m Ahead
        git branch t; git branch u; git tag v1; git branch -qu origin/main t; git branch -qu origin/u u
        git update-ref refs/remotes/origin/far HEAD; git switch -q u; git switch -q main""")
    for name, script in hooks.items():
        project.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
    project.ungated("cp -r .git ../start")
    dice, report, compared = random.Random(13), project.sandbox.home / "changed", 0
    for _ in range(70):
        steps = [*dice.choices(SWITCHES, k=dice.randrange(3)), dice.choice(ENDINGS)]
        names = [{"old": dice.choice(["main", "t", "u"]), "new": f"new{n}"} for n in range(3)]
        line = " && ".join(step.format(**each) for step, each in zip(steps, names, strict=False))
        setting = dice.choice(SETTINGS).replace("=", " ")
        project.ungated(f"rm -rf .git ~/changed && cp -r ../start .git && git config {setting}")
        said = project.refusal(line)
        project.sandbox.run("bash", "-c", line)
        if report.exists() and "The branch is" in (said or "The branch is"):
            changed = {ref[11:] for ref in report.read_text().split() if ref.startswith("refs/heads/")}
            assert {*said.partition("The branch is")[2].split('"')[1::2]} == changed, (line, setting)
            compared += 1
        else:  # Git itself has refused, or gatekit has asked for the line to be split.
            assert not report.exists() or "upstream" in setting, (line, said)
    assert compared > 45


def test_a_repository_that_the_line_has_yet_to_make_cannot_be_looked_into(repo):
    for line in ("git clone url sub && cd sub", 'cd "$(mktemp -d)" && git init'):
        assert "call of its own" in repo.refusal(f"{line} && git commit -m x")
    assert not repo.refusal("git init ../scratch && cd ../scratch && git commit -m x")
    repo.ungated("rm -rf .git")
    assert "call of its own" in repo.refusal("git init -b main && git add -A && git commit -m x")
