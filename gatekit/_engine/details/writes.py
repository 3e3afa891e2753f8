"""What a call writes to each file, as far as its arguments or its shell line spell that out."""

from gatekit._engine.context import Context
from gatekit._engine.matching import Operation, ParsedCall
from gatekit._model.edits import FileEdit, written
from gatekit._model.errors import CannotJudgeError
from gatekit._text.changes import LARGEST_FILE, FileChange, as_text
from gatekit._text.paths import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._shell import Command
    from gatekit._shell.literal import Literals, Text


class Writes:
    """Paths are absolute and resolved. A file is read only once it is asked about."""

    def __init__(self, context: Context, call: ParsedCall) -> None:
        self._env, self._call = context.env, call
        self._by_tool: dict[str, list[FileEdit]] = {}
        self._writers: dict[str, dict[Command, Operation]] = {}
        self._edits: dict[Command, dict[str, list[FileEdit]]] = {}
        if call.tool.kind == "edit":
            self._by_tool = self._by_path(context.codec.edits(call.tool), "")
        elif call.tool.kind == "shell":
            from gatekit._engine.same_line import changes_content

            for each in filter(changes_content, call.operations()):
                if each.command and each.paths[-1]:
                    self._writers.setdefault(each.paths[-1], {})[each.command] = each

    def change_of(self, path: str, before: "Command | None" = None) -> FileChange | None:
        """Return what the call does to a file, up to a command. None if it spells out no text for it."""
        edits = self._by_tool.get(path) or self._edits_in_line(path, before)
        if not any(each.is_spelled_out() for each in edits):
            return None
        data = self._env.details.read(edits[0].moved_from or path)
        change = FileChange(path, None if data is None else as_text(data, path) or "")
        for edit in edits:
            change.apply(edit)
        return change

    def spells_out(self, command: "Command", path: str) -> bool:
        return any(each.is_spelled_out() for each in self._edits_of(command).get(path, ()))

    def replaces(self, command: "Command", path: str) -> bool:
        edits = self._edits_of(command).get(path, ())
        return any(each.content is not None and not each.appends for each in edits)

    def literals(self, command: "Command") -> "Literals":
        """Return a reader of this command's words, to which files look as the line will have left them."""
        from gatekit._shell.literal import Literals

        return Literals(lambda name: self._text_of(self._resolve(name, command.cwd), command))

    def _text_of(self, path: str, before: "Command") -> "Text | None":
        from gatekit._shell.literal import Text

        if change := self.change_of(path, before):
            if len(change.after) > LARGEST_FILE:
                raise CannotJudgeError(f"the line puts together a text of over {LARGEST_FILE >> 20} MB")
            return Text(change.after, is_exact=change.is_exact)
        data = None if self._edits_in_line(path, before) else self._env.details.read(path)
        text = None if data is None or len(data) > LARGEST_FILE else as_text(data, path)
        return None if text is None else Text(text)

    def _edits_in_line(self, path: str, before: "Command | None") -> list[FileEdit]:
        edits: list[FileEdit] = []
        last_output = None
        for command in self._writers.get(path, ()):
            if not before or command.index < before.index:
                own = self._edits_of(command).get(path) or [_unknown_edit(path)]
                # The commands of `{ a; b; } > file` share one redirection.
                own[0].appends |= command.output is not None and command.output is last_output
                edits += own
                last_output = command.output
        return edits

    def _edits_of(self, command: "Command") -> dict[str, list[FileEdit]]:
        if command not in self._edits:
            self._edits[command] = self._by_path(self._spelled_out_by(command), command.cwd)
        return self._edits[command]

    def _spelled_out_by(self, command: "Command") -> list[FileEdit]:
        from gatekit._shell.flow import locate
        from gatekit._shell.known.files import PATCHERS
        from gatekit._shell.programs import read_arguments
        from gatekit._text.patch_edits import patch_edits

        literals, words = self.literals(command), command.words
        if command.program in PATCHERS:
            patches = [*map(literals.value_of, words[1:]), literals.input_from(command.source)]
            return [edit for patch in patches if patch for edit in patch_edits(patch.text)]
        targets = []  # Each: a path, and whether the text is appended to it.
        if command.output and (path := command.output[1].path()):
            operator, _, folder = command.output
            targets.append((self._resolve(locate(folder, path), ""), operator.endswith(">>")))
        if command.program == "tee":
            options, operands = read_arguments(words, "", anywhere=True)
            appends = any(option in ("-a", "--append") for option, _ in options)
            targets += [(path, appends) for word in operands if (path := word.path())]
        if not (text := literals.printed_by(words, command.source) if targets else None):
            return []
        return [
            written(path, text.text, appends=appends, is_exact=text.is_exact) for path, appends in targets
        ]

    def _by_path(self, edits: list[FileEdit], folder: str | None) -> dict[str, list[FileEdit]]:
        found: dict[str, list[FileEdit]] = {}
        for edit in edits:
            edit.moved_from = edit.moved_from and self._resolve(edit.moved_from, folder)
            found.setdefault(self._resolve(edit.path, folder), []).append(edit)
        return found

    def _resolve(self, name: str, folder: str | None) -> str:
        paths = self._env.paths
        return paths.resolve(
            absolute(name, absolute(folder or "", self._call.folder, paths.home), paths.home)
        )


def _unknown_edit(path: str) -> FileEdit:
    edit = FileEdit(path)
    edit.is_exact = False
    return edit
