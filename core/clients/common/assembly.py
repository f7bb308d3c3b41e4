"""Entries as a context. Given each version of a growing list, it makes only the new items."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from msgspec.structs import replace

from inspector.core.clients.common import damage, notes, tools
from inspector.core.clients.common.entries import (
    Entry,
    EntryConversation,
    Layout,
    Meaning,
    part_keys,
)
from inspector.core.facts import UserWords
from inspector.core.model import (
    Call,
    Context,
    Fidelity,
    Finding,
    Item,
    Kind,
    Limits,
    Opening,
    Section,
    item_id,
    with_current_prompt,
)
from inspector.core.text import abbreviate, one_line
from inspector.core.tokens.prices import published_window
from inspector.core.wire import anthropic, gemini, responses
from inspector.core.wire.parts import Part, Tool, image_size

CALL_STAYS = "a tool call stays, so that its result has a pair"
UNKNOWN_BLOCK = "its kind of block is not known"
REBUILT = "the client rebuilds it when it resumes"

_PLAIN = Meaning()
_BOUND_THINKING = "this API wants it back with the reply that it led to"


def tool_item(tool: Tool, number: int = 0) -> Item:
    """`number` tells apart tools of one name."""
    return Item(
        item_id("tool", tool.name + "+" * number),
        Kind.TOOL,
        Section.TOOLS,
        one_line(tool.name),
        tool.readable,
        deferred=tool.deferred,
        locked="the client sends its own tools",
    )


def guessed_limits(
    model: str | None, entries: Sequence[Entry], reserve: int | None, known: int | None = None
) -> Limits:
    """For agents that record no window. `reserve` is how far short of it they compact."""
    window = known or (published_window(model) if model else None)
    largest = max(
        (e.call.usage.input for e in entries if e.call and e.call.model == model), default=0
    )
    if window is None:
        return Limits(None, None, "not known", guessed=True)
    if largest > window:
        return Limits(None, None, f"not known, but at least {abbreviate(largest)}")
    compacts_at = window - reserve if reserve and largest < window - reserve else None
    return Limits(window, compacts_at, "guessed from the model's name", guessed=True)


class Assembly:
    def __init__(self, client: str) -> None:
        self._client = client
        self._made: dict[str, tuple[Entry, list[Item]]] = {}
        self._calls: dict[str, tuple[Entry, Call]] = {}
        self._binds_thinking = False

    def twin(self) -> Assembly:
        """It starts from our items, and may be used by another thread."""
        twin = Assembly(self._client)
        twin._made, twin._calls = self._made, self._calls
        twin._binds_thinking = self._binds_thinking
        return twin

    def context(
        self,
        conversation: EntryConversation,
        model: str | None,
        folder: str,
        limits: Limits,
        declared: Sequence[Tool] = (),
        inferred: Sequence[Item] = (),
        opening: Sequence[Entry] = (),
        broken: Sequence[Finding] = (),
        skipped_lines: int = 0,
    ) -> Context:
        """`opening` is the start of the session, through its first call."""
        namesakes = defaultdict[str, Iterator[int]](count)
        fixed = [tool_item(tool, next(namesakes[tool.name])) for tool in declared]
        fixed += inferred
        entries = conversation.entries
        if (binds := conversation.shape in (responses, gemini)) != self._binds_thinking:
            self._made, self._binds_thinking = {}, binds
        items, calls, laid_out = self._lay_out(fixed, entries, folder)
        made = self.twin()

        def context_of(others: Sequence[Entry]) -> Context:
            changed = replace(conversation, entries=others)
            context = made.twin().context(
                changed, model, folder, limits, declared, inferred, opening, broken, skipped_lines
            )
            return replace(context, conversation=changed)

        signs = conversation.shape is anthropic or (not binds and "claude" in (model or ""))
        first = None
        if not any(call.is_anchor for call in calls):
            early, early_calls, _ = Assembly(self._client)._lay_out(fixed, opening, folder)
            first = next(
                (Opening(tuple(early[: c.start]), c) for c in early_calls if c.usage.input), None
            )
        return Context(
            client=self._client,
            model=model,
            folder=folder,
            items=with_current_prompt(items),
            calls=tuple(calls),
            limits=limits,
            conversation=replace(conversation, layout=Layout(laid_out, signs, context_of)),
            opening=first,
            updated=max((entry.time for entry in entries if entry.time), default=None),
            damage=(*broken, *_unpaired(items, calls)),
            unknowns=conversation.unknowns,
            skipped_lines=skipped_lines,
        )

    def _lay_out(
        self, fixed: list[Item], entries: Sequence[Entry], folder: str
    ) -> tuple[list[Item], list[Call], list[tuple[Entry, list[Item]]]]:
        items, calls, made, laid_out = list(fixed), list[Call](), {}, []
        asked: dict[str, tuple[Part, Item]] = {}
        changed_at, is_replying, placed = 0, False, {}
        for entry in entries:
            known = self._made.get(entry.id)
            if known is None or (known[0] is not entry and known[0] != entry):
                known = entry, list(_items_of(entry, asked, folder, self._binds_thinking))
            made[entry.id] = known
            laid_out.append((entry, known[1]))
            if entry.call:
                start, is_old = len(items), entry.made_at < changed_at
                was, call = self._calls.get(entry.id, (None, entry.call))
                if was is not entry or call.start != start or call.carried_over != is_old:
                    call = notes.as_adjusted(entry.call, entry.notes) if entry.notes else entry.call
                    call = replace(
                        call, start=start, end=start + len(known[1]), carried_over=is_old
                    )
                placed[entry.id] = entry, call
                calls.append(call)
            elif is_replying and entry.message.role == "assistant":
                calls[-1] = replace(calls[-1], end=len(items) + len(known[1]))
            is_replying = entry.call is not None or (
                is_replying and entry.message.role == "assistant"
            )
            changed_at = max(changed_at, entry.changed_at)
            items += known[1]
            for part, item in zip(entry.message.parts, known[1], strict=True):
                if part.kind == "call":
                    asked[part.call_id] = part, item
        self._made, self._calls = made, placed
        return items, calls, laid_out


def _unpaired(items: list[Item], calls: list[Call]) -> Iterator[Finding]:
    """The calls of the last reply may still be running."""
    asked = {item.call_id for item in items if item.kind is Kind.CALL}
    answered = {item.call_id for item in items if item.kind is Kind.RESULT}
    if asked == answered:
        return
    last = max((at for at, item in enumerate(items) if item.kind is Kind.PROMPT), default=0)
    settled = items[: max(last, calls[-1].start if calls else 0)]
    if lost := [i.id for i in settled if i.kind is Kind.CALL and i.call_id not in answered]:
        yield damage.unanswered(len(lost), tuple(lost))
    if stray := [i.id for i in items if i.kind is Kind.RESULT and i.call_id not in asked]:
        yield damage.orphans(len(stray), tuple(stray))


def _items_of(
    entry: Entry, asked: dict[str, tuple[Part, Item]], project: str, binds_thinking: bool
) -> Iterator[Item]:
    parts = entry.message.parts
    for index, (part, key) in enumerate(zip(parts, part_keys(parts), strict=True)):
        meaning = entry.meanings.get(index, _PLAIN)
        item = _plain_item(entry, key, part, asked.get(part.call_id), project, meaning.failed)
        if meaning is not _PLAIN:
            item = _with_meaning(item, meaning)
        if note := notes.notes_in(entry.notes, "parts", key):
            item = notes.as_noted(item, note)
        if notes.is_stub(item.kind, item.text):
            item = notes.as_evicted(item, item.text)
        lock = meaning.locked or _lock(item, part, binds_thinking)
        yield replace(item, locked=lock) if lock else item


def _with_meaning(item: Item, meaning: Meaning) -> Item:
    is_same_kind = meaning.kind in (None, item.kind)
    return replace(
        item,
        kind=meaning.kind or item.kind,
        section=meaning.section or item.section,
        label=one_line(meaning.label) or item.label,
        facts=(item.facts if is_same_kind else ()) + meaning.facts,
        fidelity=meaning.fidelity or item.fidelity,
        unseen_tokens=meaning.unseen_tokens,
        is_standing=meaning.is_standing,
        provenance=meaning.provenance,
    )


def _lock(item: Item, part: Part, binds_thinking: bool) -> str | None:
    if item.kind is Kind.SYSTEM:
        return "it is part of the system prompt"
    if item.kind is Kind.CALL:
        return CALL_STAYS
    if item.kind is Kind.THINKING and binds_thinking:
        return _BOUND_THINKING
    return UNKNOWN_BLOCK if part.kind == "other" else None


def _plain_item(
    entry: Entry,
    key: str,
    part: Part,
    asked: tuple[Part, Item] | None,
    project: str,
    failed: bool,
) -> Item:
    text, role, folder = part.readable, entry.message.role, entry.folder or project
    media = [inner for inner in (part, *part.content) if inner.kind == "media"]
    item = Item(
        item_id(entry.id, key),
        Kind.REPLY,
        Section.HISTORY,
        f"({part.name})" if part.kind == "other" else one_line(text) or f"({part.kind}, no text)",
        text,
        entry.time,
        Fidelity.OPAQUE if media or (part.kind == "thinking" and not text) else Fidelity.EXACT,
        images=tuple(image_size(inner.data) for inner in media),
    )
    if part.kind == "call":
        return replace(
            item,
            kind=Kind.CALL,
            label=tools.label_of(part, project),
            facts=tools.facts_of_call(part, folder),
            call_id=part.call_id,
            parameters=len(part.arguments) if isinstance(part.arguments, dict) else 0,
        )
    if part.kind == "result":
        failed = failed or part.failed
        changes = tools.changes_made(asked[0], folder) if asked and not failed else ()
        return replace(
            item,
            kind=Kind.RESULT,
            section=tools.section_of(asked[0]) if asked else Section.TOOL_RESULTS,
            label=asked[1].label if asked else "(result of an unknown call)",
            facts=(*changes, *tools.facts_of_result(asked[0], text, failed, folder))
            if asked
            else (),
            call_id=part.call_id,
            failed=failed,
        )
    if role == "assistant":
        return replace(item, kind=Kind.THINKING) if part.kind == "thinking" else item
    if role == "system":
        return replace(item, kind=Kind.SYSTEM, section=Section.SYSTEM)
    return replace(item, kind=Kind.PROMPT, facts=(UserWords(text),) if part.kind == "text" else ())
