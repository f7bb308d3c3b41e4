"""Claims with their place in the context: who made each, and where it holds."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from inspector.core import paths
from inspector.core.facts import MemoryFile, UserWords
from inspector.core.findings.contradictions.conflict import Conflict, Side, Topic
from inspector.core.findings.contradictions.history import History
from inspector.core.findings.contradictions.language.claims import NOTHING, Claim, claims_in
from inspector.core.findings.contradictions.language.lexicon import Terms
from inspector.core.findings.contradictions.language.sentences import governed_files
from inspector.core.model import Fidelity, Item, Kind

_LONGEST_DOCUMENT = 60_000
_LONGEST_PROMPT = 2_000  # the rest of a longer one is mostly pasted text
_LONGEST_REPLY = 1_500
_NEWEST_PROMPTS = 300
_BRIEF, _LONG = 8, 25  # claims
_TERSE = 8  # terms in a sentence
_NEWEST_REPLIES = 30
_NO_FACT = ("LATER", "CHANGE", "OR", "REASON", "ALLOW")


class Voice(Enum):
    MEMORY = auto()
    USER = auto()
    SUMMARY = auto()
    AGENT = auto()


_TOPICS = {
    Voice.USER: Topic.VALUE_CLASH,
    Voice.SUMMARY: Topic.SUMMARY_VS_FACT,
    Voice.AGENT: Topic.CLAIM_VS_RESULT,
}


class Speech(NamedTuple):
    """One text, such as a memory file or a prompt."""

    voice: Voice
    item: Item
    place: int
    claims: tuple[Claim, ...]
    marks: Terms  # of all its claims
    named: Terms  # the terms of all its claims but prohibitions
    memory: MemoryFile | None = None
    files: str = ""  # the patterns that a rule file is limited to

    @property
    def author(self) -> str:
        if self.memory is None:
            return f"the {self.voice.name.lower()}"
        inferred = self.item.fidelity is Fidelity.INFERRED
        return self.item.label + (" (read from disk)" if inferred else "")

    @property
    def folder(self) -> str | None:
        return self.memory.scope if self.memory else None

    @property
    def is_brief(self) -> bool:
        """A longer text also tells of other things, and its words are less weighed."""
        return len(self.claims) <= _BRIEF

    @property
    def is_long(self) -> bool:
        """Among this many claims, words meet by chance."""
        return len(self.claims) > _LONG

    def still_holds(self, place: int, history: History) -> bool:
        """Whether it speaks for the project as it was at `place`. Memory always claims to."""
        is_unchanged = place > self.place and not history.is_edited_between(self.place, place)
        return bool(self.memory) or is_unchanged

    def governs(self, path: str) -> bool:
        return not self.folder or paths.is_within(path, self.folder)


class Statement(NamedTuple):
    claim: Claim
    speech: Speech

    @property
    def side(self) -> Side:
        speech = self.speech
        return Side(speech.author, "says", self.claim.sentence, speech.item, speech.place)

    @property
    def is_pointed(self) -> bool:
        """In a long text, only a short sentence is surely about the one thing that matched."""
        return not self.speech.is_long or len(self.claim.context) <= _TERSE

    def against(self, shown: Side, subject: str, confidence: float) -> Conflict:
        """Its conflict with what the session saw. When memory was written is not known."""
        speech = self.speech
        topic = Topic.MEMORY_VS_EVIDENCE if speech.memory else _TOPICS[speech.voice]
        older, newer = self.side, shown
        if not speech.memory and shown.place < speech.place:
            older, newer = newer, older
        return Conflict(topic, subject, confidence, older, newer, is_ordered=not speech.memory)


def speeches_in(items: Sequence[Item]) -> list[Speech]:
    """In their order. Of two copies of a memory file, only the newer counts."""
    speeches: list[Speech] = []
    loaded: set[str] = set()
    prompts = replies = 0
    for place in range(len(items) - 1, -1, -1):
        item = items[place]
        if item.evicted:
            continue
        if item.kind is Kind.SUMMARY:
            speeches.append(
                Speech(Voice.SUMMARY, item, place, *_read(item.text[:_LONGEST_DOCUMENT]))
            )
        elif item.kind is Kind.REPLY and (replies := replies + 1) <= _NEWEST_REPLIES:
            speeches.append(Speech(Voice.AGENT, item, place, *_read(item.text[:_LONGEST_REPLY])))
        for fact in item.facts:
            if isinstance(fact, MemoryFile) and fact.path not in loaded:
                loaded.add(fact.path)
                text = fact.content[:_LONGEST_DOCUMENT]
                speeches.append(
                    Speech(Voice.MEMORY, item, place, *_read(text), fact, governed_files(text))
                )
            elif isinstance(fact, UserWords) and (prompts := prompts + 1) <= _NEWEST_PROMPTS:
                speeches.append(
                    Speech(Voice.USER, item, place, *_read(fact.text[:_LONGEST_PROMPT]))
                )
    return speeches[::-1]


def statements_of(speeches: Sequence[Speech], *voices: Voice) -> Iterator[Statement]:
    for speech in speeches:
        if speech.voice in voices:
            yield from (Statement(claim, speech) for claim in speech.claims)


def facts_stated(speeches: Sequence[Speech]) -> Iterator[Statement]:
    """What memory and summaries say of how this project is now."""
    for statement in statements_of(speeches, Voice.MEMORY, Voice.SUMMARY):
        claim, memory = statement.claim, statement.speech.memory
        is_of_any_project = memory and not memory.scope and "/memory/" not in memory.path
        is_history = "PAST" in claim.marks and "remove" not in claim.terms
        if (
            claim.is_firm
            and claim.marks.isdisjoint(_NO_FACT)
            and not (is_of_any_project or is_history)
        ):
            yield statement


def named_by(speeches: Sequence[Speech], *voices: Voice) -> Terms:
    return NOTHING.union(*(speech.named for speech in speeches if speech.voice in voices))


@lru_cache(maxsize=1024)
def _read(text: str) -> tuple[tuple[Claim, ...], Terms, Terms]:
    claims = claims_in(text)
    marks = NOTHING.union(*(claim.marks for claim in claims))
    return claims, marks, NOTHING.union(*(claim.terms for claim in claims if not claim.forbids))
