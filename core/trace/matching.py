"""Finding a text in another, as it was typed or as it was misremembered."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from inspector.core import language
from inspector.core.errors import InspectorError
from inspector.core.language import CJK, NEAR, NO

_LONGEST_QUERY = 2_000
_LOOSE = "\"'`*_,;:.!?()\\[\\]|#>\\\\“”‘’，。；：、！？（）「」-"
# Between two characters of the text: spacing, a line's number, an escaped line break, or marks.
_SPACE = r"\s{0,200}+"
_GAP = rf"(?:\n *\d{{1,9}}[\t→:|]|\\[nt]|[\s{_LOOSE}]){{0,200}}?"
_PIECE = re.compile(rf"\d+(?:\.\d+)*|[{CJK}]|[^\W\d_{CJK}]+|[!<>=]=|[^\s{_LOOSE}]")
_WORD_CHARACTER = rf"[^\W_{CJK}]"
_AROUND = 160  # characters
_PROBE = 4
_MOST_PASSAGES = 40
_NEAREST = 0.4
_MOST_KEYWORDS = 3


@dataclass(frozen=True, slots=True)
class Match:
    likeness: float
    is_exact: bool
    passage: str
    start: int  # of the passage
    copy: str  # the part of the passage that matches

    @property
    def is_copy(self) -> bool:
        return self.likeness >= NEAR

    @property
    def sentences(self) -> str:
        """The whole sentences of the passage that the copy lies in."""
        start = self.passage.find(self.copy)
        spans = [found.span() for found in language.sentences(self.passage)]
        inside = [span for span in spans if span[0] < start + len(self.copy) and start < span[1]]
        return self.passage[inside[0][0] : inside[-1][1]] if inside else self.copy


class Matcher:
    def __init__(self, query: str) -> None:
        pieces = _PIECE.findall(query.lower())
        if not pieces:
            raise InspectorError("Give some words to look for.")
        if len(query) > _LONGEST_QUERY:
            raise InspectorError("That is too long to look for; give a sentence or two of it.")
        self.query = query
        self.terms, self._names = language.terms(query), language.names_in(query)
        # A few bare words ask for a subject, whatever is said of it.
        self._is_keywords = len(self.terms) <= _MOST_KEYWORDS and not (
            NO in self.terms or language.is_instruction(query)
        )
        self._longest = sorted(pieces, key=len)[-2:]
        self._exact = re.compile(_pattern(pieces))
        self._probes = [
            {
                probe
                for word in language.spellings(term)
                for probe in (word[:_PROBE], word[-_PROBE:])
            }
            for term in set(self.terms) - {NO}
        ]

    @property
    def mark(self) -> bytes:
        """What a record with an exact copy holds, in lower case, however it escapes its text."""
        return self._longest[-1].encode() if self._longest[-1].isascii() else b""

    def exact(self, text: str) -> Match | None:
        return self._exactly(text, language.lowered(text))

    def best(self, text: str) -> Match | None:
        """It may be too unlike to be a copy."""
        lowered = language.lowered(text)
        return self._exactly(text, lowered) or max(
            self._near(text, lowered), key=lambda match: match.likeness, default=None
        )

    def holds(self, text: str) -> bool:
        return (match := self.best(text)) is not None and match.is_copy

    def _exactly(self, text: str, lowered: str) -> Match | None:
        found = any(word in lowered for word in self._longest) and self._exact.search(lowered)
        if not found:
            return None
        start, end = _lines_around(text, *found.span())
        return Match(1.0, True, text[start:end], start, text[found.start() : found.end()])

    def _near(self, text: str, lowered: str) -> Iterator[Match]:
        present = [[p for p in probes if p in lowered] for probes in self._probes]
        needed = max(1, len(present) * _NEAREST, min(2, len(present)))
        if sum(map(bool, present)) < needed:
            return
        stretches: defaultdict[int, set[int]] = defaultdict(set)
        for number, probes in enumerate(present):
            for place in (at for probe in probes for at in language.places(lowered, probe)):
                stretches[place // _AROUND].add(number)
        counts = {at: len(seen | stretches.get(at + 1, set())) for at, seen in stretches.items()}
        for at in sorted(counts, key=counts.__getitem__, reverse=True)[:_MOST_PASSAGES]:
            if counts[at] >= needed:
                yield from self._judged(
                    text, *_lines_around(text, at * _AROUND, (at + 2) * _AROUND)
                )

    def _judged(self, text: str, start: int, end: int) -> Iterator[Match]:
        """A query of several sentences is held against the whole stretch."""
        stretch = text[start:end]
        spans = [found.span() for found in language.sentences(stretch)]
        if len(list(language.sentences(self.query))) > 1:
            spans.append((0, len(stretch)))
        for first, last in spans:
            passage = stretch[first:last]
            terms = [t for t in language.terms(passage) if t != NO or not self._is_keywords]
            if (likeness := language.likeness(self.terms, terms, self._names)) >= _NEAREST:
                yield Match(likeness, False, passage, start + first, passage)


def _pattern(pieces: list[str]) -> str:
    """It starts with a plain character, which lets the search skip ahead."""
    words = [_SPACE.join(map(re.escape, piece)) for piece in pieces]
    first = re.escape(pieces[0][0])
    if re.match(_WORD_CHARACTER, pieces[0]):  # "npm" is not in "pnpm"
        words[0] = rf"{first}(?:(?<!{_WORD_CHARACTER}.)|(?<=\\[nt].)){words[0][len(first) :]}"
    return _GAP.join(words) + (r"(?!\.?\d)" if pieces[-1][-1].isdigit() else "")


def _lines_around(text: str, start: int, end: int) -> tuple[int, int]:
    floor, ceiling = max(0, start - _AROUND), min(len(text), end + _AROUND)
    line_end = text.find("\n", end, ceiling)
    return text.rfind("\n", floor, start) + 1 or floor, ceiling if line_end < 0 else line_end
