"""The Anthropic Messages API: its content blocks as text, and its requests as passages."""

import base64
import io
import json
from typing import Any

from inspector.core.loose import list_at, text_at
from inspector.core.model import Json
from inspector.core.text import compact_json
from inspector.core.wire.request import Passage

THINKING_TYPES = ("thinking", "redacted_thinking")
_IMAGE_HEADER = 1 << 18  # characters of base64; a JPEG's size can follow a large thumbnail


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def as_blocks(content: Any) -> list[Json]:
    """Content is a string or a list of blocks."""
    if isinstance(content, str):
        return [text_block(content)]
    return [block for block in list_at(content) if text_at(block, "type")]


def block_text(block: Json) -> str:
    """What the model reads. Binary data is described, never shown or counted as text."""
    match block["type"]:
        case "text" | "thinking" as key:
            return text_at(block, key)
        case "redacted_thinking":
            return ""
        case "tool_use" if isinstance(block.get("input"), dict):
            return "\n".join(
                f"{name}: {value if isinstance(value, str) else compact_json(value)}"
                for name, value in block["input"].items()
            )
        case "tool_result":
            return "\n".join(map(block_text, as_blocks(block.get("content"))))
        case "tool_reference":
            return f"[definition of {text_at(block, 'tool_name')}]"
        case "document" if text_at(block, "source", "type") == "text":
            return text_at(block, "source", "data")
        case "image" | "document" as kind:
            return f"[{text_at(block, 'source', 'media_type') or kind}]"
    return compact_json(block)


def image_size(block: Json) -> tuple[int, int]:
    """Width and height from the image's header, or zeros."""
    import imagesize

    try:
        header = base64.b64decode(text_at(block, "source", "data")[:_IMAGE_HEADER])
        width, height = imagesize.get(io.BytesIO(header))
    except ValueError:
        return 0, 0
    return max(0, int(width)), max(0, int(height))


def outline(body: Json) -> list[Passage]:
    """In the order that the model reads: tools, system prompt, messages."""
    options = {k: v for k, v in body.items() if k not in ("system", "tools", "messages")}
    lines = (f"{name}: {compact_json(value)}" for name, value in options.items())
    passages = [Passage("options", "request", "\n".join(lines))]
    for tool in body.get("tools", ()):
        schema = json.dumps(tool.get("input_schema", {}), ensure_ascii=False)
        text = f"{text_at(tool, 'description')}\n{schema}"
        passages.append(Passage("tools", text_at(tool, "name"), text))
    passages += [Passage("system", "prompt", block_text(part)) for part in body.get("system", ())]
    for message in body["messages"]:
        passages += [
            Passage(message["role"], _title(block), block_text(block))
            for block in as_blocks(message["content"])
        ]
    return passages


def _title(block: Json) -> str:
    if block["type"] == "tool_use":
        return f"calls {text_at(block, 'name')} ({text_at(block, 'id')})"
    if block["type"] == "tool_result":
        outcome = "error" if block.get("is_error") else "result"
        return f"{outcome} of {text_at(block, 'tool_use_id')}"
    return text_at(block, "type")
