"""The work of a session apart from how it was managed: what was added before each call."""

from dataclasses import dataclass, replace
from itertools import accumulate, cycle, islice

from inspector.core.clients.events import Cause
from inspector.core.errors import InspectorError
from inspector.core.history.timeline import Point, Timeline
from inspector.core.model import Section
from inspector.core.simulation.rates import Rates, rates_of

FIXED = (Section.UNLOGGED, Section.SYSTEM, Section.TOOLS, Section.MEMORY, Section.ENVIRONMENT)
MODEL = "claude-opus-4-6"
BASE, PER_TOOL, PER_REPLY = 8_000, 600, 300  # tokens

_UNEVEN = (0.5, 1.0, 0.25, 2.5, 0.75, 0.25, 1.5, 1.25)  # real results vary; the mean is 1


@dataclass(frozen=True, slots=True)
class Round:
    said: int  # prompts, replies and tool calls; below zero if the context shrank
    result: int
    output: int  # of the call that follows
    rates: Rates
    hit: float = 1.0  # how much of the unchanged start that call found in the cache


@dataclass(frozen=True, slots=True)
class Workload:
    fixed: int
    rounds: tuple[Round, ...]

    def without_cache(self) -> "Workload":
        def plain(round_: Round) -> Round:
            return replace(round_, hit=0, rates=replace(round_.rates, fresh=round_.rates.plain))

        return replace(self, rounds=tuple(map(plain, self.rounds)))


@dataclass(frozen=True, slots=True)
class Curves:
    tokens: tuple[int, ...]  # sent to each call
    dollars: tuple[float, ...]  # spent up to and including it
    compactions: int = 0
    discarded: int = 0  # tokens

    def first_over(self, window: int) -> int | None:
        return next((n for n, tokens in enumerate(self.tokens, 1) if tokens > window), None)


def made_up(calls: int, tools: int, result: int) -> Workload:
    rates = rates_of(MODEL) or Rates()
    sizes = (round(result * share) for share in islice(cycle(_UNEVEN), calls - 1))
    first = Round(PER_REPLY, 0, PER_REPLY, rates, hit=0)
    rest = (Round(PER_REPLY, size, PER_REPLY, rates) for size in sizes)
    return Workload(BASE + tools * PER_TOOL, (first, *rest))


def recorded(timeline: Timeline) -> tuple[Workload, Curves]:
    """A real session's work, with its compactions undone; and its curves as they happened."""
    points = [point for point in timeline.points if point.step.call.usage.input]
    if not points:
        raise InspectorError("The session has no call with a count of tokens.")
    fixed = sum(points[0].sections.get(section, 0) for section in FIXED)
    rounds, compactions, discarded = list[Round](), 0, 0
    for before, point in zip([None, *points], points, strict=False):
        usage = point.step.call.usage
        eras = timeline.chronicle.eras[before.step.era : point.step.era] if before else ()
        if before and any(era.end and era.end.cause is Cause.COMPACTION for era in eras):
            said, result, hit = before.step.call.usage.output, 0, 1.0
            compactions += 1
            discarded += max(0, before.tokens - point.tokens)
        else:
            grown = point.tokens - (before.tokens if before else fixed)
            result = max(0, min(grown, _results(point) - (_results(before) if before else 0)))
            said, hit = (
                grown - result,
                usage.cache_read / min(usage.input, (before or point).tokens),
            )
        rounds.append(Round(said, result, usage.output, _rates(point), hit))
    dollars = accumulate(point.step.dollars or 0.0 for point in points)
    curves = Curves(tuple(p.tokens for p in points), tuple(dollars), compactions, discarded)
    return Workload(fixed, tuple(rounds)), curves


def _results(point: Point) -> int:
    return sum(point.sections.get(s, 0) for s in (Section.RETRIEVED, Section.TOOL_RESULTS))


def _rates(point: Point) -> Rates:
    call = point.step.call
    day, usage = call.time.date() if call.time else None, call.usage
    rates = rates_of(call.model, day, usage.cache_write_1h > 0) or Rates()
    return rates if usage.cache_write else replace(rates, fresh=rates.plain)
