"""Virtual environments that borrow this one's packages, so that they need no network."""

import sys
import sysconfig
import venv


def new_environment(folder):
    """Returns its interpreter and its site-packages."""
    venv.create(folder, symlinks=True)
    site = folder / f"lib/python{sys.version_info.major}.{sys.version_info.minor}/site-packages"
    (site / "borrowed.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n")
    return folder / "bin/python", site
