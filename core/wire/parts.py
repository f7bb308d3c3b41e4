"""Messages in a form that every API's shape can be read into and written from."""

import base64
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct, field

from inspector.core.model import Json
from inspector.core.text import compact_json

_IMAGE_HEADER = 1 << 18  # characters of base64; a JPEG's size can follow a large thumbnail
_DATA_URL = re.compile(r"data:([\w/.+-]*);base64,")


class Part(Struct, frozen=True):
    kind: Literal["text", "media", "thinking", "call", "result", "other"]
    text: str = ""
    call_id: str = ""
    name: str = ""  # of a tool; for media, its type; for "other", the kind of block
    arguments: Any = None
    data: str = ""  # base64 of media, or the signature of thinking
    content: tuple[Part, ...] = ()  # of a result
    failed: bool = False
    extra: Json = field(default_factory=dict)  # fields that only the target shape has

    @property
    def readable(self) -> str:
        """What the model reads. Binary data is described, never shown or counted as text."""
        match self.kind:
            case "call":
                return arguments_text(self.arguments)
            case "result":
                return "\n".join(part.readable for part in self.content)
            case "media":
                return f"[{self.name or 'media'}]"
        return self.text

    @property
    def url(self) -> str:
        return f"data:{self.name};base64,{self.data}"


class Message(Struct, frozen=True):
    role: str  # "system", "user" or "assistant". Results are the user's.
    parts: tuple[Part, ...]


class Tool(Struct, frozen=True):
    name: str
    description: str
    schema: Any
    deferred: bool = False
    extra: Json = field(default_factory=dict)

    @property
    def readable(self) -> str:
        return f"{self.description}\n{compact_json(self.schema or {})}"


def text_part(text: str) -> Part:
    return Part("text", text)


def media_at(url: str) -> Part:
    found = _DATA_URL.match(url)
    return (
        Part("media", name=found[1], data=url[found.end() :])
        if found
        else Part("media", name="image")
    )


def other_part(block: Json) -> Part:
    return Part("other", compact_json(block), name=str(block.get("type", "unknown")))


# By a part's index: the text that it becomes, or "" to leave it out.
type Texts = Mapping[int, str]


def revised(blocks: Sequence[Json], texts: Texts, stub: Callable[[Json, str], Json]) -> list[Json]:
    """`stub` makes a block that holds this text alone, in place of another."""
    return [
        stub(block, texts[at]) if at in texts else block
        for at, block in enumerate(blocks)
        if texts.get(at) != ""
    ]


def joined(parts: Iterable[Part], kind: str = "text", separator: str = "") -> str:
    return separator.join(part.text for part in parts if part.kind == kind)


def arguments_text(arguments: Any) -> str:
    if not isinstance(arguments, dict):
        return arguments if isinstance(arguments, str) else ""
    return "\n".join(
        f"{name}: {value if isinstance(value, str) else compact_json(value)}"
        for name, value in arguments.items()
    )


def image_size(data: str) -> tuple[int, int]:
    """Width and height from the header of an image in base64, or zeros."""
    import imagesize

    try:
        width, height = imagesize.get(io.BytesIO(base64.b64decode(data[:_IMAGE_HEADER])))
    except ValueError:
        return 0, 0
    return max(0, int(width)), max(0, int(height))
