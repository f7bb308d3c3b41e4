"""The plan that the user is building for a session, with its history."""

import asyncio
from collections.abc import Callable

from inspector.core.editing.outcome import Outcome, cache_price, outcome_of
from inspector.core.editing.plan import Plan
from inspector.core.session import Snapshot


class Planning:
    def __init__(self) -> None:
        self._plans = [Plan()]

    @property
    def plan(self) -> Plan:
        return self._plans[-1]

    @property
    def can_undo(self) -> bool:
        return len(self._plans) > 1

    def change(self, change: Callable[[Plan, Snapshot], Plan], snapshot: Snapshot) -> bool:
        """Returns whether the plan is another now."""
        plan = change(self.plan, snapshot)
        if is_new := plan != self.plan:
            self._plans.append(plan)
        return is_new

    def undo(self) -> None:
        self._plans.pop()

    def catch_up(self, snapshot: Snapshot) -> bool:
        """Returns whether the session has overtaken part of the plan."""
        before, self._plans[-1] = self.plan, self.plan.within(snapshot.context)
        return before != self.plan

    async def work_out(self, snapshot: Snapshot) -> tuple[Outcome | None, tuple[float, int] | None]:
        """The outcome, and the price of the broken cache."""
        outcome = await asyncio.to_thread(outcome_of, self.plan, snapshot) if self.plan else None
        return outcome, await asyncio.to_thread(cache_price, outcome) if outcome else None
