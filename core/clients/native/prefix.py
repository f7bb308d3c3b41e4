"""The cached parts as entries and items, with where each came from."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from inspector.core import marks, paths
from inspector.core.clients.common.assembly import tool_item
from inspector.core.clients.common.entries import Entry, Meaning
from inspector.core.clients.native.entries import Origin, git_fact
from inspector.core.clients.native.records import Cached, Part, Prefix, Shadowed
from inspector.core.clients.native.standing import Texts
from inspector.core.facts import Fact, MemoryFile
from inspector.core.model import Finding, Item, Kind, Provenance, Section, Severity, Shadow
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
    meaning = Meaning(
        _LAYERS[part.layer],
        Section(part.layer),
        _label(part),
        facts,
        is_standing=part.layer == "environment",  # no summary stands for it
        provenance=_provenance(part, part.source, part.shadows),
    )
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
    names = ", ".join(shadowed.name for shadowed in part.shadows)
    return f"{part.name} (shadows {names})" if names else part.name


def _provenance(cached: Cached, source: str = "", shadows: Sequence[Shadowed] = ()) -> Provenance:
    built = _REASONS.get(cached.reason) or ": ".join(filter(None, ("built", cached.reason)))
    hidden = tuple(Shadow(layer.name, layer.source, layer.text) for layer in shadows)
    return Provenance(source, cached.key, built, hidden)


def tool_items(prefix: Prefix, shape: Shape) -> list[Item]:
    if prefix.tools is None:
        return []
    items, provenance = list[Item](), _provenance(prefix.tools)
    for listed in prefix.tools.tools:
        read = next(shape.read_tools({"tools": [listed.definition]}), Tool("", "", None))
        tool = replace(read, name=listed.name, deferred=listed.deferred or read.deferred)
        item = tool_item(tool, sum(item.label == listed.name for item in items))
        items.append(replace(item, provenance=provenance))
    return items


def findings_on(prefix: Prefix, folder: str) -> Iterator[Finding]:
    for left in prefix.left_out:
        name = paths.shorten(left.path, folder)
        message = f"The memory file {name} is left out: {left.reason}."
        fix = "If the agent needs it, put it inside the project as UTF-8 text."
        yield Finding("cut", Severity.MEDIUM, (), message, fix, topic="left_out", subject=name)
