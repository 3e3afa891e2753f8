"""Times gatekit and its peers over one session. `make bench-peers` runs this through run.sh."""

import contextlib
import json
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import session
from benchmarks.peers.chart import chart
from benchmarks.peers.player import Player
from benchmarks.peers.tools import PEERS, TOOLS, SasyGuard, WarmGatekit, real_node
from benchmarks.timing import Process, empty_shell, verdict

RESULTS = PEERS.with_name(".benchmarks") / "peers.json"
CALLS, REFUSALS = 200, 50
# A model takes time between calls, in which a daemon can catch up with the transcript.
PAUSE_SECONDS = 0.05
_RNG = random.Random(1)
COLUMNS = {
    "hook_runs": "Hook runs",
    "refused": "Calls refused",
    "ms_per_call": "Mean ms per tool call",
    "ratio": "Ratio to `sh -c :`",
    "unrelated_ms": "Unrelated command, median ms",
    "refusal_ms": "Refusal, median ms",
    "git_refusal_ms": "With git asked",
}


def in_turn(players):
    """Shuffled, so that none always follows the heaviest."""
    return _RNG.sample(players, len(players))


def play_session(players):
    payloads = {player: session.payloads(player.agent, CALLS) for player in players}
    runs = {player: [] for player in players}
    for _ in range(CALLS):
        time.sleep(PAUSE_SECONDS)
        for _event in ("before", "after"):
            for player in in_turn(players):
                if run := player.play(*next(payloads[player])):
                    runs[player].append(run)
    return runs


def play_refusals(players):
    """The milliseconds of each player's refusals, by column."""
    refusals = {player: {} for player in players}
    for player in players:
        player.edit()
    for _ in range(REFUSALS):
        for player in in_turn(players):
            for column, command, because in player.tool.refusals():
                refusals[player].setdefault(column, []).append(player.expect_refusal(command, because))
    return refusals


def figures(tool, runs, refusals, shell_ms):
    per_call = sum(run.milliseconds for run in runs) / CALLS
    refused = sum(run.is_refused for run in runs)
    assert refused <= tool.most_refused * CALLS, f"{tool.name} refused {refused} calls"
    unrelated = [run.milliseconds for run in runs if (run.event, run.kind) == ("PreToolUse", "other")]
    return {
        "tool": tool.name,
        "version": tool.version,
        "hook_runs": len(runs),
        "refused": refused,
        "ms_per_call": per_call,
        "ratio": per_call / shell_ms,
        "unrelated_ms": median(unrelated),
    } | {column: median(times) for column, times in refusals.items()}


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
        shell_ms = baseline.milliseconds
        refusals = play_refusals(players)
        for player in players:
            player.check_afterwards()
    tools = [figures(player.tool, runs[player], refusals[player], shell_ms) for player in players]
    return {"shell_ms": shell_ms, "node_ms": empty_node_ms(), "tools": tools}


def table(results):
    rows = [["Tool", *COLUMNS.values()], ["---", *["--:"] * len(COLUMNS)]]
    for tool in results["tools"]:
        cells = (
            f"{cell:.2f}" if isinstance(cell := tool.get(key, ""), float) else str(cell) for key in COLUMNS
        )
        rows.append([f"{tool['tool']} {tool['version']}", *cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def against_the_fastest(results):
    """Each of the warm refusals is to be no slower than sasy-guard's."""
    tools = {tool["tool"]: tool for tool in results["tools"]}
    for key, case in (("refusal_ms", "A warm refusal"), ("git_refusal_ms", "With git asked")):
        ratio = tools[WarmGatekit.name][key] / tools[SasyGuard.name]["refusal_ms"]
        yield f"{case}: {ratio:.2f} times sasy-guard's refusal. Target: {verdict(ratio, 1)}."


def main():
    if Path("/proc/net/route").read_text().splitlines()[1:]:
        sys.exit("The peers run with loopback only. Use `make bench-peers`.")
    results = measure()
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(json.dumps(results, indent=2) + "\n")
    RESULTS.with_suffix(".svg").write_text(chart(results["tools"]))
    print(table(results), "", *against_the_fastest(results), sep="\n")
    print(
        f"\n`sh -c :`: median {results['shell_ms']:.2f} ms. `node -e 0`: median {results['node_ms']:.2f} ms."
    )
    print(f"Written to {RESULTS}, with a chart beside it.")


if __name__ == "__main__":
    main()
