"""Entries as a request, in whichever of its protocols the model speaks."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.clients.common.entries import Entry
from inspector.core.jsonl import decode
from inspector.core.loose import text_at, texts_at
from inspector.core.model import Json
from inspector.core.tokens.families import claude_generation
from inspector.core.wire import anthropic, chat, gemini, responses
from inspector.core.wire.parts import Message, Part, Tool, joined, text_part
from inspector.core.wire.shapes import Shape

_PLACEHOLDER = Tool(
    "__pi_deferred_placeholder__",
    "Reserved placeholder. Never available. Never call this.",
    {"type": "object", "properties": {}, "required": []},
    deferred=True,
    extra={"defer_loading": True},
)
_GPT = re.compile(r"gpt-(\d)(?:\.(\d))?")


class Target(Struct, frozen=True):
    """The model that is asked next. What it supports follows pi's catalog of built-in models."""

    provider: str = ""
    model: str = ""
    api: str = ""
    effort: str = ""
    stores_prompt: bool = False

    @property
    def shape(self) -> Shape:
        name = self.api or self.provider
        if "anthropic" in name or "bedrock" in name:
            return anthropic
        if "responses" in name or name in ("openai", "openai-codex"):
            return responses
        return gemini if "google" in name else chat

    @property
    def gpt(self) -> tuple[int, ...]:
        found = _GPT.match(self.model) if self.provider in ("openai", "openai-codex") else None
        return (int(found[1]), int(found[2] or 0)) if found else ()

    @property
    def claude(self) -> tuple[int, ...]:
        return (claude_generation(self.model) or ()) if self.provider == "anthropic" else ()

    @property
    def sends_updates(self) -> bool:
        """Whether a change to the prompt is a further message, with the old text left in."""
        return self.gpt >= (5, 4) or (self.claude >= (4, 8) and self.model != "claude-sonnet-5")

    @property
    def marks_effort(self) -> bool:
        return self.stores_prompt and (
            self.gpt >= (6,) or self.claude > (5, 0) or self.model == "claude-opus-5"
        )

    def made(self, entry: Entry) -> bool:
        return (text_at(entry.wire, "provider"), text_at(entry.wire, "model")) == (
            self.provider,
            self.model,
        )

    def quotes(self, thinking: str) -> bool:
        """Whether another model's thinking is sent, as text."""
        return bool(thinking) and not self.stores_prompt

    def as_declared(self, tools: list[tuple[Tool, bool]]) -> list[Tool]:
        is_built_in = self.provider in ("anthropic", "openai")
        declared = [
            replace(tool, schema=_strict(tool.schema), extra={"strict": True})
            if is_strict and is_built_in
            else tool
            for tool, is_strict in tools
        ]
        return (
            [*declared, _PLACEHOLDER]
            if declared and self.claude and self.sends_updates
            else declared
        )


def for_target(entry: Entry, target: Target) -> Entry:
    """Another model's thinking cannot be sent back as thinking."""
    if entry.message.role != "assistant" or target.made(entry):
        return entry
    parts = [
        text_part(part.text)
        if part.kind == "thinking"
        else replace(part, data="")
        if part.kind == "text"
        else part
        for part in entry.message.parts
        if part.kind != "thinking" or target.quotes(part.text)
    ]
    call = entry.call and replace(entry.call, usage=replace(entry.call.usage, output=0))
    return replace(entry, message=Message("assistant", tuple(parts)), call=call)


def render(
    target: Target, tools: list[Tool], stand_in: str, entries: Sequence[Entry], draft: str | None
) -> Json:
    shape, written, system = target.shape, [], stand_in
    for entry, message in _messages(entries, target, draft):
        if message.role == "system" and not (entry and entry.wire):
            system = joined(message.parts, separator="\n\n")
            continue
        if message.role == "assistant" and entry and target.marks_effort:
            written.append(
                _effort(shape, text_at(entry.wire, "providerThinkingLevel") or target.effort)
            )
        written += chat.write([message], empty=None) if shape is chat else shape.write([message])
    written += [_effort(shape, target.effort)] if target.marks_effort else []
    body: Json = {"model": target.model} | shape.write_request(system, tools, written)
    if shape is responses and target.gpt >= (5, 6) and tools:
        body[shape.KEY].insert(
            0, {"type": "additional_tools", "role": "developer", "tools": body.pop("tools")}
        )
    return body


def _messages(
    entries: Sequence[Entry], target: Target, draft: str | None
) -> Iterator[tuple[Entry | None, Message]]:
    """Adjacent results share a message, and each call gets one."""
    results: list[Part] = []
    waiting: dict[str, Part] = {}
    updates: list[tuple[Entry | None, Message]] = []
    ending = [Entry("draft", Message("user", (text_part(draft),)))] if draft is not None else []
    for entry in [*entries, *ending, None]:
        parts = entry.message.parts if entry else ()
        if parts and parts[0].kind == "result":
            waiting.pop(parts[0].call_id, None)
            results.append(parts[0])
            continue
        missing = (text_part("No result provided"),)
        results += [
            Part("result", call_id=call, name=part.name, content=missing, failed=True)
            for call, part in waiting.items()
        ]
        if results:
            yield None, Message("user", tuple(_encoded(part, target) for part in results))
        results, waiting = [], {part.call_id: part for part in parts if part.kind == "call"}
        if entry is None or entry.message.role == "assistant":
            yield from updates
            updates = []
        if entry and parts:
            message = Message(entry.message.role, tuple(_encoded(part, target) for part in parts))
            if target.shape is anthropic and message.role == "system" and entry.wire:
                updates.append((entry, message))  # there it has to follow the user's turn
            else:
                yield entry, message


def _encoded(part: Part, target: Target) -> Part:
    """Signatures and call ids hold what one protocol needs."""
    shape = target.shape
    extra: Json
    if shape is not responses:
        extra = {"is_error": False} if part.kind == "result" and shape is anthropic else {}
        return replace(part, call_id=re.sub(r"[^\w-]", "_", part.call_id)[:64], extra=extra)
    call, _, item = part.call_id.partition("|")
    if part.kind == "call":
        extra = ({"id": item} if item else {}) | (
            {"status": "completed"} if target.stores_prompt else {}
        )
    elif part.kind == "thinking":
        extra = decode(part.data) or {}
    else:
        signature = (
            decode(part.data) or {"id": part.data} if part.kind == "text" and part.data else {}
        )
        extra = {key: value for key, value in signature.items() if key in ("id", "phase")}
    return replace(part, call_id=call, extra=extra)


def _effort(shape: Shape, level: str) -> Json:
    if shape is anthropic:
        return {"role": "system", "content": [], "output_config": {"effort": level}}
    return {"type": "configuration_update", "reasoning": {"effort": level}}


def _strict(schema: Any) -> Any:
    """Every property is required, and those that were optional may be null."""
    if not isinstance(schema, dict):
        return schema
    strict = {**schema, "items": _strict(schema["items"])} if "items" in schema else dict(schema)
    if isinstance(properties := schema.get("properties"), dict):
        required = texts_at(schema, "required")
        strict["properties"] = {
            name: _strict(inner)
            if name in required
            else {"anyOf": [_strict(inner), {"type": "null"}]}
            for name, inner in properties.items()
        }
        strict |= {"required": list(properties), "additionalProperties": False}
    return strict
