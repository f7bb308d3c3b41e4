"""The work of a session apart from how it was managed: what was added before each call."""

from itertools import accumulate, cycle, islice

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.clients.events import Cause
from inspector.core.errors import InspectorError
from inspector.core.history.timeline import Point, Timeline
from inspector.core.model import Section
from inspector.core.simulation.rates import Rates, rates_of

_STANDING = (Section.SYSTEM, Section.TOOLS, Section.MEMORY)
_OPENING = (Section.UNLOGGED, Section.ENVIRONMENT)
_RESULTS = (Section.RETRIEVED, Section.TOOL_RESULTS)

FIXED = (*_STANDING, *_OPENING)
MODEL = "claude-opus-4-6"
BASE, PER_TOOL, PER_REPLY = 8_000, 600, 300  # tokens

_UNEVEN = (0.5, 1.0, 0.25, 2.5, 0.75, 0.25, 1.5, 1.25)  # real results vary; the mean is 1


class Round(Struct, frozen=True):
    fixed: int  # the overhead
    said: int  # prompts, replies and tool calls; below zero if the context shrank
    result: int
    output: int  # of the call that follows
    rates: Rates
    hit: float = 1.0  # how much of the unchanged start that call found in the cache


type Workload = tuple[Round, ...]


class Curves(Struct, frozen=True):
    tokens: tuple[int, ...]  # sent to each call
    dollars: tuple[float, ...]  # spent up to and including it
    compactions: int = 0
    discarded: int = 0  # tokens

    def first_over(self, window: int) -> int | None:
        return next((n for n, tokens in enumerate(self.tokens, 1) if tokens > window), None)


def made_up(calls: int, tools: int, result: int, has_cache: bool = True) -> Workload:
    rates, fixed = rates_of(MODEL) or Rates(), BASE + tools * PER_TOOL
    rates = rates if has_cache else replace(rates, fresh=rates.plain)
    sizes = (round(result * share) for share in islice(cycle(_UNEVEN), calls - 1))
    rest = (Round(fixed, PER_REPLY, size, PER_REPLY, rates, has_cache) for size in sizes)
    return (Round(fixed, PER_REPLY, 0, PER_REPLY, rates, hit=0), *rest)


def recorded(timeline: Timeline) -> tuple[Workload, Curves]:
    """A real session's work, with its compactions undone; and its curves as they happened."""
    points = [point for point in timeline.points if point.step.call.usage.input]
    if not points:
        raise InspectorError("The session has no call with a count of tokens.")
    rounds, compactions, discarded, opening = list[Round](), 0, 0, points[0]
    for before, point in zip([None, *points], points, strict=False):
        usage = point.step.call.usage
        eras = timeline.chronicle.eras[before.step.era : point.step.era] if before else ()
        opening = point if eras else opening
        # What is unlogged, or a reminder, comes and goes with its round unless it came first.
        fixed = _held(point, _STANDING) + min(_held(p, _OPENING) for p in (opening, point))
        if before and any(era.end and era.end.cause is Cause.COMPACTION for era in eras):
            said, result, hit = before.step.call.usage.output, 0, 1.0
            compactions += 1
            discarded += max(0, before.tokens - point.tokens)
        else:
            grown = point.tokens - fixed - (before.tokens - rounds[-1].fixed if before else 0)
            fetched = _held(point, _RESULTS) - (_held(before, _RESULTS) if before else 0)
            result = max(0, min(grown, fetched))
            said, hit = (
                grown - result,
                usage.cache_read / min(usage.input, (before or point).tokens),
            )
        rounds.append(Round(fixed, said, result, usage.output, _rates(point), hit))
    dollars = accumulate(point.step.dollars or 0.0 for point in points)
    curves = Curves(tuple(p.tokens for p in points), tuple(dollars), compactions, discarded)
    return tuple(rounds), curves


def _held(point: Point, sections: tuple[Section, ...]) -> int:
    return sum(point.sections.get(section, 0) for section in sections)


def _rates(point: Point) -> Rates:
    """With what this call paid, on average, for a token that was not in the cache."""
    call = point.step.call
    day, usage = call.time.date() if call.time else None, call.usage
    rates, fresh = rates_of(call.model, day) or Rates(), usage.input - usage.cache_read
    paid = (
        (fresh - usage.cache_write) * rates.plain
        + (usage.cache_write - usage.cache_write_1h) * rates.fresh
        + usage.cache_write_1h * rates.fresh_for_an_hour
    )
    return replace(rates, fresh=paid / fresh) if fresh > 0 else rates
