"""The agent's own compaction: the mildest step that makes real room."""

import logging
import math
from collections.abc import Mapping
from contextlib import suppress
from itertools import groupby, product

from msgspec.structs import replace

from inspector.core.editing import strategies
from inspector.core.editing.compaction import KEPT_ROUNDS, Terms
from inspector.core.editing.operations import Workbench
from inspector.core.editing.outcome import Outcome, outcome_of
from inspector.core.editing.plan import Operation, Plan
from inspector.core.editing.summary import CAP
from inspector.core.errors import InspectorError
from inspector.core.library.summaries import Summarizer, account_of, thinned
from inspector.core.library.values import sendable
from inspector.core.model import Kind, Section
from inspector.core.session import Snapshot

_FIXED = (Section.SYSTEM, Section.TOOLS, Section.MEMORY, Section.USER, Section.UNLOGGED)
# Shares of the room that the fixed sections leave. Each step breaks the cache, so it has to last.
_ENOUGH, _FOR_SUMMARY, _FOR_DOCUMENTS = 0.7, 0.12, 0.25
_SMALLEST_CAP = 200


class Compactor:
    def __init__(
        self,
        snapshot: Snapshot,
        ceiling: int,
        pins: tuple[str, ...],
        priorities: Mapping[str, float],
        summarizer: Summarizer | None,
    ) -> None:
        """`priorities` are those of the documents, by item."""
        self._snapshot, self._bench, self._plan = snapshot, Workbench(snapshot), Plan(pins=pins)
        self._priorities, self._summarizer = priorities, summarizer
        fixed = sum(snapshot.budget.sections[section] for section in _FIXED)
        self._room = max(0, ceiling - fixed)
        self._goal = fixed + round(self._room * _ENOUGH)
        self._cap = max(_SMALLEST_CAP, min(CAP, round(self._room * _FOR_SUMMARY)))

    def to_fit(self) -> Outcome | None:
        """The least that it can reach, if that is not enough."""
        micro = None
        with suppress(InspectorError):
            micro = self._outcome(strategies.compact(self._plan, self._bench, "micro"))
        if micro and micro.after.budget.total <= self._goal:
            return micro
        best = self.summarised() or micro
        if best and best.after.budget.total <= self._goal:
            return best
        plan = self._shrunk(best)
        return self._outcome(plan) if plan else None

    def summarised(self) -> Outcome | None:
        outcome = None
        for rounds in (KEPT_ROUNDS, 1):
            with suppress(InspectorError):  # there are no rounds before these
                outcome = self._outcome(self._summary(rounds))
                if outcome.after.budget.total + self._cap * bool(self._summarizer) <= self._goal:
                    break
        if outcome and outcome.saved <= 0:
            return None
        return (
            self._with_account(outcome, self._summarizer)
            if outcome and self._summarizer
            else outcome
        )

    def _outcome(self, plan: Plan) -> Outcome:
        return outcome_of(plan, self._snapshot)

    def _summary(self, rounds: int) -> Plan:
        terms = Terms(rounds, self._cap)
        plan = strategies.compact(self._plan, self._bench, "summary", terms=terms)
        assert plan.compaction
        first_kept = plan.compaction.first_kept_call
        cut = next(call.start for call in self._snapshot.context.calls if call.id == first_kept)
        carried = plan.compaction.carried | self._best_documents(cut)
        plan = replace(plan, compaction=replace(plan.compaction, carried=carried))
        return plan.with_summary(
            thinned(plan.compaction.summary if plan.compaction else "", self._cap)
        )

    def _best_documents(self, cut: int) -> set[str]:
        items = reversed(self._snapshot.context.items[:cut])
        wanted = [i.id for i in items if self._priorities.get(i.id, 0) > 0 and not i.evicted]
        kept, room = set(), self._room * _FOR_DOCUMENTS
        for key in sorted(wanted, key=lambda key: -self._priorities[key]):
            if (size := self._snapshot.size_by_id[key]) <= room:
                kept.add(key)
                room -= size
        return kept

    def _with_account(self, outcome: Outcome, summarizer: Summarizer) -> Outcome:
        assert outcome.plan.compaction
        gone = [item for item in self._snapshot.context.items if item.id in outcome.removed]
        try:
            account = sendable(account_of(gone, summarizer, self._cap))
        except Exception:  # a model that is down must not end the agent's run
            message = "The summarizer failed, so the offline summary stands alone."
            logging.getLogger("inspector").warning(message, exc_info=True)
            return outcome
        summary = f"{outcome.plan.compaction.summary}\n\n{account}"
        return self._outcome(outcome.plan.with_summary(summary))

    def _shrunk(self, outcome: Outcome | None) -> Plan:
        """The last resort: the results and documents that are left, the least important first."""
        plan, now = (outcome.plan, outcome.after) if outcome else (self._plan, self._snapshot)
        excess, sizes = now.budget.total - self._goal, dict(now.size_by_id)
        last = now.context.calls[-1].end if now.context.calls else len(now.context.items)
        # A model that loses the results that it has yet to see only asks for them again.
        unseen = {i.id: math.inf for i in now.context.items[last:] if i.kind is Kind.RESULT}
        ranks = {i.id: 0.0 for i in now.context.items if i.kind is Kind.RESULT}
        ranks |= {**self._priorities, **unseen}
        items = [item for item in now.context.items if item.id in ranks]
        items.sort(key=lambda item: (ranks[item.id], -sizes[item.id]))
        for _, equals in groupby(items, key=lambda item: ranks[item.id]):
            for operation, item in product((Operation.TRIM, Operation.EVICT), equals):
                if excess <= 0 or item.evicted:
                    continue
                with suppress(InspectorError):  # it is pinned, or would be no smaller
                    plan = self._bench.apply(plan, operation, [item.id])
                    size = now.estimate(replace(item, text=plan.stubs[item.id], images=()))
                    excess, sizes[item.id] = excess - sizes[item.id] + size, size
        return plan
