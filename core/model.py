"""The context: what the model will be sent next. Every view is a function of it."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from enum import StrEnum
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.facts import Fact

if TYPE_CHECKING:
    from inspector.core.clients.base import Conversation

Json = dict[str, Any]


class Section(StrEnum):
    SYSTEM = "system"
    TOOLS = "tools"
    MEMORY = "memory"
    ENVIRONMENT = "environment"
    HISTORY = "history"
    RETRIEVED = "retrieved"
    TOOL_RESULTS = "tool_results"
    USER = "user"
    UNLOGGED = "unlogged"


class Kind(StrEnum):
    SYSTEM = "system"
    TOOL = "tool"
    MEMORY = "memory"
    NOTICE = "notice"  # anything else that the client adds
    PROMPT = "prompt"
    REPLY = "reply"
    THINKING = "thinking"
    CALL = "call"
    RESULT = "result"
    SUMMARY = "summary"


class Fidelity(StrEnum):
    """How much of what the model gets is in `Item.text`."""

    EXACT = "exact"
    PARTIAL = "partial"  # the client adds wording that it does not store
    OPAQUE = "opaque"  # most of it is not stored, or not text
    INFERRED = "inferred"  # taken from disk: no proof that the model saw it


class Source(Struct, frozen=True):
    """Where a session is. `thread` picks one of several in the same file."""

    path: Path
    thread: str | None = None


class Shadow(Struct, frozen=True):
    """A layer of the system prompt that another keeps from being sent."""

    name: str
    source: str
    text: str


class Provenance(Struct, frozen=True):
    """For a part that its agent builds once, and then sends unchanged."""

    source: str
    key: str
    built: str  # why, as in "rebuilt on clearing"
    shadows: tuple[Shadow, ...] = ()


class Item(Struct, frozen=True):
    id: str
    kind: Kind
    section: Section
    label: str
    text: str
    time: datetime | None = None
    fidelity: Fidelity = Fidelity.EXACT
    facts: tuple[Fact, ...] = ()
    call_id: str | None = None
    parameters: int = 0  # of a tool call; each has a framing cost
    images: tuple[tuple[int, int], ...] = ()  # width and height; zeros if unreadable
    unseen_tokens: int = 0  # a first guess at what `text` leaves out
    deferred: bool = False  # in the request, but not shown to the model, so free
    failed: bool = False
    is_standing: bool = False  # the client sends it once, and it holds from then on
    evicted: bool = False  # a stub that an earlier plan left
    locked: str | None = None  # why it cannot be evicted
    provenance: Provenance | None = None


class Usage(Struct, frozen=True):
    input: int  # cached tokens included
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0  # the part of `cache_write` at the one-hour price


class Call(Struct, frozen=True):
    """One model call. It saw `items[:start]`, and its reply is `items[start:end]`."""

    id: str
    model: str
    time: datetime | None
    usage: Usage
    start: int = 0
    end: int = 0
    carried_over: bool = False  # made before a compaction, so its input is another context's
    adjusted: bool = False  # its usage was worked out for a fork, not reported

    @property
    def is_anchor(self) -> bool:
        return self.usage.input > 0 and not self.carried_over


class Limits(Struct, frozen=True):
    window: int | None
    compacts_at: int | None
    evidence: str  # completes "The window is …"
    guessed: bool = False

    def room(self, used: int) -> tuple[int, int]:
        """The tokens that are free before the client compacts, and those that it keeps back."""
        ceiling = max(used, self.compacts_at or self.window or 0)
        return ceiling - used, max(0, (self.window or 0) - ceiling)


class Evidence(Struct, frozen=True):
    title: str
    text: str
    now: str | None = None  # what `text` has become, to be shown as a diff
    item: str | None = None  # the item that it quotes


class Severity(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class Finding(Struct, frozen=True):
    kind: str
    severity: Severity
    items: tuple[str, ...]
    message: str
    fix: str
    evidence: tuple[Evidence, ...] = ()
    topic: str = ""  # the sort of finding within its kind
    subject: str = ""  # what it is about, in words that stay the same as the session grows
    confidence: float | None = None  # only where it is a judgement
    tokens: int = 0  # what it costs on every call
    noise: tuple[
        tuple[str, int], ...
    ] = ()  # the tokens of each item that the model could do without
    parts: tuple[Finding, ...] = ()  # those that it stands for, if it is a group

    @property
    def id(self) -> str:
        """Two sentences that disagree are the same finding in every session that loads them."""
        quoted = [side.text for side in self.evidence] if self.kind == "contradiction" else []
        return item_id(
            f"{self.kind}/{self.topic}/{self.subject}", "".join(quoted or self.items[-1:])
        )


class Opening(Struct, frozen=True):
    """A session's first request, which shows how much the client sends without storing it."""

    items: tuple[Item, ...]
    call: Call


class Context(Struct, frozen=True, eq=False):
    client: str
    model: str | None
    folder: str
    items: tuple[Item, ...]
    calls: tuple[Call, ...]
    limits: Limits
    conversation: Conversation
    opening: Opening | None = None  # only while no call has measured this context
    updated: datetime | None = None  # by the newest record, never the file's own time
    damage: tuple[Finding, ...] = ()
    unknowns: tuple[str, ...] = ()  # what the file cannot tell, in sentences
    skipped_lines: int = 0
    unstored_memory: tuple[str, ...] = ()  # names of files that the client loads without a trace

    @property
    def last_call(self) -> Call | None:
        return next((call for call in reversed(self.calls) if call.is_anchor), None)


def item_id(record: str, part: str = "") -> str:
    """Made from record ids, so it holds as the file grows and however much of it is read."""
    return blake2b(f"{record}:{part}".encode(errors="replace"), digest_size=5).hexdigest()


def facts_of[F: Fact](items: Sequence[Item], kind: type[F]) -> Iterator[tuple[Item, F]]:
    return ((item, fact) for item in items for fact in item.facts if isinstance(fact, kind))


def with_current_prompt(items: list[Item]) -> tuple[Item, ...]:
    """Move the newest run of prompts to the `user` section, in place."""
    found = False
    for index in range(len(items) - 1, -1, -1):
        if items[index].kind is Kind.PROMPT:
            items[index], found = replace(items[index], section=Section.USER), True
        elif found:
            break
    return tuple(items)
