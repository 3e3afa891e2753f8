"""Every command of gatekit's, by what it can do. The command line offers no other."""

LOOKS = "runs none of a repository's code"
ASKS = "runs a repository's code, with consent"
RUNS = "runs a repository's code, which is what it is for"
LOOSENS = "can loosen a gate, so `protect` keeps the agent from it"

COMMANDS = {
    **dict.fromkeys(("plan", "status", "test", "log", "replay", "schema", "completion", "demo"), LOOKS),
    **dict.fromkeys(("explain", "verify", "bench"), ASKS),
    "check": RUNS,
    # A forged payload for `hook` would earn credit, and the openers of a new policy are spared by others.
    **dict.fromkeys(
        ("init", "install", "update", "uninstall", "remove", "run", "lift", "reset", "hook", "warm"), LOOSENS
    ),
}
