"""The strategies with a fixed shape. `fitting` has the one that weighs each item."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.editing.operations import LIMIT, ObstacleError, Workbench
from inspector.core.editing.plan import Compaction, Operation, Plan
from inspector.core.editing.roles import Role
from inspector.core.editing.summary import CAP, Summariser
from inspector.core.errors import InspectorError
from inspector.core.facts import MemoryFile
from inspector.core.model import Call, Item, Kind, Section, facts_of
from inspector.core.text import plural

KEPT_ROUNDS = 3
STANDING = (Section.SYSTEM, Section.TOOLS, Section.MEMORY, Section.USER)

_REDUCED_ROUNDS, _CONCLUDED_ROUNDS = 10, 20
_FETCHED = (Section.RETRIEVED, Section.TOOL_RESULTS)


class Terms(Struct, frozen=True):
    keep: int = KEPT_ROUNDS  # rounds that stay whole
    cap: int = CAP  # of the summary


def summary(plan: Plan, bench: Workbench, terms: Terms, recent: int = 0) -> Plan:
    """All before the last rounds becomes one summary. Memory and the current prompt stay."""
    context, first_kept = bench.snapshot.context, _first_kept(bench, terms.keep)
    carried, replaced = _split_before(bench, first_kept)
    if not any(item.kind in (Kind.REPLY, Kind.CALL, Kind.SUMMARY) for item in replaced):
        rounds = plural(terms.keep, "round")
        raise InspectorError(f"There is nothing to compact before the last {rounds}.")
    gone = {item.id for item in replaced}
    plan = plan.keeping(*(diff for base, diff in bench.bases(plan).items() if base in gone))
    text = Summariser(bench.roles, context.folder, plan, terms.cap).summary(replaced, recent)
    total = bench.snapshot.budget.total
    return replace(plan, compaction=Compaction(first_kept.id, text, carried, total))


def micro(plan: Plan, bench: Workbench, terms: Terms) -> Plan:
    """Evicts the tool results before the last rounds, and nothing else."""
    changes = {
        item.id: (Operation.EVICT, text)
        for item in _results(plan, bench, terms.keep, len(bench.items))
        for _, text in options(bench, item, (Operation.EVICT,))
    }
    if not changes:
        rounds = plural(terms.keep, "round")
        raise InspectorError(f"No result before the last {rounds} is worth evicting.")
    return plan.changing(changes)


def tiered(plan: Plan, bench: Workbench, terms: Terms) -> Plan:
    """Whole rounds, then rounds with reduced results, then their conclusions, then a summary."""
    before, reduced = plan, max(terms.keep, _REDUCED_ROUNDS)
    with suppress(InspectorError):  # there may be no older rounds
        plan = summary(plan, bench, replace(terms, keep=reduced), _CONCLUDED_ROUNDS)
    ways = (Operation.EXTRACT, Operation.NARROW, Operation.TRIM)
    for item in _results(plan, bench, terms.keep, reduced):
        if change := next(options(bench, item, ways), None):
            plan = plan.changing({item.id: change})
    if plan == before:
        raise InspectorError(f"Nothing before the last {plural(terms.keep, 'round')} would shrink.")
    return plan


def options(
    bench: Workbench, item: Item, ways: tuple[Operation, ...], limit: int = LIMIT
) -> Iterator[tuple[Operation, str]]:
    """Those that a strategy may use on the item, with their texts."""
    role = bench.roles.of(item)
    for operation in ways:
        if role is Role.FILE_IN_HAND or (role is Role.OPEN_ERROR and operation is Operation.EVICT):
            continue
        with suppress(ObstacleError):
            yield operation, bench.text(operation, item, limit)


def changeable(plan: Plan, bench: Workbench) -> list[Item]:
    """What a strategy may shorten: not the user's words, pins, or what the plan already has."""
    spoken_for = plan.stubs.keys() | bench.bases(plan).keys() | bench.roles.pointed_to
    return [
        item
        for item in bench.items.values()
        if (item.kind in (Kind.RESULT, Kind.THINKING) or item.section in _FETCHED)
        and not (item.locked or item.id in spoken_for or item.section in STANDING)
        and not plan.is_pinned(item)
        and bench.roles.of(item) is not Role.USERS_WORDS
    ]


def _results(plan: Plan, bench: Workbench, youngest: int, oldest: int) -> list[Item]:
    found = (item for item in changeable(plan, bench) if item.kind is Kind.RESULT)
    return [item for item in found if youngest <= bench.roles.age(item) < oldest]


def rounds_of(bench: Workbench) -> list[Call]:
    calls = bench.snapshot.context.calls
    return [call for call in calls if not call.carried_over and call.end > call.start]


def _first_kept(bench: Workbench, rounds: int) -> Call:
    if not (calls := rounds_of(bench)):
        raise InspectorError("There is nothing to compact: this context has had no reply yet.")
    return calls[-rounds:][0]


def replaced_by(plan: Plan, bench: Workbench) -> list[Item]:
    """The items that the plan's summary stands for."""
    first_kept = plan.compaction and plan.compaction.first_kept_call
    calls = (call for call in rounds_of(bench) if call.id == first_kept)
    return next((_split_before(bench, call)[1] for call in calls), [])


def _split_before(bench: Workbench, call: Call) -> tuple[frozenset[str], list[Item]]:
    """What a summary cannot stand for, since the client does not send it twice; and the rest."""
    old, newest = bench.snapshot.context.items[: call.start], dict[object, str]()
    for item in (item for item in old if item.kind is not Kind.RESULT):
        memory = next(facts_of([item], MemoryFile), None)
        if item.is_standing:
            newest[item.label] = item.id
        elif item.section in STANDING:
            newest[memory[1].path if memory else (item.section, item.text)] = item.id
    carried = frozenset(newest.values())
    return carried, [item for item in old if item.id not in carried]
