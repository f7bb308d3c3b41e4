"""Claims with their place in the context, and findings made of one and its other side."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from inspector.core import paths
from inspector.core.facts import MemoryFile, UserWords
from inspector.core.findings.contradictions.claims import Claim, claims_in
from inspector.core.model import Evidence, Fidelity, Item
from inspector.core.text import one_line

_LONGEST_PROMPT = 4_000  # a longer one is mostly pasted text, which sets no rules


@dataclass(frozen=True, slots=True)
class Rule:
    claim: Claim
    item: Item
    place: int
    memory: MemoryFile | None  # None: the user said it

    @property
    def author(self) -> str:
        if self.memory is None:
            return "The user"
        inferred = self.item.fidelity is Fidelity.INFERRED
        return self.item.label + (" (read from disk)" if inferred else "")

    @property
    def time(self) -> datetime | None:
        return (self.memory and self.memory.modified) or self.item.time

    def governs(self, path: str) -> bool:
        return not self.memory or not self.memory.scope or paths.is_within(path, self.memory.scope)

    def quoted(self) -> str:
        return f"{self.author} says “{one_line(self.claim.sentence, 90)}”"


def rules_in(items: Sequence[Item]) -> list[Rule]:
    """Of two copies of a memory file, only the newer counts."""
    sources: dict[object, list[Rule]] = {}
    for place, item in enumerate(items):
        for fact in item.facts:
            if isinstance(fact, MemoryFile):
                sources[fact.path] = [
                    Rule(c, item, place, fact) for c in claims_in(fact.content, True)
                ]
            elif isinstance(fact, UserWords):
                claims = claims_in(fact.text[:_LONGEST_PROMPT], False)
                sources[place] = [Rule(claim, item, place, None) for claim in claims]
    return sorted((rule for rules in sources.values() for rule in rules), key=lambda r: r.place)


def both_sides(
    rule: Rule, title: str, text: str, rule_is_newer: bool | None
) -> tuple[Evidence, ...]:
    ages = {True: (" (newer)", " (older)"), False: (" (older)", " (newer)"), None: ("", "")}
    rule_age, other_age = ages[rule_is_newer]
    return Evidence(rule.author + rule_age, rule.claim.sentence), Evidence(title + other_age, text)
