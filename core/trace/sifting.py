"""The records of a file that can hold some words, told from their bytes before any is parsed."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path

import stringzilla

from inspector.core.jsonl import decode, open_lines
from inspector.core.model import Json

_LOWER_CASE = bytes(range(256)).lower()
_MAY_BE_ESCAPED = frozenset("<>&=/")

type Span = tuple[int, int | None]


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
) -> Iterator[tuple[int, Json]]:
    """Each record that passes any sieve, with its offset."""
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
                        yield offset + start, decode(block[start:end]) or {}
                        break
                start = end
