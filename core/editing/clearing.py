"""Acting on findings, and on a text that `why` has traced."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from inspector.core.editing.operations import Workbench
from inspector.core.editing.plan import Operation, Plan
from inspector.core.editing.roles import Role
from inspector.core.errors import InspectorError
from inspector.core.model import Finding, Item, Kind
from inspector.core.trace.hits import Hit, Verdict

CLEARABLE = ("stale", "waste")

_SHRINK = (Operation.EXTRACT, Operation.NARROW, Operation.TRIM)
_LONGEST_WHOLE = 8_000  # characters; of a longer text only the passage is restored


def clear_up(plan: Plan, bench: Workbench, findings: Iterable[Finding]) -> Plan:
    """Does to each item the first fitting thing that it allows, and leaves the others."""
    before = plan
    for finding in (part for found in findings for part in found.parts or [found]):
        for item in (bench.items[key] for key in finding.items if key in bench.items):
            for operation in _remedies(bench, finding, item):
                if item.id not in plan.stubs:
                    with suppress(InspectorError):
                        plan = bench.apply(plan, operation, [item.id])
    if plan == before:
        raise InspectorError("There is nothing here that a plan can clear up.")
    return plan


def _remedies(bench: Workbench, finding: Finding, item: Item) -> tuple[Operation, ...]:
    if finding.kind not in CLEARABLE or finding.topic == "over_budget":
        return ()
    role, is_newest = bench.roles.of(item), item.id == finding.items[-1]
    if role is Role.USERS_WORDS or item.id in bench.roles.pointed_to:
        return ()
    if finding.topic == "oversized":
        return () if role is Role.FILE_IN_HAND else _SHRINK
    if finding.topic in ("reread", "repeated") or not is_newest:
        return (Operation.EVICT,) if role is not Role.FILE_IN_HAND else ()
    if item.kind is Kind.MEMORY or role is Role.FILE_IN_HAND:
        return (Operation.REFRESH,)
    if role is Role.OPEN_ERROR or finding.topic == "date":
        return ()
    return (Operation.REFRESH, Operation.EVICT) if finding.topic == "changed" else (Operation.EVICT,)


def worth_keeping(hit: Hit) -> str:
    """Of a prompt only the passage: the rest may ask for work that is long done."""
    is_fetched = hit.item is not None and hit.item.kind is Kind.RESULT
    return hit.text if is_fetched and 0 < len(hit.text) <= _LONGEST_WHOLE else hit.match.sentences


def restore(plan: Plan, hit: Hit) -> Plan:
    if hit.fate is Verdict.PRESENT:
        raise InspectorError("It is in the context already; pin it to keep it there.")
    where = hit.where.replace("your prompt", "a prompt of mine")
    return restore_text(plan, where, worth_keeping(hit))


def restore_text(plan: Plan, where: str, text: str) -> Plan:
    message = f"I am restoring this to your context, from {where}:\n\n{text}"
    return plan if message in plan.restored else replace(plan, restored=(*plan.restored, message))
