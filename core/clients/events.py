"""What a whole session file tells beyond its current context, in the order in which it happened."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from inspector.core.model import Call, Source, Usage


class Moment(Struct, frozen=True):
    """A point in a session, which only its own client can interpret."""

    place: int
    path: Path | None = None  # for a session that spans several files


class Called(Struct, frozen=True):
    """A call can come more than once; the last time is right."""

    call: Call
    moment: Moment  # just after its reply
    billed: Usage | None = None  # if that is more than its context


class Cause(StrEnum):
    COMPACTION = "compaction"
    REWIND = "rewind"
    BROKEN_LINK = "broken link"
    EDIT = "edit"
    OTHER_THREAD = "other conversation"


class Break(Struct, frozen=True):
    """Something left the context."""

    cause: Cause
    moment: Moment  # just before it did
    time: datetime | None = None
    trigger: str = ""


class Change(StrEnum):
    """What the next call differs in, besides its messages."""

    TOOLS = "tools"
    SYSTEM = "system"
    RESUME = "resume"


class Queued(Struct, frozen=True):
    """A prompt typed while the agent was busy. It may never have been delivered."""

    text: str
    time: datetime | None


Event = Called | Break | Change | Queued


class Events(Protocol):
    def more(self) -> Iterator[Sequence[Event]]:
        """The events of each record not yet read. The caller may stop after any record."""

    def subagents(self) -> Iterator[Source]:
        """Those of the records read so far."""

    @property
    def log(self) -> Path | None:
        """The newest file, if it is of JSON lines. A moment that names it is an offset in it."""


class Changes:
    """Turns each new value of the tools or the system prompt into a change."""

    def __init__(self) -> None:
        self._last: dict[tuple[Change, str], object] = {}

    def of(self, change: Change, value: object, source: str = "") -> list[Event]:
        """Values from different sources are not comparable."""
        if not value:
            return []
        before, self._last[change, source] = self._last.get((change, source), value), value
        return [change] if before != value else []
