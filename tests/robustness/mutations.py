"""Damaging a session, and running every command on it. The fuzzers use these too."""

import json
from contextlib import suppress

from click.testing import CliRunner

from inspector.cli import cli
from inspector.core.errors import InspectorError

ODD_VALUES = (
    *(None, True, 0, -1, 0.5, 10**13, 10**30, 1e99, float("nan"), float("inf")),
    *("", " ", "\ud83d", "x\0/..", "\x1b[2J", "{", "²", "9" * 5_000, "0001-01-01T00:00:00+23:00"),
    *([], {}, [None], [{}], [[]], [""], {"type": 3}, {"": {}}, [{"type": "text"}]),
)
KINDS_OF_CHANGE = 8


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def mutated(records, changes):
    """Each change is its kind, where it strikes, and a number that chooses what it puts there."""
    records = json.loads(json.dumps(records))
    for kind, where, what in changes:
        if not (spots := list(places(records))):
            break
        holder, key = spots[where % len(spots)]
        namesakes = [spot for spot in spots if spot[1] == key]
        if kind == 0:
            del holder[key]
        elif kind == 1:  # a record is lost, repeated or moved
            record = records[where % len(records)]
            if what % 3 < 2:
                records.remove(record)
            if what % 3:
                records.insert(what % (len(records) + 1), _copy(record))
        elif kind in (2, 3):  # another record's id, type or parent
            other, name = namesakes[what % len(namesakes)]
            holder[key] = _copy(other[name])
        elif kind == 4 and isinstance(holder[key], str):
            holder[key] = holder[key][: what % (len(holder[key]) + 1)]
        else:
            holder[key] = _copy(ODD_VALUES[what % len(ODD_VALUES)])
    return records


def _copy(value):
    return json.loads(json.dumps(value))


def answer(*arguments):
    """What a command prints, or None if it refuses with a message."""
    with suppress(InspectorError):
        done = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        assert "\x1b]" not in done.stdout and "\x1b[2J" not in done.stdout
        return done.stdout
    return None


def run_every_command(path):
    if (printed := answer("report", path, "--json")) is None:
        return
    report, fork = json.loads(printed), path.with_name("fork")
    assert sum(report["sections"].values()) == report["total"]
    assert min(report["sections"].values()) >= 0
    assert not [found for found in report["findings"] if found["kind"] == "unchecked"]
    results = [item["id"] for item in report["items"] if item["kind"] == "result"]
    for command in (
        ("report", path, "--markdown", "--html", path.with_name("page.html")),
        ("report", path, "--at", 2),
        ("preview", path, "--message", "Go on."),
        ("why", "never touch the schema", path),
        ("timeline", path),
        ("evict", path, *(results[:1] or ["none"]), "--output", fork),
        ("compact", path, "--keep", 1, "--output", fork),
        ("compact", path, "--keep", 1, "--strategy", "summary", "--output", fork),
    ):
        answer(*command)
        fork.unlink(missing_ok=True)
