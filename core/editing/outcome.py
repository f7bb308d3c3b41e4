"""What a plan would do, worked out with the same code that shows the real context."""

from dataclasses import dataclass, replace

from inspector.core.editing.plan import Plan
from inspector.core.model import Context, Usage
from inspector.core.session import Snapshot, measure
from inspector.core.tokens.ledger import Ledger
from inspector.core.tokens.prices import cost


@dataclass(frozen=True, slots=True, eq=False)
class Outcome:
    plan: Plan
    before: Snapshot
    after: Snapshot
    usage: dict[str, Usage]  # what the calls after the first change would have reported
    removed: frozenset[str]  # the items that go, or become stubs
    cached: int  # tokens before the first change, which the provider's cache still serves

    @property
    def saved(self) -> int:
        return self.before.budget.total - self.after.budget.total

    @property
    def recached(self) -> int:
        return max(0, self.after.budget.total - self.cached)


def outcome_of(plan: Plan, before: Snapshot) -> Outcome:
    editor = before.context.conversation.editor()
    draft = editor.edited(plan, {})
    originals = {item.id: item for item in before.context.items}
    known = before.size_by_id
    same = {
        new.id for new in draft.items if new.id in originals and originals[new.id].text == new.text
    }
    sizes = [known[item.id] if item.id in same else before.estimate(item) for item in draft.items]
    pairs = zip(before.context.items, draft.items, strict=False)
    prefix = next(
        (at for at, (old, new) in enumerate(pairs) if old.id != new.id or new.id not in same),
        len(sizes),
    )
    usage = _usage_after(draft, sizes, prefix, before, is_compacted=plan.compaction is not None)
    edited = replace(editor.edited(plan, usage), limits=before.context.limits)
    after = measure(edited, Ledger(before.count))
    cached = sum(sizes[:prefix]) + before.budget.opening_gap
    return Outcome(plan, before, after, usage, frozenset(originals.keys() - same), cached)


def _usage_after(
    draft: Context, sizes: list[int], prefix: int, before: Snapshot, is_compacted: bool
) -> dict[str, Usage]:
    """Items that stay keep their measured size, so before and after are by one method."""
    usage = {}
    total, counted = before.budget.opening_gap, 0
    for number, call in enumerate(call for call in draft.calls if call.is_anchor):
        total += sum(sizes[counted : call.start])
        if number or not is_compacted:  # a step's unlogged tokens go with the step
            total += before.budget.gaps.get(call.id, 0)
        counted = call.start
        if call.end >= prefix or is_compacted:
            usage[call.id] = Usage(total, sum(sizes[call.start : call.end]))
    return usage


def cache_price(outcome: Outcome) -> tuple[float, int] | None:
    """The one-off extra cost of the broken cache, and after how many calls the saving repays it."""
    model, last = outcome.before.context.model or "", outcome.before.context.last_call
    tokens, saved = outcome.recached, outcome.saved
    long_lived = tokens if last and last.usage.cache_write_1h else 0
    written = cost(model, Usage(tokens, cache_write=tokens, cache_write_1h=long_lived))
    read = cost(model, Usage(tokens, cache_read=tokens))
    saving = cost(model, Usage(saved, cache_read=saved)) if saved > 0 else None
    if written is None or read is None or not saving:
        return None
    return written - read, int((written - read) // saving) + 1
