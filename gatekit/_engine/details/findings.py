"""What trying a key on an operation found, in words that let the model mend the call."""

from gatekit._model.errors import SplitLineError
from gatekit._text.terminal import excerpt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._shell import Command

_LONGEST_QUOTE = 160


class Finding:
    def __init__(self, text: str, *, fits: bool, place: str = "") -> None:
        self.text, self.fits = text, fits
        # A branch, or a file and line. Unlike `text`, it holds no content, so it is logged.
        self.place = place


def split_after(earlier: "Command", what: str) -> SplitLineError:
    shown = quote(earlier.shown())
    return SplitLineError(
        f"{what.capitalize()} depends on an earlier command in this line",
        f" ({shown}). Run that in a call of its own, and then try the rest again.",
    )


def stage_first() -> SplitLineError:
    return SplitLineError("It cannot be told what this line stages", ". Stage in a call of its own.")


def spell_out(branch: str) -> SplitLineError:
    return SplitLineError("It cannot be told which branch this is", f": `{branch[:60]}`. Spell it out.")


def quote(text: str) -> str:
    return excerpt(text.strip(), _LONGEST_QUOTE)


def any_regex(regexes: list[str]) -> str:
    return " or ".join(f"/{regex}/" for regex in regexes)


def any_glob(globs: list[str]) -> str:
    wanted = " or ".join(f"`{glob}`" for glob in globs if not glob.startswith("!"))
    unwanted = " or ".join(f"`{glob[1:]}`" for glob in globs if glob.startswith("!"))
    return f"{wanted} (but not {unwanted})" if unwanted else wanted
