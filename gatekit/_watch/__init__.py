"""Whether the files that a gate watches have changed."""

from gatekit._watch.errors import WatchError
from gatekit._watch.watched import Watched

__all__ = ["WatchError", "Watched"]
