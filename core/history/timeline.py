"""Every call with its sections, cost and cache, and what each compaction or rewind took."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from msgspec import Struct

from inspector.core.clients.events import Cause
from inspector.core.history.cache import Miss, misses_in
from inspector.core.history.chronicle import Chronicle, Era, Step
from inspector.core.history.losses import Losses, losses_of
from inspector.core.model import Fidelity, Finding, Kind, Section
from inspector.core.session import Session, Snapshot, measure
from inspector.core.tokens.ledger import Ledger, has_fallen, spread

Sections = Mapping[Section, int]


class Point(Struct, frozen=True):
    step: Step
    sections: Sections  # empty until its era has been read
    miss: Miss | None
    fall: int  # tokens that left the input with nothing in the file to say why

    @property
    def tokens(self) -> int:
        """An estimate for a call that reported none."""
        return self.step.call.usage.input or sum(self.sections.values())

    @property
    def hit_rate(self) -> float | None:
        usage = self.step.call.usage
        return usage.cache_read / usage.input if usage.input else None


class Timeline(Struct, frozen=True, eq=False):
    chronicle: Chronicle
    points: tuple[Point, ...]
    losses: tuple[Losses, ...]
    entered: Mapping[str, int]  # the call that each item of the present context first went to
    progress: float  # the share of the eras that have been read

    @property
    def hit_rate(self) -> float | None:
        usages = [point.step.call.usage for point in self.points]
        total = sum(usage.input for usage in usages)
        return sum(usage.cache_read for usage in usages) / total if total else None

    def findings_by_call(self, findings: Iterable[Finding]) -> dict[int, list[Finding]]:
        """Each is put at the call that was first sent the newest of its items."""
        found: dict[int, list[Finding]] = {}
        for finding in findings:
            if number := max((self.entered.get(item, 0) for item in finding.items), default=0):
                found.setdefault(number, []).append(finding)
        return found


class TimelineReader:
    """Holds two eras at a time, and remembers the little that it needs of those that have ended."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._sections: dict[Era, dict[int, Sections]] = {}
        self._losses: dict[Era, Losses] = {}
        self._settled: set[Era] = set()

    def whole(self, chronicle: Chronicle, present: Snapshot) -> Timeline:
        for _ in self.read(chronicle, present):
            pass
        return self.timeline(chronicle, present)

    def read(self, chronicle: Chronicle, present: Snapshot) -> Iterator[None]:
        """Newest first. It pauses after each era, so that the caller can draw or give up."""
        later: Snapshot | None = present
        for following, era in pairwise(reversed(chronicle.eras)):
            if era in self._settled:
                later = None
                continue
            after, later = later or self._snapshot(following), self._snapshot(era)
            first = chronicle.places(following, after.context).get(following.first + 1)
            self._losses[era] = losses_of(era, later, after, first.start if first else None)
            self._sections[era] = _sections_of(chronicle, era, later)
            if following.end or first:  # else the next call may still bring memory back
                self._settled.add(era)
            yield

    def timeline(self, chronicle: Chronicle, present: Snapshot) -> Timeline:
        """With as much as has been read."""
        *past, now = chronicle.eras
        sections = _sections_of(chronicle, now, present)
        for era in past:
            sections |= self._sections.get(era, {})
        misses, steps = misses_in(chronicle), chronicle.steps
        points = tuple(
            Point(
                step,
                sections.get(step.number, {}),
                misses.get(step.number),
                _fall(chronicle, before, step),
            )
            for before, step in zip((*steps[:1], *steps), steps, strict=False)
        )
        read = [self._losses[era] for era in past if era in self._losses]
        losses = tuple(loss for loss in read if loss.is_worth_showing)
        entered, start = dict[str, int](), 0
        for number, call in chronicle.places(now, present.context).items():
            entered |= {item.id: number for item in present.context.items[start : call.start]}
            start = call.start
        return Timeline(chronicle, points, losses, entered, (len(read) + 1) / (len(past) + 1))

    def _snapshot(self, era: Era) -> Snapshot:
        assert era.end
        return measure(self._session.context_until(era.end.moment), Ledger())


def _fall(chronicle: Chronicle, before: Step, step: Step) -> int:
    era = chronicle.eras[step.era]
    may_be_for_summary = step.number == era.last and era.end and era.end.cause is Cause.COMPACTION
    is_explained = before.era != step.era or step.changes or may_be_for_summary
    if is_explained or not has_fallen(before.call, step.call):
        return 0
    return before.call.usage.input - step.call.usage.input


def _sections_of(chronicle: Chronicle, era: Era, snapshot: Snapshot) -> dict[int, Sections]:
    context, budget = snapshot.context, snapshot.budget
    places = chronicle.places(era, context)
    held, found = dict.fromkeys(Section, 0), dict[int, Sections]()
    held[Section.UNLOGGED], start, is_prompting = budget.opening_gap, 0, False
    for step in chronicle.steps[era.first : era.last]:
        # A call for a summary ends its era, and has no place in the context.
        call, unplaced = places.get(step.number), len(budget.sizes) * (step.number == era.last)
        end = max(start, call.start if call else unplaced)
        for item, size in zip(context.items[start:end], budget.sizes[start:end], strict=True):
            section = Section.UNLOGGED if item.fidelity is Fidelity.INFERRED else item.section
            if item.kind is Kind.PROMPT:
                if not is_prompting:  # the prompt before it is history now
                    held[Section.HISTORY] += held[Section.USER]
                    held[Section.USER] = 0
                section = Section.USER
            held[section] += size
            is_prompting = section is Section.USER
        held[Section.UNLOGGED] += budget.gaps.get(call.id, 0) if call else 0
        found[step.number], start = _adding_up(held, step.call.usage.input), end
    return found


def _adding_up(held: Sections, total: int) -> Sections:
    """What a call counted beyond the items, as they are now, has since been cleared."""
    surplus = total - sum(held.values())
    if not total or not surplus:
        return dict(held)
    if surplus < 0:
        return dict(zip(held, spread(total, list(held.values())), strict=True))
    results = [Section.RETRIEVED, Section.TOOL_RESULTS]
    receivers = [section for section in results if held[section]] or [Section.UNLOGGED]
    shares = spread(surplus, [held[section] for section in receivers])
    return {**held, **{s: held[s] + share for s, share in zip(receivers, shares, strict=True)}}
