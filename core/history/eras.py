"""What the timeline keeps of an era that has ended. Reading one costs as much as a report."""

import signal
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.history.chronicle import Chronicle, Era
from inspector.core.history.losses import Losses, losses_of
from inspector.core.history.sections import Sections, sections_of
from inspector.core.model import Source
from inspector.core.session import Session, Snapshot, measure
from inspector.core.tokens.ledger import Ledger

RUN = 12  # eras for each task of a process; each task reads one more


class Reading(Struct, frozen=True):
    sections: Mapping[int, Sections]  # by call
    losses: Losses
    is_settled: bool  # else the next call may still bring memory back


def read_eras(
    session: Session, chronicle: Chronicle, eras: Sequence[Era], present: Snapshot | None = None
) -> Iterator[Reading]:
    """In the order given, which is quickest newest first. It holds two eras at a time."""

    def snapshot_of(era: Era) -> Snapshot:
        if era.end:
            return measure(session.context_until(era.end.moment), Ledger())
        assert present
        return present

    held: dict[int, Snapshot] = {}
    for era in eras:
        following = chronicle.eras[era.number + 1]
        after, before = held.get(following.number) or snapshot_of(following), snapshot_of(era)
        held = {era.number: before}
        first = chronicle.places(following, after.context).get(following.first + 1)
        losses = losses_of(era, before, after, first.start if first else None)
        yield Reading(sections_of(chronicle, era, before), losses, bool(following.end or first))


def read_in_processes(
    session: Session, chronicle: Chronicle, eras: Sequence[Era], processes: int
) -> Iterator[Reading]:
    """For a program with no other thread, and eras that are not next to the present."""
    from concurrent.futures import ProcessPoolExecutor

    shared = session.source, session.project, replace(chronicle, subagents=tuple)
    pool = ProcessPoolExecutor(processes, initializer=_start_process, initargs=shared)
    try:
        cuts = pairwise((*range(0, len(eras), RUN), len(eras)))
        for readings in pool.map(_read_run, [eras[start:end] for start, end in cuts]):
            yield from readings
    finally:
        pool.shutdown(cancel_futures=True)


_shared: tuple[Session, Chronicle]


def _start_process(source: Source, project: Path | None, chronicle: Chronicle) -> None:
    global _shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers it
    _shared = Session(source, project), chronicle


def _read_run(eras: Sequence[Era]) -> list[Reading]:
    return list(read_eras(*_shared, eras))
