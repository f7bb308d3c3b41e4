"""Rounds as the messages of a request."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from inspector.core.clients.claude_code.items import reply_blocks
from inspector.core.clients.claude_code.rounds import Round
from inspector.core.clients.claude_code.state import (
    NEWLINE_BETWEEN_ROWS,
    STORES_PROMPTS,
    Dialect,
    State,
)
from inspector.core.clients.claude_code.turns import MENTIONS, Piece, Place, pieces_of
from inspector.core.clients.claude_code.wording import OPEN, Wording
from inspector.core.loose import text_at
from inspector.core.model import Json
from inspector.core.wire.anthropic import as_blocks, block_text, text_block

# What the client fills in when it resumes a session that stopped in mid-turn.
_NO_REPLY = "No response requested."
_NO_RESULT = (
    "[Tool call interrupted: the session ended before this call's result was recorded, so its "
    "outcome is unknown. Check whether it took effect before relying on it or running it again.]"
)


def messages_of(
    rounds: Sequence[Round],
    state: State,
    draft: str | None = None,
    resumed: bool = False,
    memory: str | None = None,
) -> list[Json]:
    """`resumed`: a new client will load the file, where otherwise the running one goes on."""
    dialect = state.dialect
    messages: list[Json] = []
    for number, round_ in enumerate(rounds):
        last = number == len(rounds) - 1
        open_calls = [call for call in round_.calls if call not in round_.answered] if last else []
        # A prompt can only follow an unanswered call once its client has died.
        interrupted = bool(open_calls) and draft is not None and dialect.version >= STORES_PROMPTS
        with_open_calls = last and (draft is None or interrupted)
        blocks = reply_blocks(round_, number >= state.thinking_from, with_open_calls)
        _add(messages, "assistant", [block for _, _, block in blocks], dialect)
        pieces = pieces_of(round_, dialect)
        if not number:
            pieces = _with_memory(pieces, memory)
            if pieces and pieces[0].row.attachment_type == "file" and pieces[0].place < Place.USER:
                first, *rest = pieces[0].wording.blocks
                messages.append({"role": "user", "content": [first]})
                pieces[0] = replace(pieces[0], wording=Wording(rest))
        content = _user_content(pieces, dialect)
        if interrupted:
            answered = sum(piece.place is Place.RESULT for piece in pieces)
            content[answered:answered] = map(_missing_result, open_calls)
        _add(messages, "user", content, dialect, alone=not number)
        system = list(_system_messages(pieces))
        if last and draft is not None:
            if interrupted or (resumed and _awaits_reply(pieces)):
                messages += [*system, {"role": "assistant", "content": [text_block(_NO_REPLY)]}]
                system = []
            _add(messages, "user", [text_block(draft)], dialect)
        messages += system
    return messages


def _with_memory(pieces: list[Piece], memory: str | None) -> list[Piece]:
    place = next((at for at, piece in enumerate(pieces) if piece.place is Place.USER), None)
    if memory is None or place is None:
        return pieces
    inserted = replace(pieces[place], wording=Wording([text_block(memory)]))
    return [*pieces[:place], inserted, *pieces[place:]]


def _add(
    messages: list[Json], role: str, content: list[Json], dialect: Dialect, alone: bool = False
) -> None:
    if not content:
        return
    if role == "user" and not alone and messages and messages[-1]["role"] == role:
        _follow(messages[-1]["content"], content[0], dialect.version >= NEWLINE_BETWEEN_ROWS)
        messages[-1]["content"] += content[1:]
    else:
        messages.append({"role": role, "content": content})


def _follow(content: list[Json], block: Json, with_newline: bool) -> None:
    if with_newline and content and content[-1]["type"] == block["type"] == "text":
        content[-1] = {**content[-1], "text": block_text(content[-1]) + "\n"}
    content.append(block)


def _user_content(pieces: list[Piece], dialect: Dialect) -> list[Json]:
    content: list[Json] = []
    modern = dialect.version >= NEWLINE_BETWEEN_ROWS
    has_hooks = any(piece.row.attachment_type.startswith("hook_") for piece in pieces)
    results = [piece.wording.blocks[0] for piece in pieces if piece.place is Place.RESULT]
    content += results
    if any(
        part["type"] == "tool_reference" for r in results for part in as_blocks(r.get("content"))
    ):
        content.append(text_block("Tool loaded."))
    for piece in pieces[len(results) :]:
        for block in piece.wording.blocks:
            if piece.place is Place.USER:
                _follow(content, block, modern and piece.index == 0)
            elif piece.place is Place.SYSTEM:
                if block["type"] != "text":
                    content.append(block)
            elif dialect.system_turns:
                _follow(content, block, piece.row.attachment_type in MENTIONS)
            elif has_hooks or not _fold_into_result(content, block):
                content.append(block)
    return content


def _fold_into_result(content: list[Json], block: Json) -> bool:
    """Without system turns, a reminder that follows a result becomes part of it."""
    text = text_at(block, "text")
    if not content or content[-1]["type"] != "tool_result" or not text.startswith(OPEN):
        return False
    inner = content[-1].get("content")
    if isinstance(inner, str):
        folded: str | list[Json] = "\n\n".join(filter(None, [inner.strip(), text]))
    else:
        _follow(folded := as_blocks(inner), block, with_newline=True)
    content[-1] = {**content[-1], "content": folded}
    return True


def _system_messages(pieces: list[Piece]) -> Iterator[Json]:
    texts = [
        "\n".join(block_text(block) for block in piece.wording.blocks if block["type"] == "text")
        for piece in pieces
        if piece.place is Place.SYSTEM
    ]
    if texts:
        yield {"role": "system", "content": [text_block("\n\n".join(texts))]}


def _awaits_reply(pieces: list[Piece]) -> bool:
    spoken = [piece for piece in pieces if piece.place in (Place.RESULT, Place.USER)]
    return bool(spoken) and not text_at(spoken[-1].wording.blocks[0], "text").startswith(
        "<local-command-stdout>"
    )


def _missing_result(call: str) -> Json:
    return {"type": "tool_result", "content": _NO_RESULT, "is_error": True, "tool_use_id": call}
