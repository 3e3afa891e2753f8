"""Helps a driver keep the user's own host from reaching any model but the scripted one."""

import json
import plistlib
import uuid
from dataclasses import dataclass, field
from pathlib import Path

from gatekit_installer._editing.formats import FormatError
from gatekit_installer._editing.merge import Document
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._errors import ConfigClobber
from gatekit_installer._model.host import Target
from gatekit_installer._scripted_model.messages import Json

PROMPT = "This is a live check of the hooks by gatekit."
NO_SERVER = "gatekit-none"
"""A made-up name that allows no MCP server, where the list of allowed ones must not be empty."""


class UnconfinedError(Exception):
    """A setting that cannot be overridden might send the host to a real provider."""


@dataclass(frozen=True)
class Launch:
    target: Target
    cwd: Path
    is_recent: bool
    """Whether the host is known to be at least the version that gatekit was tested with."""
    url: str
    scratch: Path
    session: str = field(default_factory=lambda: str(uuid.uuid4()))

    @property
    def home(self) -> Path:
        return self.target.host.config_home()

    def in_project(self, *names: str) -> list[Path]:
        """The paths where a host might look for these files: in the launch folder, and each one above."""
        return [folder / name for folder in (self.cwd, *self.cwd.parents) for name in names]

    def write(self, name: str, content: Json) -> str:
        (self.scratch / name).write_text(json.dumps(content))
        return str(self.scratch / name)


@dataclass(frozen=True)
class Confinement:
    arguments: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    leftovers: tuple[str, ...] = ()
    """Globs for the session files to delete afterwards, relative to the host's config folder."""


def settings_in(file: Path) -> Json:
    """Read a settings file, or {} if it is missing. Raises UnconfinedError if it is unreadable."""
    try:
        if not file.is_file():
            return {}
        if file.suffix == ".plist":
            return dict(plistlib.loads(file.read_bytes()))
        return Document(Workspace().read(file), "toml" if file.suffix == ".toml" else "jsonc+commas").data
    except (OSError, ValueError, FormatError, ConfigClobber) as error:
        raise UnconfinedError(f"{file} cannot be read ({error})") from None


def managed_preferences(domain: str) -> list[Path]:
    """The plists that macOS device management sets for an app, for the machine and for each user."""
    return [*Path("/Library/Managed Preferences").glob(f"**/{domain}.plist")]


def refuse_if_set(file: Path, keys: list[str]) -> None:
    if keys:
        raise UnconfinedError(f"{file} sets {', '.join(keys)}, which a single run cannot override")
