"""The system prompt and the tools, where the file has them."""

from itertools import starmap

from msgspec import Struct

from inspector.core.clients.claude_code.request_log import RequestLog
from inspector.core.clients.claude_code.state import State
from inspector.core.clients.common.assembly import tool_item
from inspector.core.loose import list_at, text_at, texts_at, value_at
from inspector.core.model import Item, Json, Kind, Section, item_id
from inspector.core.text import one_line
from inspector.core.wire.anthropic import as_blocks, block_text, read_tools, text_block


class Preamble(Struct, frozen=True):
    system: list[Json]
    tools: list[Json]

    def items(self) -> list[Item]:
        return [
            *map(tool_item, read_tools({"tools": self.tools})),
            *starmap(_system_item, enumerate(self.system)),
        ]


def preamble_of(state: State, log: RequestLog) -> Preamble:
    """The logged shape is what was sent. A snapshot that came later is what will be."""
    shape, snapshot = log.shape_of(state.request), state.snapshot
    system = as_blocks(value_at(shape, "system"))
    tools = list_at(shape, "tools")
    if snapshot and (not shape or state.snapshot_is_newer):
        prefix = text_at(snapshot, "cliPrefix") or (block_text(system[0]) if system[1:] else "")
        texts = (prefix, "\n\n".join(texts_at(snapshot, "systemPrompt")))
        system = [text_block(text) for text in texts if text]
        tools = tools or [value_at(tool, "schema") for tool in list_at(snapshot, "tools")]
    named = {text_at(tool, "name"): tool for tool in tools}
    for tool in state.loaded_tools:
        named.setdefault(tool["name"], tool)
    return Preamble(system, [tool for name, tool in named.items() if name])


def _system_item(number: int, block: Json) -> Item:
    text = block_text(block)
    return Item(
        item_id("system", str(number)),
        Kind.SYSTEM,
        Section.SYSTEM,
        one_line(text),
        text,
        locked="it is part of the system prompt",
    )
