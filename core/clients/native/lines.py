"""Records as lines. A turn is parsed only once it is known to be in the context."""

import re
from datetime import UTC, datetime

from msgspec import Struct
from pydantic import ValidationError

from inspector.core.clients.native.records import RECORD, TURNS, TYPES, Record
from inspector.core.jsonl import LineFile, decode
from inspector.core.text import compact_json

# How `line_of` starts a turn. A line that starts otherwise is parsed in order to be placed.
_START = re.compile(
    rb'\{"type":"(%b)","id":"([\w-]+)"(?:,"saw":"([\w-]+)")?,"time"' % "|".join(TURNS).encode()
)


class Mark(Struct, frozen=True):
    """Where a record is."""

    place: int  # its offset
    type: str
    id: str
    saw: str | None = None
    record: Record | None = None  # None for a turn in the file


class BadLineError(Exception):
    """Its text completes "The line …"."""


def line_of(record: Record) -> bytes:
    fields = record.model_dump(exclude_defaults=True)
    first = {key: fields[key] for key in ("type", "id", "saw", "time") if key in fields}
    return compact_json(_with_times(first | fields)).encode() + b"\n"


def _with_times(value: object) -> object:
    """pydantic's own JSON refuses lone surrogates, which another writer's text may hold."""
    if isinstance(value, dict):
        return {key: _with_times(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_times, value))
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return value


def record_in(line: bytes) -> Record | None:
    """None if its type is a later release's."""
    if (fields := decode(line)) is None:
        raise BadLineError("is not a JSON object")
    if fields.get("type") not in TYPES:
        return None
    try:
        return RECORD.validate_python(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadLineError(
            f"has a bad {'.'.join(map(str, first['loc']))}: {first['msg']}"
        ) from None


def mark_of(place: int, line: bytes) -> Mark | None:
    if (start := _START.match(line)) and line.rstrip().endswith(b"}"):
        return Mark(place, start[1].decode(), start[2].decode(), (start[3] or b"").decode() or None)
    if (record := record_in(line)) is None:
        return None
    kept = None if record.type in TURNS else record
    return Mark(place, record.type, record.id, getattr(record, "saw", None), kept)


def record_at(file: LineFile, mark: Mark) -> Record:
    record = mark.record or record_in(next(file.forward(mark.place), (0, b""))[1])
    if record is None or record.id != mark.id:
        raise BadLineError("has moved")
    return record
