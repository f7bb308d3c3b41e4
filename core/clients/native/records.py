"""The records of a log. Their docstrings are the text of the JSON Schema.

Logs are stored user data: within a version, a field may be added, but none may change.
"""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from uuid import uuid4

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter

from inspector.core.model import Json

Api = Literal["anthropic", "openai-chat", "openai-responses"]
Name = Annotated[str, Field(min_length=1)]
Count = Annotated[int, Field(ge=0, lt=10**12)]
Growth = Annotated[int, Field(gt=-(10**12), lt=10**12)]


class Model(BaseModel):
    model_config = ConfigDict(
        frozen=True, use_attribute_docstrings=True, defer_build=True, allow_inf_nan=False
    )


class Stamped(Model):
    id: Name
    """Unique in the log."""
    time: AwareDatetime | None = None
    """When it was written."""


class Header(Stamped):
    """The first record. Its id is the session's."""

    type: Literal["context-log"]
    version: Literal[1]
    api: Api
    """The shape of requests and replies."""
    folder: str = ""
    """The project, as an absolute path."""


class Settings(Stamped):
    """What each request has besides its text. The newest holds."""

    type: Literal["settings"]
    model: str
    window: Count | None = None
    max_output: Count | None = None
    compacts_at: Count | None = None
    """The size of input above which the agent compacts."""
    options: Json = {}
    """Further fields of the request's body."""


class Cached(Model):
    key: Name
    """Changes when, and only when, what is sent does. Unique in its record."""
    reason: str = ""
    """Why it was last rebuilt: start, resume, clear, compact, mode, memory, tools."""
    time: AwareDatetime | None = None
    """When it was captured."""


class Shadowed(Model):
    """A layer of the system prompt that is not sent."""

    name: str
    source: str = ""
    text: str = ""


class Memory(Model):
    path: str
    content: str
    scope: str | None = None
    """The folder that it governs."""


class Git(Model):
    branch: str | None = None
    head: str | None = None
    changed: list[str] = []
    """Relative to the project. An untracked folder ends in a slash."""
    complete: bool = True
    """False if `changed` was cut."""


class Part(Cached):
    """A text before the conversation."""

    layer: Literal["system", "memory", "environment"]
    name: str
    text: Name
    source: str = ""
    shadows: list[Shadowed] = []
    memory: Memory | None = None
    """The file that `text` holds."""
    git: Git | None = None
    """The state that `text` reports."""


class ToolDefinition(Model):
    name: str
    definition: Json
    """In the API's own shape."""
    deferred: bool = False
    """If so, it is not sent."""


class Tools(Cached):
    tools: list[ToolDefinition]


class LeftOut(Model):
    """A memory file that was found and not sent."""

    path: str
    reason: str


class Prefix(Stamped):
    """All that comes before the conversation. The newest holds."""

    type: Literal["prefix"]
    mode: str = "default"
    parts: list[Part] = []
    tools: Tools | None = None
    left_out: list[LeftOut] = []
    growth: Growth = 0
    """An estimate of the tokens that it adds to the prefix before it."""


class Picture(Model):
    media_type: str
    data: str
    """In base64."""


class Prompt(Stamped):
    """A message of the user's."""

    type: Literal["prompt"]
    text: str
    images: list[Picture] = []
    source: str = ""


class Fetched(Stamped):
    text: str
    """As it is sent."""
    whole: str | None = None
    """The text before it was cut, if it was."""
    file: str | None = None
    """The path of a file whose content it is, so that it can be compared with the disk."""


class Document(Fetched):
    """Retrieved material."""

    type: Literal["document"]
    heading: str = ""
    """Sent before the text."""
    source: str = ""
    captured: AwareDatetime | None = None
    """When it was true, if that is not when it was written."""
    priority: float = 0
    """The higher, the longer it is kept."""


class Result(Fetched):
    """The answer to a tool call of the reply before it."""

    type: Literal["result"]
    call_id: Name
    failed: bool = False
    images: list[Picture] = []
    git: Git | None = None


class Figures(Model):
    input: Count = 0
    """Cached tokens included."""
    output: Count = 0
    cache_read: Count = 0
    cache_write: Count = 0
    cache_write_1h: Count = 0


class Reply(Stamped):
    """One model call."""

    type: Literal["reply"]
    messages: list[Json]
    """What it adds to the request's `messages` or `input`, in the API's own shape."""
    model: str = ""
    usage: Figures = Figures()
    saw: str | None = None
    """The id of the newest record when its request was made. By default, the one before this."""


class Change(Model):
    record: Name
    """The id of a record, or the key of a part of the prefix."""
    message: Count = 0
    """Which of a reply's messages."""
    part: Count = 0
    text: str
    """What that part becomes. Empty leaves thinking out."""


class Summary(Model):
    """It stands for all before the record `first_kept`, except those that it names."""

    text: Name
    first_kept: Name
    front: list[str] = []
    """Records that go right after the summary."""
    back: list[str] = []
    """Records that go at the end."""


class Edit(Stamped):
    """An applied plan."""

    type: Literal["edit"]
    trigger: Literal["manual", "auto"] = "manual"
    changes: list[Change] = []
    summary: Summary | None = None
    restored: list[Name] = []
    """Prompts to add. Their ids are this record's, a slash, and a number from 0."""
    growth: Growth = 0
    """The tokens that it adds; usually negative."""
    usage: dict[str, Figures] = {}
    """What replies would have reported had the edit been there, by their ids."""


class Undo(Stamped):
    """The log reads as if that edit had not been made."""

    type: Literal["undo"]
    edit: Name


class Clear(Stamped):
    """The conversation starts again."""

    type: Literal["clear"]


Turn = Prompt | Document | Result | Reply
Record = Header | Settings | Prefix | Edit | Undo | Clear | Turn

RECORD: TypeAdapter[Record] = TypeAdapter(Annotated[Record, Field(discriminator="type")])
TURNS = ("prompt", "document", "result", "reply")
TYPES = ("context-log", "settings", "prefix", "edit", "undo", "clear", *TURNS)


def stamp() -> dict[str, Any]:
    """The id and time of a new record."""
    return {"id": uuid4().hex[:16], "time": datetime.now(UTC)}


def json_schema() -> Json:
    title = "A line of a ContextLog file, version 1"
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": title, **RECORD.json_schema()}


if __name__ == "__main__":
    import json

    print(json.dumps(json_schema(), indent=2))
