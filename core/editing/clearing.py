"""Acting on findings, and on a text that `why` has traced."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from inspector.core.editing import compaction
from inspector.core.editing.operations import Workbench
from inspector.core.editing.plan import Operation, Plan
from inspector.core.editing.roles import Role
from inspector.core.editing.summary import quote
from inspector.core.errors import InspectorError
from inspector.core.model import Finding, Item, Kind
from inspector.core.trace.hits import Hit, Verdict
from inspector.core.trace.why import Answer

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
    return (
        (Operation.REFRESH, Operation.EVICT) if finding.topic == "changed" else (Operation.EVICT,)
    )


def worth_keeping(hit: Hit) -> str:
    """Of a prompt only the passage: the rest may ask for work that is long done."""
    is_fetched = hit.item is not None and hit.item.kind is Kind.RESULT
    return hit.text if is_fetched and 0 < len(hit.text) <= _LONGEST_WHOLE else hit.match.sentences


def restore(plan: Plan, answer: Answer) -> Plan:
    if answer.verdict is Verdict.NOT_FOUND:
        raise InspectorError(answer.sentence)
    return restore_hit(plan, answer.hits[0])


def restore_hit(plan: Plan, hit: Hit) -> Plan:
    if hit.fate is Verdict.PRESENT:
        raise InspectorError("It is in the context already; pin it to keep it there.")
    # Tool output must not come back with the user's authority.
    if hit.is_users:
        message = f"This is missing from your context, and still holds:\n\n{worth_keeping(hit)}"
    else:
        message = f"For reference only, from {hit.where}:\n\n```\n{worth_keeping(hit)}\n```"
    return plan if message in plan.restored else replace(plan, restored=(*plan.restored, message))


def with_pins(plan: Plan, bench: Workbench, texts: Sequence[str]) -> Plan:
    """What the plan did to a newly pinned item is taken back, also by its summary."""
    if not texts or not all(texts):
        raise InspectorError("Only text can be pinned.")
    plan = replace(plan, pins=tuple(dict.fromkeys([*plan.pins, *texts])))
    plan = plan.keeping(*(key for key in plan.stubs if plan.is_pinned(bench.items[key])))
    replaced = [item.text for item in compaction.replaced_by(plan, bench)]
    if plan.compaction:
        lost = [
            t for t in texts if t not in plan.compaction.summary and any(t in r for r in replaced)
        ]
        plan = plan.with_summary(
            "\n".join([plan.compaction.summary, *(quote("pinned", t) for t in lost)])
        )
    return plan
