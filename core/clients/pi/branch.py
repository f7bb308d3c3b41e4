"""The tree of records, and the branch of it that is sent."""

from msgspec import Struct, field

from inspector.core.loose import count_at, text_at
from inspector.core.model import Json

type Placed = tuple[int, Json]  # a record with its offset


class Branch(Struct):
    records: list[Placed] = field(default_factory=list)  # in the order in which they are sent
    wanted: str | None = None  # the parent that the walk could not find
    is_cycle: bool = False


def linked(records: list[Placed]) -> list[Placed]:
    """Version 1 is a plain list, and names records by their line."""
    result = []
    for number, (offset, record) in enumerate(records):
        links = {"id": f"line {number}", "parentId": f"line {number - 1}" if number > 1 else None}
        kept = {"firstKeptEntryId": f"line {count_at(record, 'firstKeptEntryIndex')}"}
        links |= kept if record.get("type") == "compaction" else {}
        result.append((offset, {**links, **record} if number else record))
    return result


def branch_of(records: dict[str, Placed], leaf: str | None) -> Branch:
    """From the leaf up to the root, or to the first record that the last compaction kept."""
    path: dict[str, Placed] = {}
    compaction: Placed | None = None
    while leaf in records and leaf not in path:
        path[leaf] = found = records[leaf]
        if compaction is None and found[1].get("type") == "compaction":
            compaction = found
        is_first_kept = compaction is not None and compaction[1].get("firstKeptEntryId") == leaf
        leaf = None if is_first_kept else text_at(found[1], "parentId") or None
    ordered = list(path.values())[::-1]
    if compaction:
        place = ordered.index(compaction)
        has_kept = text_at(compaction[1], "firstKeptEntryId") in path
        kept = [
            (offset, record)
            for offset, record in ordered[: place if has_kept else 0]
            if record.get("type") != "compaction" and text_at(record, "message", "role") != "system"
        ]
        ordered = [compaction, *kept, *ordered[place + 1 :]]
    return Branch(ordered, leaf, leaf in path)
