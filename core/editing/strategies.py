"""Choosing a strategy, and holding it to a target."""

from bisect import bisect_left

from msgspec.structs import replace

from inspector.core.editing import compaction
from inspector.core.editing.compaction import Terms
from inspector.core.editing.fitting import Fitting
from inspector.core.editing.operations import Workbench
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Plan
from inspector.core.editing.roles import Role
from inspector.core.errors import InspectorError
from inspector.core.model import Kind, Section
from inspector.core.text import abbreviate

_SHAPED = {"micro": compaction.micro, "tiered": compaction.tiered, "summary": compaction.summary}
_FIXED = (Section.UNLOGGED, *compaction.STANDING)
_NAMES = {
    Section.SYSTEM: "the system prompt",
    Section.TOOLS: "tools",
    Section.MEMORY: "memory",
    Section.USER: "the current prompt",
}


def compact(
    plan: Plan,
    bench: Workbench,
    strategy: str = "fit",
    target: int | None = None,
    terms: Terms | None = None,
) -> Plan:
    """Raises InspectorError, with what is in the way, if `target` cannot be reached."""
    terms, budget = terms or Terms(), bench.snapshot.budget
    if target and budget.total <= target:
        raise InspectorError(f"The context is {budget.total:,} tokens, within {target:,}.")
    if strategy != "fit":
        return _shaped(plan, bench, strategy, target, terms)
    fixed = sum(budget.sections[section] for section in _FIXED)
    fitted, size = Fitting(plan, bench, terms).plan(target or (budget.total + fixed) // 2)
    if target and size > target:
        raise _out_of_reach(fitted, bench, strategy, size)
    if size >= budget.total:
        raise InspectorError("There is nothing to compact: no step would make the context smaller.")
    return fitted


def _shaped(plan: Plan, bench: Workbench, strategy: str, target: int | None, terms: Terms) -> Plan:
    """With a target, it keeps as many rounds whole as fit."""

    def keeping(rounds: int) -> Plan:
        return _SHAPED[strategy](plan, bench, replace(terms, keep=rounds))

    def size_of(draft: Plan) -> int:
        return outcome_of(draft, bench.snapshot).after.budget.total

    def is_too_large(rounds: int) -> bool:
        try:
            return size_of(keeping(rounds)) > (target or 0)
        except InspectorError:  # so many rounds are kept that nothing changes
            return True

    if target is None:
        return keeping(terms.keep)
    if (size := size_of(least := keeping(1))) > target:
        raise _out_of_reach(least, bench, strategy, size)
    rounds = range(1, len(bench.snapshot.context.calls) + 1)
    return keeping(max(1, bisect_left(rounds, True, key=is_too_large)))


def _out_of_reach(plan: Plan, bench: Workbench, strategy: str, size: int) -> InspectorError:
    after = outcome_of(plan, bench.snapshot).after
    held = {"unlogged text": after.budget.sections[Section.UNLOGGED]}
    for item, tokens in zip(after.context.items, after.budget.sizes, strict=True):
        role = bench.roles.of(bench.items[item.id]) if item.id in bench.items else None
        if item.section in _FIXED:
            name = _NAMES[item.section]
        elif item.kind is Kind.SUMMARY or role is Role.USERS_WORDS:
            name = "your own words and the summary"
        elif plan.is_pinned(item):
            name = "pins"
        else:
            name = "files being edited" if role is Role.FILE_IN_HAND else "the rounds that stay"
        held[name] = held.get(name, 0) + tokens
    ranked = sorted(held.items(), key=lambda pair: -pair[1])
    obstacles = ", ".join(f"{name} {abbreviate(tokens)}" for name, tokens in ranked if tokens)
    return InspectorError(f"The least that {strategy} reaches is {size:,} tokens: {obstacles}.")
