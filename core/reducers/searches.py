"""The first hits of a search, spread over its files."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from inspector.core.reducers.fitting import Selection
from inspector.core.reducers.frames import is_in_library
from inspector.core.reducers.lines import PROBED, STATUS, status_lines
from inspector.core.text import plural

_FRAMING = re.compile(
    r"(?:Command|Chunk ID|Wall time|Original token count|Total output lines|Process Group PGID): "
    r"|Output:$|Found \d++ |-{2,3}$|</?\w++>$|\[result-id: "
)
_NUMBERED = re.compile(r"(?:Output: )?((?:[A-Z]:)?[^:\t]++):\d++:")
_UNDER_HEADING = re.compile(r"\d++:|L\d++: |  Line \d++: ")
_CONTEXT = re.compile(r"(?:[^\s:]*-)?\d++-(?!\d\d-|\d\dT)")
_UNNUMBERED = re.compile(r"((?:[A-Z]:)?[\w@./\\-]++):(?<![\d:]:)")
_PATH = re.compile(r"(?:File: )?((?:[A-Z]:)?[^\s:\"(){};=][^:\"{};=]*+):?$")
_NOTE_LENGTH = 60


@dataclass(frozen=True, slots=True)
class _Hit:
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
    hits = []
    heading: tuple[int, ...] = ()
    file = ""
    has_numbers = any(_UNDER_HEADING.match(row) or _NUMBERED.match(row) for row in rows.values())
    for at, row in rows.items():
        below = rows.get(at + 1, "")
        if _UNDER_HEADING.match(row):
            hits.append(_Hit((*heading, at), file, file))
        elif has_numbers and _CONTEXT.match(row) and not _is_numbered_hit(row):
            continue
        elif match := _NUMBERED.match(row) or (not row.endswith(":") and _UNNUMBERED.match(row)):
            hits.append(_Hit((at,), match[1], match[1]))
        elif not (match := _PATH.match(row)):
            hits.append(_Hit((at,), "", ""))
        elif _UNDER_HEADING.match(below) or (has_numbers and _CONTEXT.match(below)):
            heading, file = (at,), match[1]
        else:
            path = "" if " " in row and "/" not in row else row
            hits.append(_Hit((at,), path, path.rpartition("/")[0]))
    return hits


def _is_numbered_hit(row: str) -> bool:
    """A file's name may hold `-12-` too, and a context line may hold `:12:`."""
    match = _NUMBERED.match(row)
    return match is not None and " " not in match[1]


def _draft(lines: Sequence[str], status: Sequence[int], hits: Sequence[_Hit], room: int) -> str:
    chosen = Selection(lines, room - _NOTE_LENGTH, widest=0)
    chosen.add(status)
    shown = next((rank for rank, hit in enumerate(hits) if not chosen.add(hit.places)), len(hits))
    if shown == len(hits):
        return chosen.text()
    files = {hit.file for hit in hits[shown:]} - {hit.file for hit in hits[:shown]} - {""}
    unseen = f"; {plural(len(files), 'file')} not shown" if files else ""
    return chosen.text(f"[… {plural(len(hits) - shown, 'more hit')}{unseen} …]") if shown else ""
