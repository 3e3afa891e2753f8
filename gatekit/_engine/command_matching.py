"""Tries a matcher's `command`, and the keys that go with it, on one command of a shell line."""

from gatekit._shell import Command, matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._engine.environment import Environment
    from gatekit._model.policy import Matcher


def command_matches(
    matcher: "Matcher", command: Command | None, folder: str | None, env: "Environment", *, surely: bool
) -> bool:
    """Whether the command matches. With `surely`, a program that is given by its path must be that one."""
    if command is None:
        return False
    without, exact = matcher.get("without", []), matcher.get("exact", False)
    for pattern in matcher["command"]:
        if not matches(pattern, command, without, exact):
            if "--" not in pattern or "checkout" not in pattern:
                continue
            from gatekit._engine.checkouts import matches_with_dashes

            if not matches_with_dashes(matcher, pattern, command, folder, env):
                continue
        if not ("env" in matcher or "whole" in matcher or "/" in pattern[0]):
            return True
        from gatekit._engine.command_details import fits_details

        if fits_details(matcher, pattern, command, folder, env.paths, surely=surely):
            return True
    return False
