"""What the rows so far have settled about the next request, besides its messages."""

import re
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.clients.claude_code.records import SYNTHETIC, Row, Version
from inspector.core.loose import count_at, list_at, text_at
from inspector.core.model import Json
from inspector.core.tokens.families import claude_generation

NEWLINE_BETWEEN_ROWS: Version = (2, 1)
SYSTEM_TURNS: Version = (2, 1, 260)
STORES_PROMPTS: Version = (2, 1, 270)
LOGS_REQUESTS: Version = (2, 1, 300)

_FIRST_MODEL_WITH_SYSTEM_TURNS = (4, 8)
_SET_MODEL = "<local-command-stdout>Set model to "
_MODEL_NAME = re.compile(r"(claude-[\w.-]+)|([A-Z][a-z]+) (\d+(?:\.\d+)?)")
_LONG_CONTEXT = re.compile(r"\[1m\]|1M context")


class Dialect(Struct, frozen=True):
    """The two things that decide how rows become messages."""

    version: Version
    system_turns: bool


class State(Struct, frozen=True):
    version: Version = ()
    updated: datetime | None = None
    model: str | None = None
    switched: bool = False  # by /model, with no reply since
    long_context: bool = False
    reported_window: int | None = None
    snapshot: Json | None = None
    snapshot_is_newer: bool = False  # than the last answered request
    loaded_tools: tuple[Json, ...] = ()
    request: str = ""  # the last that was answered
    thinking_from: int = 0  # the rounds before this one lose their thinking

    @property
    def dialect(self) -> Dialect:
        modern = (claude_generation(self.model) or ()) >= _FIRST_MODEL_WITH_SYSTEM_TURNS
        return Dialect(self.version, modern and self.version >= SYSTEM_TURNS)

    def after(self, row: Row, round_number: int) -> State:
        """`version` and `updated` are left to the caller, which sets them once a round."""
        if row.reply_id and row.message:
            return self._after_reply(row.message.model, text_at(row.raw, "requestRef"))
        if row.type == "attachment":
            return self._after_attachment(
                row.attachment_type, row.raw.get("attachment"), round_number
            )
        if window := count_at(row.raw, "contextUsage", "raw_max_tokens"):
            return replace(self, reported_window=window)
        text = text_at(row.raw, "content") or text_at(row.raw, "message", "content")
        if text.startswith(_SET_MODEL):
            return self._after_switch(text[len(_SET_MODEL) :][:200], round_number)
        return self

    def _after_reply(self, model: str | None, request: str) -> State:
        if not model or model == SYNTHETIC:
            return self
        state = self
        if not self.switched and self.model not in (None, model):
            state = replace(state, reported_window=None)
        if (model, request, False) == (self.model, self.request, self.switched):
            return replace(state, snapshot_is_newer=False) if self.snapshot_is_newer else state
        return replace(state, model=model, switched=False, request=request, snapshot_is_newer=False)

    def _after_attachment(self, kind: str, payload: Any, round_number: int) -> State:
        match kind:
            case "prompt_snapshot":
                snapshot = {**(self.snapshot or {}), **payload}  # a first one has no tools
                return replace(self, snapshot=snapshot, snapshot_is_newer=True)
            case "deferred_tools_record":
                tools = [tool for tool in list_at(payload, "entries") if text_at(tool, "name")]
                return replace(self, loaded_tools=(*self.loaded_tools, *tools))
            case "thinking_stripped":
                return replace(self, thinking_from=round_number + 1)
            case "model" if name := text_at(payload, "identity", "modelId"):
                is_long = bool(_LONG_CONTEXT.search(name))
                return replace(self, model=name.removesuffix("[1m]"), long_context=is_long)
        return self

    def _after_switch(self, text: str, round_number: int) -> State:
        plain = re.sub(r"\x1b\[\d+m", "", text)
        state = replace(self, long_context=bool(_LONG_CONTEXT.search(plain)))
        found = _MODEL_NAME.search(plain)
        if not found:
            return state
        model = found[1] or f"claude-{found[2].lower()}-{found[3].replace('.', '-')}"
        if re.sub(r"-\d{8}$", "", self.model or "") == re.sub(r"-\d{8}$", "", model):
            return state
        return replace(
            state, model=model, switched=True, reported_window=None, thinking_from=round_number + 1
        )
