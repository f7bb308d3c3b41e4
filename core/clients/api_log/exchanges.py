"""Finding requests and their responses in whatever a program has logged."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.jsonl import decode, parse
from inspector.core.loose import text_at, time_at, value_at
from inspector.core.model import Json, Usage
from inspector.core.wire import anthropic, chat, gemini, responses
from inspector.core.wire.parts import Message, text_part
from inspector.core.wire.shapes import body_of

_REQUEST_KEYS = ("request", "raw_request", "request_body", "body", "kwargs", "params")
_RESPONSE_KEYS = ("response", "response_sse", "response_body", "raw_response")
_DEEPEST = 3


class Exchange(Struct, frozen=True, eq=False):
    body: Json
    time: datetime | None = None
    events: tuple[Json, ...] = ()  # the response, or the events of its stream

    @property
    def model(self) -> str:
        stated = (text_at(event, key) for event in self.events for key in ("model", "modelVersion"))
        return text_at(self.body, "model") or next(filter(None, stated), "")

    @property
    def usage(self) -> Usage:
        figures: Json = {}
        for event in self.events:
            for holder in (event, event.get("message"), event.get("response")):
                found = (
                    value_at(holder, "usage")
                    or value_at(holder, "usageMetadata")
                    or value_at(holder, "usage_metadata")
                )
                figures |= {k: v for k, v in found.items() if v} if isinstance(found, dict) else {}
        if gemini.read_usage(figures).input:
            return gemini.read_usage(figures)
        is_anthropic = (
            any(key.startswith("cache_") and "input" in key for key in figures)
            and "prompt_tokens" not in figures
            and "total_tokens" not in figures
        )
        return anthropic.read_usage(figures) if is_anthropic else responses.read_usage(figures)


def is_message(value: Any) -> bool:
    is_item = text_at(value, "type").endswith(("_call", "_call_output", "reasoning"))
    return is_item or (
        bool(text_at(value, "role"))
        and any(key in value for key in ("content", "parts", "tool_calls"))
    )


def request_in(value: Any, depth: int = 0) -> Json | None:
    value = parse(value) if isinstance(value, str) and value.startswith("{") else value
    if isinstance(value, list):
        return body_of(value) if value and not depth and all(map(is_message, value)) else None
    if not isinstance(value, dict) or depth > _DEEPEST:
        return None
    for key in (chat.KEY, responses.KEY, gemini.KEY):
        found = value.get(key)
        if isinstance(found, list) and any(
            is_message(m) or (key == gemini.KEY and value_at(m, "parts")) for m in found
        ):
            return value
        if isinstance(found, str) and key != chat.KEY and "model" in value:
            shape = responses if key == responses.KEY else gemini
            return value | {key: shape.write([Message("user", (text_part(found),))])}
    return next(
        filter(None, (request_in(value.get(key), depth + 1) for key in _REQUEST_KEYS)), None
    )


def events_in(value: Any, depth: int = 0) -> tuple[Json, ...]:
    """Of a response: a body, a list of chunks, or the text of a stream."""
    if isinstance(value, str):
        lines = (line[5:] for line in value.split("\n") if line.startswith("data:"))
        value = parse(value) or [decode(line) for line in lines]
    if depth < _DEEPEST and value_at(value, "body"):
        return events_in(value["body"], depth + 1)
    return tuple(
        event
        for event in (value if isinstance(value, list) else [value])
        if isinstance(event, dict)
    )


def exchanges_in(records: Iterable[Any]) -> Iterator[Exchange]:
    """A response is in its request's record, or in the next."""
    waiting: Exchange | None = None
    for record in records:
        body = request_in(record)
        own = next(filter(None, (value_at(record, key) for key in _RESPONSE_KEYS)), None)
        if body is None:
            answered = waiting and replace(waiting, events=events_in(own or record))
            if waiting and answered and not waiting.events and (answered.usage.input or own):
                waiting = answered
            continue
        if waiting:
            yield waiting
        time = next(
            filter(None, (time_at(record, key) for key in ("timestamp", "time", "received_at"))),
            None,
        )
        usage = {"usage": record["usage"]} if value_at(record, "usage") else None
        is_flat = body is record  # the log's own keys then sit among the request's
        body = (
            {k: v for k, v in body.items() if k not in (*_RESPONSE_KEYS, "usage", "timestamp")}
            if is_flat
            else body
        )
        waiting = Exchange(body, time, (*events_in(own), *events_in(usage)))
    if waiting:
        yield waiting
