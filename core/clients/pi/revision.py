"""The records that a plan changes or adds."""

from collections.abc import Iterable
from uuid import UUID

from inspector.core.clients.common.forking import now
from inspector.core.clients.common.notes import notes_in
from inspector.core.clients.common.revision import Change, Revision, noted, with_billed
from inspector.core.clients.pi.branch import Placed
from inspector.core.clients.pi.entries import SUMMARY_FRAME
from inspector.core.clients.pi.projection import edits_in
from inspector.core.clients.pi.request import Target
from inspector.core.editing.plan import Compaction
from inspector.core.loose import count_at, list_at, text_at, time_at, value_at
from inspector.core.model import Json, Usage
from inspector.core.wire.anthropic import as_blocks, text_block
from inspector.core.wire.parts import Texts, revised

_FIGURES = ("input", "output", "cacheRead", "cacheWrite", "totalTokens")
_COPIES_OF_A_RESULT = ("details",)


class Records:
    """Content is rewritten, since not every version knows `context_edit`."""

    def __init__(
        self,
        revision: Revision,
        branch: list[Placed],
        leaf: str | None,
        target: Target,
        lowered: dict[Change, Usage],
    ) -> None:
        self._branch, self._target = branch, target
        self._by_id = {text_at(record, "id"): (offset, record) for offset, record in branch}
        self._edits = edits_in(branch, target)
        self.changed: dict[int, Json] = {}  # by offset
        self.inserted: list[Json] = []
        self.cut: int | None = None  # the offset that they go before
        for change in revision.kept:
            if change.is_made or change in lowered:
                self._change(change, lowered.get(change))
        if revision.compaction:
            self._compact(revision, revision.compaction)
        messages = (
            _new(name, "user", [text_block(text)], now())
            for name, text in revision.restored.items()
        )
        self.appended = _linked(messages, leaf)

    def branch(self, end: int) -> list[Placed]:
        """As the fork's reader will find it. `end` is the length of the original."""
        kept = [(offset, self.changed.get(offset, record)) for offset, record in self._branch]
        if self.cut is not None:
            first = [offset for offset, _ in kept].index(self.cut)
            kept = [*((self.cut - 1, record) for record in self.inserted), *kept[first:]]
        return [*kept, *enumerate(self.appended, end)]

    def _change(self, change: Change, usage: Usage | None) -> None:
        offset, record = self._by_id[change.entry.id]
        if change.texts and record.get("type") == "compaction":
            opening, ending = SUMMARY_FRAME
            summary = change.texts[0].replace(opening, "", 1).removesuffix(ending)
            record = record | {"summary": summary}
        elif change.texts and change.entry.id in self._edits:
            edited_at, edit = self._edits[change.entry.id]
            content = self._content(change, change.texts)
            self.changed[edited_at] = edit | {"replacement": {"content": content}}
        elif change.texts:
            record = _with_content(record, self._content(change, change.texts))
        if usage:
            record = record | {"message": _with_usage(record["message"], usage)}
        self.changed[offset] = noted(record, with_billed(change) if usage else change.notes())

    def _content(self, change: Change, texts: Texts) -> list[Json]:
        entry, record = change.entry, self._by_id[change.entry.id][1]
        holder = record.get("message") or record
        if entry.id in self._edits:
            holder = self._edits[entry.id][1].get("replacement")
        if entry.message.parts[0].kind == "result" or value_at(holder, "content") is None:
            return [text_block(change.text(0))]
        blocks = as_blocks(holder["content"])
        places = [
            place
            for place, block in enumerate(blocks)
            if block["type"] != "thinking"
            or self._target.made(entry)
            or (self._target.quotes(text_at(block, "thinking")) and not block.get("redacted"))
        ]
        return revised(blocks, {places[at]: text for at, text in texts.items()}, _stub)

    def _compact(self, revision: Revision, plan: Compaction) -> None:
        """It goes just before the first kept reply, so it keeps nothing from before itself."""
        self.cut, first = self._by_id[revision.kept[0].entry.id]
        identity, time = _short(revision.new_id("summary")), text_at(first, "timestamp") or now()
        compaction = {
            "type": "compaction",
            "id": identity,
            "timestamp": time,
            "summary": plan.summary,
            "firstKeptEntryId": identity,
            "tokensBefore": plan.tokens_before,
        }
        if system := _folded_system(r for offset, r in self._branch if offset < self.cut):
            compaction["systemMessage"] = system
        copies = [
            self._copy(change, revision.new_id(change.entry.id), time)
            for change in revision.carried
            if change.entry.message.role != "system"
        ]
        self.inserted = _linked([compaction, *copies], first.get("parentId"))
        self.changed[self.cut] = self.changed.get(self.cut, first) | {
            "parentId": self.inserted[-1]["id"]
        }

    def _copy(self, change: Change, name: UUID, time: str) -> Json:
        role, content = change.entry.message.role, self._content(change, change.texts_of_copy())
        if role == "assistant":  # signatures would tie its text to reasoning that is gone
            content = [text_block(change.text(at)) for at in change.carried]
        copy = _new(name, role, content, time)
        if role == "assistant":
            reply = change.entry.wire | copy["message"] | {"stopReason": "stop"}
            copy["message"] = _with_usage(reply, Usage(0))
            copy["message"]["usage"]["cost"] = dict.fromkeys((*_FIGURES[:4], "total"), 0)
        return noted(copy, change.notes_of_copy(change.carried))


def _short(name: UUID) -> str:
    return name.hex[:12]


def _stub(block: Json, text: str) -> Json:
    return block | {"text": text} if block["type"] == "text" else text_block(text)


def _new(name: UUID, role: str, content: list[Json], time: str) -> Json:
    moment = time_at(time)
    milliseconds = int(moment.timestamp() * 1000) if moment else 0
    message = {"role": role, "content": content, "timestamp": milliseconds}
    return {"type": "message", "id": _short(name), "timestamp": time, "message": message}


def _linked(records: Iterable[Json], parent: object) -> list[Json]:
    linked = []
    for record in records:
        linked.append(record | {"parentId": parent})
        parent = record["id"]
    return linked


def _with_content(record: Json, content: list[Json]) -> Json:
    """What the client words by itself becomes the plain message that it is sent as."""
    message = notes_in(record, "message")
    if "content" in message:
        kept = {key: value for key, value in message.items() if key not in _COPIES_OF_A_RESULT}
        return record | {"message": kept | {"content": content}}
    if "content" in record:
        return record | {"content": content}
    links = {key: record.get(key) for key in ("id", "parentId", "timestamp")}
    plain = {"role": "user", "content": content, "timestamp": count_at(message, "timestamp")}
    return {"type": "message", **links, "message": plain}


def _with_usage(message: Json, usage: Usage) -> Json:
    figures = (usage.input, usage.output, 0, 0, usage.input + usage.output)
    return message | {
        "usage": notes_in(message, "usage") | dict(zip(_FIGURES, figures, strict=True))
    }


def _folded_system(records: Iterable[Json]) -> Json | None:
    """The prompt and tools with every patch applied. Without it, a compaction loses them."""
    folded: Json | None = None
    tools: dict[str, Json] = {}
    for record in records:
        system = record.get("systemMessage") or record.get("message")
        if not isinstance(system, dict) or system.get("role") != "system":
            continue
        tools |= {text_at(tool, "name"): tool for tool in list_at(system, "toolsAdded")}
        for removed in list_at(system, "toolsRemoved"):
            tools.pop(text_at(removed) or text_at(removed, "name"), None)
        sections = notes_in(folded, "sections") | notes_in(system, "sections")
        folded = (folded or system) | {
            "content": text_at(system, "content") or text_at(folded, "content"),
            "sections": {name: text for name, text in sections.items() if text},
            "toolsAdded": list(tools.values()),
        }
    return folded
