"""What an agent gives a log, and what it gets back."""

import base64
import inspect
import mimetypes
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from pydantic import PydanticUserError, TypeAdapter

from inspector.core.clients.native.records import Picture
from inspector.core.errors import InspectorError

_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")


class ContextOverflowError(InspectorError):
    """What cannot be compacted does not fit the window."""


@dataclass(frozen=True, slots=True)
class Tool:
    """A deferred one is only a name and one line until the model asks for it."""

    name: str
    description: str
    schema: Mapping[str, Any]
    _: KW_ONLY
    deferred: bool = False

    @classmethod
    def from_function(cls, function: Callable[..., object], *, deferred: bool = False) -> Tool:
        """From its name, docstring and annotations."""
        name = getattr(function, "__name__", repr(function))
        try:
            schema = TypeAdapter(cast(Any, function)).json_schema()
        except PydanticUserError as error:
            raise InspectorError(f"The arguments of {name} have no JSON Schema.") from error
        if schema.get("type") != "object":
            raise InspectorError(f"The tool {name} has to take all its arguments by name.")
        return cls(name, inspect.getdoc(function) or "", schema, deferred=deferred)


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    calls: tuple[ToolCall, ...]  # those for the agent to run; the log has answered the others
    is_final: bool  # False if the model has to be called again


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    source: str
    time: datetime | None


@dataclass(frozen=True, slots=True)
class Image:
    data: bytes
    media_type: str

    def __post_init__(self) -> None:
        if self.media_type not in _IMAGE_TYPES:
            raise InspectorError(f"An image is one of {', '.join(_IMAGE_TYPES)}.")

    @classmethod
    def from_file(cls, path: str | Path) -> Image:
        media_type = mimetypes.guess_file_type(path)[0]
        return cls(Path(path).read_bytes(), media_type or "")


def picture_of(image: Image) -> Picture:
    return Picture(media_type=image.media_type, data=base64.b64encode(image.data).decode())


def sendable(text: str) -> str:
    """No SDK can encode a lone surrogate, which undecodable output and file names bring in."""
    return text.encode(errors="replace").decode()
