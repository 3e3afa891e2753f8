"""Virtual environments that borrow this one's packages, so that they need no network."""

import sys
import sysconfig
import venv
from pathlib import Path

import orjson


def new_environment(folder):
    """Returns its interpreter and its site-packages."""
    venv.create(folder, symlinks=True)
    site = folder / f"lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"
    (site / "borrowed.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n")
    # Hooks start with -S, which skips that file, and look for other packages beside orjson.
    (site / "orjson").symlink_to(Path(orjson.__file__).parent)
    return folder / "bin/python", site
