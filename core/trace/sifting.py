"""Where in a file a text can be, told from its bytes, so that most eras need not be read."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BytesIO
from math import inf
from pathlib import Path

import stringzilla

from inspector.core.history.chronicle import Chronicle
from inspector.core.jsonl import decode, open_lines
from inspector.core.loose import texts_in

_LOWER_CASE = bytes(range(256)).lower()
_MAY_BE_ESCAPED = frozenset("<>&=/")

Span = tuple[int, int | None]


class Sieve:
    """Passes the JSON that has a word from each of `needed` groups, in any case and escaping."""

    def __init__(self, groups: Iterable[Iterable[str]], needed: float) -> None:
        self._groups = [[form for word in group for form in _forms(word)] for group in groups]
        self._spare = len(self._groups) - needed

    def passes(self, lowered: bytes) -> bool:
        spare = self._spare
        for group in self._groups:
            for form in group:
                if stringzilla.contains(lowered, form):
                    break
            else:
                if (spare := spare - 1) < 0:
                    return False
        return spare >= 0


def _forms(word: str) -> set[bytes]:
    """A quote stands for a word whose bytes cannot be told: any record has one."""
    if _MAY_BE_ESCAPED.intersection(word) or not (word.isascii() or word == word.upper()):
        return {b'"'}
    return {word.encode(errors="replace"), json.dumps(word)[1:-1].encode()}


def sifted(
    path: Path,
    sieves: Sequence[Sieve],
    span: Span = (0, None),
    progress: Callable[[float], object] = lambda _: None,
) -> Iterator[tuple[int, Iterable[str]]]:
    """The offset and the strings of each record that passes any sieve."""
    with open_lines(path) as file:
        for offset, block in file.blocks(*span):
            progress(offset / file.end)
            lowered = stringzilla.translate(block, _LOWER_CASE)
            passed = [sieve for sieve in sieves if sieve.passes(lowered)]
            start = 0
            for line in BytesIO(lowered) if passed else ():
                end = start + len(line)
                for sieve in passed:
                    if sieve.passes(line):
                        yield offset + start, dict.fromkeys(texts_in(decode(block[start:end])))
                        break
                start = end


class Stretches:
    """The part of the log that was written in each era."""

    def __init__(self, chronicle: Chronicle) -> None:
        self._chronicle, self._ends = chronicle, list[float]()
        self.elsewhere: set[int] = set()  # eras that the log does not hold
        for era in chronicle.eras[:-1]:
            assert era.end
            is_here = chronicle.log is not None and era.end.moment.path == chronicle.log
            self._ends.append(max(era.end.moment.place * is_here, *self._ends[-1:], 0))
            self.elsewhere |= set() if is_here else {era.number}
        self._ends.append(inf)

    def era_at(self, offset: int) -> int:
        return bisect_right(self._ends, offset)

    def openings(self) -> Iterator[Span]:
        """From each break to the first reply after it. A summary is written there."""
        for start, era in zip(self._ends, self._chronicle.eras[1:-1], strict=False):
            steps = self._chronicle.steps[era.first : era.last]
            end = steps[0].moment.place if steps else self._ends[era.number]
            yield int(start), int(end)
