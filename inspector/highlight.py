"""Colour for session text. Styles are laid over the text, which is never parsed as markup."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from rich.text import Span, Text

from inspector.documents import Block
from inspector.theme import Palette

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_LONGEST_LINE = 1_000  # a lexer can take far more than linear time
_LINE_NUMBER = re.compile(r" {0,6}\d{1,9}(?:→|(?= )|$)")
_PATTERNS = {
    "log": (
        (r"(?i)\b(?:errors?|fail(?:ed|ures?)?|fatal|panic|traceback)\b|[✗✖×]", "danger"),
        (r"(?i)\bwarn(?:ings?)?\b", "warning"),
        (r"(?i)\b(?:pass(?:ed)?|success(?:fully)?)\b|✓", "good"),
    ),
    "fields": ((r"^\w+:(?= )", "accent"),),
    "prose": ((r"^#{1,6} .*", "accent"), (r"`[^`]+`", "good"), (r"</?[a-z_-]+>", "muted")),
}
_TOKEN_COLOURS = {
    "Comment": "muted",
    "Keyword": "keyword",
    "Literal.String": "good",
    "Literal.Number": "warning",
    "Name.Function": "accent",
    "Name.Class": "accent",
    "Name.Tag": "accent",
    "Name.Builtin": "accent",
    "Name.Decorator": "warning",
    "Generic.Heading": "accent",
    "Generic.Subheading": "accent",
}


def highlight(lines: list[str], block: Block, palette: Palette) -> list[Text]:
    if block.look == "code":
        return list(_code(lines, block.language, palette))
    if block.look == "quote":
        quoted = [Text(line) for line in lines]
        for line in quoted if block.emphasis else ():
            line.highlight_words([block.emphasis], f"bold on {palette.cursor}")
        return quoted
    return [_line(line, block.look, palette) for line in lines]


def _line(line: str, look: str, palette: Palette) -> Text:
    if look == "heading":
        return Text(line, f"bold {palette.accent}")
    if look == "diff":
        looks = {"+": f"on {palette.added}", "-": f"on {palette.removed}", " ": ""}
        return Text(line, looks.get(line[:1], palette.muted))
    if look not in _PATTERNS:
        return Text(line, getattr(palette, look))
    text = Text(line)
    for pattern, colour in _PATTERNS[look] if len(line) <= _LONGEST_LINE else ():
        text.highlight_regex(pattern, getattr(palette, colour))
    return text


def _code(lines: list[str], language: str, palette: Palette) -> Iterator[Text]:
    numbers = [_LINE_NUMBER.match(line) for line in lines]
    is_numbered = language != "json" or (lines[0].lstrip()[:1].isdigit() and numbers[-1])
    starts = [number.end() if number and is_numbered else 0 for number in numbers]
    spans = [[Span(0, start, palette.muted)] for start in starts]
    if lexer := _lexer(language):
        code = (
            line[start:] if len(line) <= _LONGEST_LINE else ""
            for line, start in zip(lines, starts, strict=True)
        )
        row = column = 0
        for _, token, value in lexer.get_tokens_unprocessed("\n".join(code) + "\n"):
            colour = _colour_of(str(token))
            for number, part in enumerate(value.split("\n")):
                if number:
                    row, column = row + 1, 0
                if colour and part and row < len(lines):
                    start = starts[row] + column
                    spans[row].append(Span(start, start + len(part), getattr(palette, colour)))
                column += len(part)
    return (Text(line, spans=found) for line, found in zip(lines, spans, strict=True))


@cache
def _colour_of(token: str) -> str | None:
    found = (colour for name, colour in _TOKEN_COLOURS.items() if token.startswith(f"Token.{name}"))
    return next(found, None)


@cache
def _lexer(language: str) -> Lexer | None:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name({"yml": "yaml", "h": "c", "mjs": "js"}.get(language, language))
    except ClassNotFound:
        return None
