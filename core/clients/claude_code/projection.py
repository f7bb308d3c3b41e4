"""A conversation as a context. Given each version of a growing one, it redoes only the end."""

from weakref import WeakKeyDictionary

from msgspec.structs import replace

from inspector.core.clients.claude_code.conversation import Conversation
from inspector.core.clients.claude_code.items import Entry, Itemiser
from inspector.core.clients.claude_code.limits import limits_of
from inspector.core.clients.claude_code.preamble import preamble_of
from inspector.core.clients.claude_code.records import call_of
from inspector.core.clients.claude_code.rounds import Round, cut_rounds
from inspector.core.clients.claude_code.state import STORES_PROMPTS, State
from inspector.core.clients.claude_code.tree import Chain, Tree
from inspector.core.clients.common import damage
from inspector.core.model import (
    Call,
    Context,
    Finding,
    Item,
    Opening,
    with_current_prompt,
)

KEY = "claude-code"

type Entries = tuple[list[Entry], list[Entry]]

# A plan goes over the rounds of its context several times.
_made = WeakKeyDictionary[Round, tuple[object, Entries]]()


def entries_of(conversation: Conversation, number: int) -> Entries:
    """A round's reply and turn."""
    state, round_ = conversation.state, conversation.rounds[number]
    folder, has_thinking = conversation.head.folder, number >= state.thinking_from
    may_be_running = number == len(conversation.rounds) - 1
    basis = folder, state.dialect, has_thinking, may_be_running
    if not (made := _made.get(round_)) or made[0] != basis:
        itemiser = Itemiser(folder, state.dialect)
        entries = itemiser.reply(round_, has_thinking, may_be_running), itemiser.turn(round_)
        made = _made[round_] = basis, entries
    return made[1]


class Projection:
    def __init__(self) -> None:
        self._basis: object = None
        self._rounds: tuple[Round, ...] = ()
        self._fixed: list[Item] = []
        self._items: list[Item] = []
        self._calls: list[Call] = []
        self._damage: list[Finding] = []
        self._marks: list[tuple[int, int, int]] = []  # the lengths of those three before each round

    def context(self, conversation: Conversation) -> Context:
        state, rounds = conversation.state, conversation.rounds
        preamble = preamble_of(state, conversation.log)
        basis = (preamble, conversation.inferred, state.dialect, state.thinking_from)
        # The last round is always redone: its open calls may have become dangling ones.
        keep = max(0, min(len(rounds), len(self._rounds)) - 1) if basis == self._basis else 0
        while keep and rounds[keep - 1] is not self._rounds[keep - 1]:
            keep -= 1
        if keep:
            items, calls, found = self._marks[keep]
            del self._items[items:], self._calls[calls:], self._damage[found:], self._marks[keep:]
        else:
            self._fixed = [*preamble.items(), *conversation.inferred]
            self._items, self._calls, self._damage, self._marks = list(self._fixed), [], [], []
        for number in range(keep, len(rounds)):
            self._add(conversation, number)
        self._basis, self._rounds = basis, rounds

        anchors = [call for call in self._calls if call.is_anchor]
        largest = max(
            (call.usage.input for call in anchors if call.model == state.model), default=0
        )
        return Context(
            client=KEY,
            model=state.model,
            folder=conversation.head.folder,
            items=with_current_prompt(list(self._items)),
            calls=tuple(self._calls),
            limits=limits_of(state, conversation.root, largest),
            conversation=conversation,
            opening=None if anchors else self._opening(conversation),
            updated=state.updated,
            damage=(*self._broken_chain(conversation), *self._damage),
            unknowns=conversation.unknowns(),
            skipped_lines=conversation.skipped_lines,
            unstored_memory=("CLAUDE.md",) if () < state.version < STORES_PROMPTS else (),
        )

    def _add(self, conversation: Conversation, number: int) -> None:
        round_, start = conversation.rounds[number], len(self._items)
        self._marks.append((start, len(self._calls), len(self._damage)))
        reply, turn = entries_of(conversation, number)
        self._items += [entry.item for entry in reply + turn]
        if round_.reply and (call := call_of(round_.reply[-1])):
            if number < conversation.state.thinking_from:  # its output counted what is now gone
                call = replace(call, usage=replace(call.usage, output=0))
            end = start + len(reply)
            self._calls.append(replace(call, start=start, end=end, carried_over=round_.preserved))
        nearby = tuple(item.id for item in self._items[max(0, start - 1) :][:2][-1:])
        unanswered = round_.calls.keys() - round_.answered
        if unanswered and number < len(conversation.rounds) - 1:
            self._damage.append(damage.unanswered(len(unanswered), nearby))
        if orphans := round_.answered - round_.calls.keys():
            self._damage.append(damage.orphans(len(orphans), nearby))

    def _broken_chain(self, conversation: Conversation) -> list[Finding]:
        root = conversation.root
        if root is None or root.parent is None:
            return []
        first = tuple(item.id for item in self._items[len(self._fixed) :][:1])
        is_cycle = any(row.uuid == root.parent for row in conversation.chain)
        return [damage.broken_chain(is_cycle, first)]

    def _opening(self, conversation: Conversation) -> Opening | None:
        rows = conversation.head.rows
        call = call_of(rows[-1], as_reported=True) if rows else None
        if not call:
            return None
        tree = Tree()
        for row in rows:
            tree.add(row)
        first = cut_rounds(Chain(tree, rows[-1].uuid), State())[0]
        turn = Itemiser(conversation.head.folder, conversation.state.dialect).turn(first)
        return Opening((*self._fixed, *(entry.item for entry in turn)), call)
