"""The newest request, with its reply, as a context. Earlier ones measure its parts."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.clients.api_log.exchanges import Exchange
from inspector.core.clients.base import Editor
from inspector.core.clients.common.assembly import Assembly, guessed_limits
from inspector.core.clients.common.entries import SUMMARY, Entry, EntryConversation, Layout, Meaning
from inspector.core.loose import text_at
from inspector.core.model import Call, Context, Fidelity, Json, Kind, Section, Usage, item_id
from inspector.core.text import plural
from inspector.core.wire import anthropic, chat
from inspector.core.wire.parts import Message, Part, text_part
from inspector.core.wire.shapes import Shape, shape_of

KEY, NAME = "api-log", "API log"

# A request has no room for notes, so our summary is known by its text.
SUMMARY_FRAME = ("<conversation_summary>\n", "\n</conversation_summary>")

# The usual ways for a program to speak in the user's turn.
_NOTICE_TAGS = ("<system-reminder>", "<environment_context>", "<session_context>")
_NOTICE = Meaning(Kind.NOTICE, Section.ENVIRONMENT)
_HIDDEN = Meaning(
    label="(reply, not in a form that can be read)",
    fidelity=Fidelity.OPAQUE,
    locked="the log does not hold it",
)


class Trace(Struct, frozen=True):
    """What is kept of a request once a newer one has come."""

    messages: tuple[str, ...]  # digests, which ignore cache markers
    tools: tuple[str, ...]
    system: str  # a digest
    thread: str  # if the program names it
    call: Call


def trace_of(exchange: Exchange) -> Trace:
    shape = shape_of(exchange.body)
    digests = tuple(_digest(shape.read_message(raw)) for raw in exchange.body[shape.KEY])
    call = Call(item_id("".join(digests)), exchange.model, exchange.time, exchange.usage)
    tools = tuple(tool.name for tool in shape.read_tools(exchange.body))
    system = item_id("".join(shape.read_system(exchange.body)))
    named = text_at(exchange.body, "client_metadata", "thread_id")
    return Trace(digests, tools, system, named or text_at(exchange.body, "prompt_cache_key"), call)


def _digest(message: Message) -> str:
    return item_id(message.role, "\0".join(part.call_id + part.readable for part in message.parts))


def meanings_of(message: Message) -> dict[int, Meaning]:
    return {
        at: SUMMARY if part.text.startswith(SUMMARY_FRAME[0]) else _NOTICE
        for at, part in enumerate(message.parts)
        if message.role == "user" and part.text.startswith((*_NOTICE_TAGS, SUMMARY_FRAME[0]))
    }


def context_of(
    assembly: Assembly,
    last: Exchange,
    traces: Sequence[Trace],
    skipped_lines: int,
    path: Path,
    check_current: Callable[[], None],
) -> Context:
    """The last of `traces` is that of `last`."""
    shape, own = shape_of(last.body), traces[-1]
    calls = {
        len(trace.messages): trace.call
        for trace in traces
        if trace.call.usage.input and trace.messages == own.messages[: len(trace.messages)]
    }
    reply = _reply(shape, last)
    system = Message("system", tuple(map(text_part, shape.read_system(last.body))))
    entries, seen = [Entry("system", system)], Counter[str]()
    for place, raw in enumerate([*last.body[shape.KEY], *reply]):
        message = shape.read_message(raw)
        seen[digest := _digest(message)] += 1
        identity = f"{digest}:{seen[digest]}"
        call = calls.get(place) if message.role == "assistant" else None
        if not call and message.role == "assistant" != entries[-1].message.role:
            call = Call(identity, last.model, None, Usage(0))  # a round, though not a measured one
        entries.append(Entry(identity, message, meanings=meanings_of(message), call=call, wire=raw))
    if own.call.usage.input and not reply:
        parts = (Part("text"),) if own.call.usage.output else ()
        entries.append(
            Entry("reply", Message("assistant", parts), meanings={0: _HIDDEN}, call=own.call)
        )
    entries[-1] = replace(entries[-1], time=last.time)

    def editor(layout: Layout) -> Editor:
        from inspector.core.clients.api_log.fork import RequestEditor

        return RequestEditor(layout, shape, path, check_current)

    conversation = EntryConversation(
        entries,
        partial(_render, shape, last.body),
        tuple(_unknowns(last, traces, bool(reply))),
        shape,
        editor,
    )
    limits = guessed_limits(last.model, entries, None)
    tools = list(shape.read_tools(last.body))
    return assembly.context(
        conversation, last.model or None, "", limits, tools, skipped_lines=skipped_lines
    )


def _reply(shape: Shape, exchange: Exchange) -> list[Json]:
    """A request of plain text does not tell the two APIs that share its shape apart."""
    shapes = (shape, anthropic) if shape is chat else (shape,)
    events = list(exchange.events)
    return next(filter(None, (found.read_reply(events) for found in shapes if events)), [])


def _render(shape: Shape, body: Json, entries: Sequence[Entry], draft: str | None) -> Json:
    ending = shape.write([Message("user", (text_part(draft),))]) if draft is not None else []
    return body | {
        shape.KEY: [*(entry.wire for entry in entries if entry.wire is not None), *ending]
    }


def _unknowns(last: Exchange, traces: Sequence[Trace], has_reply: bool) -> list[str]:
    own = traces[-1]
    reply = " and its reply" if has_reply else ""
    said = [f"This is the log's last request{reply}; your program decides what follows."]
    if not own.call.usage.input:
        said.append(
            "That request has no usage figures, so what no earlier one measured is an estimate."
        )
    if last.body.get("previous_response_id"):
        said.append("The server holds the earlier turns; they count as unlogged.")
    # Requests of other conversations, such as subagents, have other tools or nothing in common.
    related = (
        t for t in traces[-2::-1] if t.tools == own.tools and set(t.messages) & set(own.messages)
    )
    if (before := next(related, None)) and (
        gone := Counter(before.messages) - Counter(own.messages)
    ):
        said.append(f"{plural(gone.total(), 'message')} of the request before left the context.")
    return said
