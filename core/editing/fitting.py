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
from inspector.core.editing.roles import Role
from inspector.core.errors import InspectorError
from inspector.core.model import Item, Kind, Section

_WAYS = (Operation.EXTRACT, Operation.NARROW, Operation.OUTLINE, Operation.TRIM, Operation.EVICT)
# Extracting and narrowing choose what stays, so what they cut is worth less.
_BLINDNESS = {Operation.EXTRACT: 0.4, Operation.NARROW: 0.4, Operation.TRIM: 0.8}
_CUTS = 8  # places at which a summary is tried
_TRIES, _CLOSE_ENOUGH = 3, 0.97
_LEAN_CAP = 1_000  # for a target that leaves no room for a full summary
_SMALLEST_SAVING = 30
_LOST_TO_A_SUMMARY = 0.8  # of an item's worth; its conclusions and names stay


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
        self._names = {key: self._roles.worth_of_names(item) for key, item in bench.items.items()}
        self._holders = Counter(name for names in self._names.values() for name in names)
        self._worth = {k: self._roles.weight(i) * self._sizes[k] for k, i in bench.items.items()}
        steps = (s for item in compaction.changeable(plan, bench) for s in self._steps_of(item))
        self._steps = sorted(steps, key=lambda step: step.harm / step.saving)
        self._bases = list(self._summaries())

    def plan(self, target: int) -> tuple[Plan, int]:
        """With its size, which is the least there is if the target is out of reach."""
        aim, tried = target, list[tuple[int, float, int, Plan]]()
        for _ in range(_TRIES):  # a draft's size is only estimated, so the aim is corrected
            size, harm, plan = self._best(aim)
            tried.append((max(0, size - target), harm, size, plan))
            if target * _CLOSE_ENOUGH <= size <= target:
                break
            aim += target - size - target // 200
        if all(excess for excess, *_ in tried):
            size, harm, plan = self._best(0)
            tried.append((max(0, size - target), harm, size, plan))
        *_, size, plan = min(tried, key=lambda attempt: attempt[:2])
        return plan, size

    def _best(self, aim: int) -> tuple[int, float, Plan]:
        snapshot, drafts = self._bench.snapshot, (self._draft(*base, aim) for base in self._bases)
        _, harm, plan = min(drafts, key=lambda draft: draft[:2])
        return (outcome_of(plan, snapshot).after if plan else snapshot).budget.total, harm, plan

    def _information(self, item: Item, left: str = "") -> float:
        """That of the names which `left` lacks. A name that other items have counts for less."""
        names = self._names[item.id].items()
        return sum(worth / self._holders[name] for name, worth in names if name not in left)

    def _steps_of(self, item: Item) -> Iterator[_Step]:
        whole, forms = self._information(item), []
        for change in compaction.options(self._bench, item, _WAYS):
            saving = self._bench.saving(item, change[1])
            cut = saving / max(1, self._sizes[item.id])
            lost = self._information(item, change[1]) / whole if whole else cut
            share = (lost + cut * _BLINDNESS.get(change[0], 1.0)) / 2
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
        depths = {keep + (rounds - keep) * n * n // _CUTS**2 for n in range(_CUTS)} | {keep, 1}
        shapes = [replace(self._terms, keep=depth) for depth in sorted(depths, reverse=True)]
        shapes += [Terms(depth, min(self._terms.cap, _LEAN_CAP)) for depth in (keep, 1)]
        for terms in (terms for terms in shapes if 0 < terms.keep < rounds):
            with suppress(InspectorError):
                plan = compaction.summary(self._plan, self._bench, terms)
                lost = filter(self._is_lost, compaction.replaced_by(plan, self._bench))
                share = _LOST_TO_A_SUMMARY if terms.cap == self._terms.cap else 1
                yield plan, terms.keep, sum(self._worth[item.id] for item in lost) * share

    def _is_lost(self, item: Item) -> bool:
        return self._roles.of(item) is not Role.USERS_WORDS

    def _draft(self, plan: Plan, depth: int, harm: float, aim: int) -> tuple[int, float, Plan]:
        """With how far it falls short, and its harm."""
        bench, gone = self._bench, {item.id for item in compaction.replaced_by(plan, self._bench)}
        saved = sum(self._sizes[key] for key in gone)
        if plan.compaction:
            text = plan.compaction.summary
            saved -= bench.snapshot.estimate(Item("", Kind.SUMMARY, Section.HISTORY, "", text))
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
