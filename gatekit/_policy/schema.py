"""The policy's JSON Schema, for editors. The keys come from the compiler, and each needs an entry here."""

from collections.abc import Collection
from typing import Any

from gatekit._codecs import ALIASES, CODECS
from gatekit._model.events import TOOL_KINDS
from gatekit._model.git import GIT_ACTIONS
from gatekit._policy import checks, command_matchers, compile, gates, handlers, matchers, scenarios
from gatekit._policy.table import DURATION_PART

Schema = dict[str, Any]
_TEXT: Schema = {"type": "string", "minLength": 1}
_FLAG: Schema = {"type": "boolean"}
_STRINGS: Schema = {"type": "object", "additionalProperties": {"type": "string"}}
_NAME: Schema = {"type": "string", "pattern": f"^{compile.NAME}$"}
_DURATION: Schema = {"type": "string", "pattern": f"^({DURATION_PART})+$"}


def _seconds(default: int, most: int) -> Schema:
    return {"type": "number", "exclusiveMinimum": 0, "maximum": most, "default": default}


def _some(item: Schema, least: int = 1) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item, "minItems": least}]}


def _one_of(*values: str) -> Schema:
    return {"enum": [*values]}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _named(item: Schema) -> Schema:
    return {"type": "object", "propertyNames": _NAME, "additionalProperties": item}


def _table(keys: Collection[str], entries: dict[str, tuple[Schema, str]], *required: str) -> Schema:
    properties = {key: {"description": entries[key][1], **entries[key][0]} for key in keys}
    needed = {"required": [*required]} if required else {}
    return {"type": "object", "properties": properties, "additionalProperties": False, **needed}


_TIMEOUT = _seconds(gates.USUAL_TIMEOUT, gates.LONGEST_TIMEOUT)
_WATCH = _some(_TEXT), "Globs. What was earned lapses when these files change."
_MATCHER = {
    "tool": (_some(_one_of("*", *TOOL_KINDS)), "A kind of tool."),
    "native": (_some(_TEXT), "A host's own name for a tool."),
    "mcp": (_some({"type": "string", "pattern": "^[^/]+/.+$"}), "server/tool, which may be globs."),
    "path": (_some(_TEXT), "gitignore-style globs, from the project's root, ~/ or //."),
    "command": (_some(_TEXT), 'A command that the shell line would run, such as "git push --force".'),
    "git": (_some(_one_of(*GIT_ACTIONS)), "A commit, a push or a pull request, however it is made."),
    "without": (_some(_TEXT), "Words that the command must not have."),
    "exact": (_FLAG, "The command has no further arguments."),
    "whole": (_FLAG, "The run selects no subset, and is no listing or dry run."),
    "env": (
        _some({"type": "string", "pattern": f"^{command_matchers.ENV_ENTRY}"}),
        "NAME=VALUE globs, any of which the line sets for the command.",
    ),
    "cwd": (_some(_TEXT), "Globs for the folder that the command runs in."),
    "args": ({"type": "object", "additionalProperties": _some(_TEXT)}, "Regular expressions, by argument."),
    "event": (_some(_one_of("stop", "prompt")), "stop in `block`, or prompt in `reset`."),
    "branch": (_some(_TEXT), "Globs for the branch that the call would change, or else the current one."),
    "message": (_some(_TEXT), "A regex, searched in a commit's message or a pull request's title."),
    "body": (_some(_TEXT), "A regex, searched in a pull request's body."),
    "changed": (_some(_TEXT), "Globs, any of which the commit, push, pull request or session changes."),
    "adds": (_some(_TEXT), "A regex, searched in each line that an edit or a commit adds."),
    "lacks": (_some(_TEXT), "A regex that a newly created file does not contain."),
    "result": (_some(_TEXT), "In `until`: a regex that the tool's result must contain."),
    "same": (_some(_TEXT), "In `until`: arguments in which the blocked call must equal this one."),
    "writes": (_FLAG, "In `until`: what the command earns is tied to the files as it left them."),
    "watch": _WATCH,
}
_GATE = {
    "block": (_some(_ref("matcher")), "What is refused while the gate is shut."),
    "except": (_some(_ref("matcher")), "What is spared all the same."),
    "until": (_some(_ref("matcher")), "The gate opens when any such call has succeeded."),
    "until_all": (_some(_ref("requirement")), "The gate opens when each of these has succeeded."),
    "checks": (_some(_NAME), "The checks that must have passed on the content in question."),
    "reset": (_some(_ref("matcher")), "What shuts the gate again."),
    "watch": _WATCH,
    "start": (_one_of(*gates.STARTS), "open: until the watched files change. clean: while they equal HEAD."),
    "expires": (_DURATION, 'What was earned lapses after this long, such as "30m".'),
    "when": (_TEXT, "A shell command. Exit 0: the gate applies. Exit 1: it does not."),
    "uses": ({"type": "integer", "minimum": 1}, "Shut again after this many blocked calls have passed."),
    "rule": (_TEXT | {"pattern": r"\.py:\w+$"}, "FILE.py:FUNCTION. It returns None, or the refusal's text."),
    "timeout": (_TIMEOUT, "Seconds for `when`, and for `rule`."),
    "action": (_one_of(*gates.ACTIONS), "What a shut gate does. Default: deny."),
    "max_blocks": ({"type": "integer", "minimum": 1}, "Give way after this many refusals in one turn."),
    "reason": (_TEXT, "Added to the refusal."),
}
_CHECK = {
    "run": (_TEXT, "A shell line. The check passes if it exits 0."),
    "watch": (_some(_TEXT), "Globs. A pass holds while these files are the same. Default: all."),
    "each": (_some(_TEXT), "Globs of folders. It runs in each one that a change touches."),
    "timeout": (
        _seconds(checks.USUAL_TIMEOUT, checks.LONGEST_TIMEOUT),
        "Seconds, after which it has failed.",
    ),
    "expires": (_DURATION, 'A pass lapses after this long, such as "30m".'),
    "run_by": (_one_of(*checks.RUNNERS), "agent: hooks do not run it, and ask for `gatekit check`."),
}
_SERVER = {
    "command": (_TEXT, "The program of a local server."),
    "args": (_some({"type": "string"}, 0), "Its arguments."),
    "env": (_STRINGS, "Its variables. Write ${NAME} for a secret."),
    "url": ({"type": "string", "pattern": "^https?://"}, "The address of a remote server."),
    "headers": (_STRINGS, "Sent with each request. Write ${NAME} for a secret."),
}
_HANDLER = {
    "event": (_one_of(*handlers.EVENTS), "When it runs."),
    "path": (_some(_TEXT), 'With event = "edit": globs for the edited files. Default: all.'),
    "match": (_some(_ref("matcher")), 'With event = "tool": the calls that it follows.'),
    "run": (_TEXT, "A shell command. After a call, {paths} stands for its files."),
    "timeout": (_TIMEOUT, "Seconds."),
}
_STEP = {
    "command": (_TEXT, "A shell line. It is judged, and not run."),
    "read": (_TEXT, "A file that is read."),
    "edit": (_TEXT, "A file that is changed."),
    "mcp": (_TEXT, "A call to server/tool."),
    "native": (_TEXT, "A call to a tool by its host's own name."),
    "tool": (_one_of(*scenarios.PLAIN_KINDS), "A call to a tool of this kind."),
    "event": (_one_of("prompt", "stop"), "A new prompt, or the end of a turn."),
    "wait": (_DURATION, "Time that passes."),
    "args": ({"type": "object"}, "The call's arguments."),
    "fails": (_FLAG, "The call fails."),
    "when": (_FLAG, "What `when` commands are taken to say. Default: true."),
    "rule": (_FLAG, "Whether rules are taken to refuse. Default: true."),
    "adds": (_some({"type": "string"}, 0), "The text that the step adds to the files that it edits."),
    "branch": (_TEXT, "The branch that is checked out, from this step on."),
    "changed": (_some(_TEXT), "Files that have been changed before this step."),
    "result": (_some({"type": "string"}, 0), "What the tool returns."),
    "failing": (_some(_NAME), "The checks that fail if this step runs them."),
    "expect": (_one_of(*scenarios.VERDICTS), "The verdict. Default: pass."),
    "gate": (_TEXT, "The gate that must object."),
}
_SCENARIO = {
    "name": (_TEXT, "What it shows."),
    "gates": (_some(_TEXT), "The gates in force. Default: all."),
    "steps": (_some(_table(scenarios.STEP_KEYS, _STEP)), "One session, on a clean work tree."),
}
_TOP = {
    "version": ({"const": compile.VERSION}, "The policy's format."),
    "name": (_NAME, "Installs with different names work side by side."),
    "hosts": (_some(_TEXT | {"examples": [*CODECS, *ALIASES]}), "For a command that names none."),
    "on_error": (_one_of("deny", "allow"), "For a call that cannot be judged. Default: deny."),
    "protect": (_FLAG, "Keep the agent from turning the gates off. Default: true."),
    "wait": (_seconds(compile.USUAL_WAIT, compile.LONGEST_WAIT), "Seconds that a hook waits for checks."),
    "wrappers": (_some(_TEXT), 'Programs that run the rest of their words, such as "devtool exec".'),
    "instructions": (_TEXT, "A file for the model, relative to this one."),
    "skills": (_some({"type": "string"}, 0), "Globs of folders that hold a SKILL.md."),
    "files": (_some(_TEXT), "Globs of further files that travel with a vendor's policy."),
    "mcp": (_named(_table(compile.SERVER_KEYS, _SERVER)), "MCP servers to register."),
    "check": (_named(_table(checks.KEYS, _CHECK, "run")), "Commands that gates need to have passed."),
    "gate": (_named(_table(gates.KEYS, _GATE, "block")), "The gates, by name."),
    "on": (
        _some(_table(handlers.KEYS, _HANDLER, "event", "run")),
        "Commands to run at a session's events, or after a call.",
    ),
    "test": (
        _some(_table(scenarios.SCENARIO_KEYS, _SCENARIO, "name", "steps")),
        "Scenarios for `gatekit test`.",
    ),
}
SCHEMA: Schema = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "title": "gatekit.toml",
    **_table(compile.KEYS, _TOP),
    "definitions": {
        "matcher": _table(matchers.KEYS, _MATCHER) | {"minProperties": 1},
        "requirement": _table((*matchers.KEYS, "watch"), _MATCHER) | {"minProperties": 1},
    },
}
