"""What differs between the contexts of two calls."""

from msgspec import Struct

from inspector.core.history.chronicle import Chronicle
from inspector.core.history.past import Past
from inspector.core.model import Item, Kind
from inspector.core.session import Snapshot

type Sized = tuple[Item, int]


class Comparison(Struct, frozen=True, eq=False):
    numbers: tuple[int, int]
    first: Snapshot
    second: Snapshot
    left: tuple[Sized, ...]  # the user's prompts first, then by size
    entered: tuple[Sized, ...]


def compare_calls(past: Past, chronicle: Chronicle, numbers: tuple[int, int]) -> Comparison:
    first, second = (past.snapshot(chronicle, number) for number in numbers)
    return Comparison(numbers, first, second, _only_in(first, second), _only_in(second, first))


def _only_in(snapshot: Snapshot, other: Snapshot) -> tuple[Sized, ...]:
    """Some clients give what a compaction keeps new ids, so an item is also known by its text."""
    own_ids = {item.id for item in snapshot.context.items}
    same = {(item.id, item.text) for item in other.context.items}
    renamed = {item.text for item in other.context.items if item.id not in own_ids}
    found = [
        (item, size)
        for item, size in zip(snapshot.context.items, snapshot.budget.sizes, strict=True)
        if (item.id, item.text) not in same and item.text not in renamed
    ]
    return tuple(sorted(found, key=lambda pair: (pair[0].kind is not Kind.PROMPT, -pair[1])))
