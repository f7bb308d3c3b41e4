"""What is worth interrupting the user for, while an agent works. Each thing is said once."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from inspector.core.clients.events import Cause
from inspector.core.findings.review import Review
from inspector.core.history.chronicle import Index
from inspector.core.history.losses import Fate, losses_of
from inspector.core.model import Call, Context, Kind, Section
from inspector.core.session import Session, Snapshot, measure
from inspector.core.settings import AlertSettings
from inspector.core.text import abbreviate, one_line, plural
from inspector.core.tokens.counter import guess_tokens
from inspector.core.tokens.forecast import calls_until_compaction
from inspector.core.tokens.ledger import Ledger

_RELIEF = 0.8  # a context that falls to this share of its size can come near compaction anew


class Alert(Struct, frozen=True):
    kind: str  # the name of its setting
    title: str
    message: str  # it can quote the session


class Alerter:
    """Give it each version of one session, from one thread at a time. It keeps none of them.

    In the first version, only what the session dates after `since` is news.
    """

    def __init__(self, settings: AlertSettings, since: datetime) -> None:
        self._settings, self._since = settings, since
        self._has_measured = self._has_reviewed = False
        self._said: set[object] = set()
        self._total = 0
        self._near_at = 0  # the total at which compaction was found to be near
        self._last_call: Call | None = None
        self._summaries: set[int] = set()

    def of_snapshot(self, session: Session, snapshot: Snapshot, is_working: bool) -> list[Alert]:
        alerts = [
            *self._lost_instructions(session, snapshot),
            *self._large_results(snapshot),
            *self._compaction_near(snapshot, is_working),
        ]
        self._has_measured = True
        return alerts

    def of_review(self, review: Review, context: Context) -> list[Alert]:
        recent = {item.id for item in context.items if self._is_recent(item.time)}
        # One that is dismissed is known already, should it be shown again.
        self._said.update(finding.id for finding in review.dismissed)
        alerts = [
            Alert("contradiction", "A new contradiction", finding.message)
            for finding in review.parts()
            if finding.kind == "contradiction"
            and self._is_first(finding.id)
            and (self._has_reviewed or recent.intersection(finding.items))
        ]
        self._has_reviewed = True
        return alerts if self._settings.contradiction else []

    def _is_recent(self, time: datetime | None) -> bool:
        return time is not None and time >= self._since

    def _is_first(self, key: object) -> bool:
        is_first = key not in self._said
        self._said.add(key)
        return is_first

    def _compaction_near(self, snapshot: Snapshot, is_working: bool) -> Iterator[Alert]:
        context, total, settings = snapshot.context, snapshot.budget.total, self._settings
        if total < self._near_at * _RELIEF:
            self._near_at = 0
        ceiling = context.limits.compacts_at or context.limits.window
        has_grown, self._total = self._has_measured and total > self._total, total
        if self._near_at or not ceiling or not (is_working or has_grown):
            return
        calls = calls_until_compaction(context, total)
        mark = settings.compaction_near and settings.compaction_near.within(ceiling)
        is_soon = calls is not None and settings.calls_left and calls <= settings.calls_left
        if is_soon or (mark and total >= mark):
            self._near_at = total
            when = f", about {plural(calls, 'call')} away" if calls else ""
            title, limit = (
                ("Compaction is near", "it compacts at")
                if context.limits.compacts_at
                else ("The window is nearly full", "the window is")
            )
            message = f"At {abbreviate(total)}; {limit} {abbreviate(ceiling)}{when}."
            yield Alert("compaction_near", title, message)

    def _large_results(self, snapshot: Snapshot) -> Iterator[Alert]:
        window, large = snapshot.context.limits.window, self._settings.large_result
        if not (limit := large and large.within(window)):
            return
        for item, size in zip(snapshot.context.items, snapshot.budget.sizes, strict=True):
            is_result = item.kind is Kind.RESULT and item.section is not Section.TOOLS
            is_large = is_result and size >= limit and self._is_first(item.id)
            if is_large and (self._has_measured or self._is_recent(item.time)):
                share = f", {size / window:.0%} of the window" if window else ""
                message = f"{one_line(item.label, 60)} took {abbreviate(size)} tokens{share}."
                yield Alert("large_result", "A large result", message)

    def _lost_instructions(self, session: Session, snapshot: Snapshot) -> Iterator[Alert]:
        context, seen = snapshot.context, self._last_call
        summaries = {hash((i.id, i.text)): i.time for i in context.items if i.kind is Kind.SUMMARY}
        if not summaries and not context.last_call and seen:
            return  # between a compaction and its summary, everything would seem lost
        has_new_summary = any(
            self._has_measured or self._is_recent(time)
            for key, time in summaries.items()
            if key not in self._summaries
        )
        anchors = [call for call in context.calls if call.is_anchor]
        has_moved_on = seen is not None and not any(_is_same(seen, call) for call in anchors)
        self._last_call, self._summaries = context.last_call, set(summaries)
        # Only then is it worth reading the whole file.
        is_suspect = self._settings.lost_instruction and (has_new_summary or has_moved_on)
        if is_suspect and (lost := self._lost_since(seen, session, snapshot)):
            count = "an instruction" if len(lost) == 1 else plural(len(lost), "instruction")
            more = f" and {len(lost) - 1:,} more" if lost[1:] else ""
            title = f"A compaction dropped {count}"
            yield Alert("lost_instruction", title, f"“{one_line(lost[0], 120)}”{more}")

    def _lost_since(self, seen: Call | None, session: Session, after: Snapshot) -> list[str]:
        chronicle = Index(session.transcript).whole()
        *past, present = chronicle.eras
        if not past or not (end := past[-1].end) or end.cause is not Cause.COMPACTION:
            return []
        earlier = (step.call for step in chronicle.steps[: past[-1].last])
        was_watched = seen is not None and any(_is_same(seen, call) for call in earlier)
        if not (was_watched or self._is_recent(end.time)) or not self._is_first(end.moment):
            return []
        before = measure(session.context_until(end.moment), Ledger(guess_tokens))
        first = chronicle.places(present, after.context).get(present.first + 1)
        words = losses_of(past[-1], before, after, first.start if first else None).words
        return [said.text for said in words if said.is_instruction and said.fate is Fate.LOST]


def _is_same(one: Call, other: Call) -> bool:
    """Some clients give a call no id, so it is also known by its figures."""
    return one.id == other.id or one.usage == other.usage
