"""Histories that are cut, damaged or of another version: all that can be read is, and the rest is counted."""

import copy
import json
import os
import random
import shutil

import pytest

from gatekit._codecs import codec_for
from gatekit_installer._history.model import (
    CUT,
    REPEATED,
    UNKNOWN_RECORD,
    UNREADABLE,
    UNREADABLE_FILE,
    Reading,
)
from gatekit_installer._hosts.histories import HISTORIES
from tests.history.homes import CAPTURED, SAMPLES, put_captured, read, records_of, save, story

each_host = pytest.mark.parametrize("host", HISTORIES)
each_host_with_files = pytest.mark.parametrize("host", sorted(HISTORIES.keys() - {"opencode"}))
ROUNDS = int(os.environ.get("GATEKIT_TEST_ROUNDS", "1"))
OTHER_VALUES = (None, True, -1, 1e308, 10**30, "", "text", "\ud83d", [], [None], [[]], {}, {"type": {}})


def read_changed(host, tmp_path, change):
    """Return the story of a sample, and what becomes of it when `change` has had its lines."""
    sample = SAMPLES / f"{host}.jsonl"
    (tmp_path / "changed").write_bytes(b"".join(change(sample.read_bytes().splitlines(keepends=True))))
    [steps], skipped = read(host, tmp_path / "changed")
    return story(read(host, sample)[0][0]), story(steps), skipped


def in_the_middle(line):
    return lambda lines: [*lines[:5], line + b"\n", *lines[5:]]


CHANGES = {
    "a cut last line": (lambda lines: [*lines, lines[3][:40]], {CUT: 1}),
    "a line cut within a letter": (lambda lines: [*lines, b'{"text":"\xe2\x82'], {CUT: 1}),
    "no last newline": (lambda lines: [*lines[:-1], lines[-1].rstrip()], {}),
    "a corrupt line": (in_the_middle(b'{"type": \xff\x00'), {UNREADABLE: 1}),
    "endless nesting": (in_the_middle(b"[" * 100_000), {UNREADABLE: 1}),
    "an unknown type": (in_the_middle(b'{"type":"novel","payload":{}}'), {UNKNOWN_RECORD: 1}),
    "no object": (in_the_middle(b"[1]"), {UNKNOWN_RECORD: 1}),
    "a blank line": (in_the_middle(b" "), {}),
    "BOM and CRLF": (lambda lines: [b"\xef\xbb\xbf", *(line[:-1] + b"\r\n" for line in lines)], {}),
    "half an emoji": (lambda lines: [line.replace(b"ran: red", rb"ran: \ud83d") for line in lines], {}),
}


@each_host
@pytest.mark.parametrize("name", CHANGES)
def test_the_steps_survive(host, name, tmp_path):
    change, expected = CHANGES[name]
    clean, changed, skipped = read_changed(host, tmp_path, change)
    assert (changed, skipped) == (clean, expected)


@each_host_with_files
def test_a_repeated_call_is_played_once(host, tmp_path):
    def repeat(lines):
        own = [number for number, line in enumerate(lines) if b"pytest red" in line or b"ran: red" in line]
        return [*lines[: own[-1] + 1], *lines[own[0] :]]

    clean, changed, skipped = read_changed(host, tmp_path, repeat)
    assert (changed, skipped) == (clean, {REPEATED: 1})


@each_host_with_files
def test_a_call_with_no_result_is_a_step_whose_outcome_is_unknown(host, tmp_path):
    def end_at_the_call(lines):
        return lines[: next(number for number, line in enumerate(lines) if b"pytest red" in line) + 1]

    _, changed, skipped = read_changed(host, tmp_path, end_at_the_call)
    assert (changed, skipped) == (["prompt", "edit b.py: succeeded", "pytest red: unknown"], {})


@each_host
def test_a_call_of_the_wrong_shape_is_counted(host, tmp_path):
    def spoil(lines):
        return [line.replace(b'"pytest red"', b"7") for line in lines]

    _, changed, skipped = read_changed(host, tmp_path, spoil)
    assert skipped == {UNKNOWN_RECORD: 1}
    assert "pytest red: failed" not in changed
    assert "pytest: succeeded" in changed


def places_in(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places_in(inner)


def assert_well_formed(host, step):
    texts = [step.event.cwd, step.event.session, step.branch, step.outcome, *step.texts_before]
    texts += [text for text in step.texts_before.values() if text is not None]
    if call := step.event.call:
        texts += [call.key, call.command, *call.paths, codec_for(host).result(step.event, call)]
    assert {type(text) for text in texts} == {str}
    assert 0 <= step.time < 1e12


@pytest.mark.parametrize("name", sorted(folder.name for folder in CAPTURED.iterdir()))
def test_values_of_other_types_never_raise_and_never_reach_a_step(name, tmp_path):
    host, chance = name.partition("-")[0], random.Random(name)
    original = records_of(max((CAPTURED / name).rglob("*.jsonl"), key=lambda file: file.stat().st_size))
    calls = 0
    for _ in range(12 * ROUNDS):
        records = json.loads(json.dumps(original))
        for holder, key in chance.sample([*places_in(records)], len(records)):
            holder[key] = copy.deepcopy(chance.choice(OTHER_VALUES))
        sessions, _ = read(host, save(tmp_path / "changed", records))
        for step in (step for steps in sessions for step in steps):
            assert_well_formed(host, step)
            calls += bool(step.event.call)
    assert calls


@each_host
@pytest.mark.parametrize("kind", ["empty", "garbage", "pipe", "folder", "broken link"])
def test_a_file_that_holds_no_history(host, kind, home):
    put_captured(home, host)
    [session] = HISTORIES[host].sessions(Reading())
    for file in (session.file, *(file for _, file in session.subagents)):
        file.unlink()
    make = {
        "empty": lambda file: file.touch(),
        "garbage": lambda file: file.write_bytes(b"\x89PNG\n\x00\xff"),
        "pipe": os.mkfifo,
        "folder": os.mkdir,
        "broken link": lambda file: file.symlink_to(file.name),
    }
    make[kind](session.file)
    sessions, skipped = read(host)
    assert sessions == []
    if kind != "broken link":  # Whether a glob finds that depends on Python's version.
        assert skipped == ({} if kind == "empty" else {UNREADABLE_FILE: 1})
    assert read(host, session.file) == ([], {})


@each_host
def test_a_file_that_goes_before_it_is_read_is_counted(host, home):
    place, reading = put_captured(home, host), Reading()
    [session] = HISTORIES[host].sessions(reading)
    shutil.rmtree(place)
    assert [*HISTORIES[host].steps(session, reading)] == []
    assert reading.skipped == {UNREADABLE_FILE: 1 + len(session.subagents)}
