"""A session's figures without reading it: those last measured, brought roughly up to date."""

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.board.cache import Cached
from inspector.core.board.figures import Figures
from inspector.core.clients.claude_code_status import Status, rough_total
from inspector.core.model import Section, Source
from inspector.core.tokens.ledger import spread


class Glance(Struct, frozen=True):
    figures: Figures
    is_exact: bool


def glance(
    source: Source | None, cached: Cached | None, status: Status, window: int | None
) -> Glance | None:
    """None if nothing is known yet."""
    figures, is_exact = cached.figures if cached else None, bool(cached and cached.is_current)
    path = source.path if source and not source.thread else None
    if not is_exact and (total := rough_total(path, status.usage)):
        nothing = Figures(0, dict.fromkeys(Section, 0), window, is_window_guessed=not window)
        figures = _resized(figures or nothing, total)
    if figures is None:
        return None
    if (figures.is_window_guessed or not figures.window) and status.better_than(figures.window):
        reserve = (figures.window or 0) - (figures.compacts_at or 0)
        ceiling = max(0, (status.window or 0) - reserve) if figures.compacts_at else None
        figures = _with_forecast(replace(figures, window=status.window, compacts_at=ceiling))
    return Glance(figures, is_exact)


def _resized(figures: Figures, total: int) -> Figures:
    """What is new has no section until it has been measured."""
    sections = dict(figures.sections)
    if total >= figures.total:
        sections[Section.UNLOGGED] += total - figures.total
    else:
        sections = dict(zip(sections, spread(total, list(sections.values())), strict=True))
    return _with_forecast(replace(figures, total=total, sections=sections))


def _with_forecast(figures: Figures) -> Figures:
    if figures.calls_left is None or not figures.compacts_at or not figures.growth:
        return replace(figures, calls_left=None)
    room = max(0, figures.compacts_at - figures.total)
    return replace(figures, calls_left=-(-room // figures.growth))
