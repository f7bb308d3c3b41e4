"""A conversation as a list of entries, which is all that most agents' packages have to make."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct, field

from inspector.core.clients.base import Editor
from inspector.core.errors import InspectorError
from inspector.core.facts import Fact
from inspector.core.model import (
    Call,
    Context,
    Fidelity,
    Item,
    Json,
    Kind,
    Provenance,
    Section,
    Source,
)
from inspector.core.wire.parts import Message, Part
from inspector.core.wire.request import Request
from inspector.core.wire.shapes import Shape


class Meaning(Struct, frozen=True):
    """What the agent's package knows of a part, beyond what its role and kind say."""

    kind: Kind | None = None
    section: Section | None = None
    label: str = ""
    facts: tuple[Fact, ...] = ()
    fidelity: Fidelity | None = None
    unseen_tokens: int = 0
    failed: bool = False
    is_standing: bool = False
    locked: str | None = None
    provenance: Provenance | None = None


SUMMARY = Meaning(Kind.SUMMARY, Section.HISTORY, "Summary of the earlier conversation")
NOTICE = Meaning(Kind.NOTICE, Section.HISTORY)


class Entry(Struct, frozen=True):
    id: str
    message: Message
    time: datetime | None = None
    meanings: Mapping[int, Meaning] = field(default_factory=dict)  # by the part's index
    call: Call | None = None  # the model call whose reply starts here
    folder: str = ""  # if it differs from the project's
    wire: Any = None  # whatever else the agent's package needs to render it
    # Any measure that grows with the session. A call that was made before an earlier entry took
    # its present form counted another context.
    made_at: int = 0
    changed_at: int = 0
    notes: Json = field(default_factory=dict)  # what a fork noted on its record
    origin: Any = None  # where the agent's editor finds that record


def part_keys(parts: Sequence[Part]) -> list[str]:
    """Thinking is counted apart, so that the other parts keep their keys when it is dropped."""
    seen, keys = Counter[str](), []
    for part in parts:
        series = "thinking" if part.kind == "thinking" else ""
        keys.append(f"{series}{seen[series]}")
        seen[series] += 1
    return keys


class Layout(Struct, frozen=True, eq=False):
    """A context as its editor sees it."""

    entries: Sequence[tuple[Entry, list[Item]]]
    signs_thinking: bool
    context_of: Callable[[Sequence[Entry]], Context]  # the same session with other entries


class EntryConversation(Struct, frozen=True, eq=False):
    entries: Sequence[Entry]
    render: Callable[[Sequence[Entry], str | None], Json]  # with a draft, if there is one
    unknowns: tuple[str, ...]
    shape: Shape
    make_editor: Callable[[Layout], Editor]
    find_subagent: Callable[[str], Source | None] = lambda _: None
    layout: Layout | None = None  # the assembly adds it, but not to a plan's preview

    def next_request(self, draft: str | None = None) -> Request:
        return Request(self.render(self.entries, draft), self.unknowns)

    def last_request(self) -> Request | None:
        for place in range(len(self.entries) - 1, -1, -1):
            if (entry := self.entries[place]).call:
                earlier = self.entries[:place]
                is_ours = all(other.changed_at <= entry.made_at for other in earlier)
                return Request(self.render(earlier, None)) if is_ours else None
        return None

    def subagent(self, call_id: str) -> Source | None:
        return self.find_subagent(call_id)

    def editor(self) -> Editor:
        if self.layout is None:
            raise InspectorError("A preview cannot be edited; change its plan.")
        return self.make_editor(self.layout)
