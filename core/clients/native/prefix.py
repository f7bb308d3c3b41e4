"""The cached parts as entries and items, with where each came from."""

from collections.abc import Iterator
from dataclasses import replace

from inspector.core import marks, paths
from inspector.core.clients.common.assembly import tool_item
from inspector.core.clients.common.entries import Entry, Meaning
from inspector.core.clients.native.entries import Origin, git_fact
from inspector.core.clients.native.records import Cached, Part, Prefix
from inspector.core.clients.native.standing import Texts
from inspector.core.facts import Fact, MemoryFile
from inspector.core.model import Evidence, Finding, Item, Kind, Section, Severity, item_id
from inspector.core.wire.parts import Message, Tool, text_part
from inspector.core.wire.shapes import Shape

_LAYERS = {"system": Kind.SYSTEM, "memory": Kind.MEMORY, "environment": Kind.NOTICE}
_REASONS = {
    "start": "built at the start",
    "resume": "rebuilt on resuming",
    "clear": "rebuilt on clearing",
    "compact": "rebuilt on compacting",
    "mode": "rebuilt on a change of mode",
    "memory": "rebuilt on a change of memory",
    "tools": "rebuilt on loading a tool",
}


def in_order(prefix: Prefix) -> list[Part]:
    return [part for layer in _LAYERS for part in prefix.parts if part.layer == layer]


def part_entry(part: Part, texts: Texts, folder: str) -> Entry:
    is_system = part.layer == "system"
    text = (not is_system and texts.get((0, 0))) or part.text
    facts = (
        *_memory(part, text, folder),
        *git_fact(part.git if text == part.text else None, folder),
    )
    meaning = Meaning(_LAYERS[part.layer], Section(part.layer), _label(part), facts)
    message = Message("system" if is_system else "user", (text_part(text),))
    return Entry(part.key, message, part.time, {0: meaning}, origin=Origin(part.key))


def _memory(part: Part, text: str, folder: str) -> tuple[Fact, ...]:
    if (memory := part.memory) is None:
        return ()
    content = memory.content
    if text != part.text and content and not marks.references_in(text):  # it was refreshed
        before, _, after = part.text.rpartition(content)
        content = text.removeprefix(before).removesuffix(after)
    return (MemoryFile(paths.normalise(memory.path, folder), content, memory.scope),)


def _label(part: Part) -> str:
    said = [f"{part.name} from {part.source}" if part.source else part.name]
    said += [f"shadows {', '.join(s.name for s in part.shadows)}"] if part.shadows else []
    return " · ".join([*said, _caching(part)])


def _caching(cached: Cached) -> str:
    reason = _REASONS.get(cached.reason, cached.reason)
    return ", ".join(filter(None, (f"key {cached.key}", reason)))


def tool_items(prefix: Prefix, shape: Shape) -> list[Item]:
    items: list[Item] = []
    for listed in prefix.tools.tools if prefix.tools else ():
        read = next(shape.read_tools({"tools": [listed.definition]}), Tool("", "", None))
        tool = replace(read, name=listed.name, deferred=listed.deferred or read.deferred)
        items.append(tool_item(tool, sum(item.label == listed.name for item in items)))
    return items


def notes_on(prefix: Prefix) -> Iterator[str]:
    yield f"The mode is {prefix.mode}."
    if prefix.tools:
        yield f"Tools · {_caching(prefix.tools)}."
    for part in in_order(prefix):
        captured = f" · captured {part.time.astimezone():%Y-%m-%d %H:%M:%S}" if part.time else ""
        yield f"{_label(part)}{captured}."


def findings_on(prefix: Prefix, folder: str) -> Iterator[Finding]:
    for left in prefix.left_out:
        name = paths.shorten(left.path, folder)
        message = f"The memory file {name} is left out: {left.reason}."
        fix = "If the agent needs it, put it inside the project as UTF-8 text."
        yield Finding("cut", Severity.MEDIUM, (), message, fix, topic="left_out", subject=name)
    for part in (part for part in prefix.parts if part.shadows):
        names = ", ".join(shadowed.name for shadowed in part.shadows)
        yield Finding(
            "shadowed",
            Severity.LOW,
            (item_id(part.key, "0"),),
            f"The {part.name} shadows these, which are not sent: {names}.",
            "If that is meant, dismiss this.",
            tuple(Evidence(f"{s.name} from {s.source}", s.text) for s in part.shadows),
            subject=part.name,
        )
