"""Evicting an item leaves a stub that says what was there and how to get it back."""

from dataclasses import replace

from inspector.core.editing.plan import Plan
from inspector.core.errors import InspectorError
from inspector.core.model import Item, Kind, Section
from inspector.core.session import Snapshot
from inspector.core.text import one_line


def evict(plan: Plan, snapshot: Snapshot, item_ids: list[str]) -> Plan:
    """Raises InspectorError, with the reason, if one of them cannot go."""
    items, sizes = {item.id: item for item in snapshot.context.items}, snapshot.size_by_id
    stubs = dict(plan.stubs)
    for item_id in item_ids:
        if item_id not in items:
            raise InspectorError(
                f"The context has no item {item_id!r}; `report --json` lists them."
            )
        item = items[item_id]
        if reason := obstacle(snapshot, item, sizes[item_id]):
            raise InspectorError(f"“{one_line(item.label, 40)}” cannot be evicted: {reason}.")
        stubs[item_id] = stub_for(item, sizes[item_id])
    return replace(plan, stubs=stubs)


def keep(plan: Plan, item_id: str) -> Plan:
    return replace(plan, stubs={key: text for key, text in plan.stubs.items() if key != item_id})


def obstacle(snapshot: Snapshot, item: Item, size: int) -> str | None:
    if item.locked:
        return item.locked
    if item.section is Section.USER:
        return "it is the current prompt"
    if item.evicted:
        return "it is already a stub"
    if item.kind is not Kind.THINKING:
        stub = replace(item, text=stub_for(item, size), images=(), unseen_tokens=0)
        if snapshot.estimate(stub) >= min(size, snapshot.estimate(item)):
            return "its stub would be no smaller"
    return None


def stub_for(item: Item, size: int) -> str:
    if item.kind is Kind.THINKING:  # it is signed, so it can only go whole
        return ""
    if item.kind is not Kind.RESULT:
        return f"[Evicted to save {size:,} tokens: {item.kind} “{one_line(item.label, 60)}”.]"
    # Running a command again can change things again, so that is never urged.
    again = (
        "Fetch it again if needed." if item.section is Section.RETRIEVED else "The call did run."
    )
    what = "error" if item.failed else "result"
    return f"[Evicted to save {size:,} tokens: the {what} of {one_line(item.label, 60)}. {again}]"
