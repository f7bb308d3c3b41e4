"""What each API's module provides, and telling which of them a request is in."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from inspector.core.loose import list_at, text_at, value_at
from inspector.core.model import Json
from inspector.core.wire import anthropic, chat, gemini, responses
from inspector.core.wire.parts import Message, Texts, Tool

_ANTHROPIC_BLOCKS = ("tool_use", "tool_result", "image", "document", *anthropic.THINKING_TYPES)


class Shape(Protocol):
    KEY: str  # of the messages in a body

    def read_message(self, message: Any, /) -> Message: ...
    def read_system(self, body: Json) -> list[str]: ...
    def read_tools(self, body: Json) -> Iterator[Tool]: ...
    def read_reply(self, events: list[Json]) -> list[Json]: ...
    def revise(self, message: Json, texts: Texts, /) -> Json | None: ...
    def write(self, messages: Iterable[Message]) -> list[Json]: ...
    def write_request(self, system: str, tools: list[Tool], messages: list[Json]) -> Json: ...


def shape_of(body: Json) -> Shape:
    """For messages of plain text, the first two that share a key read the same."""
    if chat.KEY not in body:
        return gemini if gemini.KEY in body else responses
    messages, tools = list_at(body, chat.KEY), list_at(body, "tools")
    blocks = (block for message in messages for block in list_at(message, "content"))
    is_anthropic = (
        "system" in body
        or any(text_at(tool, "name") for tool in tools)
        or any(text_at(block, "type") in _ANTHROPIC_BLOCKS for block in blocks)
    )
    return anthropic if is_anthropic else chat


def body_of(messages: list[Any]) -> Json:
    """A request around a bare list of messages."""
    if any(value_at(message, "parts") for message in messages):
        return {gemini.KEY: messages}
    is_items = any(text_at(item, "type").endswith(("_call", "reasoning")) for item in messages)
    return {responses.KEY if is_items else chat.KEY: messages}
