"""Two sides that cannot both hold, and the finding that shows them."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from inspector.core.model import Evidence, Finding, Item, Severity
from inspector.core.text import one_line


class Topic(StrEnum):
    MEMORY_VS_EVIDENCE = "memory_vs_evidence"
    RULE_VS_ACTION = "rule_vs_action"
    MEMORY_VS_MEMORY = "memory_vs_memory"
    USER_REVERSAL = "user_reversal"
    VALUE_CLASH = "value_clash"
    SUMMARY_VS_FACT = "summary_vs_fact"
    CLAIM_VS_RESULT = "claim_vs_result"
    OPPOSITE_RULES = "opposite_rules"


LIKELY = 0.6  # a pair below this is shown only if a judge confirms it
UNDECIDED = 0.3

_ADVICE = {
    Topic.MEMORY_VS_EVIDENCE: (Severity.HIGH, "Correct {author} if the project is right."),
    Topic.RULE_VS_ACTION: (
        Severity.HIGH,
        "Check what it changed, and repeat the rule in your next prompt or correct it.",
    ),
    Topic.MEMORY_VS_MEMORY: (Severity.HIGH, "Delete one of the two, or say where each applies."),
    Topic.USER_REVERSAL: (
        Severity.LOW,
        "Evict the older prompt, or say plainly that it no longer holds.",
    ),
    Topic.VALUE_CLASH: (Severity.MEDIUM, "Find out which value is right, and correct the other."),
    Topic.SUMMARY_VS_FACT: (
        Severity.MEDIUM,
        "Tell the agent that the summary is wrong on this point, or compact again.",
    ),
    Topic.CLAIM_VS_RESULT: (Severity.HIGH, "Have the agent check again and show the result."),
    Topic.OPPOSITE_RULES: (Severity.MEDIUM, "Say which of the two holds, and remove the other."),
}


class Side(NamedTuple):
    author: str
    verb: str  # completes "<author> …", before the quotation
    text: str  # exactly as it stands in the item
    item: Item | None  # None: it is on disk
    place: int

    def quoted(self) -> str:
        return f"{self.author} {self.verb} “{one_line(self.text, 90)}”"


class Conflict(NamedTuple):
    topic: Topic
    subject: str
    confidence: float
    older: Side
    newer: Side
    message: str = ""  # if quoting both sides does not say it
    is_ordered: bool = True  # False: nothing tells which side is newer

    def finding(self) -> Finding:
        older, newer = self.older, self.newer
        severity, fix = _ADVICE[self.topic]
        ages = (" (older)", " (newer)") if self.is_ordered else ("", "")
        message = (
            self.message or f"{older.quoted()}, but {'later ' * self.is_ordered}{newer.quoted()}."
        )
        speaker = older if older.verb == "says" else newer
        return Finding(
            "contradiction",
            severity,
            tuple(dict.fromkeys(side.item.id for side in (older, newer) if side.item)),
            _capitalised(message),
            fix.format(author=speaker.item.label if speaker.item else speaker.author),
            tuple(
                Evidence(
                    _capitalised(side.author) + age,
                    side.text,
                    item=side.item.id if side.item else None,
                )
                for side, age in zip((older, newer), ages, strict=True)
            ),
            self.topic.value,
            self.subject,
            self.confidence,
        )


def distinct(conflicts: Iterable[Conflict]) -> Iterator[Conflict]:
    """The surest conflict on each subject, and for each sentence or command against one item."""
    seen: set[object] = set()
    for conflict in sorted(conflicts, key=lambda found: (-found.confidence, found.older.place)):
        keys = (conflict.topic, conflict.subject), (conflict.older.place, conflict.newer.text)
        if seen.isdisjoint(keys):
            yield conflict
        seen.update(keys)


def _capitalised(text: str) -> str:
    """A file's name keeps its case."""
    return f"T{text[1:]}" if text.startswith("the ") else text
