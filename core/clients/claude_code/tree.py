"""The tree of rows, and the one branch of it that is the conversation."""

from collections import defaultdict
from collections.abc import Iterator

from inspector.core.clients.claude_code.records import Row
from inspector.core.loose import text_at, texts_at, value_at


class Tree:
    def __init__(self) -> None:
        self.rows: dict[str, Row] = {}
        self._children: defaultdict[str | None, list[str]] = defaultdict(list)

    def add(self, row: Row) -> None:
        """Of two rows with one uuid, the later in the file counts."""
        known = self.rows.get(row.uuid)
        if known is None or known.offset <= row.offset:
            self.rows[row.uuid] = row
            self._children[row.parent].append(row.uuid)

    def children(self, row: Row) -> Iterator[Row]:
        return (self.rows[uuid] for uuid in self._children.get(row.uuid, ()))

    def ancestry(self, uuid: str | None) -> Iterator[Row]:
        """The row and those above it, until the root, a missing parent or a cycle."""
        seen = set()
        while uuid in self.rows and uuid not in seen:
            seen.add(uuid)
            yield self.rows[uuid]
            uuid = self.rows[uuid].parent

    def preserved_by(self, boundary: Row) -> list[Row]:
        """The rows that a compaction kept. If any is missing, the client keeps none."""
        if uuids := preserved_uuids(boundary):
            return [self.rows[uuid] for uuid in uuids] if self.rows.keys() >= {*uuids} else []
        head, tail = preserved_ends(boundary)
        rows = []
        for row in self.ancestry(tail):
            rows.append(row)
            if row.uuid == head:
                return rows[::-1]
        return []


def preserved_uuids(boundary: Row) -> list[str]:
    return texts_at(boundary.raw, "compactMetadata", "preservedMessages", "uuids")


def preserved_ends(boundary: Row) -> tuple[str, str]:
    if uuids := preserved_uuids(boundary):
        return uuids[0], uuids[-1]
    segment = value_at(boundary.raw, "compactMetadata", "preservedSegment")
    return text_at(segment, "headUuid"), text_at(segment, "tailUuid")


class Chain:
    """From the root to a leaf, with the rows that a compaction preserved put in their place."""

    def __init__(self, tree: Tree, leaf: str | None) -> None:
        self.tree = tree
        self.rows = list(tree.ancestry(leaf))[::-1]
        self.preserved: set[str] = set()
        self._floor = 0  # a branch from below here changes what is preserved
        if self.rows and self.rows[0].is_boundary:
            self._insert_preserved(self.rows[0])
        self.places = {row.uuid: place for place, row in enumerate(self.rows)}

    def _insert_preserved(self, boundary: Row) -> None:
        uuids = [row.uuid for row in self.rows]
        metadata = boundary.raw.get("compactMetadata")
        anchor = text_at(metadata, "preservedMessages", "anchorUuid") or text_at(
            metadata, "preservedSegment", "anchorUuid"
        )
        if anchor not in uuids:
            self._floor = len(uuids) if anchor else 0
            return
        present = set(uuids)
        kept = {
            row.uuid: row for row in self.tree.preserved_by(boundary) if row.uuid not in present
        }
        place = uuids.index(anchor) + 1
        self.rows[place:place] = kept.values()
        self.preserved, self._floor = set(kept), place + len(kept)

    def junction(self, uuid: str | None) -> tuple[int, list[Row]] | None:
        """Where the way up from a row meets the chain, and the rows on the way, top first."""
        branch: list[Row] = []
        for row in self.tree.ancestry(uuid):
            if row.uuid in self.places:
                return self.places[row.uuid], branch[::-1]
            branch.append(row)
        return None

    def move_to(self, leaf: str | None) -> int | None:
        """End on `leaf` and return the last unchanged place, or None if it needs a new chain."""
        junction = self.junction(leaf)
        if junction is None or junction[0] < self._floor:
            return None
        place, branch = junction
        for row in self.rows[place + 1 :]:
            del self.places[row.uuid]
        self.rows[place + 1 :] = branch
        self.places.update((row.uuid, at) for at, row in enumerate(branch, place + 1))
        return place
