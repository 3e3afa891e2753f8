"""Records simple commands, and works out what builtins and nested shells do to the flow."""

from gatekit._shell.flow import Command, FlowState, either, enter
from gatekit._shell.invocation import Invocation
from gatekit._shell.known.files import EDIT, PATCHERS, REMOVE
from gatekit._shell.known.options import POWERSHELLS
from gatekit._shell.lexer import MAX_DEPTH, TOO_DEEP, ScanError
from gatekit._shell.operands import examine, files, rewrites_tree
from gatekit._shell.programs import read_arguments, read_shell_flags
from gatekit._shell.scope import Scope, ShellProcess
from gatekit._shell.streams import substituted
from gatekit._shell.tree import Node, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from gatekit._model.policy import Wrappers
    from gatekit._shell.flow import Outcome
    from gatekit._shell.invocation import Respell
    from gatekit._shell.side_commands import SideCommand

    class TreeWalker(Protocol):
        """What a simple command needs from the walker: the scan so far, and ways to walk nested code."""

        commands: list[Command]
        functions: set[str]
        builtins_in_functions: set[str]
        wrappers: Wrappers
        respell: Respell | None
        exported: tuple[str, ...]

        def spend(self, effort: int) -> None: ...
        def parse(self, code: str, depth: int, *, is_powershell: bool) -> Node: ...
        def run(self, node: Node, before: Outcome, scope: Scope) -> Outcome: ...
        def subshell(self, node: Node, start: FlowState, scope: Scope) -> Outcome: ...
        def defer(self, body: Node, start: FlowState, scope: Scope) -> None: ...
        def overlap(self, first: int) -> None: ...


_CD_BUILTINS = ("cd", "pushd", "popd")
_SETTERS = ("set", "shopt", "export", "unset", "declare", "local", "readonly", "umask")
_INCIDENTAL = (*_CD_BUILTINS, *_SETTERS, "true", ":")
_DEEPEST_FOLDER_STACK = 32


class SimpleCommand:
    """Records one simple command and applies its effects. Its substitutions have already been walked."""

    def __init__(self, walker: "TreeWalker", words: list[Word], start: FlowState, scope: Scope) -> None:
        self.walker, self.start, self.scope = walker, start, scope
        self.invocation = invocation = Invocation(words, walker.wrappers["own"], walker.respell, start.cwd)
        self.written: list[str] = []
        self.cwd = start.cwd
        for folder in invocation.folders:
            self.cwd = enter(self.cwd, folder.path())
        self.forms = scope.forms + invocation.forms
        if len(self.forms) - 1 > MAX_DEPTH:  # The program itself is no level of nesting.
            raise ScanError(TOO_DEEP)
        self.is_function = any(form[0] in walker.functions for form in invocation.forms)
        if self.is_function:
            invocation.doubt = "a function of that name is defined in the line"
        self.builtin = (
            invocation.words[0].text if words and invocation.in_shell and not self.is_function else ""
        )

    def run(self, before: "Outcome") -> "Outcome":
        """Walk the command and return its outcome. A bare `exit` passes on `before`, the previous one's."""
        invocation, start, first = self.invocation, self.start, len(self.walker.commands)
        outcome = self._run_script()
        if outcome is None or len(self.walker.commands) == first:
            command = self._record_with_side_commands() if invocation.may_run_others() else self.record()
            outcome = (start, start) if invocation.doubt else command.conclude(self._run_builtin(before))
        if invocation.doubt:
            self.walker.overlap(first)
        if self.is_function:
            return self._call_function()
        if invocation.replaces_shell:
            self.scope.shell.builtins.add("exit")
            self.scope.shell.may_exit(outcome)
            return start.unreachable(), start.unreachable()
        return outcome

    def record(self) -> Command:
        invocation, scope = self.invocation, self.scope
        command = Command(len(self.walker.commands), self.forms, self.start)
        command.cwd, command.redirects, command.peers = self.cwd, scope.redirects, scope.peers
        command.words, command.stdin, command.written = invocation.words, scope.stdin, self.written
        command.source, command.output, command.is_optional = scope.source, scope.output, scope.is_optional
        command.program, command.doubt = invocation.name, invocation.doubt or scope.doubt
        command.incidental, command.variables = self._is_incidental(), self.walker.exported
        if self.builtin == "export":
            self.walker.spend(len(self.walker.exported) // 64)
            self.walker.exported += tuple(invocation.forms[-1][1:])
        if invocation.words:
            command.kinds, uses = examine(invocation.name, invocation.words, scope.stdin)
            found = files(uses, self.cwd)
            command.operands = [(path, EDIT if kinds == REMOVE else kinds) for path, kinds in found]
            command.removed = [path for path, kinds in found if path and kinds == REMOVE]
            command.rewrites_tree = rewrites_tree(invocation.name, invocation.words)
            if invocation.name in PATCHERS and scope.stdin:
                self.walker.spend(len(scope.stdin.text))
        self.walker.commands.append(command)
        return command

    def _is_incidental(self) -> bool:
        if not self.builtin[:1].isupper():
            return self.builtin in _INCIDENTAL
        from gatekit._shell.known.cmdlets import FILTERS

        return self.builtin in FILTERS

    def _run_script(self) -> "Outcome | None":
        """Walk the code that `sh -c`, `eval` or the like is given, if there is any."""
        invocation, start = self.invocation, self.start
        script = self.scope.stdin if invocation.runs_input else invocation.script
        if script is None:
            return None
        doubt = invocation.doubt
        if invocation.runs_input:
            doubt = doubt or "it is part of a script on standard input, which another command may swallow"
        elif script.expansions:
            doubt = doubt or "its script is put together by an expansion"
        scope = self.scope.but(forms=self.forms, doubt=doubt or self.scope.doubt)
        if invocation.runs_input:
            scope.stdin = scope.source = None
        tree = self._parse(substituted(script) or script, scope)
        if self.builtin in ("eval", "source", "."):
            scope.tested = scope.tested and (self.builtin == "eval" or None)
            outcome = self.walker.run(tree, (start, start), scope)
            return (start.copy(either(outcome)),) * 2 if doubt else outcome
        fresh = start.copy()
        fresh.folders = (self.cwd, None)
        fresh.options = (
            invocation.shell_flags.get("errexit", False),
            invocation.shell_flags.get("pipefail", False),
        )
        scope.tested = False
        ok, failed = self.walker.subshell(tree, fresh, scope)
        return (start, start) if doubt else (ok.copy(start), failed.copy(start))

    def _parse(self, script: Word, scope: Scope) -> Node:
        scope.depth += 1
        self.walker.spend(len(script.code))
        return self.walker.parse(script.code, scope.depth, is_powershell=self.invocation.name in POWERSHELLS)

    def _record_with_side_commands(self) -> Command:
        from gatekit._shell.side_commands import guessed_command, side_commands

        walker, name, words = self.walker, self.invocation.name, self.invocation.words
        # A guess comes first, or its wrapper would count as an earlier command that may have changed files.
        if guess := guessed_command(name, words, walker.wrappers["sought"], walker.spend):
            self._run_side_command(guess)
        command = self.record()
        for each in side_commands(name, words):
            self._run_side_command(each)
        walker.overlap(command.index + 1)
        return command

    def _run_side_command(self, side: "SideCommand") -> None:
        start = self.start.copy()
        start.folders = (None if side.is_elsewhere else self.cwd, None)
        scope = self.scope.but(forms=self.forms, doubt=side.doubt, shell=ShellProcess(start), jumps=None)
        scope.is_optional = True
        SimpleCommand(self.walker, side.words, start, scope).run((start, start))

    def _call_function(self) -> "Outcome":
        """Walk a function call, assuming that it may do whatever any function in the line does."""
        builtins, state = self.walker.builtins_in_functions, self.start.copy()
        self.scope.shell.builtins |= builtins
        if builtins.intersection(_CD_BUILTINS):
            state.folders = (None, None)
        if "set" in builtins:
            state.options = (None, None)
        if "set" in builtins or "exit" in builtins:
            self.scope.shell.may_exit((state, state))
        return state, state

    def _run_builtin(self, before: "Outcome") -> "Outcome":
        name, start = self.builtin, self.start
        if name in _BUILTINS:
            return _BUILTINS[name](self, before)
        if name in ("true", ":"):
            return start, start.unreachable()
        if name == "false":
            return start.unreachable(), start
        if self._is_incidental() or name in ("echo", "printf", "pwd", "exec"):
            return start, start.unexpected_failure()
        return start, start

    def _change_folder(self, _before: "Outcome") -> "Outcome":
        self.scope.shell.builtins.add("cd")
        words = self.invocation.words
        options, operands = read_arguments(words, "", anywhere=False)
        cwd, previous, *stack = self.start.folders
        if self.builtin != "cd" and (options or len(operands) != (self.builtin == "pushd")):
            target, stack = None, []  # Rotating the stack is not followed.
        elif self.builtin == "popd":
            target = stack.pop(0) if stack else None
        elif operands:
            path = None if operands[0].text.startswith("+") else operands[0].path()
            target = enter(cwd, path, logical="-P" not in dict(options))
        else:
            target = previous if words[-1].text == "-" else "~"
        if self.builtin == "pushd" and operands:
            stack = [cwd, *stack[:_DEEPEST_FOLDER_STACK]]
        moved = self.start.copy()
        moved.folders = (target, cwd, *stack)
        return moved, self.start.unexpected_failure()

    def _set(self, _before: "Outcome") -> "Outcome":
        words, state = self.invocation.words, self.start.copy()
        flags, operands = read_shell_flags(words)
        if self.builtin == "shopt":
            is_unclear = any(word.text in ("errexit", "pipefail") for word in words)
        else:
            # The first operand too: it may expand to options.
            deciding = words[: len(words) - len(operands) + 1]
            is_unclear = any(word.expansions for word in deciding) and words[1].text != "--"
        if is_unclear:
            state.options = (None, None)
        elif self.builtin == "set":
            state.options = (flags.get("errexit", state.errexit), flags.get("pipefail", state.pipefail))
        if is_unclear or flags.keys() & {"errexit", "pipefail", "noexec", "onecmd"}:
            self.scope.shell.builtins.add("set")
        if flags.get("noexec") or flags.get("onecmd"):
            self.scope.shell.may_exit((state, state))
        return state, state.unexpected_failure()

    def _exit(self, before: "Outcome") -> "Outcome":
        start, arguments = self.start, self.invocation.words[1:]
        status = arguments[0].text if arguments else "$?"
        outcome = (start, start)
        if status == "$?":
            outcome = before
        elif status.isascii() and status.isdigit() and len(status) < 10:
            outcome = (start.unreachable(), start) if int(status) % 256 else (start, start.unreachable())
        self.scope.shell.builtins.add("exit")
        self.scope.shell.may_exit(outcome)
        return start.unreachable(), (start if len(arguments) > 1 else start.unreachable())

    def _jump(self, _before: "Outcome") -> "Outcome":
        start, scope = self.start, self.scope
        if self.builtin != "return" and scope.jumps is not None:
            scope.jumps.append(start)
        elif not (self.builtin == "return" and scope.in_function):
            # Outside a loop or function, it ends a subshell or does nothing, depending on the shell.
            scope.shell.may_exit((start, start))
            return start, start
        return start.unreachable(), start.unreachable()

    def _trap(self, before: "Outcome") -> "Outcome":
        operands = read_arguments(self.invocation.words, "", anywhere=False)[1]
        if len(operands) < 2 or not operands[0].text or self.invocation.words[1].text == "-":
            return self.start, self.start.unexpected_failure()
        scope = self.scope.but(doubt="it runs in a trap")
        self.walker.defer(self._parse(operands[0], scope), self.start, scope)
        self.scope.shell.builtins.add("trap")
        return self._call_function()


_BUILTINS = {
    **dict.fromkeys(_CD_BUILTINS, SimpleCommand._change_folder),
    **dict.fromkeys(("set", "shopt"), SimpleCommand._set),
    **dict.fromkeys(("break", "continue", "return"), SimpleCommand._jump),
    "exit": SimpleCommand._exit,
    "trap": SimpleCommand._trap,
}
