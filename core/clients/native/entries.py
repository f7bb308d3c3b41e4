"""One turn as entries."""

from collections.abc import Iterator

from msgspec import Struct

from inspector.core import paths, shell
from inspector.core.clients.common import tools
from inspector.core.clients.common.entries import SUMMARY, Entry, Meaning
from inspector.core.clients.common.notes import usage_note
from inspector.core.clients.native.records import (
    Document,
    Fetched,
    Git,
    Picture,
    Prompt,
    Reply,
    Result,
)
from inspector.core.clients.native.standing import Texts
from inspector.core.facts import Fact, FileRead, GitSnapshot, Withheld
from inspector.core.model import Call, Json, Kind, Section, Usage
from inspector.core.text import split_lines
from inspector.core.wire import responses
from inspector.core.wire.parts import Message, Part, text_part
from inspector.core.wire.shapes import Shape


class Origin(Struct, frozen=True):
    """Where an edit finds an entry's parts."""

    record: str
    message: int = 0
    parts: tuple[int, ...] = (0,)  # the index that each had before any was left out


def git_fact(git: Git | None, folder: str) -> tuple[Fact, ...]:
    if git is None:
        return ()
    return (GitSnapshot(folder, git.branch, git.head, frozenset(git.changed), git.complete),)


def call_of(reply: Reply) -> Call:
    return Call(reply.id, reply.model, reply.time, Usage(**reply.usage.model_dump()))


def prompt_entry(prompt: Prompt, texts: Texts, is_summary: bool) -> Entry:
    parts = [*_media(prompt.images), *[text_part(prompt.text)] * bool(prompt.text.strip())]
    parts = [text_part(texts[0, at]) if texts.get((0, at)) else p for at, p in enumerate(parts)]
    meanings = {0: SUMMARY} if is_summary else {}
    if prompt.source and prompt.text.strip() and not texts:
        meanings = {len(parts) - 1: Meaning(label=f"{prompt.source}: {prompt.text}")}
    origin = Origin(prompt.id, 0, tuple(range(len(parts))))
    return Entry(prompt.id, Message("user", tuple(parts)), prompt.time, meanings, origin=origin)


def document_entry(document: Document, texts: Texts, folder: str) -> Entry:
    stub = texts.get((0, 0))
    text = stub or "\n\n".join(filter(None, (document.heading, document.text))) or "(empty)"
    label = paths.shorten(document.source, folder) or "document"
    meaning = Meaning(
        Kind.NOTICE, Section.RETRIEVED, label, () if stub else _shown(document, folder)
    )
    message, time = Message("user", (text_part(text),)), document.captured or document.time
    return Entry(document.id, message, time, {0: meaning}, origin=Origin(document.id))


def result_entry(result: Result, texts: Texts, call: Part, folder: str) -> Entry:
    stub, facts = texts.get((0, 0)), (*_shown(result, folder), *git_fact(result.git, folder))
    text = [text_part(result.text)] if result.text.strip() or not result.images else []
    content = (text_part(stub),) if stub else (*text, *_media(result.images))
    if not (facts or result.failed) and (command := tools.command_of(call, folder)):
        facts = shell.shown_by(command.line, command.folder, result.text)
    part = Part("result", call_id=result.call_id, content=content, failed=result.failed)
    section = Section.RETRIEVED if result.file else Section.ENVIRONMENT if result.git else None
    meaning = Meaning(section=section, facts=() if stub else facts)
    message = Message("user", (part,))
    return Entry(result.id, message, result.time, {0: meaning}, origin=Origin(result.id))


def reply_entries(
    reply: Reply, texts: Texts, shape: Shape, adjusted: Usage | None, has_thinking: bool
) -> list[Entry]:
    """One with nothing to send still has an entry, for its call."""
    notes = {"adjusted": usage_note(adjusted)} if adjusted else {}
    sent = list(_sendable(reply, texts, shape, has_thinking))
    return [
        Entry(
            f"{reply.id}/{origin.message}",
            Message("assistant", shape.read_message(wire).parts if wire else ()),
            reply.time,
            call=None if number else call_of(reply),
            wire=wire,
            notes={} if number else notes,
            origin=origin,
        )
        for number, (wire, origin) in enumerate(sent or [({}, Origin(reply.id, 0, ()))])
    ]


def _sendable(
    reply: Reply, texts: Texts, shape: Shape, has_thinking: bool
) -> Iterator[tuple[Json, Origin]]:
    read = [shape.read_message(wire).parts for wire in reply.messages]
    # A reply that was cut short can end in thinking, which no API takes back by itself.
    while read and all(part.kind == "thinking" for part in read[-1]):
        read.pop()
    for number, (wire, parts) in enumerate(zip(reply.messages, read, strict=False)):
        own: dict[int, str] = {}
        for at, part in enumerate(parts):
            if part.kind == "thinking" and shape is not responses:
                own |= {at: ""} if (number, at) in texts or not has_thinking else {}
            elif part.kind in ("text", "media") and texts.get((number, at)):
                own[at] = texts[number, at]
        if revised := shape.revise(wire, own) if own else wire:
            kept = tuple(at for at in range(len(parts)) if own.get(at) != "")
            yield revised, Origin(reply.id, number, kept)


def _shown(fetched: Fetched, folder: str) -> tuple[Fact, ...]:
    if fetched.whole is not None:
        return (Withheld(fetched.whole),)
    if fetched.file is None:
        return ()
    lines = tuple(split_lines(fetched.text.removeprefix("\ufeff")))
    return (FileRead(paths.normalise(fetched.file, folder), lines, whole=True),)


def _media(images: list[Picture]) -> list[Part]:
    return [Part("media", name=image.media_type, data=image.data) for image in images]
