"""Blocks and colours for a command's output."""

import textwrap
from collections.abc import Iterable, Iterator

import click

from inspector import display
from inspector.core.model import Section
from inspector.documents import Block

_WIDTH, _LONGEST_LINE = 96, 1_000
_COLOURS = {"danger": "red", "warning": "yellow", "good": "green", "accent": "blue"}


def coloured(text: str, section: Section) -> str:
    red, green, blue = bytes.fromhex(display.SECTION_COLOURS[section][1:])
    return click.style(text, fg=(red, green, blue))


def wrapped(text: str, indent: str = "", hanging: str = "") -> list[str]:
    line = display.clean_line(text[:_LONGEST_LINE])
    return textwrap.wrap(line, _WIDTH, initial_indent=indent, subsequent_indent=indent + hanging)


def lines_of(blocks: Iterable[Block], most: int | None = None, margin: str = "") -> Iterator[str]:
    """`most` limits the lines of each block."""
    for block in blocks:
        lines, colour = block.text.split("\n"), _COLOURS.get(block.look)
        if most and lines[most:]:
            lines[most:] = [f"({len(lines) - most:,} more lines)"]
        for row in (row for line in lines for row in wrapped(line, hanging="  ") or [""]):
            yield margin + click.style(row, colour, bold=block.look == "heading" or None)
