"""The board's columns, the same in the app and on the command line."""

from collections.abc import Iterator

from msgspec import Struct
from rich.cells import cell_len, set_cell_size

from inspector.core.board.arranging import Line
from inspector.core.board.figures import Figures
from inspector.core.board.rows import Row
from inspector.core.text import abbreviate
from inspector.display import clean_line, folder_name
from inspector.small_bar import (
    FEW_CALLS,
    Span,
    Style,
    look_of_findings,
    look_of_fullness,
    small_bar,
)

_SPARKS = "▁▂▃▄▅▆"
_SPARK_WIDTH = 6
_AGES = (("y", 365 * 86_400), ("d", 86_400), ("h", 3_600), ("m", 60))
_MOST_CALLS = 999


class Column(Struct, frozen=True):
    name: str
    title: str
    widths: tuple[int, int, int]  # when narrow, middling and wide; zero leaves it out
    order: str = ""  # the sort that goes with it
    is_number: bool = False
    short_title: str = ""


_ID = Column("id", "id", (8, 13, 13))  # some agents' ids begin with the time
_COLUMNS = (
    Column("state", "state", (6, 9, 9), "recent"),
    _ID,
    Column("project", "project", (11, 13, 14), "project"),
    Column("agent", "agent", (0, 8, 8)),
    Column("prompt", "first prompt", (1, 1, 1), short_title="task"),
    Column("bar", "context", (8, 12, 16), "fullness"),
    Column("share", "", (4, 4, 4), "fullness", True),
    Column("total", "size", (0, 5, 5), "size", True),
    Column("spark", "growth", (0, 0, _SPARK_WIDTH), "growth"),
    Column("growth", "/call", (5, 5, 5), "growth", True),
    Column("left", "left", (4, 4, 4), "left", True),
    Column("findings", "findings", (5, 5, 8), "findings", True, "found"),
)
_MIDDLING, _WIDE = 92, 120


class Table:
    def __init__(self, width: int, style: Style, with_ids: bool = False) -> None:
        room = width - max(_ID.widths) * with_ids
        size = (room >= _MIDDLING) + (room >= _WIDE)
        self._style, self._gap = style, "  " if room >= _WIDE + 12 else " "
        shown = (column for column in _COLUMNS if with_ids or column is not _ID)
        self.widths = {column: column.widths[size] for column in shown if column.widths[size]}
        fixed = sum(self.widths.values()) + len(self._gap) * (len(self.widths) - 1)
        prompt = next(column for column in self.widths if column.name == "prompt")
        self.widths[prompt] = max(4, width - fixed + 1)

    def heading(self, order: str = "") -> Iterator[tuple[Column, Span]]:
        for column, width in self.widths.items():
            look = "accent" if column.order and column.order == order else "muted"
            title = column.title if len(column.title) <= width else column.short_title
            text = "".join(span.text for span in _fitted([Span(title)], width, column))
            yield column, Span(text + self._gap, look)

    def spans(self, line: Line, now: float, has_alert: bool = False) -> Iterator[Span]:
        for number, (column, width) in enumerate(self.widths.items()):
            yield Span(self._gap if number else "")
            if column.name == "prompt":
                yield from _prompt(line, width, now, has_alert)
            else:
                yield from _fitted(self._cell(column.name, width, line, now), width, column)

    def _cell(self, name: str, width: int, line: Line, now: float) -> list[Span]:
        row, is_subagent = line.row, line.row.parent is not None
        match name:
            case "state":
                return [_state(row, now, width)]
            case "id":
                return [] if is_subagent else [Span(clean_line(row.listing.id)[:width], "muted")]
            case "project" if row.overview and not is_subagent:
                return [Span(project_name(row), "accent")]
            case "agent" if not is_subagent:
                return [Span(row.client.name.split()[0], "muted")]
            case "bar" if row.problem:
                return [Span("unreadable", "danger")]
            case "bar" if row.figures:
                return small_bar(row.figures, width, self._style)
            case "bar":
                return [Span("·" * width, "track")]
        return (
            _figure(name, row.figures, row.is_recent(now))
            if row.figures and not row.problem
            else []
        )


def project_name(row: Row) -> str:
    return clean_line(folder_name(row.folder).rpartition("/")[2] or "/")


def _state(row: Row, now: float, width: int) -> Span:
    is_roomy, age = width >= len("● working"), now - row.updated
    if row.is_working(now):
        return Span("● working" if is_roomy else "● busy", "good")
    ago = next((f"{int(age // size)}{unit}" for unit, size in _AGES if age >= size), "")
    if row.is_recent(now):
        return Span(f"○ idle {ago}" if is_roomy else f"○ {ago or 'idle'}")
    return Span(f"  {ago}{' ago' * (is_roomy and len(ago) < 4)}", "muted")


def _prompt(line: Line, width: int, now: float, has_alert: bool) -> Iterator[Span]:
    row = line.row
    before = [Span("└ " if line.is_last else "├ ", "faint")] if row.parent else []
    before += [Span("▲ ", "warning")] if has_alert else []
    before += [Span("fork ", "keyword")] if row.overview and row.overview.is_unused_fork else []
    after = f" +{line.hidden:,}" if line.hidden else ""
    title = clean_line(row.title) or ("(no prompt yet)" if row.overview else "")
    look = "bold" if row.is_working(now) and not row.parent else "text"
    look = "muted" if not row.title or (row.parent and not row.is_working(now)) else look
    yield from _fitted([*before, Span(title, look)], width - len(after))
    yield Span(after, "keyword")


def _figure(name: str, figures: Figures, is_recent: bool) -> list[Span]:
    match name:
        case "share" if figures.share is not None:
            return [Span(f"{figures.share:.0%}", look_of_fullness(figures))]
        case "share":
            return [Span("?", "muted")]
        case "total":
            return [Span(abbreviate(figures.total))]
        case "spark" if any(steps := figures.steps[-_SPARK_WIDTH:]):
            bars = (_SPARKS[step * (len(_SPARKS) - 1) // max(steps)] for step in steps)
            return [Span("".join(bars).rjust(_SPARK_WIDTH), "accent" if is_recent else "faint")]
        case "growth" if figures.growth:
            return [Span(f"+{abbreviate(figures.growth)}", "muted")]
        case "left" if figures.compacts_at and figures.total >= figures.compacts_at:
            return [Span("due", "danger")]
        case "left" if (calls := figures.calls_left) is not None:
            look = "warning" if is_recent and calls <= FEW_CALLS else "muted"
            return [Span(f">{_MOST_CALLS}" if calls > _MOST_CALLS else str(calls), look)]
        case "findings" if figures.findings:
            return [
                Span(f"{'!' * bool(figures.serious)}{figures.findings}", look_of_findings(figures))
            ]
    return []


def _fitted(spans: list[Span], width: int, column: Column | None = None) -> list[Span]:
    """To exactly `width` cells."""
    room = width - sum(cell_len(span.text) for span in spans)
    if room >= 0:
        padding = Span(" " * room)
        return [padding, *spans] if column and column.is_number else [*spans, padding]
    *kept, last = spans
    if (left := cell_len(last.text) + room) > 0:
        return [*kept, Span(set_cell_size(last.text, left - 1) + "…", last.look)]
    return _fitted(kept, max(0, width), column)
