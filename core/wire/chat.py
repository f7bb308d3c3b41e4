"""OpenAI's Chat Completions API, which many other servers speak too."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from inspector.core.jsonl import decode
from inspector.core.loose import count_at, list_at, text_at, value_at
from inspector.core.model import Json
from inspector.core.text import compact_json
from inspector.core.wire.parts import (
    Message,
    Part,
    Texts,
    Tool,
    joined,
    media_at,
    other_part,
    revised,
    text_part,
)

KEY = "messages"
ROLES = {"developer": "system", "tool": "user", "function": "user"}

_REASONING_KEYS = ("reasoning_content", "reasoning")
_IMAGES_FOLLOW = "Attached image(s) from tool result:"


def read_content(content: Any) -> tuple[Part, ...]:
    """The Responses API's parts differ only in their type names."""
    if isinstance(content, str):
        return (text_part(content),) if content else ()
    return tuple(_read_part(part) for part in list_at(content) if isinstance(part, dict))


def _read_part(part: Json) -> Part:
    if isinstance(part.get("text"), str):
        return text_part(part["text"])
    if "image_url" in part:
        return media_at(text_at(part, "image_url") or text_at(part, "image_url", "url"))
    kind = text_at(part, "type")
    return (
        Part("media", name=kind) if kind.endswith(("file", "audio", "image")) else other_part(part)
    )


def read_call(identity: str, function: Any) -> Part:
    text = text_at(function, "arguments")
    arguments = decode(text) or value_at(function, "arguments")
    return Part("call", call_id=identity, name=text_at(function, "name"), arguments=arguments)


def read_message(message: Any) -> Message:
    role, parts = text_at(message, "role"), read_content(value_at(message, "content"))
    if role == "tool":
        parts = (Part("result", call_id=text_at(message, "tool_call_id"), content=parts),)
    thinking = [
        Part("thinking", text) for key in _REASONING_KEYS if (text := text_at(message, key))
    ]
    calls = [
        read_call(text_at(call, "id"), value_at(call, "function"))
        for call in list_at(message, "tool_calls")
    ]
    return Message(ROLES.get(role, role), (*thinking[:1], *parts, *calls))


def read_system(body: Json) -> list[str]:
    return []  # it is among the messages


def read_tools(body: Json) -> Iterator[Tool]:
    for function in (value_at(tool, "function") for tool in list_at(body, "tools")):
        yield Tool(
            text_at(function, "name"),
            text_at(function, "description"),
            value_at(function, "parameters"),
        )


def read_reply(events: list[Json]) -> list[Json]:
    choices = [choice for event in events for choice in list_at(event, "choices")[:1]]
    if choices and text_at(choices[0], "message", "role"):
        return [choices[0]["message"]]
    deltas = [value_at(choice, "delta") for choice in choices]
    calls: dict[int, Json] = {}
    for piece in (piece for delta in deltas for piece in list_at(delta, "tool_calls")):
        new = {
            "id": text_at(piece, "id"),
            "type": "function",
            "function": {"name": "", "arguments": ""},
        }
        function = calls.setdefault(count_at(piece, "index"), new)["function"]
        for key in function:
            function[key] += text_at(piece, "function", key)
    message = {"role": "assistant", "content": "".join(text_at(d, "content") for d in deltas)}
    return [message | ({"tool_calls": list(calls.values())} if calls else {})] if deltas else []


def revise(message: Json, texts: Texts) -> Json | None:
    if message.get("role") == "tool":
        return message | {"content": texts[0]} if texts[0] else None
    parts = read_message(message).parts
    first = int(parts[0].kind == "thinking")
    left_out = [*_REASONING_KEYS] if first and 0 in texts else []
    calls = [at for at, part in enumerate(parts) if part.kind == "call"]
    left_out += ["tool_calls"] if calls and calls[0] in texts else []
    own = {at - first: text for at, text in texts.items() if at >= first and at not in calls}
    kept = {key: value for key, value in message.items() if key not in left_out}
    if own:
        kept["content"] = revise_content(message.get("content"), own, "text")
    return kept if kept.get("content") or kept.get("tool_calls") else None


def revise_content(content: Any, texts: Texts, text_type: str) -> str | list[Json]:
    if isinstance(content, str):
        return texts[0]

    def stub(part: Json, text: str) -> Json:
        if "text" not in part:
            return {"type": text_type, "text": text}
        return part | {"text": text} | ({"annotations": []} if "annotations" in part else {})

    return revised([part for part in list_at(content) if isinstance(part, dict)], texts, stub)


def write(messages: Iterable[Message], empty: str | None = "") -> list[Json]:
    """`empty` is the content of a reply with no text."""
    written: list[Json] = []
    for message in messages:
        if message.role == "assistant":
            written.append(_write_reply(message.parts, empty))
        elif message.role == "system":
            written.append({"role": "system", "content": joined(message.parts)})
        else:
            written += _write_turn(message.parts)
    return written


def write_request(system: str, tools: list[Tool], messages: list[Json]) -> Json:
    written = [{"type": "function", "function": write_tool(tool)} for tool in tools]
    first = [{"role": "system", "content": system}] if system else []
    return ({"tools": written} if tools else {}) | {KEY: first + messages}


def write_tool(tool: Tool) -> Json:
    return {
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.schema,
        **tool.extra,
    }


def _write_reply(parts: tuple[Part, ...], empty: str | None) -> Json:
    reply: Json = {"role": "assistant", "content": joined(parts) or empty}
    for part in parts:
        if part.kind == "thinking":
            key = part.data if part.data in _REASONING_KEYS else _REASONING_KEYS[0]
            reply[key] = joined(parts, "thinking", "\n")
        elif part.kind == "call":
            function = {"name": part.name, "arguments": compact_json(part.arguments)}
            call = {"id": part.call_id, "type": "function", "function": function}
            reply.setdefault("tool_calls", []).append(call)
    return reply


def _write_turn(parts: tuple[Part, ...]) -> Iterator[Json]:
    for are_results, group in groupby(parts, key=lambda part: part.kind == "result"):
        own = list(group)
        if are_results:
            for result in own:
                text = joined(result.content, separator="\n")
                yield {"role": "tool", "content": text, "tool_call_id": result.call_id}
            # A tool message holds only text.
            media = [part for result in own for part in result.content if part.kind == "media"]
            own = [text_part(_IMAGES_FOLLOW), *media] if media else []
        if own:
            yield {"role": "user", "content": list(map(_write_part, own))}


def _write_part(part: Part) -> Json:
    if part.kind == "media":
        return {"type": "image_url", "image_url": {"url": part.url}}
    return {"type": "text", "text": part.text}
