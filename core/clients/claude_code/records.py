"""The rows of a session file. pydantic checks what the tree rests on; the rest is read loosely."""

import re
from datetime import datetime
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from inspector.core.clients.common.notes import MARK
from inspector.core.loose import list_at, text_at, texts_at, time_at, value_at
from inspector.core.model import Call, Json, Usage
from inspector.core.wire.anthropic import as_blocks, read_usage

Version = tuple[int, ...]

FORK_RECORD = "context-inspector-fork"
SYNTHETIC = "<synthetic>"

_SENT_TYPES = ("user", "assistant", "attachment", "system")
_NEWEST: Version = (999,)


class Message(BaseModel):
    id: str | None = None
    model: str | None = None
    content: str | list[Any]
    usage: Json | None = None


class Row(BaseModel):
    uuid: str
    type: str
    parent: str | None = Field(None, alias="parentUuid")
    sidechain: bool | None = Field(None, alias="isSidechain")
    message: Message | None = None
    offset: int
    raw: Any  # the whole record; empty for a row that only links others

    @property
    def blocks(self) -> list[Json]:
        return as_blocks(self.message.content) if self.message else []

    @property
    def origin(self) -> str:
        """The uuid that item ids are made from: a fork's copy keeps that of its original."""
        return text_at(self.raw, MARK, "copyOf") or self.uuid

    def stored_index(self, index: int) -> str:
        """The number that a block had before a fork left others of its row out."""
        numbers = texts_at(self.raw, MARK, "blocks") if MARK in self.raw else []
        return numbers[index] if index < len(numbers) else str(index)

    @property
    def reply_id(self) -> str | None:
        """Shared by the rows of one reply. None for any row that is not sent as a reply."""
        if self.type != "assistant" or not self.message or self.raw.get("isApiErrorMessage"):
            return None
        return self.message.id or self.uuid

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
    sound = True
    if kind in _SENT_TYPES:
        try:
            row = Row.model_validate({**record, "offset": offset, "raw": record})
            if row.message or kind in ("attachment", "system"):
                return row, True
        except ValidationError:
            pass
        sound = False
    link = {
        "uuid": uuid,
        "type": "progress" if kind == "progress" else "unknown",
        "parentUuid": text_at(record, "parentUuid") or None,
        "isSidechain": bool(record.get("isSidechain")),
    }
    return Row.model_validate({**link, "offset": offset, "raw": {}}), sound


def call_of(row: Row, as_reported: bool = False) -> Call | None:
    """The model call behind a reply's row. `as_reported` looks past a fork's figures."""
    message, reply_id = row.message, row.reply_id
    if not message or not reply_id or message.model == SYNTHETIC:
        return None
    reported = value_at(row.raw, MARK, "usage")
    usage = reported if as_reported and reported else message.usage
    # The top level adds up every iteration, and only the last is the context.
    steps = [part for part in list_at(usage, "iterations") if text_at(part, "type") == "message"]
    figures = read_usage(steps[-1] if steps else usage)
    return Call(reply_id, message.model or "", row.time, figures, adjusted=reported is not None)


def billed_usage(row: Row) -> Usage | None:
    """Of a reply that took several iterations."""
    usage = value_at(row.raw, MARK, "usage") or value_at(row.raw, "message", "usage")
    return read_usage(usage) if list_at(usage, "iterations")[1:] else None


@lru_cache(maxsize=64)
def _parse_version(text: str) -> Version:
    return tuple(map(int, re.findall(r"\d{1,6}", text)[:3])) or _NEWEST
