import os

import pytest

from gatekit._watch import git, index_file


@pytest.fixture
def folder(sandbox, monkeypatch):
    """A project outside git, with the sandbox's environment as this process's own."""
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in sandbox.env.items():
        monkeypatch.setenv(name, value)
    sandbox.write("src/a.py", "a = 1\n")
    sandbox.write("src/deep/b.py", "b = 1\n")
    sandbox.write("README.md", "Hello\n")
    sandbox.write(".gitignore", "*.log\n")
    return sandbox


@pytest.fixture
def repo(folder):
    folder.init_git()
    folder.commit_all()
    return folder


@pytest.fixture(params=["repo", "folder"])
def project(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["short index", "long index"])
def either_index(request, monkeypatch):
    """Git selects the watched entries of a long index, and gatekit those of a short one."""
    if request.param == "long index":
        monkeypatch.setattr(index_file, "_SHORT_BYTES", 0)


@pytest.fixture
def hide_git(folder, monkeypatch):
    def hide():
        monkeypatch.setenv("PATH", "")
        monkeypatch.setattr(git, "SYSTEM_FOLDERS", ())

    return hide
