"""Making a label or a quotation fit to leave the machine.

Labels and messages have been cut already, and half of a secret no longer looks like one. So
secrets are first found in the whole texts, and then any piece of them is masked.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from inspector.core.text import one_line
from inspector.display import clean
from inspector.sharing.secrets import Span, secrets_in

MASK = "•••"

_PIECE = 8  # characters that are taken to come from a secret wherever they stand
_LEAD = 3  # characters before a secret, by which a shorter piece is told at a cut
_LONGEST = 300  # no label shows more of a secret's start
# `password = form.password` and `TOKEN=$TOKEN` are masked where they stand, and nowhere else.
_CODE = re.compile(r"[$<{(\[].*|[A-Za-z_.-]+(?:[(\[<].*|[,;)\]}]*)|[\d.,_]+")
_CUT = re.compile("…|$")
_ANY_HOME = (
    r"(?:(?:\b[A-Za-z]:|/mnt/[a-z]|(?<![\w.~-]))(?:/home|[/\\]{1,2}Users)[/\\]{1,2}"
    r"(?:[\w.-]{1,40} [\w.-]{1,40}(?=\\)|[\w.-]+)|(?<![\w.~-])/root(?![\w.-]))"
)
_HOME_IN_A_NAME = re.compile(r"(?<=[/\\])(?:[A-Z]-)?-{1,2}(?:home|Users)-\w+")  # agents' stores


class Masker:
    def __init__(self, whole_texts: Iterable[str]) -> None:
        self._pieces: set[str] = set()
        self._starts: set[str] = set()
        for line in map(_flat, whole_texts):
            for start, end in secrets_in(line):
                self._learn(line[max(0, start - _LEAD) : start], line[start:end])
        self._sizes = {len(piece) for piece in self._pieces}
        own = str(Path.home())
        homes = [rf"(?<![\w.~-]){re.escape(own)}(?![\w-])"] if Path(own).name else []
        self._home = re.compile("|".join([*homes, _ANY_HOME]))

    def _learn(self, lead: str, secret: str) -> None:
        sizes = range(_LEAD + 1 - len(lead), min(len(secret), _LONGEST) + 1)
        self._starts.update(lead + secret[:size] for size in sizes)
        if len(secret) >= _PIECE - 2 and not _CODE.fullmatch(secret):
            places = range(max(1, len(secret) - _PIECE + 1))
            self._pieces.update(secret[at : at + _PIECE] for at in places)
            self._starts.update(secret[:size] for size in range(_LEAD + 1, _PIECE))

    def __call__(self, text: str, limit: int = 400) -> str:
        """One line, masked and only then cut."""
        line = _flat(text)
        shown, reached = [], -1
        for start, end in sorted((*secrets_in(line), *self._known_in(line))):
            if start > reached:
                shown += [line[max(0, reached) : start], MASK]
            reached = max(reached, end)
        masked = "".join(shown) + line[max(0, reached) :]
        return clean(one_line(_HOME_IN_A_NAME.sub("~", self._home.sub("~", masked)), limit))

    def _known_in(self, line: str) -> Iterator[Span]:
        for size in self._sizes:
            places = range(len(line) - size + 1)
            yield from ((at, at + size) for at in places if line[at : at + size] in self._pieces)
        for cut in (found.start() for found in _CUT.finditer(line)):
            places = range(max(0, cut - _LONGEST - _LEAD), cut)
            yield from ((at, cut) for at in places if line[at:cut] in self._starts)


def _flat(text: str) -> str:
    """As labels have it. A tool call's text is JSON, with its quotes escaped."""
    return " ".join(text.replace('\\"', '"').split())
