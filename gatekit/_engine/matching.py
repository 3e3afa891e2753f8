"""Splits a tool call into operations, one for each command and file, and tries matchers on those."""

from gatekit._model.errors import CannotJudgeError
from gatekit._model.events import ToolCall
from gatekit._model.gates import WRITING_WORDS, reads_content, reads_edits
from gatekit._text import json
from gatekit._text.paths import LONGEST_PATH, absolute, without_dots

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._codecs import Codec
    from gatekit._engine.environment import Environment
    from gatekit._model.policy import Matcher, Wrappers
    from gatekit._shell import Command

_FILE_KINDS = {"read", "edit", "search"}  # Tools that a shell command can stand in for.
_LOOKING_INSIDE = {"command", "git", "path", "adds", "lacks", "same"}
_MOST_FILES = 10_000


class Operation:
    """One thing that a call does: it runs a command, touches a file, or both."""

    def __init__(self, kinds: tuple[str, ...], folder: str | None, command: "Command | None" = None) -> None:
        self.kinds = kinds  # Of tool. `cat a` is both "shell" and "read".
        self.folder = folder  # None where a shell line does not show it.
        self.command = command
        self.paths = [""]  # Its file's spellings: as written first, and fully resolved last.
        self.removes = False  # Takes a folder's content with it.
        self.is_lookalike = False  # Such as `i.js` for the word `[id].js`, if a file has that very name.
        self.incidental = False  # Such as the `cd` in `cd src && pytest`.


class Match:
    def __init__(self, matcher: "Matcher", operation: Operation) -> None:
        self.matcher, self.operation = matcher, operation


class Blocked:
    """An operation that a gate blocks, or with None a stop."""

    def __init__(self, matcher: "Matcher", operation: Operation | None) -> None:
        self.matcher, self.operation = matcher, operation
        self.facts: list[str] = []  # What is wrong and where, for the model.
        self.place = ""  # Only where, for the log.


class ParsedCall:
    """A call and its operations. A shell line is parsed only if some matcher needs that.

    Some matches are uncertain, as after `cd $X`. They count unless `surely` is set: a gate blocks
    what may match, and only what surely matches opens it.
    """

    def __init__(
        self, call: ToolCall, folder: str, wrappers: "Wrappers", codec: "Codec", env: "Environment"
    ) -> None:
        self.tool, self.folder, self._codec, self._env = call, folder, codec, env
        self.wrappers = wrappers
        self._operations: list[Operation] | None = None
        self._commands: list[Operation] | None = None
        self._unquoted: str | None = None

    def candidates(self, matchers: "list[Matcher]") -> "list[Matcher]":
        """Return the matchers that the call's name, arguments and words do not rule out."""
        return [matcher for matcher in matchers if self._is_candidate(matcher)]

    def find(self, matchers: "list[Matcher]", *, surely: bool) -> list[Match]:
        """Return each pair of a matcher and an operation that it matches."""
        candidates = self.candidates(matchers)
        return [
            Match(matcher, operation)
            for operation in (self.operations_for(candidates) if candidates else ())
            for matcher in candidates
            if any(self.matches(matcher, operation, path, surely=surely) for path in operation.paths)
        ]

    def matches(self, matcher: "Matcher", operation: Operation, path: str, *, surely: bool) -> bool:
        """Whether one of the `candidates` matches an operation, under one spelling of its path."""
        tools = matcher.get("tool", ["*"])
        if "*" not in tools and not any(kind in tools for kind in operation.kinds):
            return False
        if "command" in matcher:
            from gatekit._engine.command_matching import command_matches

            if not command_matches(matcher, operation.command, operation.folder, self._env, surely=surely):
                return False
        elif operation.incidental:
            return False
        if "git" in matcher and self.git_action(operation) not in matcher["git"]:
            return False
        if "cwd" not in matcher and "path" not in matcher:
            return True
        from gatekit._engine.path_matching import folder_matches, path_in_globs

        paths, folder = self._env.paths, operation.folder
        if "cwd" in matcher and not (folder_matches(paths, matcher["cwd"], folder) if folder else not surely):
            return False
        if "path" not in matcher or (reads_content(matcher) and self.git_action(operation) == "commit"):
            return True  # Beside `adds` or `lacks`, it picks among the commit's files.
        if path and "as_written" in matcher:
            path = without_dots(operation.paths[0])
            fold = paths.folding(path) or str
            if fold(path) in map(fold, matcher["as_written"]):
                return True
        or_below = operation.removes and not surely
        return bool(path) and path_in_globs(paths, matcher["path"], path, or_below=or_below)

    def git_action(self, operation: Operation) -> str:
        """Return COMMIT, PUSH or PR, or "" if the operation is none of them."""
        if operation.command:
            from gatekit._shell.git import git_command

            return git.action() if (git := git_command(operation.command)) else ""
        from gatekit._model.git import MCP_TOOLS

        for tool, (action, arguments) in MCP_TOOLS.items() if self.tool.kind == "mcp" else ():
            if self.tool.arguments.keys() >= {*arguments} and self._codec.is_mcp_tool(self.tool, "*", tool):
                return action
        return ""

    def operations_for(self, matchers: "list[Matcher]") -> list[Operation]:
        """Return the operations, or the whole call as one if no matcher looks inside it."""
        if any(m.keys() & _LOOKING_INSIDE or _FILE_KINDS & {*m.get("tool", ())} for m in matchers):
            return self.operations()
        return [Operation((self.tool.kind,), self.folder)]

    def operations(self) -> list[Operation]:
        if self._operations is None:
            found = self._shell_operations() if self.tool.command else self._file_operations()
            self._operations = found or [Operation((self.tool.kind,), self._folder_of_tool())]
        return self._operations

    def commands(self) -> list[Operation]:
        """Return one operation for each command of a shell line."""
        if self._commands is None:
            first = {each.command: each for each in reversed(self.operations()) if each.command}
            self._commands = [*first.values()][::-1]
        return self._commands

    def _folder_of_tool(self) -> str:
        named = self.tool.arguments.get("repo_path") if self.tool.kind == "mcp" else None
        return self._absolute(named) if isinstance(named, str) and len(named) < LONGEST_PATH else self.folder

    def _file_operations(self) -> list[Operation]:
        call = self.tool
        kinds = (call.kind, "read") if call.native in self._codec.content_searches else (call.kind,)
        _limit_files(len(call.paths))
        if any(len(path) > LONGEST_PATH for path in call.paths):
            raise CannotJudgeError(f"the call names a path of more than {LONGEST_PATH:,} characters")
        return [self._on_file(Operation(kinds, self.folder), self._absolute(path)) for path in call.paths]

    def _shell_operations(self) -> list[Operation]:
        from gatekit._shell import ScanError, scan

        respell = self._program if self._env.paths.may_ignore_case() else None
        try:
            commands = scan(self.tool.command, self.wrappers, respell, is_powershell=self.tool.is_powershell)
        except ScanError as error:
            advice = f" ({error}). Write it more simply"
            raise CannotJudgeError("the shell line cannot be parsed", advice) from None
        _limit_files(sum(len(command.operands) + len(command.redirects) for command in commands))
        only_incidental = all(command.incidental for command in commands)
        found = []
        for command in commands:
            folder = None if command.cwd is None else self._absolute(command.cwd)
            if not command.operands:
                found.append(Operation(("shell", *command.kinds), folder, command))
                found[-1].incidental = command.incidental and not only_incidental
            removed = {*command.removed}
            for written, kinds in command.operands + command.redirects:
                paths = self._with_expansions(self._absolute(written)) if written else [""]
                is_literal = paths[0] in paths[1:]
                for path in paths:
                    found.append(self._on_file(Operation(("shell", *kinds), folder, command), path))
                    found[-1].removes = written in removed
                    found[-1].is_lookalike = is_literal and path != paths[0]
        return found

    def _program(self, word: str, cwd: str | None) -> str:
        return self._env.paths.program(word, None if cwd is None else self._absolute(cwd))

    def _absolute(self, path: str) -> str:
        return absolute(path, self.folder, self._env.paths.home)

    def _with_expansions(self, path: str) -> list[str]:
        has_wildcard = "*" in path or "?" in path or "[" in path
        return [path, *self._env.paths.expand(path)] if has_wildcard else [path]

    def _on_file(self, operation: Operation, path: str) -> Operation:
        if path:
            operation.paths = [*dict.fromkeys([path, without_dots(path), self._env.paths.resolve(path)])]
        return operation

    def _is_candidate(self, matcher: "Matcher") -> bool:
        call, codec = self.tool, self._codec
        if "event" in matcher:
            return False
        if "native" in matcher and not {call.native, call.spelling} & {*matcher["native"]}:
            return False
        if ("command" in matcher and call.kind != "shell") or ("mcp" in matcher and call.kind != "mcp"):
            return False
        tools = matcher.get("tool", ["*"])
        stands_in = call.kind == "shell" or ("path" in matcher and call.native in codec.content_searches)
        if not ("*" in tools or call.kind in tools or (stands_in and _FILE_KINDS & {*tools})):
            return False
        if "mcp" in matcher and not any(codec.is_mcp_tool(call, *name) for name in matcher["mcp"]):
            return False
        if "words" in matcher and not self._mentions(matcher["words"]):
            return False
        if "git" in matcher and not self._may_be_git(matcher["git"]):
            return False
        needs_text = call.kind == "shell" and reads_edits(matcher)
        if needs_text and not (self._mentions(WRITING_WORDS) or self._may_be_git(["commit"])):
            return False
        return all(self._has_argument(key, regexes) for key, regexes in matcher.get("args", {}).items())

    def _may_be_git(self, actions: list[str]) -> bool:
        from gatekit._model.git import SHELL_WORDS

        if self.tool.kind != "shell":
            return self.git_action(Operation((self.tool.kind,), None)) in actions
        return any(self._mentions(SHELL_WORDS[action]) for action in actions)

    def _mentions(self, choices: list[list[str]]) -> bool:
        """Apply the shim's filter of word pairs, so that the shim never passes what we would refuse."""
        line = self.tool.command
        if self._unquoted is None:
            self._unquoted = " ".join([line, *self.tool.paths])
            for quoting in "'\"$\\":
                self._unquoted = self._unquoted.replace(quoting, "")
            lowered = self._unquoted.lower()  # The shim passes no PowerShell by its words.
            if self.tool.is_powershell or (line and ("pwsh" in lowered or "powershell" in lowered)):
                from gatekit._shell.powershell.cmdlets import equivalents_in

                self._unquoted += " " + equivalents_in(line)
        text = self._unquoted
        if self._env.paths.may_ignore_case():
            text, choices = text.lower(), [[word.lower() for word in words] for words in choices]
        return (
            any(words[0] in text and words[-1] in text for words in choices) or "\\\n" in line or "$'" in line
        )

    def _has_argument(self, key: str, regexes: list[str]) -> bool:
        if key not in self.tool.arguments:
            return False
        value = self.tool.arguments[key]
        return self._env.search(regexes, value if isinstance(value, str) else json.dumps(value).decode())


def _limit_files(count: int) -> None:
    if count > _MOST_FILES:
        raise CannotJudgeError(f"the call names more than {_MOST_FILES:,} files. Split it up")
