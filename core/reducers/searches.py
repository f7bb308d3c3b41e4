"""The first hits of a search, spread over its files."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct

from inspector.core.reducers.fitting import Selection
from inspector.core.reducers.frames import is_in_library
from inspector.core.reducers.lines import PROBED, STATUS, status_lines
from inspector.core.text import plural

_FRAMING = re.compile(
    r"(?:Command|Chunk ID|Wall time|Original token count|Total output lines|Process Group PGID): "
    r"|Output:$|Found \d++ |-{2,3}$|</?\w++>$|\[result-id: "
)
_NUMBERED = re.compile(
    r"(?!\d++:|\d++-\s|\d{4}-\d\d-\d\d[T ]|[^:]*-\d++-\s)((?:[A-Z]:)?[^\s:\"][^:\t\"]*+):\d++:"
)
_UNDER_HEADING = re.compile(r"\d++:(?!\d\d:\d\d)|L\d++: |  Line \d++: ")
_CONTEXT = re.compile(r"L?\d++-")
_UNNUMBERED = re.compile(r"(?=[^:]*[./])((?:[A-Z]:)?[\w@./\\-]++):")
_NOTE_LENGTH = 60


class _Hit(Struct, frozen=True):
    places: tuple[int, ...]  # with its heading, if its file is named above it
    file: str
    group: str  # hits are spread over these: files, or the folders of a list of paths


def search_draft(lines: Sequence[str]) -> Callable[[int], str] | None:
    hits = _hits(lines)
    if not hits:
        return None
    seen: Counter[str] = Counter()
    ranks = {}
    for hit in hits:
        ranks[hit.places] = (is_in_library(hit.file), seen[hit.group])
        seen[hit.group] += 1
    hits.sort(key=lambda hit: ranks[hit.places])
    return partial(_draft, lines, status_lines(lines), hits)


def _hits(lines: Sequence[str]) -> list[_Hit]:
    probes = {at: line[:PROBED] for at, line in enumerate(lines) if line and not line.isspace()}
    rows = {at: p for at, p in probes.items() if not (_FRAMING.match(p) or STATUS.match(p))}
    rows = {at: row.removeprefix("Output: ") for at, row in rows.items()}
    # The most exact layout that occurs decides; lines that are not in it are context.
    return (
        _with_paths(rows, _NUMBERED)
        or _under_headings(rows)
        or _with_paths(rows, _UNNUMBERED)
        or ([] if "--" in probes.values() else _bare(rows))
    )


def _with_paths(rows: dict[int, str], layout: re.Pattern[str]) -> list[_Hit]:
    found = [_Hit((at,), m[1], m[1]) for at, row in rows.items() if (m := layout.match(row))]
    # A line of code may look like a hit; in a real list the other lines start with paths too.
    starts = {hit.file[:3] for hit in found}
    return found if sum(row[:3] in starts for row in rows.values()) * 2 > len(rows) else []


def _under_headings(rows: dict[int, str]) -> list[_Hit]:
    hits, file = [], ""
    heading: tuple[int, ...] = ()
    for at, row in rows.items():
        if _UNDER_HEADING.match(row):
            hits.append(_Hit((*heading, at), file, file))
        elif not _CONTEXT.match(row):
            heading, file = (at,), row
    return hits


def _bare(rows: dict[int, str]) -> list[_Hit]:
    """Paths, or one file's lines."""
    is_listing = sum(" " not in row for row in rows.values()) * 2 > len(rows)
    return [
        _Hit((at,), row, row.rpartition("/")[0]) if is_listing else _Hit((at,), "", "")
        for at, row in rows.items()
    ]


def _draft(lines: Sequence[str], status: Sequence[int], hits: Sequence[_Hit], room: int) -> str:
    chosen = Selection(lines, room - _NOTE_LENGTH, widest=0)
    chosen.add(status)
    shown = next((rank for rank, hit in enumerate(hits) if not chosen.add(hit.places)), len(hits))
    if shown == len(hits):
        return chosen.text()
    files = {hit.file for hit in hits[shown:]} - {hit.file for hit in hits[:shown]} - {""}
    note = plural(len(hits) - shown, "more hit")
    if files:
        note += f"; {plural(len(files), 'file')} not shown"
    return chosen.text(f"[… {note} …]") if shown else ""
