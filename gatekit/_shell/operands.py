"""What a program does with files, and which files its words name."""

from gatekit._shell.flow import locate
from gatekit._shell.known.files import (
    COPIERS,
    EDIT,
    NO_FILES,
    PATCHERS,
    PROGRAMS,
    READ,
    REMOVE,
    SCRIPT_FIRST,
    SEARCH,
    TREE_CHANGERS,
)
from gatekit._shell.known.options import GLOBAL_OPTIONS
from gatekit._shell.lexer import ScanError
from gatekit._shell.programs import from_subcommand, read_arguments
from gatekit._shell.tree import Node, Word
from gatekit._text.apply_patch import patch_paths
from gatekit._text.paths import LONGEST_PATH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._shell.flow import Files
    from gatekit._shell.known.files import Kinds
    from gatekit._shell.programs import Options

    Uses = list[tuple[Word, Kinds]]

_MAX_ALTERNATIVES = 64


def examine(name: str, words: list[Word], stdin: Word | None) -> "tuple[Kinds, Uses]":
    """Classify a program as reading, searching or editing, and list its file operands with their uses."""
    if name in NO_FILES.split():
        return (), []
    if name in PATCHERS:
        patches = [*words[1:], stdin] if stdin else words[1:]
        return EDIT, [(Word(path), EDIT) for patch in patches for path in patch_paths(patch.text)]
    if name == "dd":
        uses: Uses = [(word.after(3), READ) for word in words if word.text.startswith("if=")]
        outputs: Uses = [(word.after(3), EDIT) for word in words if word.text.startswith("of=")]
        return EDIT if outputs else READ, uses + outputs
    if name == "find":
        return _find_uses(words)
    kinds, valued = PROGRAMS.get(name, ((), ""))
    if name in GLOBAL_OPTIONS:
        words = from_subcommand(name, words)
        name += " " + (words[0].text if words else "")
        kinds, valued = PROGRAMS.get(name, (kinds, valued))
    options, operands = read_arguments(words, valued, anywhere=True)
    if name in COPIERS:
        return kinds, _copy_uses(operands, options, COPIERS[name])
    if name in ("git checkout", "git restore", "git rm"):
        from gatekit._shell.git_files import file_uses

        return file_uses(words, operands)
    return _plain_uses(name, kinds, options, operands)


def _plain_uses(name: str, kinds: "Kinds", options: "Options", operands: list[Word]) -> "tuple[Kinds, Uses]":
    given = dict(options)
    uses: Uses = []
    if name in ("sed", "gsed") and operands and not operands[0].text and "-i" in given:
        operands = operands[1:]  # BSD's `-i ''`
    elif name == "jq":  # Each of these takes a second value.
        operands = operands[sum([key in ("--arg", "--argjson") for key, _ in options]) :]
    elif name == "yq" and operands and operands[0].text in ("e", "ea", "eval", "eval-all"):
        operands = operands[1:]
    if name in SCRIPT_FIRST:
        if not given.keys() & SCRIPT_FIRST[name].split():
            operands = operands[1:]
        uses = [(value, READ) for key, value in options if value and key in ("-f", "--file", "--from-file")]
    if name in ("sed", "gsed", "perl", "ruby", "yq", "awk", "gawk"):
        kinds = EDIT if "-i" in given or "--in-place" in given or "--inplace" in given else kinds
    elif name == "sort" and (output := given.get("-o") or given.get("--output")):
        uses = [(output, EDIT)]
    return kinds, uses + [(operand, REMOVE if name == "rm" else kinds) for operand in operands]


def _copy_uses(operands: list[Word], options: "Options", source_kinds: "Kinds") -> "Uses":
    folders = [value for name, value in options if value and name in ("-t", "--target-directory")]
    if not operands:
        return []
    sources, target = (operands, folders[-1]) if folders else (operands[:-1], operands[-1])
    folder, targets = target.path(), [target]
    is_folder = folders or len(sources) > 1 or target.text.rpartition("/")[2] in ("", ".", "..", "~")
    if folder and is_folder and len(folder) < LONGEST_PATH and sources:
        names = [source.text.rstrip("/").rpartition("/")[2] if source.path() else "" for source in sources]
        targets = [Word(f"{folder.rstrip('/')}/{name}") if name else target for name in names]
    return [(source, source_kinds) for source in sources] + [(each, EDIT) for each in targets]


def rewrites_tree(name: str, words: list[Word]) -> bool:
    """Whether it may change any file of the project."""
    if name != "git" or not (words := from_subcommand(name, words)):
        return False
    if words[0].text not in ("checkout", "reset", "stash", "switch"):
        return words[0].text in TREE_CHANGERS
    from gatekit._shell.git_files import changes_any_file

    return changes_any_file(words)


def _find_uses(words: list[Word]) -> "tuple[Kinds, Uses]":
    kinds = EDIT if any(word.text == "-delete" for word in words) else SEARCH
    uses: Uses = []
    for word in words[1:]:
        if word.text in ("-H", "-L", "-P"):
            continue
        if word.text.startswith(("-", "(", "!")):
            break
        uses.append((word, kinds))
    return kinds, uses


def redirected(node: Node) -> "Uses":
    """The files that a node's redirections read or write."""
    uses: Uses = []
    for _, operator, target in node.redirects:
        duplicates = operator.endswith("&") and not target.text.strip("0123456789-")
        if not (operator.startswith("<<") or duplicates or target.text.startswith("/dev/")):
            uses.append((target, {"<": READ, "<&": READ, "<>": READ + EDIT}.get(operator, EDIT)))
    return uses


def files(uses: "Uses", folder: str | None) -> "Files":
    """Resolve the literal paths among `uses`, relative to the folder where the line starts."""
    found: Files = []
    for word, kinds in uses:
        path = word.path()
        # `{}` is what `find` and `xargs` replace.
        if path is None or "{}" in path:
            found += [("", kinds)] if "edit" in kinds and not word.text.startswith((">(", "/dev/")) else []
        elif path and not (path.startswith("/dev/") or _is_text(path, kinds)):
            paths = _alternatives(path)
            if "edit" in kinds and max(map(len, paths)) > LONGEST_PATH:
                raise ScanError(f"a path of more than {LONGEST_PATH:,} characters")
            # Any other word that long is data, which no program could open, and is slow to resolve.
            found += [(locate(folder, each), kinds) for each in paths if 0 < len(each) <= LONGEST_PATH]
    return found


def _is_text(word: str, kinds: "Kinds") -> bool:
    """Whether a word of several lines is a message or a script. Where a file is written, it is a name."""
    return "\n" in word and ("edit" not in kinds or len(word) > LONGEST_PATH)


def _alternatives(path: str) -> list[str]:
    """Expand braces: `src/{a,b}.py` gives two paths. Leave `path` as written if there would be too many."""
    paths = [""]
    rest = path
    while (end := rest.find("}")) >= 0 and (start := rest.rfind("{", 0, end)) >= 0:
        choices = rest[start + 1 : end].split(",", _MAX_ALTERNATIVES)
        if len(choices) == 1 or len(paths) * len(choices) > _MAX_ALTERNATIVES:
            return [path]
        paths = [prefix + rest[:start] + choice for prefix in paths for choice in choices]
        rest = rest[end + 1 :]
    return [prefix + rest for prefix in paths]
