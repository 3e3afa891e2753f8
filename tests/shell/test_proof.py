"""What a line's exit status proves, and what runs after what."""

import pytest

from gatekit._shell import scan


def find(line, *names):
    by_name = {command.forms[-1][0]: command for command in scan(line) if command.forms}
    return [by_name[name] for name in names]


@pytest.mark.parametrize(
    "line",
    [
        "pytest",
        "pytest > log 2>&1\n",
        "cd x && pytest",
        "ls; pytest",
        "pytest && echo ok",
        "pytest && git diff",
        "ls | pytest",
        "set -o pipefail; pytest | tail",
        "set -euo pipefail\npytest | tail\necho done",
        "set -e; pytest; echo",
        "set -e; (pytest; echo); echo",
        "pytest || exit 1; echo",
        "pytest || { echo red; exit 1; }",
        "pytest || false",
        "pytest; exit $?",
        "if pytest; then echo ok; else exit 1; fi",
        "until pytest; do sleep 1; done",
        "out=$(pytest)",
        "! ! pytest",
        "exec pytest",
        "timeout 60 uv run python -m pytest",
        "bash -c 'cd x && pytest'",
        "bash -ec 'pytest; echo'",
        "bash -o pipefail -c 'pytest | tail'",
        "eval pytest",
        "(exit 0); pytest",
        'source .venv/bin/activate && eval "$(pyenv init -)" && pytest',
    ],
)
def test_success_is_proof(line):
    assert find(line, "pytest")[0].doubt is None


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("pytest | tail", "piped"),
        ("set -o pipefail; set +o pipefail; pytest | tail", "piped"),
        ("ls && set -o pipefail; pytest | tail", "piped"),
        ("set -o pipefail; bash -c 'pytest | tail'", "piped"),
        ("pytest || true", "`||`"),
        ("pytest && echo ok || echo red", "`||`"),
        ("pytest || exit 0", "`||`"),
        ("true || pytest", "skipped"),
        ("pytest; echo", "follows"),
        ("set -e; set +e; pytest; echo", "follows"),
        ("set -e; set $flags; pytest; echo", "follows"),
        ("set -e; shopt -uo errexit; pytest; echo", "follows"),
        ("(set -e); pytest; echo", "follows"),
        ("set -e; bash -c 'pytest; echo'", "follows"),
        ("set -e; (pytest; echo) && ls", "follows"),
        ("set -e; x=$(pytest; echo)", "follows"),
        ("set -e; f() { set +e; }; f; pytest; echo", "follows"),
        ("set -e; pytest && echo ok; echo", "can exit 0"),
        ("! pytest", "inverts"),
        ("pytest &", "background"),
        ("pytest & wait", "background"),
        ("exit 0; pytest", "can exit 0"),
        ("ls || exit 0; pytest", "can exit 0"),
        ("exec ls; pytest", "can exit 0"),
        ("set -n; pytest", "can exit 0"),
        ("f() { exit 0; }; f; pytest", "can exit 0"),
        ("trap 'exit 0' EXIT; pytest", "trap"),
        ("if pytest; then echo; fi", "condition"),
        ("if ls; then pytest; fi", "branch"),
        ("case $x in a) pytest;; esac", "branch"),
        ("for x in $y; do pytest; done", "loop"),
        ("f() { pytest; }", "function"),
        ("pytest() { :; }; pytest", "function"),
        ("pytest() { :; }; time pytest", "function"),
        ("echo $(pytest)", "substitution"),
        ("export x=$(pytest)", "substitution"),
        ("x=${y:-$(pytest)}", "substitution"),
        ("xargs pytest", "xargs"),
        ("xargs sh -c pytest", "xargs"),
        ("find . -exec pytest \\;", "find"),
        ("sudo -b pytest", "sudo"),
        ("uv run --help pytest", "uv run"),
        ("python -V -m pytest", "python"),
        ("bash -nc pytest", "not to run"),
        ("bash <<EOF\ncat\npytest\nEOF", "standard input"),
        ('sh -c "pytest $rest"', "expansion"),
    ],
)
def test_success_is_no_proof(line, why):
    assert why in find(line, "pytest")[0].doubt


@pytest.mark.parametrize(
    ("line", "decisive"),
    [
        ("pytest", True),
        ("pytest > log", True),
        ("cd x && A=1 && pytest", True),
        ("pytest && echo ok", True),
        ("ls; pytest", True),
        ("pytest || exit 1", True),
        ("set -e; cd x; pytest; echo", True),
        ("bash -c 'cd x && pytest'", True),
        ("pytest && git diff", False),
        ("ruff check && pytest", False),
        ("x=$(ls) && pytest", False),
        ("set -e; ls; pytest", False),
        ("ls && set -e; ruff; pytest", False),
        ("pytest | tail", False),
        ("set -o pipefail; pytest | grep x", False),
        ("pytest; ls", False),
        ("pytest || true", False),
        ("! pytest", False),
        ("xargs pytest", False),
    ],
)
def test_what_a_failure_proves(line, decisive):
    assert find(line, "pytest")[0].decisive is decisive


@pytest.mark.parametrize(
    ("line", "follows"),
    [
        ("pytest && ls -A && git commit", True),
        ("if pytest; then git commit; fi", True),
        ("if ! pytest; then exit 1; fi; git commit", True),
        ("pytest || exit 1; git commit", True),
        ("pytest || exit 0; git commit", True),
        ("set -e; pytest; git commit", True),
        ("set -o pipefail; pytest | tail && git commit", True),
        ("(cd x && pytest) && { ls; git commit; }", True),
        ("for x in a b; do pytest || continue; git commit; done", True),
        ("while true; do pytest && break; done; git commit", True),
        ("bash <<EOF\npytest && git commit\nEOF", True),
        ("pytest; git commit", False),
        ("pytest || git commit", False),
        ("pytest && ls; git commit", False),
        ("pytest && ls || git commit", False),
        ("ls || pytest && git commit", False),
        ("pytest | tail && git commit", False),
        ("set -o pipefail; pytest | git commit", False),
        ("set -o pipefail; false | { pytest; git commit; }", False),
        ("(pytest || exit 1); git commit", False),
        ("pytest || exit 1 >/no/such/file; git commit", False),
        ("set -e; { pytest; git commit; } || true", False),
        ("set -e; for x in a b; do pytest; git commit; set +e; done", False),
        ("git commit && pytest", False),
        ("git commit -m $(pytest)", False),
    ],
)
def test_follows(line, follows):
    pytest_run, commit = find(line, "pytest", "git")
    assert commit.follows(pytest_run) is follows
    assert not commit.follows(commit)


def test_follows_along_a_long_chain():
    first, *chain, last = scan("a; " + "b && " * 300 + "b; c")
    assert all(chain[-1].follows(command) for command in chain[:-1])
    assert not any(chain[0].follows(command) or last.follows(command) for command in [first, *chain])


@pytest.mark.parametrize(
    ("line", "may_follow"),
    [
        ("rm f; git commit", True),
        ("git commit | rm f", True),
        ("git commit & rm f", True),
        ("cat <(git commit); rm f", True),
        ("while ls; do git commit; rm f; done", True),
        ("xargs sh -c 'git commit; rm f'", True),
        ("f() { git commit; }; rm f; f", True),
        ("git commit; rm f", False),
        ("git commit | cat && rm f", False),
        ("for x in a; do git commit; done; rm f", False),
    ],
)
def test_may_follow(line, may_follow):
    removal, commit = find(line, "rm", "git")
    assert commit.may_follow(removal) is may_follow
