"""Reads only the part of a file that the current context needs, and then only what is appended."""

from collections.abc import Callable, Iterator

from inspector.core import paths
from inspector.core.clients.claude_code.conversation import Head
from inspector.core.clients.claude_code.records import FORK_RECORD, Row, call_of, parse_row
from inspector.core.clients.claude_code.request_log import RequestLog
from inspector.core.clients.claude_code.rounds import cut_rounds
from inspector.core.clients.claude_code.state import STORES_PROMPTS, State
from inspector.core.clients.claude_code.tree import Chain, Tree, preserved_ends, preserved_uuids
from inspector.core.clients.common.log import peek
from inspector.core.jsonl import LineFile, decode
from inspector.core.loose import text_at, value_at
from inspector.core.model import Json

_LONGEST_HEAD = 500  # rows


def read_head(file: LineFile) -> Head:
    folder, is_subagent, rows = "", None, []
    for offset, line in file.forward():
        row, _ = parse_row(decode(line) or {}, offset)
        if row is None:
            continue
        folder = folder or paths.normalise(text_at(row.raw, "cwd"))
        if is_subagent is None and row.raw:
            is_subagent = bool(row.sidechain)
        rows.append(row)
        if len(rows) == _LONGEST_HEAD or ((call := call_of(row)) and call.is_anchor):
            break
    # A few old files open with the end of a subagent, and go on with a session.
    if is_subagent and not any("agentId" in row.raw for row in rows):
        lines = file.backward(holding=b'"isSidechain"')
        is_subagent = all(value_at(decode(line), "isSidechain") is not False for _, line in lines)
    return Head(folder, bool(is_subagent), tuple(rows))


class Reader:
    def __init__(self, file: LineFile, thread: str | None) -> None:
        self.head = read_head(file)
        self.log = RequestLog()
        self.skipped_lines = 0
        self.is_unused_fork = False
        self._thread = thread
        self._tree = Tree()
        self.leaf: str | None = None
        self._thread_rows = {thread}
        start = self._read_thread(file) if thread else self._read_back_to_root(file)
        self.chain = Chain(self._tree, self.leaf)
        self.before = State()
        if self.chain.rows and self.chain.rows[0].is_boundary:
            self._read_preserved(file, self.chain.rows[0], start)
            self.chain = Chain(self._tree, self.leaf)
            self.before = self._state_before(file, self.chain.rows[0])
        self.rounds = cut_rounds(self.chain, self.before)
        self._read_request(file, self.rounds[-1].state.request, start)

    def advance(self, file: LineFile, start: int) -> bool:
        """Take in appended lines. False if they began another context, which needs a new reader."""
        changed, rows = len(self.chain.rows), []
        for offset, line in file.forward(start):
            record, row = self._take(offset, line)
            if row and row.uuid in self.chain.places:  # written again, perhaps differently
                return False
            rows += [row] if row and row.raw else []
            self.leaf = self._leaf_named_by(record, row) or self.leaf
            self.is_unused_fork = self._fork_status(record, row, self.is_unused_fork)
        if self.leaf is None:
            return True
        root = self.chain.rows[0] if self.chain.rows else None
        place = self.chain.move_to(self.leaf)
        if place is None or (root and any(row.uuid == root.parent for row in rows)):
            return False
        if self.head.rows and not call_of(self.head.rows[-1]):
            self.head = read_head(file)
        junctions = filter(None, (self.chain.junction(row.parent) for row in rows))
        changed = min(changed, place, *(junction[0] for junction in junctions))
        self.rounds = cut_rounds(self.chain, self.before, self.rounds, changed)
        return True

    def _take(self, offset: int, line: bytes) -> tuple[Json, Row | None]:
        record = decode(line)
        row, sound = parse_row(record, offset) if record is not None else (None, False)
        self.skipped_lines += not sound
        if row:
            self._tree.add(row)
        elif record:
            self.log.add(record)
        return record or {}, row

    def _leaf_named_by(self, record: Json, row: Row | None) -> str | None:
        if row and self._thread:
            if row.uuid != self._thread and row.parent not in self._thread_rows:
                return None
            self._thread_rows.add(row.uuid)
            return row.uuid
        if row:
            is_ours = self.head.is_subagent or not row.sidechain
            return row.uuid if is_ours and row.raw else None
        if record.get("type") == "last-prompt" and record.get("explicit") and not self._thread:
            pointer = text_at(record, "leafUuid")
            return pointer if pointer.strip("0-") else None
        return None

    @staticmethod
    def _fork_status(record: Json, row: Row | None, otherwise: bool) -> bool:
        return record.get("type") == FORK_RECORD or (otherwise and row is None)

    def _read_thread(self, file: LineFile) -> int:
        root = _find_row(file, self._thread or "", file.end)
        for offset, line in file.forward(root.offset if root else file.end):
            self.leaf = self._leaf_named_by(*self._take(offset, line)) or self.leaf
        return root.offset if root else 0

    def _read_back_to_root(self, file: LineFile) -> int:
        """Returns the offset at which it stopped."""
        wanted, climbed = None, set()
        for offset, line in file.backward():
            record, row = self._take(offset, line)
            if self.leaf is None:
                self.is_unused_fork |= record.get("type") == FORK_RECORD
                wanted = self.leaf = self._leaf_named_by(record, row)
                if wanted and not row and not _find_row(file, wanted, file.end):
                    wanted = self.leaf = None
            while wanted in self._tree.rows and wanted not in climbed:
                climbed.add(wanted)
                wanted = self._tree.rows[wanted].parent
            if self.leaf and (wanted is None or wanted in climbed):
                return offset
            # Before parsing history that was compacted, make sure that the parent is there.
            if row and row.is_boundary and wanted and not _find_row(file, wanted, offset):
                return offset
        return 0

    def _read_preserved(self, file: LineFile, boundary: Row, end: int) -> None:
        first = preserved_ends(boundary)[0]
        oldest = _find_row(file, first, end) if first else None
        for offset, line in file.forward(oldest.offset, end) if oldest else ():
            self._take(offset, line)
        for uuid in preserved_uuids(boundary):
            row = self._tree.rows.get(uuid) or _find_row(file, uuid, end)
            if row is None:
                return
            self._tree.add(row)

    def _state_before(self, file: LineFile, boundary: Row) -> State:
        """What a context that starts at a compaction inherits."""
        records = [_newest(file, '"assistant"', boundary.offset, _is_real_reply)]
        has_tools = any(_holds_tools(row.raw) for row in self.chain.rows)
        if boundary.version >= STORES_PROMPTS and not has_tools:
            records.insert(0, _newest(file, '"prompt_snapshot"', boundary.offset, _holds_tools))
        state = State()
        for row in filter(None, (parse_row(record, 0)[0] for record in records)):
            state = state.after(row, 0)
        return state

    def _read_request(self, file: LineFile, request: str, end: int) -> None:
        """The last request, or just its shape, can have been logged before a compaction."""
        if request and request not in self.log.requests:
            self.log.add(_newest(file, request, end, lambda record: record.get("id") == request))
        digest = text_at(self.log.requests.get(request), "shapeHash")
        if digest and digest not in self.log.shapes:
            shape = '"api-request-shape"'
            self.log.add(_newest(file, shape, end, lambda found: found.get("shapeHash") == digest))


def _newest(file: LineFile, holding: str, end: int, accept: Callable[[Json], bool]) -> Json:
    return next((record for _, record in _search(file, holding, end) if accept(record)), {})


def _search(file: LineFile, holding: str, end: int) -> Iterator[tuple[int, Json]]:
    return peek(file.backward(end, holding.encode(errors="replace")))


def _find_row(file: LineFile, uuid: str, end: int) -> Row | None:
    found = (pair for pair in _search(file, f'"{uuid}"', end) if pair[1].get("uuid") == uuid)
    return next((parse_row(record, offset)[0] for offset, record in found), None)


def _is_real_reply(record: Json) -> bool:
    row, _ = parse_row(record, 0)
    return bool(row and call_of(row))


def _holds_tools(record: Json) -> bool:
    return bool(value_at(record, "attachment", "tools"))
