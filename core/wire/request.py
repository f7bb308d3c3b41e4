"""A request body, and a reading of it that is the same for every API."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher, unified_diff

from inspector.core.model import Json


@dataclass(frozen=True, slots=True)
class Passage:
    role: str  # "options", "system", "tools", "user" or "assistant"
    title: str
    text: str


@dataclass(frozen=True, slots=True)
class Request:
    body: Json
    outline: Callable[[Json], list[Passage]]
    notes: tuple[str, ...] = ()  # what the file cannot tell, and what was checked

    def passages(self) -> list[Passage]:
        return self.outline(self.body)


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
