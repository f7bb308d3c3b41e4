"""What a compaction or a rewind kept, summarised and lost."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum

from msgspec import Struct

from inspector.core import language
from inspector.core.clients.events import Cause
from inspector.core.facts import FileEdit, FileRead, FileWrite, UserWords
from inspector.core.history.chronicle import Era
from inspector.core.model import Context, Fidelity, Item, Kind, Section, facts_of
from inspector.core.session import Snapshot

_FEWEST_TERMS = 3
_GIST = 0.6  # a summary may spread what one sentence said over several
_RENEWED = (Section.SYSTEM, Section.TOOLS, Section.ENVIRONMENT)  # the client adds these again
_MOST_LISTED = 12
_SMALLEST_LOSS = 100  # tokens; a slash command that was left behind is no news


class Fate(StrEnum):
    LOST = "lost"
    UNKNOWN = "unknown"
    SUMMARISED = "summarised"
    KEPT = "kept"


class Words(Struct, frozen=True):
    text: str
    fate: Fate
    is_instruction: bool


class Piece(Struct, frozen=True):
    id: str
    label: str
    tokens: int
    fate: Fate


class Losses(Struct, frozen=True):
    era: Era  # the one that ended
    before: int
    after: int
    words: tuple[Words, ...]  # the user's: instructions first, and of those the lost ones
    tokens: dict[Fate, int]
    largest: tuple[Piece, ...]  # of each fate

    @property
    def is_worth_showing(self) -> bool:
        is_compaction = self.era.end is not None and self.era.end.cause is Cause.COMPACTION
        return (
            is_compaction
            or self.tokens[Fate.LOST] >= _SMALLEST_LOSS
            or any(said.fate is Fate.LOST for said in self.words)
        )

    @property
    def lost_instructions(self) -> int:
        return sum(said.is_instruction and said.fate is Fate.LOST for said in self.words)


def is_opaque(context: Context) -> bool:
    return any(i.kind is Kind.SUMMARY and i.fidelity is Fidelity.OPAQUE for i in context.items)


class _Remainder:
    """What the next call was sent."""

    def __init__(self, items: Sequence[Item], old: Context, has_call: bool) -> None:
        self._texts = {item.text or item.id for item in items}
        self._memory = {item.label for item in items if item.kind is Kind.MEMORY}
        self._has_call = has_call
        known = {(item.id, item.text) for item in old.items}
        new = [i for i in items if i.kind is Kind.SUMMARY and (i.id, i.text) not in known]
        self._summary = "\n".join(item.text for item in new)
        self._terms = language.terms(self._summary)
        self._vocabulary = set(self._terms)
        is_unread = any(item.fidelity is Fidelity.OPAQUE for item in new)
        self._absent = Fate.UNKNOWN if is_unread else Fate.LOST
        spoken = (i.text for i in items if i.kind in (Kind.SUMMARY, Kind.PROMPT, Kind.MEMORY))
        self._verbatim = language.squeezed("\n".join(spoken))

    def fate_of_words(self, sentence: str, item: Item) -> Fate:
        if item.text in self._texts or language.squeezed(sentence).strip(".。") in self._verbatim:
            return Fate.KEPT
        wanted = language.terms(sentence)
        if language.share_found(wanted, self._vocabulary) < _GIST:
            return self._absent
        return Fate.SUMMARISED if language.likeness(wanted, self._terms) >= _GIST else self._absent

    def fate_of(self, item: Item) -> Fate:
        if (item.text or item.id) in self._texts:
            return Fate.KEPT
        if item.kind is Kind.MEMORY:
            if item.label in self._memory:
                return Fate.KEPT
            return Fate.LOST if self._has_call else Fate.UNKNOWN  # it may yet be loaded again
        if item.kind in (Kind.PROMPT, Kind.REPLY, Kind.SUMMARY):
            wanted = language.terms(item.text[: language.LONGEST_PROMPT])
            is_named = language.share_found(wanted, self._vocabulary) >= _GIST
        else:
            names = (
                posixpath.basename(fact.path)
                for fact in item.facts
                if isinstance(fact, FileRead | FileEdit | FileWrite)
            )
            subject = item.label.partition(" ")[2] if item.call_id else ""
            is_named = any(len(name) > 3 and name in self._summary for name in (*names, subject))
        return Fate.SUMMARISED if is_named else self._absent


def losses_of(era: Era, before: Snapshot, after: Snapshot, next_call: int | None) -> Losses:
    """`next_call` is the place in `after` of the first reply since, if there was one."""
    kept = after.context.items[:next_call]
    remainder = _Remainder(kept, before.context, next_call is not None)
    pieces = [
        Piece(item.id, item.label, size, remainder.fate_of(item))
        for item, size in zip(before.context.items, before.budget.sizes, strict=True)
        if item.section not in _RENEWED and item.fidelity is not Fidelity.INFERRED
    ]
    tokens = Counter[Fate]()
    for piece in pieces:
        tokens[piece.fate] += piece.tokens
    pieces.sort(key=lambda piece: -piece.tokens)
    largest = (p for fate in Fate for p in [p for p in pieces if p.fate is fate][:_MOST_LISTED])
    words = {said.text: said for said in _words_in(before.context, remainder)}
    ranked = sorted(words.values(), key=lambda w: (not w.is_instruction, list(Fate).index(w.fate)))
    size = after.budget.opening_gap + sum(after.budget.sizes[:next_call])
    totals = {fate: tokens[fate] for fate in Fate}
    return Losses(era, before.budget.total, size, tuple(ranked), totals, tuple(largest))


def _words_in(context: Context, remainder: _Remainder) -> Iterator[Words]:
    """An earlier summary is where the instructions from before it live on."""
    for item in context.items:
        texts = [fact.text[: language.LONGEST_PROMPT] for _, fact in facts_of([item], UserWords)]
        for text in [item.text] if item.kind is Kind.SUMMARY else texts:
            for sentence in language.prose_in(text):
                is_instruction = language.is_instruction(sentence)
                is_worth_listing = item.kind is not Kind.SUMMARY and (
                    len(language.terms(sentence)) >= _FEWEST_TERMS
                )
                if is_instruction or is_worth_listing:
                    yield Words(sentence, remainder.fate_of_words(sentence, item), is_instruction)
