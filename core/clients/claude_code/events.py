"""Calls, compactions and rewinds, from every row of a file."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct, field
from msgspec.structs import astuple

from inspector.core.clients.claude_code import storage
from inspector.core.clients.claude_code.records import FORK_RECORD, SYNTHETIC, context_usage
from inspector.core.clients.common.log import LineEvents
from inspector.core.clients.common.notes import MARK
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
from inspector.core.jsonl import decode, skimmer
from inspector.core.loose import list_at, text_at, time_at, value_at
from inspector.core.model import Call, Json, Source
from inspector.core.wire.anthropic import read_usage


class _Block(Struct):
    type: Any = None


class _Message(Struct):
    content: str | list[_Block | str | None]
    id: str | None = None
    model: str | None = None
    usage: Json | None = None


class _Details(Struct, rename="camel"):
    agent_id: Any = None


class _Link(Struct, rename="camel"):
    """What joins a row to the others, however unsound the rest of it is."""

    type: Any = None
    uuid: str | None = None
    parent_uuid: str | None = None
    is_sidechain: Any = None
    version: Any = None
    timestamp: Any = None


class _Outline(_Link, rename="camel"):
    """Most of a file is text that no event depends on."""

    message: _Message | None = None
    tool_use_result: _Details | str | list[Any] | None = None
    is_meta: Any = None
    is_api_error_message: Any = None
    noted: Any = field(default=None, name=MARK)


_outline_of, _link_of = skimmer(_Outline), skimmer(_Link)
_BOOKKEEPING = ("queue-operation", "api-request-shape", "last-prompt", FORK_RECORD)


class Events(LineEvents):
    def __init__(self, source: Source, is_subagent: bool) -> None:
        super().__init__(source.path)
        self._thread, self._is_subagent = source.thread, is_subagent
        # How many prompts and replies lead to each row. Parallel results branch at one depth,
        # so only a row that hangs from a lower depth leaves anything behind.
        self._depths: dict[str | None, int] = {}
        self._depth = self._leaf_end = 0
        self._reply = self._version = ""
        self._changes = Changes()
        self._inline: list[str] = []
        self._agents: list[str] = []
        self._ancestors: list[str] = []

    def subagents(self) -> Iterator[Source]:
        yield from (Source(self.path, root) for root in self._inline)
        yield from map(Source, storage.subagent_files(self.path, self._ancestors, self._agents))

    def events_on(self, line: bytes, start: int) -> Sequence[Event]:
        row = _outline_of(line) or _without_content(line)
        if not row.uuid:
            is_wanted = row.type in _BOOKKEEPING and not self._thread
            return list(self._of_bookkeeping(decode(line) or {})) if is_wanted else ()
        if self._thread:
            is_ours = row.uuid == self._thread or row.parent_uuid in self._depths
        else:
            is_ours = self._is_subagent or not row.is_sidechain
        if is_ours:
            return self._of_row(row, row.uuid, line)
        if not (row.parent_uuid or self._thread):
            self._inline.append(row.uuid)
        return ()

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
                    yield self._break(Cause.REWIND)
        if ancestor := text_at(record, "forkOf"):
            self._ancestors.append(ancestor)

    def _of_row(self, row: _Outline, uuid: str, line: bytes) -> list[Event]:
        events: list[Event] = []
        kind, message, depths = row.type, row.message, self._depths
        depth, reply = depths.get(row.parent_uuid, 0), ""
        if kind == "assistant":
            reply = (message and message.id) or uuid
            moves_on = reply != self._reply
        else:
            moves_on = kind == "user" and _is_prompt(row)
        if kind == "system" and (record := decode(line) or {}).get("subtype") == "compact_boundary":
            trigger = text_at(record, "compactMetadata", "trigger")
            events.append(self._break(Cause.COMPACTION, row.timestamp, trigger))
            self._depth = depth
        elif moves_on and uuid not in depths:
            if depth < self._depth:
                is_broken = row.parent_uuid and row.parent_uuid not in depths
                cause = Cause.BROKEN_LINK if is_broken else Cause.REWIND
                events.append(self._break(cause, row.timestamp))
            self._depth = depth = depth + 1
        if depths.setdefault(uuid, depth) == self._depth:
            self._leaf_end, self._reply = self.position, reply or self._reply
        if row.version != self._version and (version := text_at(row.version)):
            events += [Change.RESUME] if self._version else []
            self._version = version
        if reply:
            if message and not row.is_api_error_message:
                events.append(self._of_reply(row, message, reply))
        elif kind == "attachment":
            events += self._of_attachment(value_at(decode(line), "attachment"))
        elif kind == "user":
            events += self._of_results(row, line)
        return events

    def _break(self, cause: Cause, time: object = None, trigger: str = "") -> Break:
        return Break(cause, Moment(self._leaf_end, self.path), time_at(time), trigger)

    def _of_reply(self, row: _Outline, message: _Message, reply: str) -> Event:
        if message.model == SYNTHETIC:  # the client's own reply, to a session that was cut off
            return Change.RESUME
        reported = row.noted and value_at(row.noted, "usage")
        usage, time = reported or message.usage, time_at(row.timestamp)
        call = Call(reply, message.model or "", time, context_usage(usage), adjusted=bool(reported))
        billed = read_usage(usage) if list_at(usage, "iterations")[1:] else None
        return Called(call, Moment(self.position, self.path), billed)

    def _of_results(self, row: _Outline, line: bytes) -> list[Event]:
        details = row.tool_use_result
        if isinstance(details, _Details) and (agent := text_at(details.agent_id)):
            self._agents.append(agent)
        elif b'"tool_reference"' in line and _loads_tools(decode(line)):
            return [Change.TOOLS]
        return []

    def _of_attachment(self, payload: object) -> Iterator[Event]:
        if text_at(payload, "type") == "prompt_snapshot":
            yield from self._of_preamble(payload, "systemPrompt", "snapshot")
        elif text_at(payload, "hookName") == "SessionStart:resume":
            yield Change.RESUME

    def _of_preamble(self, holder: object, prompt_key: str, source: str) -> Iterator[Event]:
        tools = [tool for tool in list_at(holder, "tools") if not value_at(tool, "defer_loading")]
        yield from self._changes.of(Change.TOOLS, tools, source)
        yield from self._changes.of(Change.SYSTEM, value_at(holder, prompt_key), source)


def _without_content(line: bytes) -> _Outline:
    link = _link_of(line)
    return _Outline(*astuple(link)) if link else _Outline()


def _is_prompt(row: _Outline) -> bool:
    content = row.message.content if row.message else ""
    for block in () if isinstance(content, str) else content:
        if isinstance(block, _Block) and block.type == "tool_result":
            return False
    return not row.is_meta


def _loads_tools(record: Json | None) -> bool:
    results = (list_at(block, "content") for block in list_at(record, "message", "content"))
    return any(value_at(part, "type") == "tool_reference" for parts in results for part in parts)
