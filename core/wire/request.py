"""A request body, and a reading of it that is the same for every API."""

from collections.abc import Iterator
from difflib import SequenceMatcher, unified_diff

from msgspec import Struct

from inspector.core.model import Json
from inspector.core.text import compact_json
from inspector.core.wire.parts import Part
from inspector.core.wire.shapes import shape_of

_READ_APART = ("tools", "system", "instructions", "systemInstruction", "system_instruction")


class Passage(Struct, frozen=True):
    role: str  # "options", "system", "tools", "user" or "assistant"
    title: str
    text: str


class Request(Struct, frozen=True):
    body: Json
    notes: tuple[str, ...] = ()  # what the file cannot tell, and what was checked

    def passages(self) -> list[Passage]:
        """In the order that the model reads: tools, system prompt, messages."""
        body, shape = self.body, shape_of(self.body)
        options = [
            f"{key}: {compact_json(value)}"
            for key, value in body.items()
            if key not in (shape.KEY, *_READ_APART)
        ]
        passages = [Passage("options", "request", "\n".join(options))]
        passages += [Passage("tools", tool.name, tool.readable) for tool in shape.read_tools(body)]
        passages += [Passage("system", "prompt", text) for text in shape.read_system(body)]
        for message in map(shape.read_message, body[shape.KEY]):
            passages += [
                Passage(message.role, _title(part), part.readable) for part in message.parts
            ]
        return passages


def _title(part: Part) -> str:
    if part.kind == "call":
        return f"calls {part.name} ({part.call_id})"
    if part.kind == "result":
        return f"{'error' if part.failed else 'result'} of {part.call_id}"
    return part.name if part.kind == "other" else part.kind


def difference(old: Request, new: Request) -> str:
    """A diff, passage by passage, with unchanged runs folded. Empty if the two are the same."""
    before, after = old.passages(), new.passages()
    if before == after:
        return ""
    lines: list[str] = []
    for tag, old_start, old_end, start, end in SequenceMatcher(None, before, after).get_opcodes():
        if tag == "equal":
            lines.append(f"@@ {end - start:,} unchanged @@")
        else:
            lines += _changes(before[old_start:old_end], after[start:end])
    return "\n".join(lines)


def _changes(before: list[Passage], after: list[Passage]) -> Iterator[str]:
    if [part.title for part in before] == [part.title for part in after]:
        for old, new in zip(before, after, strict=True):
            yield f"  {new.role}: {new.title}"
            changes = unified_diff(old.text.split("\n"), new.text.split("\n"), lineterm="", n=2)
            yield from list(changes)[2:]
        return
    for sign, parts in (("-", before), ("+", after)):
        for part in parts:
            yield f"{sign} {part.role}: {part.title}"
            yield from (f"{sign}   {line}" for line in part.text.split("\n"))
