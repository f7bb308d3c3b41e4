"""The vocabulary tables, indexed on first use."""

from functools import cache
from typing import NamedTuple

from inspector.core.findings.contradictions.vocabulary import (
    concepts,
    families,
    grammar,
    relations,
    rows,
    word_set,
)

type Terms = frozenset[str]


class Family(NamedTuple):
    name: str
    purpose: Terms
    options: Terms
    is_tool: bool
    needs_subject: bool


class Lexicon:
    def __init__(self) -> None:
        self.meanings: dict[str, tuple[str, ...]] = dict.fromkeys(grammar.FILLER.split(), ())
        self.ambiguous: dict[str, str] = {}  # names that are also ordinary words
        self.companions: set[str] = set()  # tools that are no evidence against their rivals
        self.families: dict[str, list[Family]] = {}  # by option
        for table in (grammar.NUMBERS, grammar.MARKERS, concepts.VERBS, concepts.NOUNS):
            for head, entries in rows(table):
                meaning = tuple(head.split())
                self.meanings.update(dict.fromkeys(entries, meaning))
                if head.islower():
                    self.meanings[head.replace(" ", "-")] = meaning
        for term in relations.WEAK.split() + relations.PLAIN.split():
            self.meanings.setdefault(term, (term,))
        self.markers = frozenset(
            term for head, _ in rows(grammar.MARKERS) for term in head.split() if term.isupper()
        )
        self.verbs = frozenset(head for head, _ in rows(concepts.VERBS))
        self.weak = word_set(relations.WEAK)
        self.scopes = [self._learn(entries) for _, entries in rows(relations.SCOPES)]
        self.aspects = [self._learn(entries) for _, entries in rows(relations.ASPECTS)]
        self.scoping = frozenset().union(*self.scopes, *self.aspects)
        self.implies: dict[str, list[str]] = {}
        for implied, terms in rows(relations.IMPLIES):
            for term in terms:
                self.implies.setdefault(term, []).append(implied)
        self.tools = self._learn_families(families.TOOLS, is_tool=True)
        self._learn_families(families.CONVENTIONS)
        self._learn_families(families.CHOICES, needs_subject=True)
        self.languages = self.families["Rust"][0].options
        self.products = self.tools | self.languages | self._learn(families.PRODUCTS.split())
        self.units = {
            unit: (head.split()[0], float(head.split()[1]))
            for head, entries in rows(grammar.UNITS)
            for unit in entries
        }
        for unit in self.units:
            if not unit.isascii():
                self.meanings.setdefault(unit, (unit,))
        self.phrase_starts = {entry.partition("-")[0] for entry in self.meanings if "-" in entry}

    def _learn_families(
        self, table: str, is_tool: bool = False, needs_subject: bool = False
    ) -> Terms:
        learnt: set[str] = set()
        for head, entries in rows(table):
            name, _, purpose = head.partition(" /")
            family = Family(name, word_set(purpose), self._learn(entries), is_tool, needs_subject)
            learnt |= family.options
            for option in family.options:
                self.families.setdefault(option, []).append(family)
        return frozenset(learnt)

    def _learn(self, entries: list[str]) -> Terms:
        names = []
        for entry in entries:
            spellings = entry.lstrip("~").split("|")
            name = spellings[0].rstrip("?")
            names.append(name)
            if entry[0] == "~":
                self.companions.add(name)
            for spelling in spellings:
                if spelling[-1] == "?":
                    self.ambiguous[spelling[:-1].lower()] = name
                else:
                    self.meanings[spelling.lower()] = (name,)
        return frozenset(names)


@cache
def lexicon() -> Lexicon:
    return Lexicon()
