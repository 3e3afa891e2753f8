"""A slot's file, cut short anywhere: the request reads back, and an outcome is either whole or not there."""

from gatekit._hook.warm.request import VARIABLES, WITHDRAWAL, Request, WorkerOutcome, outcome_in

SEEDS = ['{"tool_name":"Bash"}', "a=b\nc", "withdrawn", "é'\\"]
TOKENS = ["=", "\n", '"', "\\", "withdrawn", "{}", '{"reply":""}']


def check(text):
    text = text.replace("\0", "")  # No shell variable holds one.
    arguments = [text, *"abcdefgh"]
    parts = ["python", "library", text, *arguments, text, f"HOME={text}", *[""] * (len(VARIABLES) - 1)]
    data = "".join(f"{part}\0" for part in parts).encode()
    request = Request(data)
    assert (request.runtime[2], request.arguments, request.payload) == (text, arguments, text.encode())
    assert (request.environment, request.is_withdrawn) == ({b"HOME": text.encode()}, False)
    assert Request(data + WITHDRAWAL).is_withdrawn

    outcome = WorkerOutcome(text, text, text, "run 1")
    written = outcome.encode()
    assert vars(outcome_in(data + written + WITHDRAWAL)) == vars(outcome)
    assert outcome_in(data + WITHDRAWAL + written) is None
    assert all(outcome_in(data + written[:cut] + WITHDRAWAL) is None for cut in range(len(written)))
