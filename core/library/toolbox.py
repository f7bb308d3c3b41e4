"""The agent's tools and the log's own, in the API's shape."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from inspector.core.clients.native.records import Api, ToolDefinition
from inspector.core.clients.native.request import SHAPES
from inspector.core.errors import InspectorError
from inspector.core.library.values import Tool
from inspector.core.loose import text_at
from inspector.core.text import one_line
from inspector.core.wire import parts

AnyTool = Tool | Callable[..., object] | Mapping[str, Any]

RECALL, LOAD, SNAPSHOT = "recall", "load_tools", "refresh_environment"

_NAME = re.compile(r"[\w-]{1,64}", re.ASCII)
_RECALL = Tool(
    RECALL,
    "Brings back passages of this conversation that were cut, evicted or compacted. Give some "
    "words to look for, or a Ref to read that text on from where you are, or both.",
    {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]},
)
_SNAPSHOT = Tool(
    SNAPSHOT,
    "Takes a new snapshot of the date and of the repository's branch, status and commits.",
    {"type": "object", "properties": {}},
)
_NAMES = {"type": "array", "items": {"type": "string"}}


class Toolbox:
    def __init__(
        self, api: Api, tools: Sequence[AnyTool], has_builtins: bool, has_environment: bool
    ) -> None:
        self._api: Api = api
        given = [Tool.from_function(tool) if callable(tool) else tool for tool in tools]
        self.deferred = {t.name: t for t in given if isinstance(t, Tool) and t.deferred}
        own = [_RECALL, *[_SNAPSHOT] * has_environment] if given and has_builtins else []
        own += [_loader(self.deferred.values())] if self.deferred else []
        self.own = {tool.name for tool in own}
        self._listed = [self._definition(tool) for tool in (*given, *own)]
        self.names = [tool.name for tool in self._listed]
        for name in self.names:
            if not _NAME.fullmatch(name):
                raise InspectorError(f"A tool's name is 1 to 64 letters, digits, _ or -: {name!r}.")
            if self.names.count(name) > 1:
                hint = ", and one is the log's own" if name in self.own else ""
                raise InspectorError(f"Two tools are named {name}{hint}.")

    def definitions(self, loaded: Collection[str]) -> list[ToolDefinition]:
        return [
            tool.model_copy(update={"deferred": False}) if tool.name in loaded else tool
            for tool in self._listed
        ]

    def _definition(self, tool: Tool | Mapping[str, Any]) -> ToolDefinition:
        shape = SHAPES[self._api]
        if not isinstance(tool, Tool):
            read = next(shape.read_tools({"tools": [dict(tool)]}))
            return ToolDefinition(name=read.name or text_at(tool, "type"), definition=dict(tool))
        # Left unsaid, that API makes every parameter required.
        extra = {"strict": False} if self._api == "openai-responses" else {}
        plain = parts.Tool(tool.name, tool.description, dict(tool.schema), extra=extra)
        definition = shape.write_request("", [plain], [])["tools"][0]
        return ToolDefinition(name=tool.name, definition=definition, deferred=tool.deferred)


def _loader(deferred: Collection[Tool]) -> Tool:
    firsts = ((tool.name, tool.description.strip().partition("\n")[0]) for tool in deferred)
    rows = (f"- {name}: {one_line(line, 120)}" for name, line in firsts)
    return Tool(
        LOAD,
        "\n".join(["Makes tools ready to call. These have to be loaded first:", *rows]),
        {"type": "object", "properties": {"names": _NAMES}, "required": ["names"]},
    )
