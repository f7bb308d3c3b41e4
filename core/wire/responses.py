"""OpenAI's Responses API, whose input is a list of items and not of messages."""

from collections.abc import Iterable, Iterator
from typing import Any

from inspector.core.loose import count_at, list_at, text_at, value_at
from inspector.core.model import Json, Usage
from inspector.core.text import compact_json
from inspector.core.wire import chat
from inspector.core.wire.parts import Message, Part, Texts, Tool, joined, other_part, text_part

KEY = "input"


def read_message(item: Any) -> Message:
    kind, call_id = text_at(item, "type") or "message", text_at(item, "call_id")
    if kind in ("message", "agent_message"):
        role = text_at(item, "role") or "user"
        return Message(chat.ROLES.get(role, role), chat.read_content(value_at(item, "content")))
    if kind == "reasoning":
        parts = chat.read_content(item.get("content")) or chat.read_content(item.get("summary"))
        return Message("assistant", (Part("thinking", joined(parts, separator="\n")),))
    if kind == "compaction":
        return Message("user", (Part("other", "[encrypted summary]", name=kind),))
    if kind == "additional_tools":  # `read_tools` has them
        return Message("system", ())
    if kind.endswith("_output"):
        output = item.get("output", item.get("tools"))
        is_text = isinstance(output, str) or (isinstance(output, list) and "output" in item)
        content = chat.read_content(output) if is_text else (text_part(compact_json(output)),)
        return Message("user", (Part("result", call_id=call_id, content=content),))
    if kind.endswith("_call") and call_id:
        arguments = item.get("arguments", item.get("input", item.get("action")))
        function = {
            "name": text_at(item, "name") or kind.removesuffix("_call"),
            "arguments": arguments,
        }
        return Message("assistant", (chat.read_call(call_id, function),))
    return Message("assistant" if kind.endswith("_call") else "system", (other_part(item),))


def read_system(body: Json) -> list[str]:
    return [text] if (text := text_at(body, "instructions")) else []


def read_tools(body: Json) -> Iterator[Tool]:
    holders = [
        body,
        *(item for item in list_at(body, KEY) if text_at(item, "type") == "additional_tools"),
    ]
    for listed in (tool for holder in holders for tool in list_at(holder, "tools")):
        for tool in list_at(listed, "tools") or [listed]:  # a namespace holds several
            name = text_at(tool, "name") or text_at(tool, "type")
            schema = value_at(tool, "parameters") or value_at(tool, "format")
            yield Tool(
                name, text_at(tool, "description"), schema, bool(value_at(tool, "defer_loading"))
            )


def read_usage(usage: Any) -> Usage:
    """Chat Completions has the same figures under other names. Input includes cached tokens."""
    inward, outward = (
        ("prompt", "completion") if count_at(usage, "prompt_tokens") else ("input", "output")
    )
    cached = count_at(usage, f"{inward}_tokens_details", "cached_tokens") or count_at(
        usage, "cached_input_tokens"
    )
    return Usage(count_at(usage, f"{inward}_tokens"), count_at(usage, f"{outward}_tokens"), cached)


def read_reply(events: list[Json]) -> list[Json]:
    whole = list_at(events[-1], "output") or list_at(events[-1], "response", "output")
    streamed = (
        event.get("item") for event in events if event.get("type") == "response.output_item.done"
    )
    return [item for item in whole or streamed if isinstance(item, dict)]


def revise(item: Json, texts: Texts) -> Json | None:
    if "output" in item:
        return item | {"output": texts[0]} if texts[0] else None
    if text_at(item, "type") not in ("", "message", "agent_message"):
        return None  # such an item has one part, which can only be left out
    text_type = "output_text" if item.get("role") == "assistant" else "input_text"
    content = chat.revise_content(item.get("content"), texts, text_type)
    return item | {"content": content} if content else None


def write(messages: Iterable[Message]) -> list[Json]:
    items: list[Json] = []
    for message in messages:
        if message.role == "system":
            items.append({"role": "developer", "content": joined(message.parts)})
        elif message.role == "assistant":
            items += filter(None, map(_write_output, message.parts))
        else:
            items += [_write_result(part) for part in message.parts if part.kind == "result"]
            if own := [_write_input(part) for part in message.parts if part.kind != "result"]:
                items.append({"role": "user", "content": own})
    return items


def write_request(system: str, tools: list[Tool], messages: list[Json]) -> Json:
    written = [{"type": "function", **chat.write_tool(tool)} for tool in tools]
    first = [{"role": "developer", "content": system}] if system else []
    return ({"tools": written} if tools else {}) | {KEY: first + messages}


def _write_output(part: Part) -> Json:
    if part.kind == "thinking":  # only the API's own item can be sent back
        return part.extra
    if part.kind == "call":
        call = {
            "call_id": part.call_id,
            "name": part.name,
            "arguments": compact_json(part.arguments),
        }
        return {"type": "function_call", **part.extra, **call}
    content = [{"type": "output_text", "text": part.text, "annotations": []}]
    return {
        "type": "message",
        "role": "assistant",
        "content": content,
        "status": "completed",
        **part.extra,
    }


def _write_result(part: Part) -> Json:
    is_text = all(inner.kind == "text" for inner in part.content)
    output = (
        joined(part.content, separator="\n") if is_text else list(map(_write_input, part.content))
    )
    return {"type": "function_call_output", "call_id": part.call_id, "output": output}


def _write_input(part: Part) -> Json:
    if part.kind == "media":
        return {"type": "input_image", "detail": "auto", "image_url": part.url}
    return {"type": "input_text", "text": part.text}
