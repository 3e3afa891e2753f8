"""Works out what the words after `explain` stand for."""

import contextlib
import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gatekit._facade.events import (
    ALIASES,
    CODECS,
    IGNORED,
    CannotJudgeError,
    Codec,
    HookEvent,
    codec_for,
    parse_payload,
)
from gatekit_installer._errors import InstallError
from gatekit_installer._model.made_up_calls import arguments_that_add, made_up

_OBJECT = re.compile(r'\s*\{\s*"')
_PAYLOAD_KEYS = (b'"hook_event_name"', b'"sessionId"', b'"sessionID"')


@dataclass(frozen=True)
class Subject:
    action: str
    """As in a `[[test]]` step, or "payload"."""
    text: str
    arguments: dict[str, Any] = field(default_factory=dict)
    adds: str | None = None
    """The lines that an edit adds."""

    @property
    def title(self) -> str:
        titles = {"payload": "do what the payload says", "event": "end the turn", "mcp": f"call {self.text}"}
        return titles.get(self.action) or f"{self.action.replace('command', 'run')} {self.text}"

    def likely_host(self, installed: list[str]) -> str | None:
        """Guess the host: for a payload, one that knows its event and its tool. Else the first installed."""
        for host in (*installed, *CODECS) if self.action == "payload" else ():
            with contextlib.suppress(CannotJudgeError):
                codec = self.codec_under(host)
                event = codec.decode(parse_payload(os.fsencode(self.text)))
                if event.kind != IGNORED and (not event.call or event.call.kind != "other"):
                    return ALIASES.get(codec.host, codec.host)
        return next(iter(installed), None)

    def codec_under(self, host: str) -> Codec:
        """Return the codec that this host's hooks would use, which for a payload may be another host's."""
        with contextlib.suppress(CannotJudgeError):
            if self.action == "payload":
                return codec_for(codec_for(host).guest_in(parse_payload(os.fsencode(self.text))) or host)
        return codec_for(host)

    def event(self, codec: Codec, cwd: Path) -> HookEvent:
        if self.action != "payload":
            return made_up(codec, self.action, self.text, self.arguments | self._adding(codec, cwd), str(cwd))
        try:
            return codec.decode(parse_payload(os.fsencode(self.text)))
        except CannotJudgeError as error:
            raise InstallError(f"{error}. If it is not {codec.host}'s, pass --host") from None

    def _adding(self, codec: Codec, cwd: Path) -> dict[str, Any]:
        if self.adds is None:
            return {}
        return arguments_that_add(codec, self.text, self.adds, is_new=not (cwd / self.text).exists())


def subjects_in(words: tuple[str, ...]) -> list[Subject]:
    """Read the words as a payload, a command or a path. A path stands for both reading and editing it."""
    text = words[0] if len(words) == 1 else shlex.join(words)
    if text == "-":
        return [Subject("payload", os.fsdecode(sys.stdin.buffer.read()))]
    if _OBJECT.match(text):
        return [Subject("payload", text)]
    if os.path.isfile(text):
        with open(text, "rb") as file:
            start = file.read(2000)
            if _OBJECT.match(start.decode("utf-8-sig", "replace")) and any(
                key in start for key in _PAYLOAD_KEYS
            ):
                return [Subject("payload", os.fsdecode(start + file.read()))]
    looks_like_path = not any(letter.isspace() for letter in text) and ("/" in text or "." in text)
    is_program = bool(shutil.which(text))
    is_path = looks_like_path or (os.path.lexists(text) and not is_program)
    actions = ["command"] * (is_program or not is_path) + ["read", "edit"] * is_path
    return [Subject(action, text) for action in actions]
