"""For each shape of entry: how to find it in a document, put it there, and take it out."""

import hashlib
import itertools
import json
from typing import Any, Protocol

from gatekit_installer._editing.formats import FormatError, KeyPath
from gatekit_installer._editing.merge.document import MISSING, Document, lookup
from gatekit_installer._editing.parsed import table
from gatekit_installer._editing.resources import STATUS_MESSAGE, Claim, Entry, Resource, Shape

# A host may add any other key to a hook without changing what it does.
_HOOK_KEYS = (
    *("type", "command", "args", "timeout", "onFailure", "async", "if", "name"),
    *("event", "timeoutSec", "loop_limit", "failClosed"),
)


class Editor(Protocol):
    def find(self, document: Document, key: KeyPath) -> Any: ...
    def put(self, document: Document, key: KeyPath, value: Any) -> None: ...
    def drop(self, document: Document, key: KeyPath) -> None: ...


class _File:
    def find(self, document: Document, key: KeyPath) -> Any:
        return MISSING if document.content is None else document.content

    def put(self, document: Document, key: KeyPath, value: Any) -> None:
        document.content = value

    def drop(self, document: Document, key: KeyPath) -> None:
        document.content = None


class _Block:
    """The lines between two marker lines. The key is the pair of markers."""

    def find(self, document: Document, key: KeyPath) -> Any:
        _, block, _ = self._split(document.text, key)
        lines = block.replace("\r\n", "\n").rstrip("\n").split("\n")
        return "\n".join(lines[1:-1]) if block else MISSING

    def put(self, document: Document, key: KeyPath, value: Any) -> None:
        before, _, after = self._split(document.text, key)
        line_end = "\r\n" if "\r\n" in document.text else "\n"
        if before.lstrip("\ufeff") and not before.endswith("\n"):
            before += line_end
        document.text = before + f"{key[0]}\n{value}\n{key[1]}\n".replace("\n", line_end) + after

    def drop(self, document: Document, key: KeyPath) -> None:
        before, _, after = self._split(document.text, key)
        document.text = before + after

    def _split(self, text: str, key: KeyPath) -> tuple[str, str, str]:
        if (start := text.find(str(key[0]))) < 0:
            return text, "", ""
        if (end := text.find(str(key[1]), start)) < 0:
            line = text.count("\n", 0, start) + 1
            raise FormatError(f'this block has lost its last line, "{key[1]}"', line)
        end = text.find("\n", end) + 1 or len(text)
        return text[:start], text[start:end], text[end:]


class _Member:
    def find(self, document: Document, key: KeyPath) -> Any:
        return document.get(key)

    def put(self, document: Document, key: KeyPath, value: Any) -> None:
        document.set(key, value)

    def drop(self, document: Document, key: KeyPath) -> None:
        document.remove(key)


class _Item:
    """A string in a list. The key is the list's path, then the string."""

    def find(self, document: Document, key: KeyPath) -> Any:
        items = document.get(key[:-1])
        return key[-1] if isinstance(items, list) and key[-1] in items else MISSING

    def put(self, document: Document, key: KeyPath, value: Any) -> None:
        document.append(key[:-1], value)

    def drop(self, document: Document, key: KeyPath) -> None:
        document.remove((*key[:-1], document.get(key[:-1]).index(key[-1])))


class _Hook:
    """A handler, or a group of one. The key is its list's path, a mark in its command, and its number.

    Others may add their handlers to our group, and those are never ours to move or remove.
    """

    def find(self, document: Document, key: KeyPath) -> Any:
        if not (place := self._place(document, key)):
            return MISSING
        if len(place) < len(key):
            return document.get(place)
        matcher = lookup(document.data, (*place[:-2], "matcher"), None)
        return {"matcher": matcher, "hooks": [document.get(place)]}

    def put(self, document: Document, key: KeyPath, value: Any) -> None:
        place = self._own_part(document, key)
        if len(place) == len(key) - 1:
            document.set(place, value)
            return
        if place:
            document.remove(place)
        document.append(key[:-2], value)

    def drop(self, document: Document, key: KeyPath) -> None:
        document.remove(self._own_part(document, key))

    def _own_part(self, document: Document, key: KeyPath) -> KeyPath:
        """Return the path of the handler, or of its group if it is alone in it."""
        place = self._place(document, key)
        return place[:-2] if len(place) > len(key) and len(document.get(place[:-1])) == 1 else place

    def _place(self, document: Document, key: KeyPath) -> KeyPath:
        path, mark, number = key[:-2], str(key[-2]), int(key[-1])
        places: list[KeyPath] = []
        for at, item in enumerate(_list(document.get(path))):
            handlers = _list(lookup(item, ("hooks",)))
            places += [(*path, at), *((*path, at, "hooks", h) for h in range(len(handlers)))]
        ours = [place for place in places if mark in str(lookup(document.data, (*place, "command"), ""))]
        return ours[number] if number < len(ours) else ()


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


EDITORS: dict[Shape, Editor] = {
    "file": _File(),
    "block": _Block(),
    "member": _Member(),
    "item": _Item(),
    "hook": _Hook(),
}


def digest(shape: Shape, value: Any, ignoring: tuple[str, ...] = ()) -> str:
    """Hash a value, ignoring what git or a host changes unasked, such as line ends and default keys."""
    if shape == "file":
        return hashlib.sha256(value.replace(b"\r\n", b"\n")).hexdigest()[:16]
    if shape == "hook":
        handler = handler_of(value)
        own_message = [STATUS_MESSAGE] if handler.get("statusMessage") == STATUS_MESSAGE else []
        value = [value.get("matcher"), [handler.get(key) for key in _HOOK_KEYS], *own_message]
    elif isinstance(value, dict):
        filled = {key: item for key, item in value.items() if item not in ([], {}) and key not in ignoring}
        value = {key: item for key, item in filled.items() if (key, item) != ("type", "stdio")}
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def handler_of(hook: Any) -> Any:
    return hook if "command" in hook else hook["hooks"][0]


def claim_on(entry: Entry, replaced: tuple[Any, ...] = ()) -> Claim:
    value_digest = digest(entry.shape, entry.value, entry.ignoring)
    return Claim(entry.shape, entry.key, value_digest, entry.ignoring, replaced)


def marked_hooks(document: Document, events: KeyPath, mark: str) -> list[Entry]:
    """Return every hook with `mark` in its command, from the table of events at `events`."""
    found = []
    for event in table(document.get(events)):
        for number in itertools.count():
            key = (*events, event, mark, number)
            if (hook := EDITORS["hook"].find(document, key)) is MISSING:
                break
            found.append(Entry("hook", key, hook))
    return found


def extra_hooks(document: Document, resource: Resource) -> list[Claim]:
    """Claim every hook that runs this install's shim, since a git merge can duplicate or add some."""
    keys = [each.key for each in resource.claims if each.shape == "hook"]
    keys += [each.key for each in resource.entries if each.shape == "hook"]
    places = dict.fromkeys((key[:-3], str(key[-2])) for key in keys)
    return [Claim("hook", hook.key, "unknown") for place in places for hook in marked_hooks(document, *place)]
