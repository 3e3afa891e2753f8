"""Times gatekit and its peers over one session. `make bench-peers` runs this through run.sh."""

import contextlib
import json
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median

from benchmarks import session
from benchmarks.peers.chart import chart
from benchmarks.peers.player import Player
from benchmarks.peers.tools import PEERS, TOOLS, real_node
from benchmarks.timing import Process, empty_shell

RESULTS = PEERS.with_name(".benchmarks") / "peers.json"
REFUSALS = 20
# A model takes time between calls, in which a daemon can catch up with the transcript.
PAUSE_SECONDS = 0.05
_RNG = random.Random(1)
COLUMNS = {
    "hook_runs": "Hook runs",
    "ms_per_run": "Mean ms per run",
    "ratio": "Ratio to `sh -c :`",
    "pre_ratio": "The same, PreToolUse only",
    "ms_per_call": "Mean ms per tool call",
    "unrelated_ms": "Unrelated command, median ms",
    "refusal_ms": "Refusal, median ms",
}


def in_turn(players):
    """Shuffled, so that none always follows the heaviest."""
    return _RNG.sample(players, len(players))


def play_session(players):
    payloads = {player: session.payloads(player.agent) for player in players}
    runs = {player: [] for player in players}
    for _ in session.calls(players[0].agent):
        time.sleep(PAUSE_SECONDS)
        for _event in ("before", "after"):
            for player in in_turn(players):
                if run := player.expect_pass(next(payloads[player])):
                    runs[player].append(run)
    return runs


def play_refusals(players):
    refusals = {player: [] for player in players}
    for player in players:
        player.edit()
    for _ in range(REFUSALS):
        for player in in_turn(players):
            refusals[player].append(player.expect_refusal())
    return refusals


def figures(tool, runs, refusals, shell_ms):
    times = [run.milliseconds for run in runs]
    before = [run for run in runs if run.event == "PreToolUse"]
    return {
        "tool": tool.name,
        "version": tool.version,
        "hook_runs": len(runs),
        "ms_per_run": mean(times),
        "ratio": mean(times) / shell_ms,
        "pre_ratio": mean(run.milliseconds for run in before) / shell_ms,
        "ms_per_call": sum(times) / sum(session.SHARES.values()),
        "unrelated_ms": median(run.milliseconds for run in before if run.command in session.SHELL_LINES),
        "refusal_ms": median(refusals),
    }


def empty_node_ms():
    """Builds of Node.js differ widely in this, and the npm tools pay it on every run."""
    node = Process("node -e 0", [real_node(), "-e", "0"], {})
    for _ in range(10):
        node.once()
    return node.milliseconds


def measure():
    with contextlib.ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        baseline = empty_shell("/bin/sh", {})
        players = [Player(tool, root / tool.__name__, baseline, stack) for tool in TOOLS]
        for player in players:
            player.prove()
        baseline.seconds.clear()
        runs = play_session(players)
        shell_ms = mean(baseline.seconds) * 1000
        refusals = play_refusals(players)
        for player in players:
            player.check_afterwards()
    tools = [figures(player.tool, runs[player], refusals[player], shell_ms) for player in players]
    return {"shell_ms": shell_ms, "node_ms": empty_node_ms(), "tools": tools}


def table(results):
    rows = [["Tool", *COLUMNS.values()], ["---", *["--:"] * len(COLUMNS)]]
    for tool in results["tools"]:
        cells = (format(tool[key], "d" if key == "hook_runs" else ".2f") for key in COLUMNS)
        rows.append([f"{tool['tool']} {tool['version']}", *cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main():
    if Path("/proc/net/route").read_text().splitlines()[1:]:
        sys.exit("The peers run with loopback only. Use `make bench-peers`.")
    results = measure()
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(json.dumps(results, indent=2) + "\n")
    RESULTS.with_suffix(".svg").write_text(chart(results["tools"]))
    print(table(results))
    print(f"\n`sh -c :`: mean {results['shell_ms']:.2f} ms. `node -e 0`: median {results['node_ms']:.2f} ms.")
    print(f"Written to {RESULTS}, with a chart beside it.")


if __name__ == "__main__":
    main()
