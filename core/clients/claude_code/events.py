"""Calls, compactions and rewinds, from every row of a file."""

from collections.abc import Iterator

from inspector.core.clients.claude_code import storage
from inspector.core.clients.claude_code.records import billed_usage, call_of, parse_row
from inspector.core.clients.common.log import LogEvents
from inspector.core.clients.events import (
    Break,
    Called,
    Cause,
    Change,
    Changes,
    Event,
    Moment,
    Queued,
)
from inspector.core.loose import list_at, text_at, time_at, value_at
from inspector.core.model import Json, Source


class Events(LogEvents):
    def __init__(self, source: Source, is_subagent: bool) -> None:
        super().__init__(source.path)
        self._thread, self._is_subagent = source.thread, is_subagent
        # How many prompts and replies lead to each row. Parallel results branch at one depth,
        # so only a row that hangs from a lower depth leaves anything behind.
        self._depths: dict[str, int] = {}
        self._depth, self._leaf_end = 0, Moment(0)
        self._reply = self._version = ""
        self._changes = Changes()
        self._inline: list[str] = []
        self._agents: list[str] = []
        self._ancestors: list[str] = []

    def subagents(self) -> Iterator[Source]:
        yield from (Source(self.path, root) for root in self._inline)
        yield from map(Source, storage.subagent_files(self.path, self._ancestors, self._agents))

    def events_in(self, record: Json, start: Moment, end: Moment) -> Iterator[Event]:
        uuid, parent = text_at(record, "uuid"), text_at(record, "parentUuid")
        if not uuid:
            yield from () if self._thread else self._of_bookkeeping(record)
        elif self._is_ours(record, uuid, parent):
            yield from self._of_row(record, uuid, parent, end)
        elif not (parent or self._thread):
            self._inline.append(uuid)

    def _is_ours(self, record: Json, uuid: str, parent: str) -> bool:
        if self._thread:
            return uuid == self._thread or parent in self._depths
        return self._is_subagent or not record.get("isSidechain")

    def _of_bookkeeping(self, record: Json) -> Iterator[Event]:
        match record.get("type"):
            case "queue-operation" if record.get("operation") == "enqueue":
                yield Queued(text_at(record, "content"), time_at(record, "timestamp"))
            case "api-request-shape":
                yield from self._of_preamble(record.get("shape"), "system", "shape")
            case "last-prompt" if record.get("explicit"):
                depth = self._depths.get(text_at(record, "leafUuid"), self._depth)
                if depth < self._depth:
                    self._depth = depth
                    yield Break(Cause.REWIND, self._leaf_end)
        if ancestor := text_at(record, "forkOf"):
            self._ancestors.append(ancestor)

    def _of_row(self, record: Json, uuid: str, parent: str, end: Moment) -> Iterator[Event]:
        kind, depth = record.get("type"), self._depths.get(parent, 0)
        is_repeat = uuid in self._depths
        reply = text_at(record, "message", "id") or uuid if kind == "assistant" else ""
        moves_on = reply not in ("", self._reply) or (kind == "user" and _is_prompt(record))
        if kind == "system" and record.get("subtype") == "compact_boundary":
            trigger = text_at(record, "compactMetadata", "trigger")
            yield Break(Cause.COMPACTION, self._leaf_end, time_at(record, "timestamp"), trigger)
            self._depth = depth
        elif moves_on and not is_repeat:
            if depth < self._depth:
                is_broken = parent and parent not in self._depths
                cause = Cause.BROKEN_LINK if is_broken else Cause.REWIND
                yield Break(cause, self._leaf_end, time_at(record, "timestamp"))
            self._depth = depth = depth + 1
        self._depths.setdefault(uuid, depth)
        if self._depths[uuid] == self._depth:
            self._leaf_end, self._reply = end, reply or self._reply
        if (version := text_at(record, "version")) != self._version and version:
            yield from [Change.RESUME] if self._version else []
            self._version = version
        if reply:
            row, _ = parse_row(record, 0)
            if row and (call := call_of(row, as_reported=True)):
                yield Called(call, end, billed_usage(row))
            elif row and row.reply_id:  # the client's own reply, to a session that was cut off
                yield Change.RESUME
        elif kind == "attachment":
            yield from self._of_attachment(record.get("attachment"))
        elif agent := text_at(record, "toolUseResult", "agentId"):
            self._agents.append(agent)
        elif kind == "user" and _loads_tools(record):
            yield Change.TOOLS

    def _of_attachment(self, payload: object) -> Iterator[Event]:
        if text_at(payload, "type") == "prompt_snapshot":
            yield from self._of_preamble(payload, "systemPrompt", "snapshot")
        elif text_at(payload, "hookName") == "SessionStart:resume":
            yield Change.RESUME

    def _of_preamble(self, holder: object, prompt_key: str, source: str) -> Iterator[Event]:
        tools = [tool for tool in list_at(holder, "tools") if not value_at(tool, "defer_loading")]
        yield from self._changes.of(Change.TOOLS, tools, source)
        yield from self._changes.of(Change.SYSTEM, value_at(holder, prompt_key), source)


def _is_prompt(record: Json) -> bool:
    blocks = list_at(record, "message", "content")
    has_result = any(value_at(block, "type") == "tool_result" for block in blocks)
    return not has_result and not record.get("isMeta")


def _loads_tools(record: Json) -> bool:
    results = (list_at(block, "content") for block in list_at(record, "message", "content"))
    return any(value_at(part, "type") == "tool_reference" for parts in results for part in parts)
