"""The eras in which a text was written to the log. The others need not be projected."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate, islice

from inspector.core.history.chronicle import Chronicle
from inspector.core.language import NEAR
from inspector.core.loose import objects_in, texts_in
from inspector.core.model import Json
from inspector.core.trace.hits import NEAREST_SHOWN
from inspector.core.trace.matching import Match, Matcher
from inspector.core.trace.sifting import Sieve, Span, sifted
from inspector.core.trace.withheld import POINTERS, WithheldTexts
from inspector.core.wire.parts import arguments_text

type Progress = Callable[[float], object]
type Found = tuple[float, int]  # a likeness and an era

_LARGE_LOG = 20_000_000  # bytes; docs/why.md says what is left out beyond it
_ARGUMENTS = ("input", "arguments", "args")


class EraSearch:
    def __init__(self, chronicle: Chronicle, withheld: WithheldTexts, progress: Progress) -> None:
        self._chronicle, self._withheld, self._progress = chronicle, withheld, progress
        moments = [era.end.moment for era in chronicle.eras if era.end]
        is_here = [bool(chronicle.log) and moment.path == chronicle.log for moment in moments]
        self._elsewhere = {number for number, here in enumerate(is_here) if not here}
        places = (moment.place * here for moment, here in zip(moments, is_here, strict=True))
        self._ends = list(accumulate(places, max))
        self.is_large = bool(self._ends) and self._ends[-1] > _LARGE_LOG

    def eras_with(self, matcher: Matcher, has_exact: bool) -> set[int]:
        """Those that gained a copy; without any, those that gained the nearest passages."""
        if not self._chronicle.log or not self._ends:
            return self._elsewhere
        matcher = Matcher(matcher.query, NEAR) if self.is_large else matcher
        exact = self._matches(matcher.exact_sieve, matcher.exact)
        is_brief = self.is_large and has_exact  # the present decides, so only the first copy counts
        found = list(islice(exact, 1 if is_brief else None))
        if has_exact and not found:  # the client's own wording is in no record
            return set(range(len(self._ends)))
        if found and not is_brief:
            found += islice(self._in_summaries(matcher), 1 if self.is_large else None)
        elif not found:
            found += self._matches(matcher.near_sieve, matcher.best)
        copies = [pair for pair in found if pair[0] >= NEAR]
        return self._elsewhere | {era for _, era in copies or sorted(found)[-NEAREST_SHOWN:]}

    def _in_summaries(self, matcher: Matcher) -> Iterator[Found]:
        """Newest first. A summary is written between a break and the next reply."""
        for era in self._chronicle.eras[-2:0:-1]:
            steps = self._chronicle.steps[era.first : era.last]
            end = steps[0].moment.place if steps else self._ends[era.number]
            found = self._matches(
                matcher.near_sieve, matcher.best, (self._ends[era.number - 1], end)
            )
            yield from (pair for pair in found if pair[0] >= NEAR)

    def _matches(
        self, sieve: Sieve, match: Callable[[str], Match | None], span: Span = (0, None)
    ) -> Iterator[Found]:
        assert self._chronicle.log
        for offset, record in sifted(self._chronicle.log, (sieve, POINTERS), span, self._progress):
            matches = filter(None, map(match, self._readings(record)))
            if likeness := max((found.likeness for found in matches), default=0):
                yield likeness, bisect_right(self._ends, offset)

    def _readings(self, record: Json) -> set[str]:
        """Its strings, what they point to, and a tool call's arguments as an item words them."""
        texts = set(texts_in(record))
        behind = (found for text in texts for found in self._withheld.behind(text))
        arguments = (holder.get(key) for holder in objects_in(record) for key in _ARGUMENTS)
        return {*texts, *behind, *map(arguments_text, arguments)} - {""}
