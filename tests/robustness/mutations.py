"""Damaging a session, and running every command on it. The fuzzers use these too."""

import json
from contextlib import suppress

from click.testing import CliRunner

from inspector.cli import cli
from inspector.core.clients import client_for
from inspector.core.errors import InspectorError
from inspector.core.model import Source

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


def commands_on(path, project):
    """`project` is named, since a mutated session could name any folder of the machine."""
    session, fork = (path, "--project", project), ("--output", path.with_name("fork"))
    return {
        "report": ("report", *session, "--json"),
        "export": ("report", *session, "--markdown", "--html", path.with_name("page.html")),
        "past": ("report", *session, "--at", 2),
        "preview": ("preview", *session, "--message", "Go on."),
        "why": ("why", "never touch the schema", *session),
        "timeline": ("timeline", *session),
        "compact": ("compact", *session, "--keep", 1, *fork),
        "summary": ("compact", *session, "--keep", 1, "--strategy", "summary", *fork),
    }


def run_every_command(path, project):
    commands, fork = commands_on(path, project), path.with_name("fork")
    if (printed := answer(*commands.pop("report"))) is None:
        return
    client_for(path).overview(Source(path))
    report = json.loads(printed)
    assert sum(report["sections"].values()) == report["total"]
    assert min(report["sections"].values()) >= 0
    assert not [found for found in report["findings"] if found["kind"] == "unchecked"]
    for result in [item["id"] for item in report["items"] if item["kind"] == "result"][:1]:
        commands["evict"] = ("evict", path, result, "--project", project, "--output", fork)
    for command in commands.values():
        answer(*command)
        fork.unlink(missing_ok=True)
