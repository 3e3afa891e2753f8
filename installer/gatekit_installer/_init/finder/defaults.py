"""Each language's usual commands, for a project that names none."""

import re
from collections.abc import Callable, Iterator

from gatekit_installer._init.finder.environments import NODE_LAUNCHERS, node_manager, node_packages
from gatekit_installer._init.finder.languages import major_languages, manifest_of
from gatekit_installer._init.folder import Folder

Usual = Iterator[tuple[str, str]]
"""Commands, each with the file that calls for it. One whose file is "" does not apply."""

_PYTHON_SETTINGS = r"pyproject\.toml|setup\.cfg|tox\.ini|Pipfile|requirements[^/]*\.txt"


def usual_commands(folder: Folder, language: str) -> list[tuple[str, str]]:
    """Return a language's usual commands here, each with the file that calls for it."""
    found = _DEFAULTS[language](folder, manifest_of(folder, language)) if language in _DEFAULTS else ()
    return [(command, file) for command, file in found if file]


def guessed_pytest(folder: Folder) -> str:
    """Return a file whose name alone suggests pytest, or "" if there is none or the project names pytest."""
    # Deep in a project of another language, such a file is likely to be test data.
    is_main = major_languages(folder)[:1] == ["python"]
    tests = (file for file in folder.sources if file.match("test_*.py") and "scripts" not in file.parts)
    return "" if _names_pytest(folder) else next((str(f) for f in tests if is_main or len(f.parts) < 3), "")


def _naming(folder: Folder, files: str, pattern: str) -> str:
    return next((file for file in folder.matching(files)[:20] if re.search(pattern, folder.text(file))), "")


def _names_pytest(folder: Folder) -> str:
    configs = (str(file) for file in folder.sources if file.name in ("pytest.ini", "conftest.py"))
    return _naming(folder, _PYTHON_SETTINGS, "pytest") or next(configs, "")


def _python(folder: Folder, _manifest: str) -> Usual:
    yield "python manage.py test", "" if _names_pytest(folder) else folder.first("manage.py")
    yield "pytest", _names_pytest(folder) or guessed_pytest(folder)
    yield (
        "ruff check",
        folder.first("ruff.toml", ".ruff.toml") or _naming(folder, _PYTHON_SETTINGS, r"\bruff\b"),
    )
    yield "flake8", folder.first(".flake8") or _naming(folder, _PYTHON_SETTINGS, r"\[flake8\]")
    if file := _naming(folder, rf"\.?mypy\.ini|{_PYTHON_SETTINGS}", r"\[(tool\.)?mypy\]"):
        has_targets = re.search(
            r"(?m)^(files|packages) *=", folder.text(file).partition("mypy]")[2].split("\n[")[0]
        )
        yield "mypy" if has_targets else "mypy src" if folder.has_folder("src") else "mypy .", file
    yield (
        "pyright",
        folder.first("pyrightconfig.json") or _naming(folder, _PYTHON_SETTINGS, r"\[tool\.pyright\]"),
    )


def _node(folder: Folder, manifest: str) -> Usual:
    if deno := folder.first("deno.json", "deno.jsonc"):
        yield from (("deno test", deno), ("deno lint", deno))
    needed, manager = node_packages(folder), node_manager(folder)
    has_tests = any(re.search(r"\.(test|spec)\.[cm]?[jt]sx?$", file.name) for file in folder.sources)
    for name, command in {"vitest": "vitest run", "jest": "jest"}.items():
        yield f"{NODE_LAUNCHERS[manager]} {command}", manifest if has_tests and name in needed else ""
    yield "bun test", manifest if has_tests and manager == "bun" else ""


def _rust(folder: Folder, manifest: str) -> Usual:
    everything = " --workspace" if "workspace" in folder.toml("Cargo.toml") else ""
    yield f"cargo nextest run{everything}", manifest and folder.first(".config/nextest.toml")
    yield f"cargo test{everything}", manifest
    yield f"cargo clippy{everything}", manifest and folder.first("clippy.toml", ".clippy.toml")


def _go(folder: Folder, _manifest: str) -> Usual:
    yield "go test ./...", (module := folder.first("go.mod"))
    yield "golangci-lint run", module and next(iter(folder.matching(r"\.golangci\.\w+")), "")


def _jvm(folder: Folder, manifest: str) -> Usual:
    yield "./gradlew check", folder.first("gradlew")
    yield f"{'./mvnw' if folder.has('mvnw') else 'mvn'} verify", folder.first("pom.xml")
    yield "gradle check", manifest if "gradle" in manifest else ""
    yield "sbt test", folder.first("build.sbt")


def _ruby(folder: Folder, manifest: str) -> Usual:
    yield "bundle exec rspec", folder.first(".rspec", "spec/spec_helper.rb")
    yield "bin/rails test", folder.first("bin/rails") if folder.has_folder("test") else ""
    yield "bundle exec rubocop", manifest and folder.first(".rubocop.yml")
    yield "bundle exec standardrb", manifest and folder.first(".standard.yml")


def _php(folder: Folder, _manifest: str) -> Usual:
    yield "vendor/bin/pest", folder.first("tests/Pest.php")
    yield "vendor/bin/phpunit", folder.first("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml")
    yield "vendor/bin/phpstan analyse", folder.first("phpstan.neon", "phpstan.neon.dist", "phpstan.dist.neon")


def _dotnet(folder: Folder, manifest: str) -> Usual:
    # Among several, dotnet refuses to choose.
    projects = sorted(folder.matching(r"[^/]+\.(slnx?|[cf]sproj)"), key=lambda n: (".sln" not in n, len(n)))
    yield f"dotnet test {projects[0]}" if projects[1:] else "dotnet test", manifest


def _only(command: str) -> Callable[[Folder, str], Usual]:
    return lambda _folder, manifest: iter([(command, manifest)])


_DEFAULTS: dict[str, Callable[[Folder, str], Usual]] = {
    "python": _python,
    "node": _node,
    "rust": _rust,
    "go": _go,
    "jvm": _jvm,
    "ruby": _ruby,
    "php": _php,
    "dotnet": _dotnet,
    "elixir": _only("mix test"),
    "swift": _only("swift test"),
    "zig": _only("zig build test"),
}
