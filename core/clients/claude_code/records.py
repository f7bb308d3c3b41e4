"""The rows of a session file. What the tree rests on is checked; the rest is read loosely."""

import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any

from msgspec import Struct, ValidationError, convert

from inspector.core.clients.common.notes import MARK
from inspector.core.loose import list_at, text_at, texts_at, time_at, value_at
from inspector.core.model import Call, Json, Usage
from inspector.core.wire.anthropic import as_blocks, read_usage

type Version = tuple[int, ...]

FORK_RECORD = "context-inspector-fork"
SYNTHETIC = "<synthetic>"

_SENT_TYPES = ("user", "assistant", "attachment", "system")
_NEWEST: Version = (999,)


class Message(Struct):
    content: str | list[Any]
    id: str | None = None
    model: str | None = None
    usage: Json | None = None


class _Checked(Struct, rename="camel"):
    parent_uuid: str | None = None
    message: Message | None = None


class Row(Struct, eq=False):
    uuid: str
    type: str
    parent: str | None
    sidechain: bool
    offset: int
    raw: Json = {}  # the whole record; empty for a row that only links others
    message: Message | None = None
    blocks: list[Json] = []
    reply_id: str | None = None  # shared by the rows of one reply, if it is sent as a reply

    @property
    def origin(self) -> str:
        """The uuid that item ids are made from: a fork's copy keeps that of its original."""
        return text_at(self.raw, MARK, "copyOf") or self.uuid

    def stored_index(self, index: int) -> str:
        """The number that a block had before a fork left others of its row out."""
        numbers = texts_at(self.raw, MARK, "blocks") if MARK in self.raw else []
        return numbers[index] if index < len(numbers) else str(index)

    @property
    def attachment_type(self) -> str:
        return text_at(self.raw, "attachment", "type")

    @property
    def is_boundary(self) -> bool:
        return self.type == "system" and self.raw.get("subtype") == "compact_boundary"

    @property
    def version(self) -> Version:
        return _parse_version(text_at(self.raw, "version"))

    @property
    def time(self) -> datetime | None:
        return time_at(self.raw, "timestamp")


def parse_row(record: Json, offset: int) -> tuple[Row | None, bool]:
    """The record's row, if it is one, and whether the record was sound.

    A row that is unknown or unsound still links its children to its parent.
    """
    uuid, kind = record.get("uuid"), text_at(record, "type")
    if not isinstance(uuid, str):
        return None, kind not in ("user", "assistant")
    parent, sidechain = text_at(record, "parentUuid") or None, bool(record.get("isSidechain"))
    if kind in _SENT_TYPES:
        with suppress(ValidationError, UnicodeError):
            message = convert(record, _Checked).message
            if message or kind in ("attachment", "system"):
                row = Row(uuid, kind, parent, sidechain, offset, record, message)
                row.blocks = as_blocks(message.content) if message else []
                if message and kind == "assistant" and not record.get("isApiErrorMessage"):
                    row.reply_id = message.id or uuid
                return row, True
    link = Row(uuid, "progress" if kind == "progress" else "unknown", parent, sidechain, offset)
    return link, kind not in _SENT_TYPES


def call_of(row: Row, as_reported: bool = False) -> Call | None:
    """The model call behind a reply's row. `as_reported` looks past a fork's figures."""
    message, reply_id = row.message, row.reply_id
    if not message or not reply_id or message.model == SYNTHETIC:
        return None
    reported = value_at(row.raw, MARK, "usage")
    figures = context_usage(reported if as_reported and reported else message.usage)
    return Call(reply_id, message.model or "", row.time, figures, adjusted=reported is not None)


def context_usage(usage: Any) -> Usage:
    """The top level adds up every iteration, and only the last is the context."""
    for step in reversed(list_at(usage, "iterations")):
        if text_at(step, "type") == "message":
            return read_usage(step)
    return read_usage(usage)


@lru_cache(maxsize=64)
def _parse_version(text: str) -> Version:
    return tuple(map(int, re.findall(r"\d{1,6}", text)[:3])) or _NEWEST
