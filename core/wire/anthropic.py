"""The Anthropic Messages API."""

from collections.abc import Iterable, Iterator
from typing import Any

from inspector.core.jsonl import decode
from inspector.core.loose import count_at, list_at, text_at, value_at
from inspector.core.model import Json, Usage
from inspector.core.wire.parts import (
    Message,
    Part,
    Texts,
    Tool,
    joined,
    other_part,
    revised,
    text_part,
)

KEY = "messages"
THINKING_TYPES = ("thinking", "redacted_thinking")


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def as_blocks(content: Any) -> list[Json]:
    """Content is a string or a list of blocks."""
    if isinstance(content, str):
        return [text_block(content)]
    return [block for block in list_at(content) if text_at(block, "type")]


def block_text(block: Json) -> str:
    return text_at(block, "text") if block["type"] == "text" else read_block(block).readable


def read_block(block: Json) -> Part:
    match block["type"]:
        case "text":
            return text_part(text_at(block, "text"))
        case "thinking" | "redacted_thinking":
            return Part("thinking", text_at(block, "thinking"))
        case "tool_use":
            identity, name = text_at(block, "id"), text_at(block, "name")
            return Part("call", call_id=identity, name=name, arguments=block.get("input"))
        case "tool_result":
            content = tuple(map(read_block, as_blocks(block.get("content"))))
            call, failed = text_at(block, "tool_use_id"), bool(block.get("is_error"))
            return Part("result", call_id=call, content=content, failed=failed)
        case "tool_reference":
            return text_part(f"[definition of {text_at(block, 'tool_name')}]")
        case "document" if text_at(block, "source", "type") == "text":
            return text_part(text_at(block, "source", "data"))
        case "image" | "document" as kind:
            name = text_at(block, "source", "media_type") or kind
            return Part("media", name=name, data=text_at(block, "source", "data"))
    return other_part(block)


def read_message(message: Any) -> Message:
    blocks = as_blocks(value_at(message, "content"))
    return Message(text_at(message, "role"), tuple(map(read_block, blocks)))


def read_system(body: Json) -> list[str]:
    return [block_text(block) for block in as_blocks(body.get("system"))]


def read_tools(body: Json) -> Iterator[Tool]:
    for tool in list_at(body, "tools"):
        name, description = text_at(tool, "name"), text_at(tool, "description")
        yield Tool(
            name, description, value_at(tool, "input_schema"), bool(value_at(tool, "defer_loading"))
        )


def read_usage(usage: Any) -> Usage:
    read = count_at(usage, "cache_read_input_tokens")
    written = count_at(usage, "cache_creation_input_tokens")
    return Usage(
        input=count_at(usage, "input_tokens") + read + written,
        output=count_at(usage, "output_tokens"),
        cache_read=read,
        cache_write=written,
        cache_write_1h=min(written, count_at(usage, "cache_creation", "ephemeral_1h_input_tokens")),
    )


def read_reply(events: list[Json]) -> list[Json]:
    """The messages that a response adds, from its body or from the events of its stream."""
    blocks: dict[int, Json] = dict(enumerate(as_blocks(events[0].get("content"))))
    arguments: dict[int, str] = {}
    for event in events:
        index, delta = count_at(event, "index"), event.get("delta")
        if text_at(event, "content_block", "type"):
            blocks[index] = dict(event["content_block"])
        for key in ("text", "thinking", "signature") if index in blocks else ():
            if addition := text_at(delta, key):
                blocks[index][key] = text_at(blocks[index], key) + addition
        if index in blocks and (addition := text_at(delta, "partial_json")):
            arguments[index] = arguments.get(index, "") + addition
    for index, text in arguments.items():
        blocks[index]["input"] = decode(text) or {}
    return [{"role": "assistant", "content": list(blocks.values())}] if blocks else []


def revise(message: Json, texts: Texts) -> Json | None:
    """None if nothing is left of it."""
    blocks = revised(as_blocks(message.get("content")), texts, stub_block)
    return message | {"content": blocks} if blocks else None


def stub_block(block: Json, text: str) -> Json:
    if block["type"] == "tool_result":
        return block | {"content": text}
    return text_block(text) | {key: block[key] for key in ("cache_control",) if key in block}


def write(messages: Iterable[Message]) -> list[Json]:
    return [{"role": m.role, "content": list(map(_write_part, m.parts))} for m in messages]


def write_request(system: str, tools: list[Tool], messages: list[Json]) -> Json:
    written = [
        {
            "name": tool.name,
            "description": tool.description,
            "input_schema": tool.schema,
            **tool.extra,
        }
        for tool in tools
    ]
    body = {"system": [text_block(system)] if system else [], "tools": written}
    return {key: value for key, value in body.items() if value} | {KEY: messages}


def _write_part(part: Part) -> Json:
    match part.kind:
        case "media":
            source = {"type": "base64", "media_type": part.name, "data": part.data}
            return {
                "type": "image" if part.name.startswith("image") else "document",
                "source": source,
            }
        case "thinking" if part.name == "redacted":
            return {"type": "redacted_thinking", "data": part.data}
        case "thinking":
            return {"type": "thinking", "thinking": part.text, "signature": part.data}
        case "call":
            return {
                "type": "tool_use",
                "id": part.call_id,
                "name": part.name,
                "input": part.arguments,
            }
        case "result":
            is_text = all(inner.kind == "text" for inner in part.content)
            content = (
                joined(part.content, separator="\n")
                if is_text
                else list(map(_write_part, part.content))
            )
            failed = {"is_error": True} if part.failed else {}
            return {
                "type": "tool_result",
                "tool_use_id": part.call_id,
                "content": content,
                **part.extra,
                **failed,
            }
    return text_block(part.text)
