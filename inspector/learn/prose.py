"""Sentences for a person to read, broken into lines by the rules of English and of Chinese."""

import re
from collections.abc import Iterable

from rich.cells import cell_len
from rich.text import Text
from textual.geometry import Size
from textual.widget import Widget

_WIDE = "\u2e80-\u9fff\uff00-\uffef"
# Chinese breaks between any two characters, but not after an opening mark or before a closing one.
_UNBROKEN = re.compile(f"[（“《]*(?:[^ {_WIDE}]+|[{_WIDE}])[，。、；：？！）”》]* *| +")


def wrapped(text: Text, width: int, indent: int = 0) -> list[Text]:
    """`indent` is for the lines after the first."""
    breaks, used = list[int](), 0
    for word in _UNBROKEN.finditer(text.plain):
        if used > indent and used + cell_len(word[0].rstrip(" ")) > width:
            breaks.append(word.start())
            used = indent
        used += cell_len(word[0])
    first, *rest = text.divide(breaks)
    return [first, *(Text.assemble(" " * indent, line) for line in rest)]


class Prose(Widget):
    """As tall as its lines."""

    DEFAULT_CSS = "Prose { height: auto; text-wrap: nowrap; text-overflow: clip; }"

    def lines(self, width: int) -> Iterable[Text]:
        raise NotImplementedError

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(list(self.lines(width)))

    def render(self) -> Text:
        return Text("\n").join(self.lines(self.size.width))
