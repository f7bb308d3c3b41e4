"""The user's side of a round, as pieces in the order in which they are sent."""

from enum import IntEnum

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.clients.claude_code.records import Row
from inspector.core.clients.claude_code.rounds import Round
from inspector.core.clients.claude_code.state import NEWLINE_BETWEEN_ROWS, STORES_PROMPTS, Dialect
from inspector.core.clients.claude_code.wording import Wording, unwrap, wording_of
from inspector.core.loose import text_at
from inspector.core.wire.anthropic import block_text, text_block

# Attachments that stand for something that the user brought in.
MENTIONS = ("file", "directory", "compact_file_reference", "nested_memory")
_USER_ROLE = (*MENTIONS, "instructions", "session_context", "remote_session_change")
_COMPACT_COMMAND = ("Caveat: ", "<command-name>/compact<")


class Place(IntEnum):
    RESULT = 0
    ATTACHMENT = 1
    USER = 2
    SYSTEM = 3


class Piece(Struct, frozen=True):
    place: Place
    row: Row
    wording: Wording
    index: int = 0  # of the block in a user row


def pieces_of(round_: Round, dialect: Dialect) -> list[Piece]:
    pieces: list[Piece] = []
    answered = set()
    compacted = dialect.version < NEWLINE_BETWEEN_ROWS and any(r.is_boundary for r in round_.turn)
    for row in round_.turn:
        if row.type == "attachment":
            if wording := wording_of(row):
                pieces.append(_attachment(row, wording, dialect))
        elif row.raw.get("subtype") == "local_command" and not row.raw.get("isDisplayOnly"):
            text = text_at(row.raw, "content")
            pieces.append(Piece(Place.USER, row, Wording([text_block(text)])))
        for index, block in enumerate(row.blocks if row.type == "user" else ()):
            if block["type"] == "tool_result":
                call = text_at(block, "tool_use_id")
                if call in round_.calls and call not in answered:
                    answered.add(call)
                    pieces.append(Piece(Place.RESULT, row, Wording([block]), index))
            elif not (compacted and _is_left_out(block_text(block), dialect)):
                pieces.append(Piece(Place.USER, row, Wording([block]), index))
    return sorted(pieces, key=lambda piece: piece.place)


def _is_left_out(text: str, dialect: Dialect) -> bool:
    """Version 1 stores the rows of its /compact command and does not send them."""
    return dialect.version < (2,) and text.startswith(_COMPACT_COMMAND)


def _attachment(row: Row, wording: Wording, dialect: Dialect) -> Piece:
    kind, role = row.attachment_type, text_at(row.raw, "renderedRole")
    renders = dialect.version >= STORES_PROMPTS
    for_user = role == "user" or (not role and renders and kind in _USER_ROLE)
    if for_user or not dialect.system_turns:
        return Piece(Place.ATTACHMENT, row, wording)
    blocks = [
        text_block(unwrap(block_text(block))) if block["type"] == "text" else block
        for block in wording.blocks
    ]
    place = Place.ATTACHMENT if kind == "queued_command" and renders else Place.SYSTEM
    return Piece(place, row, replace(wording, blocks=blocks))
