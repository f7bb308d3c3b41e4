"""Shared by the widgets that draw their own lines."""

from collections.abc import Iterable
from functools import lru_cache

from rich.console import Console
from rich.style import Style
from rich.text import Span, Text
from textual.strip import Strip
from textual.widget import Widget

from inspector.display import clean_line


def strip_of(widget: Widget, text: Text, width: int) -> Strip:
    """`text` at exactly `width` cells, its own background carried to the edge."""
    return _strip(
        widget.app.console,
        widget.visual_style.rich_style,
        text.plain,
        text.style,
        (*text.spans,),
        width,
    )


@lru_cache(maxsize=1024)
def _strip(
    console: Console, base: Style, plain: str, own: Style | str, spans: tuple[Span, ...], width: int
) -> Strip:
    """Most lines of a frame were in the one before, and a strip remembers how it was drawn."""
    style, text = base + console.get_style(own), Text(plain, own, end="", spans=list(spans))
    return Strip(text.render(console)).apply_style(style).adjust_cell_length(width, style)


def label(text: str, width: int, style: str = "") -> Text:
    """Session text on one line of exactly `width` cells."""
    line = Text(clean_line(text), style)
    line.truncate(max(0, width), overflow="ellipsis" if width > 0 else "crop", pad=True)
    return line


def apart(left: Text, right: Text, width: int) -> Text:
    """`left` gives way where both do not fit."""
    left = left.copy()
    left.truncate(max(1, width - right.cell_len - 1), overflow="ellipsis", pad=True)
    return Text.assemble(left, " ", right)


def as_many_as_fit(start: Text, parts: Iterable[Text], separator: Text, width: int) -> Text:
    line = start.copy()
    for part in parts:
        if line.cell_len + separator.cell_len + part.cell_len <= width:
            line.append_text(separator).append_text(part)
    return line
