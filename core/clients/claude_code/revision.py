"""The records that a plan changes or adds."""

from collections.abc import Mapping
from itertools import pairwise

from msgspec.structs import replace

from inspector.core.clients.claude_code.attachments import UNDER_HEADING, split_instructions
from inspector.core.clients.claude_code.conversation import Conversation
from inspector.core.clients.claude_code.items import Entry
from inspector.core.clients.claude_code.projection import entries_of
from inspector.core.clients.claude_code.records import SYNTHETIC, Row
from inspector.core.clients.claude_code.wording import OPEN, wrap
from inspector.core.clients.common.notes import MARK, is_stub
from inspector.core.clients.common.revision import NO_RESULT, check_stubs, is_carried, stable_id
from inspector.core.editing.plan import Compaction, Plan
from inspector.core.loose import list_at, text_at, texts_at, value_at
from inspector.core.model import Json, Kind, Usage
from inspector.core.wire.anthropic import (
    THINKING_TYPES,
    as_blocks,
    block_text,
    stub_block,
    text_block,
)

_ENVELOPE = ("isSidechain", "userType", "cwd", "sessionId", "version", "gitBranch", "timestamp")
_GATHERS_SIDE_BRANCHES = (2, 1)
_STATE_ATTACHMENTS = ("prompt_snapshot", "deferred_tools_record")
# With these, the client would tell the model that an evicted file is still in its context.
_COPIES_OF_A_RESULT = ("toolUseResult", "toolResultParts")


class Revision:
    """The conversation's own records are never modified: each change makes a new one."""

    def __init__(self, conversation: Conversation, plan: Plan, usage: Mapping[str, Usage]) -> None:
        self._changed: dict[str, Json] = {}
        self._inserted: dict[str, list[Json]] = {}  # by the row that they go before
        self.inherited = conversation.before
        if conversation.state.version < _GATHERS_SIDE_BRANCHES:
            self._straighten(conversation)
        earlier: list[Entry] = []
        without_thinking: dict[str, Row] = {}
        disturbed = False
        for number, round_ in enumerate(conversation.rounds):
            reply_id = round_.reply[0].reply_id if round_.reply else None
            if plan.compaction and reply_id == plan.compaction.first_kept_call:
                carried = [entry for entry in earlier if is_carried(entry.item, plan)]
                self._compact(conversation, number, carried, plan.compaction)
                disturbed = True
            reply, turn = entries_of(conversation, number)
            check_stubs((entry.item for entry in reply + turn), plan)
            for entry in reply + turn:
                disturbed |= entry.item.id in plan.stubs
                # A thinking block is signed, and valid only while all before it is unchanged.
                if entry.item.kind is Kind.THINKING and disturbed:
                    without_thinking[entry.row.uuid] = entry.row
                elif entry.item.id in plan.stubs:
                    self._stub(entry, plan.stubs[entry.item.id])
            if reply_id and reply_id in usage:
                for row in round_.reply:
                    self._set_usage(row, usage[reply_id])
            earlier += reply + turn
        for row in without_thinking.values():
            self._drop_thinking(row)
        self.appended = _restoring(conversation, plan.restored)
        self.leaf: str | None = self.appended[-1]["uuid"] if self.appended else conversation.leaf

    def records_for(self, uuid: str) -> list[Json]:
        """What is written in place of a row. Empty if it stays as it is."""
        if uuid not in self._changed:
            return []
        return [*self._inserted.get(uuid, ()), self._changed[uuid]]

    def _record(self, row: Row) -> Json:
        return self._changed.setdefault(row.uuid, dict(row.raw))

    def _straighten(self, conversation: Conversation) -> None:
        """An older client resumes the chain alone, and would lose parallel results."""
        rounds = (sorted(round_.rows, key=lambda row: row.offset) for round_ in conversation.rounds)
        for before, row in pairwise(row for rows in rounds for row in rows):
            if row.parent != before.uuid:
                self._record(row)["parentUuid"] = before.uuid

    def _stub(self, entry: Entry, text: str) -> None:
        record = self._record(entry.row)
        is_gone = entry.item.kind is Kind.RESULT or is_stub(entry.item.kind, text)
        change = "evicted" if is_gone else "reworded"
        index = entry.row.stored_index(entry.index)
        _mark(record, **{change: [*texts_at(record, MARK, change), index]})
        if entry.row.type == "attachment":
            _stub_attachment(record, entry.index, text)
        elif entry.row.type == "system":
            record["content"] = text
        else:
            blocks = as_blocks(record["message"]["content"])
            blocks[entry.index] = stub_block(blocks[entry.index], text)
            for key in _COPIES_OF_A_RESULT if entry.item.kind is Kind.RESULT else ():
                record.pop(key, None)
            record["message"] = {**record["message"], "content": blocks}

    def _set_usage(self, row: Row, usage: Usage) -> None:
        """The client goes by the last usage, and would compact at once on the old figure."""
        record = self._record(row)
        _mark(record, usage=value_at(record, MARK, "usage") or record["message"].get("usage") or {})
        figures = {
            "input_tokens": usage.input,
            "cache_creation_input_tokens": 0,
            "cache_read_input_tokens": 0,
            "output_tokens": usage.output,
        }
        record["message"] = {**record["message"], "usage": figures}

    def _drop_thinking(self, row: Row) -> None:
        record = self._record(row)
        blocks = as_blocks(record["message"]["content"])
        if kept := [block for block in blocks if block["type"] not in THINKING_TYPES]:
            record["message"] = {**record["message"], "content": kept}
            places = (at for at, block in enumerate(blocks) if block["type"] not in THINKING_TYPES)
            _mark(record, blocks=[row.stored_index(at) for at in places])
        else:  # a row that is never sent keeps the links, also from a list of preserved rows
            links = {"uuid": row.uuid, "parentUuid": record.get("parentUuid")}
            self._changed[row.uuid] = _system_row(row, "informational", "Thinking removed") | links

    def _compact(
        self, conversation: Conversation, number: int, carried: list[Entry], plan: Compaction
    ) -> None:
        """Start a new tree just before the first kept reply, and hang that reply from it."""
        first = conversation.rounds[number].reply[0]
        blocks: dict[str, set[int]] = {}
        for entry in carried:
            blocks.setdefault(entry.row.uuid, set()).add(entry.index)
        copies = [
            _copy(row, self._changed.get(row.uuid, row.raw), blocks.get(row.uuid, set()))
            for round_ in conversation.rounds[:number]
            for row in round_.rows
            if row.uuid in blocks or row.attachment_type in _STATE_ATTACHMENTS
        ]
        boundary = _system_row(first, "compact_boundary", "Conversation compacted") | {
            "logicalParentUuid": first.parent,
            "compactMetadata": {"trigger": "manual", "preTokens": plan.tokens_before},
        }
        summary = _envelope(first) | {
            "type": "user",
            "message": {"role": "user", "content": plan.summary},
            "isCompactSummary": True,
            "isVisibleInTranscriptOnly": True,
        }
        records = _linked([boundary, summary, *copies], None, f"{first.uuid}:{first.parent}")
        self._inserted[first.uuid] = records
        self._record(first)["parentUuid"] = records[-1]["uuid"]
        state = conversation.rounds[number - 1].state
        self.inherited = replace(
            state, thinking_from=0, loaded_tools=(), reported_window=None, long_context=False
        )


def _linked(records: list[Json], parent: str | None, seed: str) -> list[Json]:
    for place, record in enumerate(records):
        record |= {"uuid": str(stable_id(seed, place)), "parentUuid": parent}
        parent = record["uuid"]
    return records


def _restoring(conversation: Conversation, texts: tuple[str, ...]) -> list[Json]:
    """Open calls get a result first: the client drops those that a prompt has passed."""
    last = conversation.rounds[-1]
    if not texts or not last.rows:
        return []
    results = [
        {"type": "tool_result", "tool_use_id": call, "content": NO_RESULT, "is_error": True}
        for call in last.calls
        if call not in last.answered
    ]
    envelope = _envelope(max(last.rows, key=lambda row: row.offset)) | {"type": "user"}
    blocks = [*results, *map(text_block, texts)]
    rows = [envelope | {"message": {"role": "user", "content": [block]}} for block in blocks]
    return _linked(rows, conversation.leaf, f"{conversation.leaf}:{texts}")


def _envelope(row: Row) -> Json:
    return {key: row.raw[key] for key in _ENVELOPE if key in row.raw}


def _system_row(beside: Row, subtype: str, content: str) -> Json:
    details = {"subtype": subtype, "content": content, "level": "info", "isMeta": False}
    return _envelope(beside) | {"type": "system", **details}


def _copy(row: Row, record: Json, carried: set[int]) -> Json:
    """Of a message, only the `carried` blocks."""
    copy = dict(record)
    _mark(copy, copyOf=row.origin)
    if row.message and len(carried) < len(row.blocks):
        blocks, kept = as_blocks(copy["message"]["content"]), sorted(carried)
        copy["message"] = {**copy["message"], "content": [blocks[at] for at in kept]}
        _mark(copy, blocks=[row.stored_index(at) for at in kept])
    if row.reply_id:  # no call of this context made it
        own = {"id": str(stable_id(row.uuid)), "model": SYNTHETIC}
        copy["message"] = copy["message"] | own | {"usage": {"input_tokens": 0, "output_tokens": 0}}
        copy.pop("requestRef", None)
    return copy


def _mark(record: Json, **notes: object) -> None:
    earlier = record.get(MARK)
    record[MARK] = {**earlier, **notes} if isinstance(earlier, dict) else notes


def _stub_attachment(record: Json, index: int, text: str) -> None:
    """Only `rendered` changes: were the payload to differ from the disk, it would be sent again."""
    entries = list_at(record, "rendered")
    whole = "\n".join(block_text(b) for e in entries for b in as_blocks(value_at(e, "content")))
    is_memory = text_at(record, "attachment", "type") == "instructions"
    files = split_instructions(record["attachment"], whole) if is_memory else []
    if not files:
        needs_frame = whole.startswith(OPEN) and OPEN not in text
        record["rendered"] = [{"content": wrap(text) if needs_frame else text}]
        return
    stretches = [stretch for _, stretch in files]
    is_whole = f"Contents of {text_at(files[index][0], 'path')}" in text
    if not is_whole and (found := UNDER_HEADING.match(stretches[index])):
        text = f"{found[1]}\n\n{text}{found[3]}"
    stretches[index] = text
    record["rendered"] = [{"content": "".join(stretches)}]
