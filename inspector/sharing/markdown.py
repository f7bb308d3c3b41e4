"""The digest as text for a bug report.

Session text stands only in code, where it cannot become a link, an image, a tag or a mention.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator

from inspector import display
from inspector.core.text import plural
from inspector.sharing.digest import PRIVACY, Digest, Quotation

_WIDTH, _BAR = 88, 20


def as_markdown(digest: Digest) -> Iterator[str]:
    yield from (f"## Context of {_code(digest.folder)}", "", _code(digest.about), "")
    yield from (f"**{digest.total:,} {digest.share}** · {_code(' · '.join(digest.outlook))}", "")
    yield from ("| Section | Tokens | Share | |", "| --- | ---: | ---: | --- |")
    largest = max(1, *digest.sections.values())
    for section, size in digest.sections.items():
        name, bar = display.SECTION_NAMES[section], display.gauge(size * _BAR * 8 // largest)
        yield f"| {name} | {size:,} | {size / max(1, digest.total):.0%} | {bar} |"

    yield from ("", "### Timeline", "", digest.call_totals)
    for departure in digest.departures:
        yield from ("", departure.title, *_block(map(_quoted, departure.lost)))

    yield from ("", f"### {plural(digest.finding_count, 'finding')}")
    for note in digest.findings:
        said = (note.message, *map(_quoted, note.quotations), f"Fix: {note.fix}")
        yield from ("", f"**{note.kind}** ({note.severity})", *_block(said))

    yield from ("", "### Largest items", "", "| Tokens | Section | Item |", "| ---: | --- | --- |")
    for item in digest.largest:
        label = _code(item.label).replace("|", r"\|")
        yield f"| {_code(item.figure)} | {display.SECTION_NAMES[item.section]} | {label} |"

    if digest.unknowns:
        yield from ("", "### What the file cannot tell", *_block(digest.unknowns))
    yield from ("", f"_{PRIVACY}_")


def _quoted(quotation: Quotation) -> str:
    return f"{quotation.source}: “{quotation.text}”"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    fence, gap = _fence(text, 1), " " * ("`" in text)
    return f"{fence}{gap}{text or ' '}{gap}{fence}"


def _block(paragraphs: Iterable[str]) -> list[str]:
    rows = [
        row for text in paragraphs for row in textwrap.wrap(text, _WIDTH, subsequent_indent="  ")
    ]
    fence = _fence(" ".join(rows), 3)
    return ["", f"{fence}text", *rows, fence] if rows else []
