"""What a plan would do, worked out with the same code that shows the real context."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from inspector.core import language
from inspector.core.editing.plan import Operation, Plan
from inspector.core.facts import UserWords
from inspector.core.model import Context, Item, Kind, Usage, facts_of
from inspector.core.session import Snapshot, measure
from inspector.core.tokens.ledger import Ledger
from inspector.core.tokens.prices import cost


class Outcome(Struct, frozen=True, eq=False, dict=True):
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

    @cached_property
    def lost_instructions(self) -> list[str]:
        """One that the user has overruled is not lost."""
        settled = {key for key, how in self.plan.operations.items() if how is Operation.SETTLE}
        gone = self.removed - settled
        going = [item for item in self.before.context.items if item.id in gone]
        staying = (i.text for i in self.after.context.items if i.kind is not Kind.THINKING)
        return missing_from(staying, instructions_of(going))

    def changes(self) -> list[tuple[Item, str, int]]:
        """What is done to each item, and the tokens that it saves, the largest first."""
        was, now = self.before.size_by_id, self.after.size_by_id
        found = (
            (item, self.fate_of(item.id), was[item.id] - now.get(item.id, 0))
            for item in self.before.context.items
            if item.id in self.removed
        )
        return sorted(found, key=lambda change: -change[2])

    def fate_of(self, item: str) -> str:
        if item in self.after.size_by_id and item in self.plan.operations:
            return self.plan.operations[item]
        return "compact" if self.plan.compaction else self.plan.operations.get(item, "drop")


def instructions_of(items: Sequence[Item]) -> list[str]:
    texts = [words.text for _, words in facts_of(items, UserWords)]
    texts += [item.text for item in items if item.kind is Kind.SUMMARY]
    sentences = (sentence for text in texts for sentence in language.prose_in(text))
    return list(dict.fromkeys(filter(language.is_instruction, sentences)))


def missing_from(texts: Iterable[str], wanted: Sequence[str]) -> list[str]:
    there = language.squeezed("\n".join(texts)) if wanted else ""
    return [text for text in wanted if language.squeezed(text) not in there]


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
