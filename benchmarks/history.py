"""Writes a long history of Claude Code's or Codex's, in the mix of calls that real sessions have."""

import json
import random

from benchmarks import mix
from benchmarks.past_codex import PastCodex
from tests.history.homes import SAMPLES
from tests.support.past import PastClaude

CALLS_A_SESSION = 125


class _AsRealClaude(PastClaude):
    """It also writes the real host's bookkeeping, as in the first call of a captured session."""

    _lines = (SAMPLES / "claude.jsonl").read_text().splitlines()
    _REPLY, _STARTED, _RESULT = map(json.loads, _lines[1:4])

    def save(self, record):
        real = self._REPLY if record["type"] == "assistant" else self._RESULT
        block = record["message"]["content"][0]
        is_call = isinstance(block, dict) and block["type"] == "tool_use"
        message = real["message"] | record["message"] | ({} if is_call else {"stop_reason": "end_turn"})
        super().save(real | record | {"message": message})
        return super().save(self._STARTED | {"input": block["input"]}) if is_call else self


def write_history(sandbox, host, calls):
    """Nearly every line and path differs from the others, so that no cache can flatter the result."""
    chance, shares = random.Random(0), mix.SHARES[host]
    for _ in range(calls // CALLS_A_SESSION):
        past = _AsRealClaude(sandbox, branch="topic") if host == "claude" else PastCodex(sandbox)
        for number, kind in enumerate(chance.choices([*shares], shares.values(), k=CALLS_A_SESSION)):
            if number % 25 == 0:
                (past.stop() if number else past).prompt()
            _add_call(past, kind, chance)


def _add_call(past, kind, chance):
    number, small = chance.randrange(100_000), chance.randrange(1, 40)
    file = f"src/part{small}/module_{chance.randrange(100)}.py"
    text = mix.result(chance)  # The host writes it twice, so a call takes about 10 kB in all.
    if kind == "read":
        past.read(file, text)
    elif kind == "search":
        past.call("Grep", {"pattern": f"handle_{number}", "path": "src"}, text)
    elif kind == "edit":
        past.replace(file, mix.CODE.format(small), mix.CODE.format(number), before=text * 2)
    elif kind == "todo":
        past.call("TodoWrite", {"todos": [{"content": f"Mend {number}", "status": "pending"}]}, text)
    else:
        (line,) = chance.choices(mix.LINES[kind], [line.weight for line in mix.LINES[kind]])
        past.shell(line.command.format(root=past.cwd, file=file, number=number, small=small), text)
