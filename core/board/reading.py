"""Measuring one session for the board, as `report` does."""

import time
from itertools import pairwise
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.board.figures import Figures
from inspector.core.board.rows import Details
from inspector.core.clients.base import Client
from inspector.core.findings.review import Review, Reviewer
from inspector.core.model import Context, Item, Kind, Severity, Source
from inspector.core.session import Session, Snapshot
from inspector.core.settings import Settings
from inspector.core.tokens.forecast import calls_until_compaction

_RECENT_CALLS = 20
_FINDINGS_KEPT = 4
_AWAITING = (Kind.PROMPT, Kind.THINKING, Kind.CALL, Kind.RESULT)


def last_move(context: Context, client: Client) -> Item | None:
    """The last thing said or done. A client can name the notices that end a turn."""
    endings: tuple[str, ...] = getattr(client, "turn_endings", ())
    for item in reversed(context.items):
        is_ending = item.kind is Kind.NOTICE and item.text.lstrip().startswith(endings)
        if is_ending or item.kind in (*_AWAITING, Kind.REPLY, Kind.SUMMARY):
            return item
    return None


def figures_of(snapshot: Snapshot, client: Client, review: Review | None = None) -> Figures:
    context, budget, last = snapshot.context, snapshot.budget, last_move(snapshot.context, client)
    inputs = [call.usage.input for call in context.calls[-_RECENT_CALLS:] if call.is_anchor]
    findings = review.findings if review else ()
    return Figures(
        total=budget.total,
        sections=dict(budget.sections),
        window=context.limits.window,
        compacts_at=context.limits.compacts_at,
        is_window_guessed=context.limits.guessed,
        steps=tuple(max(0, after - before) for before, after in pairwise(inputs)),
        calls_left=calls_until_compaction(context, budget.total),
        findings=len(findings) if review else None,
        serious=sum(finding.severity is Severity.HIGH for finding in findings),
        is_mid_turn=last is not None and last.kind in _AWAITING,
        updated=context.updated.timestamp() if context.updated else None,
        is_anchored=context.last_call is not None,
        checked=time.time(),
    )


class Reading(Struct, frozen=True, eq=False):
    snapshot: Snapshot
    review: Review
    figures: Figures
    details: Details


class Reader:
    """Kept open, it reads and reviews only what is new."""

    def __init__(
        self,
        source: Source,
        settings: Settings,
        project: Path | None = None,
        window: int | None = None,
    ) -> None:
        self.session = Session(source, project, window, settings)
        self._reviewer, self._workspace = Reviewer(settings), self.session.new_workspace()
        self._snapshot: Snapshot | None = None

    def catch_up(self, with_project: bool = True) -> bool:
        """Returns whether anything has changed. Looking at the project can mean asking git."""
        if self.session.refresh():
            self._snapshot = None
        return (with_project and self._workspace.has_changed()) or self._snapshot is None

    def read(self) -> Reading:
        """As of the last `catch_up`."""
        session = self.session
        snapshot = self._snapshot = self._snapshot or session.snapshot()
        if snapshot.context.folder != self._workspace.folder:
            self._workspace = session.new_workspace()
        review = self._reviewer.review(snapshot, self._workspace)
        last = last_move(snapshot.context, session.client)
        first = (replace(f, evidence=(), parts=()) for f in review.findings[:_FINDINGS_KEPT])
        details = Details(snapshot.context.model, last.label if last else "", tuple(first))
        return Reading(snapshot, review, figures_of(snapshot, session.client, review), details)
