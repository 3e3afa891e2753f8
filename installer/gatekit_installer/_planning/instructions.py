"""Renders the instructions and skills, with one host's own tool names."""

import glob
import re
from pathlib import Path

from gatekit._facade.engine import ENFORCED, describe_gate
from gatekit._facade.policy import decode_source
from gatekit_installer._editing.resources import Resource, plain_file
from gatekit_installer._editing.workspace import read_file
from gatekit_installer._model.host import Target
from gatekit_installer._model.policy_queries import own_gates
from gatekit_installer._model.target import error_at
from gatekit_installer._planning.companions import LITTER
from gatekit_installer._system.folders import real_path

MCP_TOOL = re.compile(r"\{mcp:([^/{}\s]+)/([^{}\s]+)\}")
# The instructions may come from the very file that gatekit appends to.
_BLOCK = re.compile(r"<!-- begin (\S+ for \S+) -->.*?<!-- end \1 -->\n?", re.DOTALL)


def source_of(target: Target) -> Path | None:
    name = target.policy["instructions"]
    return real_path(target.source_file.parent / name) if name else None


def instructions(target: Target, *, enforced: bool) -> str:
    text = _BLOCK.sub("", _source_text(target))
    parts = (_with_tool_names(text, target).strip(), gates_stanza(target, enforced=enforced))
    return "\n\n".join(filter(None, parts))


def written_texts(target: Target) -> dict[Path, str]:
    """Return the Markdown of the instructions and skills as it was written, line for line."""
    texts = {
        file: (read_file(file) or b"").decode(errors="replace")
        for folder in _skill_folders(target).values()
        for file in _files_of_skill(folder)
        if file.suffix == ".md"
    }
    if file := source_of(target):
        texts[file] = _BLOCK.sub(lambda block: "\n" * block[0].count("\n"), _source_text(target))
    return texts


def _source_text(target: Target) -> str:
    if not (file := source_of(target)):
        return ""
    if not file.is_file():
        raise error_at(target, ("instructions",), target.policy["instructions"], f"there is no file {file}")
    return decode_source(read_file(file) or b"", str(file)).replace("\r\n", "\n")


def gates_stanza(target: Target, *, enforced: bool) -> str:
    if not (gates := own_gates(target.policy)):
        return ""
    rule = (
        ENFORCED
        if enforced
        else "You must follow these rules. Treat a call that breaks one as refused, and do not make it."
    )
    items = [describe_gate(gate, target.policy, target.host.codec) for gate in gates]
    return "\n".join(["## Gates", "", rule, "", *items])


def marks(target: Target) -> tuple[str, str]:
    owner = f"{target.name} for {target.host.name}"
    return f"<!-- begin {owner} -->", f"<!-- end {owner} -->"


def skills(target: Target) -> list[Resource]:
    home, found = target.host.folder(target) / "skills", []
    for name, folder in _skill_folders(target).items():
        if folder.resolve() == (home / name).resolve():
            continue  # It is where the host looks already.
        for file in _files_of_skill(folder):
            inner, content = file.relative_to(folder), read_file(file) or b""
            if file.suffix == ".md":
                text = _with_tool_names(content.decode(errors="surrogateescape"), target)
                content = text.encode(errors="surrogateescape")
            mode = 0o755 if file.stat().st_mode & 0o100 else None
            resource_id = f"{target.host.name}.skills.{name}/{inner}"
            found.append(plain_file(resource_id, home / name / inner, f"skill {name}", content, mode))
    return found


def _files_of_skill(folder: Path) -> list[Path]:
    files = sorted(each for each in folder.rglob("*") if each.is_file())
    return [file for file in files if not LITTER & {*file.relative_to(folder).parts}]


def _skill_folders(target: Target) -> dict[str, Path]:
    found: dict[str, Path] = {}
    base = target.source_file.parent
    for pattern in target.policy["skills"]:
        matches = [base / name for name in sorted(glob.glob(pattern, root_dir=base, recursive=True))]
        if not (folders := [folder for folder in matches if (folder / "SKILL.md").is_file()]):
            problem = f'"{pattern}" matches no folder that holds a SKILL.md'
            raise error_at(target, ("skills",), pattern, problem)
        for folder in folders:
            if found.setdefault(name := folder.resolve().name, folder) != folder:
                problem = f'two skills are named "{name}": {found[name]} and {folder}'
                raise error_at(target, ("skills",), pattern, problem)
    return found


def _with_tool_names(text: str, target: Target) -> str:
    return MCP_TOOL.sub(lambda found: target.host.codec.wire_name(found[1], found[2]), text)
