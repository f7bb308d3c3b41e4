"""A copy of the text, and what became of it."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from inspector.core.clients.events import Break
from inspector.core.model import Item, Kind
from inspector.core.text import one_line
from inspector.core.trace.matching import Match

NEAREST_SHOWN = 3  # passages, when nothing matches


class Verdict(StrEnum):
    DISTORTED = "distorted"
    STALE = "stale"
    CONTRADICTED = "contradicted"
    PRESENT = "present"
    COMPACTED = "compacted"
    CLEARED = "cleared"
    OTHER_BRANCH = "other_branch"
    CUT = "cut"
    NEVER_SENT = "never_sent"
    UNKNOWN = "unknown"
    NOT_FOUND = "not_found"


class Hit(Struct, frozen=True):
    fate: Verdict
    match: Match
    where: str  # completes "It is in …"
    account: str = ""  # what happened, in a sentence, unless it is in the context
    remedy: str = ""
    item: Item | None = None
    entered: int | None = None  # the first call that was sent it
    left: int | None = None  # the first that was not
    departure: Break | None = None
    time: datetime | None = None  # when it was last of any account
    successor: str = ""  # the summary or placeholder that took its place
    text: str = ""  # the whole that it is part of
    is_users: bool = False  # typed by the user, or in a memory file


_PLACES = {
    Kind.PROMPT: "your prompt",
    Kind.REPLY: "a reply",
    Kind.THINKING: "the model's thinking",
    Kind.SUMMARY: "a summary",
    Kind.SYSTEM: "the system prompt",
}


def place_of(item: Item) -> str:
    label = one_line(item.label, 60)
    return _PLACES.get(item.kind) or {
        Kind.MEMORY: label,
        Kind.RESULT: f"the result of {label}",
        Kind.CALL: f"the call {label}",
        Kind.TOOL: f"the definition of {label}",
    }.get(item.kind, f"a note from the client ({label})")
