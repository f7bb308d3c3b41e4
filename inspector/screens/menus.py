"""What can be done to items, to a finding and to the whole context, each with its result."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from inspector.core.editing import clearing, strategies
from inspector.core.editing.operations import Workbench
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Operation, Plan
from inspector.core.errors import InspectorError
from inspector.core.findings.review import Review
from inspector.core.model import Finding
from inspector.core.text import abbreviate, one_line
from inspector.screens.choice import Choice

_OPERATIONS = {
    Operation.EXTRACT: "Extract failures or hits",
    Operation.NARROW: "Narrow to the lines used",
    Operation.OUTLINE: "Outline: only its names",
    Operation.DIFF: "Diff with the run before",
    Operation.TRIM: "Trim to start and end",
    Operation.REFRESH: "Refresh from disk",
    Operation.EVICT: "Evict",
}
_STRATEGIES = {
    "fit": "Fit: the least harmful steps",
    "tiered": "Tiered: less of older rounds",
    "summary": "Summary: all but 3 rounds",
    "micro": "Micro: old results only",
}


def to_each(plan: Plan, bench: Workbench, operation: Operation, items: Sequence[str]) -> Plan:
    """Of several items, those that do not allow it are passed over."""
    changed = plan
    for item in items[1:]:
        with suppress(InspectorError):
            changed = bench.apply(changed, operation, [item])
    try:
        return bench.apply(changed, operation, items[:1])
    except InspectorError:
        if changed == plan:
            raise
        return changed


def for_items(plan: Plan, bench: Workbench, items: Sequence[str]) -> list[Choice]:
    changes = {t: partial(to_each, plan, bench, how, items) for how, t in _OPERATIONS.items()}
    return _choices(bench, changes)


def for_finding(
    plan: Plan, bench: Workbench, finding: Finding | None, review: Review
) -> list[Choice]:
    changes: dict[str, Callable[[], Plan]] = {}
    if finding and finding.kind == "contradiction":
        for number, side in enumerate(finding.evidence):
            title = f"Overrule {number + 1}: “{one_line(side.text, 60)}”"
            changes[title] = partial(bench.settle, plan, finding, number)
    elif finding:
        changes["Clear up this finding"] = partial(clearing.clear_up, plan, bench, [finding])
    for kind, name in zip(clearing.CLEARABLE, ("everything stale", "all waste"), strict=True):
        found = [finding for finding in review.findings if finding.kind == kind]
        changes[f"Clear up {name}"] = partial(clearing.clear_up, plan, bench, found)
    return _choices(bench, changes)


def for_context(plan: Plan, bench: Workbench) -> list[Choice]:
    changes = {t: partial(strategies.compact, plan, bench, key) for key, t in _STRATEGIES.items()}
    if window := bench.snapshot.context.limits.window:
        for share in (40, 20):
            target = window * share // 100
            title = f"Fit into {share}% of the window"
            changes[title] = partial(strategies.compact, plan, bench, "fit", target)
    return _choices(bench, changes)


def _choices(bench: Workbench, changes: Mapping[str, Callable[[], Plan]]) -> list[Choice]:
    choices = []
    for title, change in changes.items():
        try:
            outcome = outcome_of(plan := change(), bench.snapshot)
        except InspectorError as error:
            choices.append(Choice(title, str(error).partition("”: ")[2] or str(error)))
        else:
            sizes = (abbreviate(side.budget.total) for side in (outcome.before, outcome.after))
            choices.append(Choice(title, f"{' → '.join(sizes)} ({-outcome.saved:+,})", plan))
    return choices
