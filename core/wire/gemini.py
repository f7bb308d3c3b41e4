"""Google's generateContent API. It takes both spellings of each field."""

from collections.abc import Iterable, Iterator
from typing import Any

from inspector.core.loose import count_at, list_at, text_at, value_at
from inspector.core.model import Json, Usage
from inspector.core.text import compact_json
from inspector.core.wire import chat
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

KEY = "contents"


def _field(value: Any, name: str) -> Any:
    if not isinstance(value, dict):
        return None
    return value.get(name) or value.get(
        "".join(f"_{c.lower()}" if c.isupper() else c for c in name)
    )


def as_parts(content: Any) -> list[Json]:
    listed = content if isinstance(content, list) else [content]
    return [
        {"text": part} if isinstance(part, str) else part
        for part in listed
        if isinstance(part, str | dict)
    ]


def read_part(part: Json) -> Part:
    if isinstance(part.get("text"), str):
        return Part("thinking" if part.get("thought") else "text", part["text"])
    if call := _field(part, "functionCall"):
        name = text_at(call, "name")
        return Part(
            "call", call_id=text_at(call, "id") or name, name=name, arguments=value_at(call, "args")
        )
    if result := _field(part, "functionResponse"):
        response = value_at(result, "response")
        texts = [text_at(response, key) for key in ("output", "error")]
        text = "\n".join(filter(None, texts)) or compact_json(response)
        content = (text_part(text), *map(read_part, as_parts(value_at(result, "parts"))))
        call_id = text_at(result, "id") or text_at(result, "name")
        return Part("result", call_id=call_id, content=content, failed=bool(texts[1]))
    if media := _field(part, "inlineData") or _field(part, "fileData"):
        return Part("media", name=text_at(_field(media, "mimeType")), data=text_at(media, "data"))
    return other_part(part)


def read_message(message: Any) -> Message:
    role = "assistant" if text_at(message, "role") == "model" else "user"
    return Message(role, tuple(map(read_part, as_parts(value_at(message, "parts")))))


def read_system(body: Json) -> list[str]:
    instruction = _field(body, "systemInstruction")
    return [
        read_part(part).readable for part in as_parts(value_at(instruction, "parts") or instruction)
    ]


def read_tools(body: Json) -> Iterator[Tool]:
    for group in list_at(body, "tools"):
        for tool in list_at(_field(group, "functionDeclarations")):
            schema = value_at(tool, "parameters") or _field(tool, "parametersJsonSchema")
            yield Tool(text_at(tool, "name"), text_at(tool, "description"), schema)


def read_usage(usage: Any) -> Usage:
    names = ("prompt", "candidates", "thoughts", "cachedContent")
    inward, outward, thoughts, cached = (
        count_at(_field(usage, f"{name}TokenCount")) for name in names
    )
    return Usage(inward, outward + thoughts, cached)


def read_reply(events: list[Json]) -> list[Json]:
    candidates = (candidate for event in events for candidate in list_at(event, "candidates")[:1])
    parts = [part for candidate in candidates for part in list_at(candidate, "content", "parts")]
    return [{"role": "model", "parts": parts}] if parts else []


def revise(message: Json, texts: Texts) -> Json | None:
    parts = revised(as_parts(message.get("parts")), texts, stub_part)
    return message | {"parts": parts} if parts else None


def stub_part(part: Json, text: str) -> Json:
    for key in ("functionResponse", "function_response"):
        if isinstance(result := part.get(key), dict):
            response = {"error" if read_part(part).failed else "output": text}
            return {key: {k: v for k, v in result.items() if k != "parts"} | {"response": response}}
    return part | {"text": text} if "text" in part else {"text": text}


def write(messages: Iterable[Message]) -> list[Json]:
    return [
        {
            "role": "model" if m.role == "assistant" else "user",
            "parts": list(map(_write_part, m.parts)),
        }
        for m in messages
    ]


def write_request(system: str, tools: list[Tool], messages: list[Json]) -> Json:
    body: Json = {"systemInstruction": {"parts": [{"text": system}]}} if system else {}
    body |= (
        {"tools": [{"functionDeclarations": list(map(chat.write_tool, tools))}]} if tools else {}
    )
    return body | {KEY: messages}


def _write_part(part: Part) -> Json:
    match part.kind:
        case "media":
            return {"inlineData": {"mimeType": part.name, "data": part.data}}
        case "call":
            return {"functionCall": {"id": part.call_id, "name": part.name, "args": part.arguments}}
        case "result":
            response = {"error" if part.failed else "output": joined(part.content, separator="\n")}
            return {
                "functionResponse": {"id": part.call_id, "name": part.name, "response": response}
            }
    return {"text": part.text} | ({"thought": True} if part.kind == "thinking" else {})
