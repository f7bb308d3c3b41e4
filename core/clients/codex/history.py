"""Records folded into the list of items that the client keeps."""

import re
from collections import Counter
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from inspector.core import paths
from inspector.core.clients.codex import meanings, outputs
from inspector.core.clients.common.entries import Entry
from inspector.core.clients.common.log import peek
from inspector.core.clients.common.notes import MARK, notes_in
from inspector.core.facts import Withheld
from inspector.core.jsonl import LineFile
from inspector.core.loose import count_at, list_at, text_at, time_at, value_at
from inspector.core.model import Call, Json, Usage
from inspector.core.wire import responses
from inspector.core.wire.parts import Message

_USAGE_FOLLOWS_REPLY = (0, 80)
_LONGEST_HEAD = 200  # records


type Place = tuple[Path, int]  # a file, and an offset in it


class Origin(Struct, frozen=True):
    """Where an item is stored."""

    place: Place | None
    number: int | None = None  # among the items of a compaction
    limit: int = 0  # of an output, in tokens


def usage_in(record: Json) -> Usage | None:
    """The figures of one call. The same come again in several records."""
    payload = record.get("payload")
    stated = value_at(payload, "usage") if record.get("type") == "token_usage_record" else None
    usage = responses.read_usage(stated or value_at(payload, "info", "last_token_usage"))
    return usage if usage.input else None


def subagent_in(event: object) -> str:
    return text_at(event, "item", "agent_thread_id") or text_at(event, "new_thread_id")


class History:
    def __init__(self, header: Json) -> None:
        self.entries: list[Entry] = []
        self.model = text_at(header, "base_instructions", "provenance", "model") or None
        self.folder = paths.normalise(text_at(header, "cwd"))
        self.window = 0
        self.subagents: dict[str, str] = {}
        version = tuple(map(int, re.findall(r"\d{1,6}", text_at(header, "cli_version"))[:2]))
        self._usage_comes_first = () < version < _USAGE_FOLLOWS_REPLY
        self._project = self.folder
        self._calls: dict[str, int] = {}  # the place of each tool call
        self._events: list[Json] = []
        self._reply: int | None = None  # where the reply that has no usage yet starts
        self._usage: Usage | None = None
        self._is_usage_waiting = False
        self._clock = 0
        self._named = Counter[str]()

    def take(self, record: Json, place: Place | None = None) -> None:
        self._clock += 1
        payload = record.get("payload")
        if not isinstance(payload, dict):
            return
        match record.get("type"):
            case "response_item":
                limit = count_at(record, "metadata", "fallback_token_limit_override")
                self._add(payload, record, Origin(place, limit=limit), notes_in(record))
            case "compacted":
                self._compact(payload, record, place)
            case "turn_context":
                self._settle(payload)
            case "event_msg":
                self._event(payload)
        if (usage := usage_in(record)) and usage != self._usage:
            self._usage, self._is_usage_waiting = usage, self._usage_comes_first
            if not self._usage_comes_first:
                self._book()

    def _settle(self, settings: object) -> None:
        self.model = text_at(settings, "model") or self.model
        self.folder = paths.normalise(text_at(settings, "cwd")) or self.folder

    def _event(self, event: Json) -> None:
        window = count_at(event, "model_context_window") or count_at(
            event, "info", "model_context_window"
        )
        self.window = window or self.window
        self._settle(event.get("thread_settings"))
        item = event.get("item")
        if text_at(item, "type") in ("CommandExecution", "FileChange"):
            self._events.append(event["item"])
        if thread := subagent_in(event):
            self.subagents[text_at(item, "id") or text_at(event, "call_id")] = thread
        if event.get("type") == "thread_rolled_back":
            self._roll_back(count_at(event, "num_turns"))

    def _roll_back(self, turns: int) -> None:
        starts = [
            place
            for place, entry in enumerate(self.entries)
            if entry.message.role == "user"
            and any(
                p.kind == "text" and at not in entry.meanings
                for at, p in enumerate(entry.message.parts)
            )
        ]
        if turns and starts:
            self._cut(starts[-turns:][0])

    def _cut(self, place: int) -> None:
        del self.entries[place:]
        self._calls = {call: at for call, at in self._calls.items() if at < place}
        self._reply = None

    def _compact(self, payload: Json, record: Json, place: Place | None) -> None:
        items = list_at(payload, "replacement_history")
        if not items:  # early versions store only the summary, and keep what the user wrote
            items = [
                e.wire for e in self.entries if text_at(e.wire, "role") in ("user", "developer")
            ]
            content = [{"type": "input_text", "text": text_at(payload, "message")}]
            items.append({"type": "message", "role": "user", "content": content})
        self._cut(0)
        self._named.clear()  # as for a reader that starts here
        for number, item in enumerate(items):
            if isinstance(item, dict):
                notes = notes_in(record, MARK, "items", str(number))
                self._add(item, record, Origin(place, number), notes)
        self._reply = None

    def _add(self, item: Json, record: Json, origin: Origin, notes: Json) -> None:
        kind, call_id = text_at(item, "type"), text_at(item, "call_id")
        if kind == "ghost_snapshot" or (kind.endswith("_output") and call_id not in self._calls):
            return
        stored = item
        if "output" in item:
            item = {**item, "output": outputs.as_sent(item["output"], origin.limit)}
        message, place = responses.read_message(item), len(self.entries)
        found = meanings.of_message(item, message, self._project)
        if kind.endswith("_output"):
            asked = self.entries[self._calls[call_id]]
            call, text = asked.message.parts[0], message.parts[0].readable
            own = [event for event in self._events if event.get("id") == call_id] or self._events
            of_call, found[0] = meanings.of_exchange(call, text, own, self.folder)
            if outputs.is_shortened(text):
                whole = responses.read_message(stored).parts[0].readable
                printed = (text_at(event, "aggregated_output") for event in own)
                withheld = tuple(Withheld(text=found) for found in (whole, *printed) if found)
                found[0] = replace(found[0], facts=found[0].facts + withheld)
            if "output" not in item:
                found[0] = replace(found[0], locked="the client loads tools from it")
            self.entries[self._calls[call_id]] = replace(asked, meanings={0: of_call})
            self._events = [event for event in self._events if event not in own]
        elif kind.endswith("_call") and call_id:
            self._calls[call_id] = place
        identity, time = (
            text_at(item, "id") or self._name(record, message),
            time_at(record, "timestamp"),
        )
        # The usage of a reply that a fork adjusted may lie before the fork's compaction.
        made = Call(identity, self.model or "", time, Usage(0)) if "adjusted" in notes else None
        self.entries.append(
            Entry(
                identity,
                message,
                time,
                found,
                made,
                self.folder,
                item,
                self._clock,
                0,
                notes,
                origin,
            )
        )
        if message.role == "assistant" and self._reply is None:
            self._reply = place
            if self._is_usage_waiting:
                self._book()
        elif self._usage_comes_first and message.role != "assistant":
            self._reply = None

    def _name(self, record: Json, message: Message) -> str:
        """For an item with no id. Its place in the file would change with the line ends."""
        texts = (part.call_id + part.readable[:200] for part in message.parts)
        name = text_at(record, "timestamp") + "".join(texts)
        self._named[name] += 1
        return f"{name}:{self._named[name]}"

    def _book(self) -> None:
        if self._reply is not None and self._usage:
            entry = self.entries[self._reply]
            call = Call(entry.id, self.model or "", entry.time, self._usage)
            self.entries[self._reply] = replace(entry, call=call)
        self._reply, self._is_usage_waiting = None, False


def read_head(file: LineFile) -> tuple[Json, History]:
    """The header, and the history through the first call."""
    records = list(islice(peek(file.forward()), 3))
    headers = (
        record.get("payload") for _, record in records if record.get("type") == "session_meta"
    )
    header = next((found for found in headers if isinstance(found, dict)), {})
    history = History(header)
    for _, record in islice(peek(file.forward()), _LONGEST_HEAD):
        history.take(record)
        if any(entry.call for entry in history.entries):
            break
    return header, history
