"""Reaching a size by the steps that do the least harm."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

from inspector.core.editing import compaction
from inspector.core.editing.compaction import Terms
from inspector.core.editing.operations import Workbench
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Operation, Plan
from inspector.core.editing.roles import Role, names_in
from inspector.core.errors import InspectorError
from inspector.core.model import Item, Kind

_WAYS = (Operation.EXTRACT, Operation.NARROW, Operation.TRIM, Operation.EVICT)
_CUTS = 8  # places at which a summary is tried
_TRIES = 4
_RECENCY = 12  # rounds at which an item counts for half as much as a new one
_SMALLEST_SAVING = 30


@dataclass(frozen=True, slots=True)
class _Step:
    """From one form of an item to a smaller one."""

    item: Item
    change: tuple[Operation, str]
    saving: int
    harm: float


class Fitting:
    def __init__(self, plan: Plan, bench: Workbench, terms: Terms) -> None:
        self._plan, self._bench, self._terms = replace(plan, compaction=None), bench, terms
        self._sizes, self._roles = bench.snapshot.size_by_id, bench.roles
        self._names = {key: names_in(item.text) for key, item in bench.items.items()}
        self._holders = Counter(name for names in self._names.values() for name in names)
        self._worth = {key: self._worth_of(item) for key, item in bench.items.items()}
        steps = (s for item in compaction.changeable(plan, bench) for s in self._steps_of(item))
        self._steps = sorted(steps, key=lambda step: step.harm / step.saving)
        self._bases = list(self._summaries())

    def plan(self, target: int) -> tuple[Plan, int]:
        """With its size, which is the least there is if the target is out of reach."""
        snapshot, aim = self._bench.snapshot, target
        for _ in range(_TRIES):
            drafts = (self._draft(*base, aim) for base in self._bases)
            *_, plan = min(drafts, key=lambda draft: draft[:2])
            size = outcome_of(plan, snapshot).after.budget.total if plan else snapshot.budget.total
            if size <= target:
                break
            aim -= size - target + target // 200
        return plan, size

    def _worth_of(self, item: Item) -> float:
        """The harm in losing all of it."""
        age, role = self._roles.age(item), self._roles.of(item)
        return role.value * self._sizes[item.id] * (0.3 + _RECENCY / (_RECENCY + age))

    def _information(self, item: Item, names: set[str]) -> float:
        """Names weigh more if few other items have them, and if the conversation took them up."""
        place, mentions = self._roles.places[item.id], self._roles.last_mentions
        return sum((3 if mentions.get(n, -1) > place else 1) / self._holders[n] for n in names)

    def _steps_of(self, item: Item) -> Iterator[_Step]:
        own = self._names[item.id]
        whole, forms = self._information(item, own) or 1, []
        for change in compaction.options(self._bench, item, _WAYS):
            saving = self._bench.saving(item, change[1])
            lost = self._information(item, own - names_in(change[1])) / whole
            # Extracting and narrowing choose what stays, and trimming does not.
            blindness = {Operation.EVICT: 1.0, Operation.TRIM: 0.8}.get(change[0], 0.4)
            share = blindness * (lost + saving / max(1, self._sizes[item.id])) / 2
            forms.append(_Step(item, change, saving, self._worth[item.id] * share))
        # Each next form is the one that saves most cheaply, so an item's steps come in order.
        path = [_Step(item, (Operation.EVICT, ""), 0, 0.0)]
        while smaller := [
            form for form in forms if form.saving > path[-1].saving + _SMALLEST_SAVING
        ]:
            last = path[-1]
            path.append(min(smaller, key=lambda f: (f.harm - last.harm) / (f.saving - last.saving)))
        for before, form in pairwise(path):
            yield replace(form, saving=form.saving - before.saving, harm=form.harm - before.harm)

    def _summaries(self) -> Iterator[tuple[Plan, int, float]]:
        """Plans to start from, each with the age from which it has summarised, and its harm."""
        rounds, keep = len(compaction.rounds_of(self._bench)), self._terms.keep
        yield self._plan, len(self._sizes), 0.0
        depths = {keep + (rounds - keep) * n // _CUTS for n in range(_CUTS)} | {keep, 1}
        for depth in sorted((depth for depth in depths if 0 < depth < rounds), reverse=True):
            with suppress(InspectorError):
                plan = compaction.summary(self._plan, self._bench, replace(self._terms, keep=depth))
                harms = (
                    self._worth[i.id]
                    for i in compaction.replaced_by(plan, self._bench)
                    if self._is_lost(i)
                )
                yield plan, depth, sum(harms)

    def _is_lost(self, item: Item) -> bool:
        return self._roles.of(item) is not Role.USERS_WORDS

    def _draft(self, plan: Plan, depth: int, harm: float, aim: int) -> tuple[int, float, Plan]:
        """With how far it falls short, and its harm."""
        bench, gone = self._bench, {item.id for item in compaction.replaced_by(plan, self._bench)}
        saved = sum(self._sizes[key] for key in gone)
        saved -= bench.snapshot.count(plan.compaction.summary) if plan.compaction else 0
        saved += sum(
            bench.saving(bench.items[k], t) for k, t in plan.stubs.items() if k not in gone
        )
        # Thinking goes by itself from the first change on, and that is nearly always early.
        thinking = {k for k, i in bench.items.items() if i.kind is Kind.THINKING} - gone
        if plan.compaction:
            saved += sum(self._sizes[key] for key in thinking)
            harm += sum(self._worth[key] for key in thinking)
            gone |= thinking
        needed, changes = bench.snapshot.budget.total - aim - saved, {}
        steps = [step for step in self._steps if step.item.id not in gone]
        steps.sort(key=lambda step: self._roles.age(step.item) < self._terms.keep)
        touches_recent = depth < self._terms.keep
        for step in steps:
            if needed <= 0:
                break
            changes[step.item.id] = step.change
            needed, harm = needed - step.saving, harm + step.harm
            touches_recent |= self._roles.age(step.item) < self._terms.keep
        # The last rounds give way only if nothing else will do.
        harm += sum(self._worth.values()) if touches_recent else 0
        return max(0, needed), harm if plan or changes else inf, plan.changing(changes)
