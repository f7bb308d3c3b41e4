"""The marks in a lesson's sentences: [key], ["typing"], <a row>, {figure}, *stress*, @section."""

import re
from collections.abc import Iterator
from enum import Enum

from msgspec import Struct

from inspector.display import SECTION_NAMES

# The keys with names, as they are shown. Any single character is a key too.
KEY_SIGNS = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "enter": "Enter",
    "escape": "Esc",
    "tab": "Tab",
    "space": "Space",
    "home": "Home",
    "end": "End",
    "pageup": "PgUp",
    "pagedown": "PgDn",
}
SECTIONS = {name: section for section, name in SECTION_NAMES.items()}


class Sort(Enum):
    WORDS = "words"
    CODE = "code"
    TYPING = "typing"
    REPEATED_KEY = "repeated"
    KEY = "key"
    ROW = "row"
    FIGURE = "figure"
    STRESS = "stress"
    SECTION = "section"


_MARK = re.compile(
    r'`(?P<code>[^`]+)`|\["(?P<typing>[^"]{1,400})"\]|\[(?P<repeated>\w+|\S)\.\.\.\]'
    r"|\[(?P<key>\]|[^\]]{1,40})\]|<(?P<row>[^<>]+)>|\{(?P<figure>[^{}]+)\}|\*(?P<stress>[^*]+)\*"
    rf"|@(?P<section>{'|'.join(SECTIONS)})"
)
_STRAY = re.compile(r"[][{}<>`*]")


class Piece(Struct, frozen=True):
    sort: Sort
    text: str


def pieces_of(sentence: str) -> Iterator[Piece]:
    """Raises ValueError."""
    start = 0
    for mark in _MARK.finditer(sentence):
        yield from _words(sentence[start : mark.start()])
        piece, start = Piece(Sort(mark.lastgroup), mark[mark.lastgroup or 0]), mark.end()
        is_key = piece.sort in (Sort.KEY, Sort.REPEATED_KEY)
        if is_key and len(piece.text) > 1 and piece.text not in KEY_SIGNS:
            raise ValueError(f"{mark[0]} is no key; use one character, or {', '.join(KEY_SIGNS)}")
        yield piece
    yield from _words(sentence[start:])


def _words(text: str) -> Iterator[Piece]:
    if stray := _STRAY.search(text):
        near = text[stray.start() :][:20]
        raise ValueError(f"the {stray[0]} in “{near}” has no partner; in backticks it is shown")
    if text:
        yield Piece(Sort.WORDS, text)


class Move(Struct, frozen=True):
    key: str
    row: str | None = None  # press it until the cursor is on this
    is_repeated: bool = False  # press it until the task is done


def moves_in(task: str) -> list[Move]:
    """What a learner who follows the task presses."""
    moves = list[Move]()
    for piece in pieces_of(task):
        if piece.sort is Sort.TYPING:
            moves += map(Move, piece.text)
        elif piece.sort in (Sort.KEY, Sort.REPEATED_KEY):
            moves.append(Move(piece.text, is_repeated=piece.sort is Sort.REPEATED_KEY))
        elif piece.sort is Sort.ROW:
            if not moves:
                raise ValueError(f"<{piece.text}> needs a key before it, such as [down]")
            moves[-1] = Move(moves[-1].key, piece.text)
    return moves
