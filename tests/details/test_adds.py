"""`adds` and `lacks`, at edits and at commits, in a real repository."""

import json

import pytest

from gatekit._hook.machine_details import MachineDetails
from gatekit._text.changes import BINARY_PROBE, LARGEST_FILE
from gatekit._watch.survey import Survey
from tests.support.agent import AGENTS

NO_ANY = """protect = false
[gate.no-any]
block  = { path = "src/**/*.ts", adds = ': any\\b' }
except = [{ path = "src/vendor/**" }, { adds = "// allowed" }]
"""
HEADER = """protect = false
[gate.header]
block = { tool = "edit", path = "*.sh", lacks = '^set -eu$' }
"""
OLD = "let old: any\nlet a = 1\nlet b = 2\n"


@pytest.fixture
def repo(project):
    project.write("src/a.ts", OLD)
    project.write("old.sh", "echo one\necho two\n")
    project.use(NO_ANY + HEADER.removeprefix("protect = false"))
    return project


def edit(repo, path, old, new, **more):
    arguments = {"file_path": str(repo.root / path), "old_string": old, "new_string": new, **more}
    return repo.agent.before(repo.agent.call("Edit", arguments)).reason


def write(repo, path, text):
    return repo.agent.before(repo.agent.write_call(path, text)).reason


def test_a_file_tool_is_judged_by_the_lines_that_it_adds(repo):
    said = edit(repo, "src/a.ts", "b = 2", "b: any = 2")
    assert "src/a.ts:3: `let b: any = 2`" in said
    assert r"/: any\b/" in said
    assert "src/a.ts:4" in write(repo, "src/a.ts", OLD + "let old: any\n")
    assert "src/new.ts:1" in write(repo, "src/new.ts", "let x: any\r\n")
    assert "and 2 more" in write(repo, "src/new.ts", "".join(f"let x{n}: any\n" for n in range(7)))
    assert "src/a.ts:2" in edit(repo, "src/a.ts", " =", ": any =", replace_all=True)
    assert "src/a.ts" in edit(repo, "src/a.ts", "let   a = 1", "let a: any")  # Some hosts still apply it.

    assert not edit(repo, "src/a.ts", "let old: any\nlet a = 1", "let old: any\nlet a = 5")
    assert not write(repo, "src/a.ts", "let b = 2\nif (b) {\n  let old: any\n}\n")
    assert not write(repo, "src/a.ts", "\ufeff" + OLD.replace("\n", "\r\n"))
    assert not write(repo, "src/a.ts", "let x: any // allowed\n")
    assert not write(repo, "src/vendor/x.ts", "let x: any\n")
    assert not write(repo, "test/x.ts", "let x: any\n")
    said = write(repo, "src/a.ts", "let x: any // allowed\nlet y: any\n")
    assert ("a.ts:1" in said, "a.ts:2" in said) == (False, True)


def test_a_shell_line_is_judged_by_the_text_that_it_spells_out(repo):
    patch = "*** Begin Patch\n*** Update File: src/a.ts\n@@\n let a = 1\n+let p: any\n*** End Patch"
    refused = {
        "echo 'let x: any' >> src/a.ts": "src/a.ts:4",
        "cd src && printf '%s\\n' one 'let x: any' > b.ts": "src/b.ts:2",
        "cat > src/b.ts <<'EOF'\none\nlet $x: any\nEOF": "src/b.ts:2",
        "cat <<EOF | tee -a src/a.ts >/dev/null\nlet $NAME: any\nEOF": "src/a.ts:4",
        "{ echo one; echo 'let x: any'; echo two; } > src/b.ts": "src/b.ts:2",
        "echo 'let x: any' > draft && cat draft >> src/a.ts": "src/a.ts:4",
        f"apply_patch <<'EOF'\n{patch}\nEOF": "src/a.ts:3",
    }
    assert {line: place for line, place in refused.items() if place not in repo.refusal(line)} == {}
    passing = [
        "echo 'let x: any'",
        "echo 'let x: any' > notes.txt",
        "echo 'let x: any' | grep -v any >> src/a.ts",
        "echo 'let x: any' 2> src/b.ts",
        "grep ': any' src/a.ts && cat src/a.ts",
        f"cat > src/a.ts <<'EOF'\n{OLD}let c = 3\nEOF",
        "echo 'let x: any' > src/b.ts; echo fine > src/b.ts",
    ]
    assert [line for line in passing if repo.refusal(line)] == []


def test_a_notebook_cell_is_searched_as_its_source(project):
    project.use("protect = false\n[gate.g]\nblock = { adds = '^print\\(\"' }")
    cells = [{"id": "one", "source": ['print("kept")\n', "x = 1"]}]
    path = project.write("n.ipynb", json.dumps({"cells": cells}))

    def change(source):
        arguments = {"notebook_path": str(path), "cell_id": "one", "new_source": source}
        return project.agent.before(project.agent.call("NotebookEdit", arguments)).reason

    assert not change('print("kept")\nx = 2')
    assert "n.ipynb, cell 1, line 2" in change('print("kept")\nprint("new")')
    assert not write(project, "../outside.py", 'print("x")\n')


def test_a_commit_is_judged_by_what_goes_into_it(repo):
    repo.does("sed -i 's/b = 2/b: any = 2/' src/a.ts")
    for line in ("git commit -am x", "git add . && git commit -m x", "git commit -m x src/a.ts"):
        assert "src/a.ts:3" in repo.refusal(line)
    assert not repo.refusal("git commit --allow-empty -m x")
    repo.ungated("git add . && sed -i 's/b: any/b/' src/a.ts")
    assert "src/a.ts:3" in repo.refusal("git commit -m x")
    call = repo.agent.mcp_call("git", "git_commit", {"repo_path": str(repo.root), "message": "x"})
    assert "src/a.ts:3" in repo.agent.before(call).reason
    assert not repo.refusal("git commit -am x")

    repo.ungated("git reset -q --hard && git init -q ../other")
    repo.write("src/vendor/x.ts", "let x: any\n")
    repo.write("src/c.ts", "let x: any // allowed\n")
    repo.write("src/logo.ts", "\0: any\n")
    assert not repo.refusal("git add -A && git commit -m x")
    repo.write("src/new\nline.ts", "let x: any\n")
    assert "line.ts:1" in repo.refusal("git add -A && git commit -m x")
    assert not repo.refusal("cd ../other && git add -A && git commit -m x")


def test_lines_that_were_renamed_or_merged_were_there_already(repo):
    repo.ungated("git mv src/a.ts src/b.ts && git mv old.sh new.sh")
    assert not repo.refusal("git commit -m x")
    repo.ungated("echo 'let y: any' >> src/b.ts")
    said = repo.refusal("git commit -am x")
    assert ("b.ts:1" in said, "b.ts:4" in said) == (False, True)

    repo.ungated("git reset -q --hard && git switch -qc t && echo 'let t: any' >> src/a.ts && touch t.sh")
    repo.ungated("git add . && git commit -qm t && git switch -q main && git merge -q --no-ff --no-commit t")
    assert not repo.refusal("git merge --continue")
    repo.ungated("echo 'let mine: any' >> src/a.ts && git add .")
    assert "src/a.ts:5" in repo.refusal("git merge --continue")


def test_a_line_that_edits_and_commits(repo):
    assert "call of its own" in repo.refusal("sed -i 's/b =/b: any =/' src/a.ts && git commit -am x")
    assert "call of its own" in repo.refusal("git stash pop && git commit -am x")
    assert "src/a.ts:4" in repo.refusal("echo 'let x: any' >> src/a.ts && git commit -am x")
    assert not repo.refusal("echo 'let x = 1' >> src/a.ts && git commit -am x")
    assert not repo.refusal("sed -i s/a/b/ README.md && git rm src/a.ts && git commit -am x")

    repo.sandbox.program("generate", 'echo "$1" >> src/a.ts')
    assert not repo.does("generate 'let x = 1' && git commit -qam x")
    assert "src/a.ts:5" in repo.does("generate 'let y: any' && git commit -qam x")


def test_lacks_holds_only_for_new_files(repo):
    assert "/^set -eu$/, which is not in new.sh" in write(repo, "new.sh", "#!/bin/sh\n")
    assert "new.sh" in repo.refusal("echo 'echo hi' > new.sh")
    assert not write(repo, "new.sh", "#!/bin/sh\nset -eu\n")
    assert not write(repo, "old.sh", "echo three\n")
    assert not repo.refusal("echo '#!/bin/sh' > new.sh && echo 'set -eu' >> new.sh")
    assert not repo.refusal("cat old.sh | sort > new.sh")
    repo.ungated("cp old.sh new.sh")
    assert "new.sh" in repo.refusal("git add . && git commit -m x")
    assert not repo.refusal("git commit -am x")


def test_an_added_line_can_spare_a_commit(project):
    project.write("CHANGELOG.md", "# Changes\n")
    block = 'block = { git = "commit" }\nexcept = { path = "CHANGELOG.md", adds = "^- " }'
    project.use(f"protect = false\n[gate.g]\n{block}")
    project.write("notes.md", "- elsewhere\n")
    assert "adds no line that matches /^- /" in project.refusal("git add . && git commit -m x")
    project.write("CHANGELOG.md", "# Changes\n- New\n")
    assert not project.refusal("git commit -am x")


def test_a_text_past_the_limit_is_named(repo):
    repo.write("src/big.ts", "x\n" * (LARGEST_FILE // 2 + 1))
    repo.ungated("git add .")
    said = repo.agent.attempt("git commit -m x").reason
    assert "over 8 MB" in said
    assert "src/big.ts" in said


def test_the_log_has_the_place_and_not_the_line(repo):
    write(repo, "src/b.ts", "let hunter2: any\n")
    log = "".join(each.read_text() for each in repo.sandbox.state.rglob("*.jsonl"))
    assert ("src/b.ts:1" in log, "hunter2" in log) == (True, False)


def test_a_refusal_masks_what_looks_like_a_secret(project):
    project.use("protect = false\n[gate.g]\nblock = { path = '*.cfg', adds = '.' }")
    shown = {
        'db_password = "hunter"': "db_password = ***",
        '{"apiKey": "hunter", "a": 1}': '{"apiKey": ***',
        "curl -H 'X: Bearer hunter'": "curl -H 'X: Bearer ***",
        "export DSN=hunter": "export DSN=***",
        "url: postgres://app:hunter@db/main": "url: postgres://***@db/main",
        "connect('hunter2AAAAbbbb/cc==', retries=3)": "connect('***', retries=3)",
        "id: hunterABCDEFGHIJKLMN": "id: ***",
        f"{'a ' * 75}hunter2AAAAbbbbcccc": f"{'a ' * 75}***",
    }
    for line, masked in shown.items():
        assert f"a.cfg:1: `{masked}`" in write(project, "a.cfg", line)
    said = project.refusal("echo TOKEN=hunter > a.cfg")
    project.write("a.cfg", "TOKEN=hunter\n")
    said += project.refusal("git add . && git commit -m x")
    assert (said.count("a.cfg:1: `TOKEN=***`"), "hunter" in said) == (2, False)


def test_a_forced_folder_or_wildcard_is_staged_first(repo):
    repo.write(".git/info/exclude", "src/gen/\n")
    repo.write("src/gen/g.ts", "let g: any\n")
    for operand in ("src/gen", "src/gen/*.ts"):
        assert "Stage in a call of its own" in repo.refusal(f"git add -f {operand} && git commit -m x")
    assert "src/gen/g.ts:1" in repo.refusal("git add -f src/gen/g.ts && git commit -m x")


def test_only_a_committed_file_is_moved_and_committed_in_one_line(repo):
    repo.write("../outside.ts", "let x: any\n")
    repo.write("draft.txt", "let x: any\n")
    for source in ("../outside.ts", "draft.txt"):
        assert "call of its own" in repo.refusal(f"mv {source} src/x.ts && git add . && git commit -m x")
    for move in ("mv src/a.ts src/b.ts", "git mv src/a.ts src/b.ts", "git mv src lib", "mv src/*.ts src/sub"):
        assert not repo.refusal(f"{move} && git add . && git commit -m x")
    repo.ungated("git add draft.txt")
    assert "call of its own" in repo.refusal("git mv draft.txt src/x.ts && git commit -m x")


def test_a_line_may_get_rid_of_an_offence_before_it_commits(repo):
    repo.write("src/b.ts", "let x: any\n")
    for step in ("rm src/b.ts", "rm -r src", "echo fine > src/b.ts"):
        assert not repo.refusal(f"{step} && git add -A && git commit -m x"), step
        assert "src/b.ts:1" in repo.refusal(f"git add -A && {step} && git commit -m x"), step
        assert "src/b.ts:1" in repo.refusal(f"test -f x && {step}; git add -A && git commit -m x"), step
    for step in ("echo fine >> src/b.ts", "echo 'let x: any' > src/b.ts", "git rm --cached src/b.ts"):
        assert "src/b.ts:1" in repo.refusal(f"{step} && git add -A && git commit -m x"), step
    for option in ("-p", "-N"):
        assert not repo.refusal(f"git add {option} src/a.ts && git commit -am x")
        assert repo.refusal(f"git add {option} src/b.ts && git commit -am x")
    repo.ungated("git add -A")
    for step in ("git rm -f src/b.ts", "git rm --cached src/b.ts"):
        assert not repo.refusal(f"{step} && git commit -m x"), step
    assert repo.refusal("git rm -n --cached src/b.ts && git commit -m x")


def test_sharing_short_lines_with_a_deleted_file_is_no_rename(repo):
    repo.write("old.sh", "fi\ndone\n")
    repo.ungated("git commit -qam x && git rm -q old.sh")
    repo.write("new.sh", "fi\ndone\necho something else\n")
    assert "new.sh" in repo.refusal("git add -A && git commit -m x")


def test_after_a_commit_only_its_own_lines_are_told_of(repo):
    repo.sandbox.program("generate", 'echo "$1" >> src/a.ts')
    repo.ungated("git switch -qc t && echo 'let t: any' > src/t.ts && git add . && git commit -qm t")
    repo.ungated("git push -q origin t && git switch -q main")
    assert not repo.does("generate one && git commit -qam x && git switch -q t")
    repo.ungated("git switch -q main && git merge -q --no-ff --no-commit t")
    assert not repo.does("generate two && git commit -qam x")
    repo.ungated("git reset -q --hard origin/main")
    said = repo.does("generate 'let y: any' && git commit -qam x && git pull -q --rebase origin t")
    assert ("src/a.ts:4" in said, "t.ts" in said) == (True, False)


def test_only_the_start_of_a_binary_file_is_kept(repo):
    names = [f"{number}.bin" for number in range(250)]
    for name in names:
        repo.write(name, f"\0{name}" + "x" * BINARY_PROBE)
    repo.ungated("git add -A && git commit -qm x")
    details, root = MachineDetails(Survey), str(repo.root)
    for revision in ("", "HEAD"):
        found = details.versions(root, revision, [*names, "src/a.ts"])
        assert found.pop("src/a.ts") == OLD.encode()
        assert found == {name: details.read(f"{root}/{name}") for name in names}
        assert {*map(len, found.values())} == {BINARY_PROBE}


def test_a_staged_text_past_the_limit_is_named_though_it_has_shrunk_since(repo):
    repo.write("src/big.ts", "x\n" * (LARGEST_FILE // 2 + 1))
    repo.ungated("git add . && echo x > src/big.ts")
    assert "src/big.ts" in repo.agent.attempt("git commit -m x").reason
    assert not repo.refusal("git commit -am x")


def test_a_submodule_is_no_text_and_its_commits_are_its_own(repo):
    repo.ungated("git -c protocol.file.allow=always submodule add -q ../remote.git src/lib.ts")
    repo.write("src/lib.ts/src/a.ts", "let x: any\n")
    assert not repo.refusal("git commit -am x")
    assert not repo.refusal("git -C src/lib.ts commit -am x")


def test_in_user_scope_every_repository_is_judged_by_its_own_files_and_branch(sandbox):
    sandbox.python_project()
    policy = NO_ANY + '[gate.main]\nblock = { git = "push", branch = "main" }'
    sandbox.write(sandbox.home / ".config/gatekit/gatekit.toml", policy)
    sandbox.install("", "claude", "--scope", "user")
    sandbox.git("clone", "--quiet", ".", "../other")
    sandbox.git("switch", "--quiet", "--create", "t")
    sandbox.write("../other/src/a.ts", "let x: any\n")
    agent = AGENTS["claude"](sandbox)
    assert "src/a.ts:1" in agent.attempt("cd ../other && git add . && git commit -m x").reason
    assert "src/b.ts:1" in agent.write("../other/src/b.ts", "let x: any\n").reason
    assert agent.attempt("git -C ../other push").refused
    assert not agent.attempt("git add . && git commit -m x && git push origin HEAD").refused
