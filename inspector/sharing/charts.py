"""The page's drawings. Places are in per cent: they fit any width, and text keeps its size."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from xml.etree.ElementTree import Element

from inspector.core.model import Section
from inspector.core.text import abbreviate
from inspector.display import SECTION_NAMES
from inspector.sharing.digest import Digest
from inspector.sharing.elements import percent, tag

_MOST_COLUMNS, _MOST_MARKS = 300, 40
_SEPARATE_COLUMNS = 60  # more than these are too narrow for a gap


def budget_bar(digest: Digest) -> Element:
    free, reserve = digest.limits.room(digest.total)
    whole, start, parts = digest.total + free + reserve, 0, []
    sizes = [(key.value, SECTION_NAMES[key], size) for key, size in digest.sections.items()]
    for look, name, size in (*sizes, ("free", "free", free), ("reserve", "reserve", reserve)):
        if size:
            place = {"x": percent(start, whole), "width": percent(size, whole), "height": "100%"}
            parts.append(tag(f"rect.{look}", tag("title", f"{name}: {size:,}"), **place))
        start += size
    return tag("svg.bar", *parts, role="img", aria_label="The window, by section")


def gauge(section: Section, size: int, largest: int) -> Element:
    bar = tag(f"rect.{section}", width=percent(size, largest), height="100%", rx=3)
    return tag("svg.gauge", bar, aria_hidden="true")


def call_chart(digest: Digest) -> Element:
    calls, threshold = digest.calls, digest.limits.compacts_at or 0
    peak = max(sum(call.values()) for call in calls)
    step = _round_step(threshold if peak < threshold < 2 * peak else peak)
    top = max(peak, threshold if threshold < 2 * peak else 0, step)
    top += -top % step
    columns = _columns(calls)
    areas = tag(
        "svg",
        *_areas(columns, top),
        viewBox=f"0 0 {len(columns)} 1000",
        preserveAspectRatio="none",
    )
    grid = [
        part
        for level in range(0, top + 1, step)
        for part in (
            _level("grid", percent(top - level, top)),
            tag("text.scale", abbreviate(level), x=-8, y=percent(top - level, top), dy=4),
        )
    ]
    marks = [
        tag("text.mark", "▼", x=percent(call, len(calls)), y=-4)
        for call in digest.departure_calls[-_MOST_MARKS:]
    ]
    if 0 < threshold <= top:
        height = percent(top - threshold, top)
        marks += [_level("threshold", height), tag("text.limit", "compacts", x=4, y=height, dy=-5)]
    ends = (
        tag("text", "call 1", y="100%", dy=18),
        tag("text.scale", f"call {len(calls):,}", x="100%", y="100%", dy=18),
    )
    label = f"The input of each call, by section. The largest is {peak:,} tokens."
    return tag("svg.chart", *grid, areas, *marks, *ends, role="img", aria_label=label)


def _level(look: str, height: str) -> Element:
    return tag(f"line.{look}", x2="100%", y1=height, y2=height)


def _round_step(peak: int) -> int:
    """Between the lines of a grid that has five at most."""
    steps = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    return int(next(step for step in steps if step * 5 >= peak))


def _columns(calls: Sequence[Mapping[Section, int]]) -> list[Mapping[Section, int]]:
    """Where calls share a column, it shows the largest."""
    count = min(len(calls), _MOST_COLUMNS)
    edges = (column * len(calls) // count for column in range(count + 1))
    return [max(calls[a:b], key=lambda call: sum(call.values())) for a, b in pairwise(edges)]


def _areas(columns: Sequence[Mapping[Section, int]], top: int) -> Iterator[Element]:
    width = 0.84 if len(columns) <= _SEPARATE_COLUMNS else 1
    floors = [0] * len(columns)
    for section in SECTION_NAMES:
        boxes = []
        for place, column in enumerate(columns):
            low = round(1000 * floors[place] / top)
            floors[place] += column.get(section, 0)
            if height := round(1000 * floors[place] / top) - low:
                boxes.append(f"M{place} {1000 - low}h{width}v-{height}h-{width}z")
        if boxes:
            yield tag(f"path.{section}", tag("title", SECTION_NAMES[section]), d="".join(boxes))
