"""A round's rows as items."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from inspector.core import paths
from inspector.core.clients.claude_code import attachments
from inspector.core.clients.claude_code.records import Row
from inspector.core.clients.claude_code.rounds import Round
from inspector.core.clients.claude_code.state import Dialect
from inspector.core.clients.claude_code.tools import disk_shown, withheld
from inspector.core.clients.claude_code.turns import Piece, Place, pieces_of
from inspector.core.clients.claude_code.wording import unwrap
from inspector.core.clients.common import notes, tools
from inspector.core.clients.common.assembly import CALL_STAYS, UNKNOWN_BLOCK
from inspector.core.clients.common.entries import SUMMARY
from inspector.core.facts import UserWords
from inspector.core.loose import text_at, texts_at
from inspector.core.model import Fidelity, Item, Json, Kind, Section, item_id
from inspector.core.text import one_line
from inspector.core.wire.anthropic import THINKING_TYPES, as_blocks, block_text, read_block
from inspector.core.wire.parts import image_size

_CLIENT_TEXT = re.compile(
    r"<(?:local-command-|command-name|bash-std|task-notification|system-reminder|ide_)"
    r"|\[Request interrupted"
)
_TAG = re.compile(r"</?[a-z_-]{3,30}>")
_COMMAND = re.compile(r"<command-(?:name|args)>([^<]*)")
_STANDING = ("environment", "model", "date", "session_context", "remote_session_change")
_LOADED_TOOL_TOKENS = 700  # a guess at a definition that a tool_reference stands for


class Entry(Struct, frozen=True):
    """An item, and where in the file it comes from."""

    item: Item
    row: Row
    index: int = 0


def reply_blocks(
    round_: Round, with_thinking: bool, with_open_calls: bool
) -> Iterator[tuple[Row, int, Json]]:
    """The blocks of the reply that are sent again."""
    for row in round_.reply:
        for index, block in enumerate(row.blocks):
            if block["type"] in THINKING_TYPES:
                is_sent = with_thinking
            elif block["type"] == "tool_use":
                is_sent = with_open_calls or text_at(block, "id") in round_.answered
            else:
                is_sent = True
            if is_sent:
                yield row, index, block


class Itemiser:
    def __init__(self, project: str, dialect: Dialect) -> None:
        self._project = project
        self._dialect = dialect

    def reply(self, round_: Round, with_thinking: bool, with_open_calls: bool) -> list[Entry]:
        blocks = reply_blocks(round_, with_thinking, with_open_calls)
        return [self._reply_entry(*found) for found in blocks]

    def turn(self, round_: Round) -> list[Entry]:
        entries = []
        for piece in pieces_of(round_, self._dialect):
            if piece.place is Place.RESULT:
                entries.append(self._result(piece, round_))
            elif piece.place is Place.USER:
                entries.append(_user_entry(piece))
            else:
                entries += self._attachment(piece)
        return entries

    def _folder(self, row: Row) -> str:
        return paths.normalise(text_at(row.raw, "cwd")) or self._project

    def _reply_entry(self, row: Row, index: int, block: Json) -> Entry:
        text = block_text(block)
        if block["type"] == "tool_use":
            call = read_block(block)
            return _entry(
                row,
                index,
                Kind.CALL,
                Section.HISTORY,
                tools.label_of(call, self._project),
                text,
                facts=tools.facts_of_call(call, self._folder(row)),
                call_id=text_at(block, "id"),
                parameters=len(call.arguments) if isinstance(call.arguments, dict) else 0,
                locked=CALL_STAYS,
            )
        if block["type"] in THINKING_TYPES:
            label = one_line(text) or "(thinking, not stored as text)"
            fidelity = Fidelity.EXACT if text else Fidelity.OPAQUE
            return _entry(
                row, index, Kind.THINKING, Section.HISTORY, label, text, fidelity=fidelity
            )
        label = one_line(text) if block["type"] == "text" else f"({block['type']})"
        locked = None if block["type"] == "text" else UNKNOWN_BLOCK
        return _entry(row, index, Kind.REPLY, Section.HISTORY, label, text, locked=locked)

    def _result(self, piece: Piece, round_: Round) -> Entry:
        row, block = piece.row, piece.wording.blocks[0]
        call = read_block(round_.calls[text_at(block, "tool_use_id")])
        text, failed, folder = (
            block_text(block),
            bool(block.get("is_error")),
            self._folder(round_.reply[0]),
        )
        facts = () if failed else tools.changes_made(call, folder)
        if not failed:
            facts += disk_shown(call, folder, text, row.raw.get("toolUseResult"))
        facts += tuple(tools.facts_of_result(call, text, failed, folder))
        facts += withheld(text, row.raw.get("toolUseResult"))
        return _entry(
            row,
            piece.index,
            Kind.RESULT,
            tools.section_of(call),
            tools.label_of(call, self._project),
            text,
            facts=facts,
            call_id=call.call_id,
            failed=failed,
            **_media(as_blocks(block.get("content"))),
        )

    def _attachment(self, piece: Piece) -> list[Entry]:
        row, wording = piece.row, piece.wording
        payload, text = row.raw.get("attachment"), "\n".join(map(block_text, wording.blocks))
        locked = None if "rendered" in row.raw else "this version words it anew for each request"
        if row.attachment_type == "instructions" and (
            files := attachments.split_instructions(payload, text)
        ):
            return [self._memory(row, index, *file) for index, file in enumerate(files)]
        section, label = attachments.describe(payload, self._project)
        kind = Kind.MEMORY if section is Section.MEMORY else Kind.NOTICE
        facts = attachments.facts_of_attachment(payload, self._project, self._folder(row))
        if facts and isinstance(facts[0], UserWords):
            kind, label = Kind.PROMPT, one_line(facts[0].text)
        details = _media(wording.blocks) | {"is_standing": row.attachment_type in _STANDING}
        if wording.fidelity is not Fidelity.EXACT:
            details |= {"fidelity": wording.fidelity, "unseen_tokens": wording.unseen_tokens}
        return [_entry(row, 0, kind, section, label, text, facts=facts, locked=locked, **details)]

    def _memory(self, row: Row, index: int, file: Any, text: str) -> Entry:
        memory = attachments.memory_file(file, self._project)
        label = paths.shorten(memory.path, self._project)
        return _entry(row, index, Kind.MEMORY, Section.MEMORY, label, text, facts=(memory,))


def _user_entry(piece: Piece) -> Entry:
    row, block = piece.row, piece.wording.blocks[0]
    text, details = block_text(block), _media([block])
    section, label = Section.HISTORY, one_line(text)
    if row.raw.get("isCompactSummary"):
        kind, label = Kind.SUMMARY, SUMMARY.label
    elif row.type != "user" or row.raw.get("isMeta") or _CLIENT_TEXT.match(text):
        kind, label = Kind.NOTICE, _command(text) or one_line(_TAG.sub(" ", text[:600]))
        if text.startswith(("<system-reminder>", "<ide_")):
            section = Section.ENVIRONMENT
    else:
        kind = Kind.PROMPT
        words = _command(text) if text.startswith("<command-message>") else text
        label = one_line(words)
        if block["type"] == "text":
            details["facts"] = (UserWords(words),)
    return _entry(row, piece.index, kind, section, label or "(empty)", text, **details)


def _command(text: str) -> str:
    """A slash command as it was typed."""
    return " ".join(_COMMAND.findall(text)).strip() if text.startswith("<command-") else ""


def _media(blocks: list[Json]) -> dict[str, Any]:
    """The item's fields for whatever is not text."""
    kinds = [block["type"] for block in blocks]
    details: dict[str, Any] = {}
    if "image" in kinds:
        details["images"] = tuple(
            image_size(read_block(block).data) for block in blocks if block["type"] == "image"
        )
    if "tool_reference" in kinds:
        details["unseen_tokens"] = _LOADED_TOOL_TOKENS * kinds.count("tool_reference")
    if details or "document" in kinds:
        details["fidelity"] = Fidelity.OPAQUE
    return details


def _entry(
    row: Row, index: int, kind: Kind, section: Section, label: str, text: str, **details: Any
) -> Entry:
    number, noted = row.stored_index(index), row.raw.get(notes.MARK)
    item = Item(item_id(row.origin, number), kind, section, label, text, row.time, **details)
    if number in texts_at(noted, "evicted") or notes.is_stub(kind, text):
        item = notes.as_evicted(item, unwrap(text))
    elif number in texts_at(noted, "reworded"):
        item = replace(item, facts=tuple(attachments.as_reworded(f, text) for f in item.facts))
    return Entry(item, row, index)
