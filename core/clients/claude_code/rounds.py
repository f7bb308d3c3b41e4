"""A chain cut into rounds: one reply, and all that the user's side added before the next."""

from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.clients.claude_code.records import Row
from inspector.core.clients.claude_code.state import State
from inspector.core.clients.claude_code.tree import Chain
from inspector.core.loose import text_at
from inspector.core.model import Json


class Round(Struct, frozen=True, eq=False, weakref=True):
    start: int  # its place in the chain
    reply: tuple[Row, ...]  # empty in the first round
    turn: tuple[Row, ...]
    calls: dict[str, Json]  # the reply's tool calls, by id
    answered: frozenset[str]
    state: State  # once the round is over
    preserved: bool = False
    beside: tuple[Row, ...] = ()  # its rows that are off the chain, and those that link them

    @property
    def rows(self) -> tuple[Row, ...]:
        return self.reply + self.turn


def cut_rounds(
    chain: Chain, before: State, known: tuple[Round, ...] = (), changed: int = 0
) -> tuple[Round, ...]:
    """Rounds of `known` that end before the place `changed` are kept as they are."""
    keep = max(0, bisect_right(known, changed, key=lambda round_: round_.start) - 1)
    rounds, start = list(known[:keep]), known[keep].start if known else 0
    current = chain.rows[start].reply_id if keep else None
    for place in range(start, len(chain.rows) + 1):
        last = place == len(chain.rows)
        if last or chain.rows[place].reply_id not in (None, current):
            state = rounds[-1].state if rounds else before
            rounds.append(_round(chain, start, place, state, len(rounds)))
            start, current = place, None if last else chain.rows[place].reply_id
    return tuple(rounds)


def _round(chain: Chain, start: int, end: int, state: State, number: int) -> Round:
    rows = [row for row in chain.rows[start:end] if row.raw]
    preserved = bool(rows) and rows[0].uuid in chain.preserved
    beside = _side_rows(chain, chain.rows[start:end]) if number else []
    if belonging := _belonging(rows, beside):
        rows = sorted(rows + belonging, key=lambda row: row.offset)
    reply = tuple(row for row in rows if row.reply_id)
    turn = tuple(row for row in rows if row.type != "assistant")
    for row in reply[-1:] + turn:
        state = state.after(row, number)
    newest = max(rows, key=lambda row: row.offset, default=None)
    if newest and newest.uuid not in chain.preserved:
        state = replace(state, version=newest.version, updated=newest.time or state.updated)
    calls = {text_at(block, "id"): block for row in reply for block in _calls(row)}
    answered = frozenset(call for row in turn for call in _answers(row))
    return Round(start, reply, turn, calls, answered, state, preserved, tuple(beside))


def _side_rows(chain: Chain, rows: list[Row]) -> list[Row]:
    """Parallel calls, their results and their hooks hang off the chain."""
    reply_id = rows[0].reply_id
    waiting, found, seen = list(rows), [], set()
    while waiting:
        for child in chain.tree.children(waiting.pop()):
            if child.uuid in chain.places or child.uuid in seen:
                continue
            seen.add(child.uuid)
            if child.type == "assistant":
                belongs = child.reply_id == reply_id
            else:
                belongs = child.type != "user" or bool(_answers(child) or _tool_of(child))
            if belongs:
                waiting.append(child)
                found.append(child)
    return found


def _belonging(rows: list[Row], found: list[Row]) -> list[Row]:
    if not any(row.raw for row in found):
        return []
    calls = {text_at(block, "id") for row in rows + found for block in _calls(row)}
    open_calls = calls.difference(*map(_answers, rows))
    kept = []
    for row in sorted(found, key=lambda row: row.offset):
        if row.reply_id or _tool_of(row) in calls or open_calls.intersection(_answers(row)):
            open_calls.difference_update(_answers(row))
            kept.append(row)
    return kept


def _calls(row: Row) -> Iterator[Json]:
    return (block for block in row.blocks if block["type"] == "tool_use")


def _answers(row: Row) -> list[str]:
    return [text_at(block, "tool_use_id") for block in row.blocks if block["type"] == "tool_result"]


def _tool_of(row: Row) -> str | None:
    """The call that an attachment or a loaded skill came with."""
    return (
        text_at(row.raw, "attachment", "toolUseID") or text_at(row.raw, "sourceToolUseID") or None
    )
