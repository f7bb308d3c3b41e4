"""Every call with its sections, cost and cache, and what each compaction or rewind took."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from msgspec import Struct

from inspector.core.clients.events import Cause
from inspector.core.history.cache import Miss, misses_in
from inspector.core.history.chronicle import Chronicle, Era, Step
from inspector.core.history.eras import RUN, Reading, read_eras, read_in_processes
from inspector.core.history.losses import Losses
from inspector.core.history.sections import Sections, sections_of
from inspector.core.model import Finding
from inspector.core.session import Session, Snapshot
from inspector.core.tokens.ledger import has_fallen

_WORTH_PROCESSES = 1_500  # calls; each process has to load the vocabulary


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
    """Remembers the eras that have ended."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._readings: dict[Era, Reading] = {}

    def whole(
        self,
        chronicle: Chronicle,
        present: Snapshot,
        processes: int = 1,
        progress: Callable[[float], object] = lambda _: None,
    ) -> Timeline:
        """Several `processes` are for a program that has no other thread."""
        older = chronicle.eras[-3::-1]
        if processes > 1 and len(older) > RUN and len(chronicle.steps) > _WORTH_PROCESSES:
            found = read_in_processes(self._session, chronicle, older, processes)
            for reading in found:
                self._readings[reading.losses.era] = reading
                progress(len(self._readings) / len(chronicle.eras))
        for _ in self.read(chronicle, present):
            progress(len(self._readings) / len(chronicle.eras))
        return self.timeline(chronicle, present)

    def read(self, chronicle: Chronicle, present: Snapshot) -> Iterator[None]:
        """Newest first. It pauses after each era, so that the caller can draw or give up."""
        settled = {era for era, reading in self._readings.items() if reading.is_settled}
        eras = [era for era in chronicle.eras[-2::-1] if era not in settled]
        for reading in read_eras(self._session, chronicle, eras, present):
            self._readings[reading.losses.era] = reading
            yield

    def timeline(self, chronicle: Chronicle, present: Snapshot) -> Timeline:
        """With as much as has been read."""
        *past, now = chronicle.eras
        read = [self._readings[era] for era in past if era in self._readings]
        sections = sections_of(chronicle, now, present)
        for reading in read:
            sections |= reading.sections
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
        losses = tuple(reading.losses for reading in read if reading.losses.is_worth_showing)
        entered, start = dict[str, int](), 0
        for number, call in chronicle.places(now, present.context).items():
            entered |= {item.id: number for item in present.context.items[start : call.start]}
            start = call.start
        return Timeline(chronicle, points, losses, entered, (len(read) + 1) / (len(past) + 1))


def _fall(chronicle: Chronicle, before: Step, step: Step) -> int:
    era = chronicle.eras[step.era]
    may_be_for_summary = step.number == era.last and era.end and era.end.cause is Cause.COMPACTION
    is_explained = before.era != step.era or step.changes or may_be_for_summary
    if is_explained or not has_fallen(before.call, step.call):
        return 0
    return before.call.usage.input - step.call.usage.input
