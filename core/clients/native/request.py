"""The body of a request. The library sends it and the inspector previews it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.clients.common.entries import Entry
from inspector.core.clients.native.records import Api, Header, Prefix, Settings
from inspector.core.model import Json, Section
from inspector.core.wire import anthropic, chat, responses
from inspector.core.wire.parts import Message, Part, text_part
from inspector.core.wire.shapes import Shape

NO_RESULT = "[This call got no result. It may or may not have taken effect.]"

SHAPES: dict[Api, Shape] = {
    "anthropic": anthropic,
    "openai-chat": chat,
    "openai-responses": responses,
}
OUTPUT_FIELDS: dict[Api, str] = {
    "anthropic": "max_tokens",
    "openai-chat": "max_completion_tokens",
    "openai-responses": "max_output_tokens",
}


class Renderer(Struct, frozen=True):
    header: Header
    settings: Settings | None
    prefix: Prefix | None

    def __call__(self, entries: Sequence[Entry], draft: str | None = None) -> Json:
        """Nothing in the body is shared, so the caller may change it."""
        api, shape = self.header.api, SHAPES[self.header.api]
        system = [e.message.parts[0].text for e in entries if e.message.role == "system"]
        turns = [entry for entry in entries if entry.message.role != "system"]
        if draft:
            turns.append(Entry("draft", Message("user", (text_part(draft),))))
        body = self._options()
        listed = self.prefix.tools.tools if self.prefix and self.prefix.tools else []
        if tools := [_copy(tool.definition) for tool in listed if not tool.deferred]:
            body["tools"] = tools
        messages = list(_messages(turns, shape))
        if api == "anthropic":
            body |= {"system": list(map(anthropic.text_block, system))} if system else {}
            _mark_for_caching(body, messages, sum(map(_is_memory, turns)))
        elif system:
            messages[:0] = shape.write([Message("system", (text_part("\n\n".join(system)),))])
        return body | {shape.KEY: messages}

    def _options(self) -> Json:
        if (settings := self.settings) is None:
            return {}
        output = {OUTPUT_FIELDS[self.header.api]: settings.max_output}
        options: Json = _copy(settings.options)
        return {"model": settings.model} | (output if settings.max_output else {}) | options


def _messages(turns: Sequence[Entry], shape: Shape) -> Iterator[Json]:
    asked: list[Part] = []
    sent = (entry for entry in turns if entry.message.parts or entry.wire)
    for is_reply, run in groupby(sent, key=lambda entry: entry.wire is not None):
        entries = list(run)
        if not is_reply:
            yield from _answer(asked, [p for e in entries for p in e.message.parts], shape)
            asked = []
            continue
        for entry in entries:
            if entry.call and asked:
                yield from _answer(asked, [], shape)
                asked = []
            asked += [part for part in entry.message.parts if part.kind == "call"]
            yield _copy(entry.wire)
    yield from _answer(asked, [], shape)


def _answer(asked: list[Part], parts: list[Part], shape: Shape) -> list[Json]:
    """Each call gets a result, and those come first."""
    given = {part.call_id: part for part in parts if part.kind == "result"}
    results = [given.get(call.call_id) or _missing(call) for call in asked]
    if shape is not anthropic:  # the others have no flag for a failure
        results = [_as_error(part) if part.failed else part for part in results]
    turn = (*results, *(part for part in parts if part.kind != "result"))
    return shape.write([Message("user", turn)]) if turn else []


def _missing(call: Part) -> Part:
    return Part("result", call_id=call.call_id, content=(text_part(NO_RESULT),), failed=True)


def _as_error(result: Part) -> Part:
    return replace(result, content=(text_part("Error:"), *result.content))


def _is_memory(entry: Entry) -> bool:
    return 0 in entry.meanings and entry.meanings[0].section is Section.MEMORY


def _mark_for_caching(body: Json, messages: list[Json], memory_files: int) -> None:
    """The four that the API allows. The turn before the last is where the last request ended."""
    turns = [message["content"] for message in messages if message["role"] == "user"]
    blocks = (body.get("system") or body.get("tools", []))[-1:]
    blocks += turns[0][memory_files - 1 : memory_files] if memory_files else []
    for block in (*blocks, *(turn[-1] for turn in turns[-2:])):
        block["cache_control"] = {"type": "ephemeral"}


def _copy(value: Any) -> Any:
    """Several times faster than `deepcopy`."""
    if isinstance(value, dict):
        return {k: inner if type(inner) is str else _copy(inner) for k, inner in value.items()}
    return list(map(_copy, value)) if isinstance(value, list) else value
