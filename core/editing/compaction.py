"""Compacting: the last rounds stay whole, and what came before shrinks."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

from inspector.core.editing.eviction import obstacle, stub_for
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Compaction, Plan
from inspector.core.editing.summary import summarise
from inspector.core.errors import InspectorError
from inspector.core.facts import MemoryFile, UserWords
from inspector.core.model import Call, Item, Kind, Section, facts_of
from inspector.core.session import Snapshot
from inspector.core.text import plural

KEPT_ROUNDS = 3

_STANDING = (Section.SYSTEM, Section.TOOLS, Section.MEMORY, Section.USER)


def compact(plan: Plan, snapshot: Snapshot, rounds: int = KEPT_ROUNDS) -> Plan:
    """Replace all before the last `rounds` with a summary. Memory and the current prompt stay."""
    context = snapshot.context
    first_kept = _first_kept(snapshot, rounds)
    old = context.items[: first_kept.start]
    carried = _standing(old)
    replaced = [item for item in old if item.id not in carried]
    if not any(item.kind in (Kind.REPLY, Kind.CALL, Kind.SUMMARY) for item in replaced):
        raise InspectorError(
            f"There is nothing to compact before the last {plural(rounds, 'round')}."
        )
    summary = summarise(replaced, context.folder, frozenset(plan.stubs))
    return replace(
        plan, compaction=Compaction(first_kept.id, summary, carried, snapshot.budget.total)
    )


def clear_results(plan: Plan, snapshot: Snapshot, rounds: int = KEPT_ROUNDS) -> Plan:
    """Evict the tool results before the last `rounds`, and nothing else."""
    old = snapshot.context.items[: _first_kept(snapshot, rounds).start]
    stubs = {
        item.id: stub_for(item, size)
        for item, size in zip(old, snapshot.budget.sizes, strict=False)
        if item.kind is Kind.RESULT
        and item.section is not Section.TOOLS
        and not any(facts_of([item], UserWords))
        and not obstacle(snapshot, item, size)
    }
    if not stubs:
        raise InspectorError(
            f"No result before the last {plural(rounds, 'round')} is worth evicting."
        )
    return replace(plan, stubs={**plan.stubs, **stubs})


def fit(shrink: Callable[[Plan, Snapshot, int], Plan], snapshot: Snapshot, target: int) -> Plan:
    """The plan that keeps the most rounds whole and still comes to `target` tokens or fewer."""
    if snapshot.budget.total <= target:
        raise InspectorError(f"The context is {snapshot.budget.total:,} tokens, within {target:,}.")
    smallest = outcome_of(shrink(Plan(), snapshot, 1), snapshot).after.budget
    if smallest.total > target:
        fixed = sum(smallest.sections[section] for section in (*_STANDING, Section.UNLOGGED))
        raise InspectorError(
            f"The least that this strategy reaches is {smallest.total:,} tokens, of which "
            f"{fixed:,} are the system prompt, tools, memory, current prompt and unlogged text."
        )

    def is_too_large(rounds: int) -> bool:
        try:
            return (
                outcome_of(shrink(Plan(), snapshot, rounds), snapshot).after.budget.total > target
            )
        except InspectorError:  # so many rounds are kept that nothing changes
            return True

    most = bisect_left(range(1, len(snapshot.context.calls) + 1), True, key=is_too_large)
    return shrink(Plan(), snapshot, max(1, most))


def _first_kept(snapshot: Snapshot, rounds: int) -> Call:
    calls = [
        call for call in snapshot.context.calls if not call.carried_over and call.end > call.start
    ]
    if not calls:
        raise InspectorError("There is nothing to compact: this context has had no reply yet.")
    return calls[-rounds:][0]


def _standing(items: tuple[Item, ...]) -> frozenset[str]:
    """What the client does not send twice, so that a summary has to keep it."""
    newest: dict[object, str] = {}
    for item in items:
        if item.kind is Kind.RESULT:
            continue
        memory = next(facts_of([item], MemoryFile), None)
        if item.is_standing:
            newest[item.label] = item.id
        elif item.section in _STANDING:
            newest[memory[1].path if memory else (item.section, item.text)] = item.id
    return frozenset(newest.values())
