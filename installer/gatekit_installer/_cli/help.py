"""Help pages: commands in sections, and examples under the name that the person typed."""

import click

_SECTIONS = {
    "Set up": ("init", "replay", "plan", "install", "update", "uninstall", "run"),
    "Check": ("check", "verify", "test", "status", "explain", "log"),
    "Override": ("lift", "reset"),
    "More": ("warm", "demo", "bench", "schema", "completion", "hook"),
}
_EXAMPLES = {
    "": {
        "init": "Write a policy that fits this repository",
        "replay": "See what it would have done in past sessions",
        "install": "Put it into the hosts on your PATH",
        "verify --live": "See your own host refuse a call",
    },
    "init": {
        "init": "Checks before commits and pushes",
        "init protect-secrets not-on-main": "Add recipes, to a new policy or to yours",
        "init --check 'just test'": "Name a check that it does not find",
    },
    "replay": {
        "replay": "All of this project's past sessions",
        "replay claude --since 7d": "One host's, of the last week",
        "replay --policy draft.toml": "Try another policy",
    },
    "plan": {"plan": "For the usual hosts", "plan codex --scope user": "For all your projects"},
    "install": {
        "install claude codex": "Show the changes, and ask",
        "install --yes --trust": "With no terminal",
    },
    "update": {"update": "After editing the policy", "update --dry-run": "See the diff first"},
    "uninstall": {"uninstall": "From every host", "uninstall codex --scope user": "From one"},
    "run": {"run claude": "Start it, gated", "run --yes codex exec 'Fix it'": "With arguments for the host"},
    "check": {
        "check": "Every check that has not passed yet",
        "check tests --force": "One, in any case",
        "check --staged": "Only what the commit needs, as in a git hook",
    },
    "verify": {
        "verify": "The servers and the hook",
        "verify claude --live": "In the host itself, at no cost",
    },
    "test": {"test": "Every scenario", "test commit": "Those with that in their name"},
    "status": {"status": "Every install here", "status --json": "For a script"},
    "explain": {
        "explain 'pytest | tail && git commit'": "A shell line, in the latest session",
        "explain .env": "Reading and editing a file",
        "explain app.ts --adds 'let a: any'": "Adding a line to a file",
        "explain --host codex - < payload.json": "A hook's payload",
    },
    "log": {"log": "The latest entries of this project", "log --session 3f2a": "One session's"},
    "lift": {"lift": "All of the policy's gates", "lift tests-before-commit": "One"},
    "reset": {"reset": "Every gate, as in a new session"},
    "warm": {"warm on": "For all your projects on this machine", "warm off": "And end its processes"},
    "demo": {"demo": "It touches nothing of yours"},
    "bench": {"bench": "This policy's hooks", "bench codex --rounds 200": "In one host, more exactly"},
    "schema": {"schema > policy.schema.json": "Then start the policy with: #:schema ./policy.schema.json"},
    "completion": {"completion >> ~/.bashrc": "Or ~/.zshrc", "completion fish | source": "In fish"},
    "hook": {"hook --host claude < payload.json": "Prints nothing for no opinion"},
}


class CommandWithExamples(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        root = ctx.find_root()
        known = root.command.commands if isinstance(root.command, click.Group) else {}
        examples = _EXAMPLES["" if ctx is root else str(self.name)].items()
        with formatter.section("Examples"):
            rows = [
                (f"{root.info_name} {words}", what) for words, what in examples if words.split()[0] in known
            ]
            formatter.write_dl(rows, col_max=48)
        super().format_epilog(ctx, formatter)


class Group(CommandWithExamples, click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            commands = [self.commands[name] for name in names if name in self.commands]
            with formatter.section(title):
                formatter.write_dl([(f"{each.name:<10}", each.get_short_help_str(200)) for each in commands])
