"""Mechanical gates for coding agents.

The names in `__all__` are the public API. They load on first use, since every hook imports this package.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._api import Codec, HookEvent, PolicyError, ToolCall, Verdict, evaluate
    from gatekit._model.rule_event import AddedLine, Event

__all__ = ["AddedLine", "Codec", "Event", "HookEvent", "PolicyError", "ToolCall", "Verdict", "evaluate"]
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in ("AddedLine", "Event"):  # A rule's process imports these, and needs none of the rest.
        from gatekit._model import rule_event

        return getattr(rule_event, name)
    from gatekit._system.support import require_support

    require_support()
    from gatekit import _api

    return getattr(_api, name)
