"""File reads and memory files whose text no longer holds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from inspector.core import paths
from inspector.core.facts import FileEdit, FileRead, FileWrite, MemoryFile
from inspector.core.findings.scene import Scene
from inspector.core.findings.stale import stale
from inspector.core.model import Evidence, Fidelity, Finding, Item, Kind, Severity
from inspector.core.text import plural, split_lines
from inspector.core.workspace.files import DiskFile

type Event = tuple[Item, FileRead | FileEdit | FileWrite]

# Clients drop these from a memory file as they load it.
_NOT_LOADED = re.compile(r"\A---\n.{0,4000}?\n---\n|<!--.*?(?:-->|\Z)", re.S)
# So many of a file's newest reads are followed to the end, and older ones for so many events.
_FOLLOWED = 30


class _Change(Struct, frozen=True):
    item: Item
    read: FileRead
    cause: str  # completes "<path> …"
    now: Sequence[str] | None  # None if the new text is not known
    is_known_to_model: bool


def detect(scene: Scene) -> Iterator[Finding]:
    for path, events in _events_by_path(scene.context.items).items():
        reads = [item for item, fact in events if isinstance(fact, FileRead)]
        if reads and (changes := scene.once(_changes, tuple(events), scene.workspace.read(path))):
            name = paths.shorten(path, scene.context.folder)
            yield _finding(scene, name, changes, changes[-1].item.id != reads[-1].id)


def _changes(events: Sequence[Event], disk: DiskFile | None) -> list[_Change]:
    now = split_lines(disk.text) if disk and disk.text is not None else None
    reads = [at for at, (_, fact) in enumerate(events) if isinstance(fact, FileRead)]
    newest = reads[-_FOLLOWED:]
    spans = (events[at : None if at in newest else at + _FOLLOWED] for at in reads)
    return [change for span in spans if (change := _change(span, disk, now))]


def _events_by_path(items: Sequence[Item]) -> dict[str, list[Event]]:
    events: defaultdict[str, list[Event]] = defaultdict(list)
    for item in items:
        for fact in item.facts:
            if isinstance(fact, FileRead | FileEdit | FileWrite):
                events[fact.path].append((item, fact))
            elif isinstance(fact, MemoryFile) and item.fidelity is not Fidelity.INFERRED:
                read = FileRead(fact.path, tuple(split_lines(fact.content)), whole=not fact.is_cut)
                events[fact.path].append((item, read))
    return events


def _change(
    events: Sequence[Event], disk: DiskFile | None, now: list[str] | None
) -> _Change | None:
    item, read = events[0]
    assert isinstance(read, FileRead)
    if now is not None and _holds(item, read, now):
        return None
    if now is None and disk and _is_joined(item):  # its text came from other files
        return None
    expected, cause = _replay(item, read, events[1:])
    if disk is None:
        return _Change(item, read, cause, expected, True) if cause else None
    if now is None:
        return _Change(item, read, "is no longer on disk", (), False)
    if cause and expected is not None and _holds(item, _with_lines(read, expected), now):
        return _Change(item, read, cause, expected, True)
    return _Change(item, read, "changed on disk", _same_range(read, now), False)


def _replay(item: Item, read: FileRead, later: Sequence[Event]) -> tuple[Sequence[str] | None, str]:
    """The lines as the session says that they are now, and what changed them, if anything."""
    lines: Sequence[str] = read.lines
    cause = ""
    for other, fact in later:
        if isinstance(fact, FileEdit):
            text = "\n".join(lines) + "\n"
            if fact.old and fact.old in text:
                lines = split_lines(text.replace(fact.old, fact.new, -1 if fact.everywhere else 1))
                cause = "was edited by the agent"
            elif _overlaps(fact, lines):
                return None, "was edited by the agent"
        elif isinstance(fact, FileWrite) and fact.content is None:
            if read.whole:
                return None, "changed on disk"
        elif isinstance(fact, FileWrite) or fact.whole:
            whole = fact.lines if isinstance(fact, FileRead) else split_lines(fact.content or "")
            judge = other if other.kind is Kind.MEMORY else item
            if not _holds(judge, _with_lines(read, lines), whole):
                lines = _same_range(read, whole)
                cause = "changed" if isinstance(fact, FileRead) else "was rewritten by the agent"
    return lines, cause if tuple(lines) != read.lines else ""


def _overlaps(edit: FileEdit, lines: Sequence[str]) -> bool:
    """Whether an edit that starts or ends outside the lines changes one of them."""
    old, kept = split_lines(edit.old), set(split_lines(edit.new))
    for size in range(min(len(old), len(lines)), 0, -1):
        for part, edge in ((old[:size], lines[-size:]), (old[-size:], lines[:size])):
            if part[0] == edge[0] and part == list(edge):
                # A closing brace alone matches by chance.
                return len("".join(part).strip()) > 10 and not kept.issuperset(part)
    return False


def _holds(item: Item, read: FileRead, now: Sequence[str]) -> bool:
    """Lines that have only moved still hold."""
    if read.lines == tuple(now):
        return True
    was, text = (_comparable(lines, read, item.kind is Kind.MEMORY) for lines in (read.lines, now))
    if _is_joined(item):  # the file is one stretch of it, perhaps cut short at the end
        return text.strip() in was or text.startswith(was.rstrip())
    return was == text if read.whole else was.strip("\n") == "" or was in text


def _is_joined(item: Item) -> bool:
    return any(isinstance(fact, MemoryFile) and fact.is_joined for fact in item.facts)


def _comparable(lines: Sequence[str], read: FileRead, is_memory: bool) -> str:
    if is_memory:
        loaded = _NOT_LOADED.sub("", "\n".join(lines) + "\n").split("\n")
        lines = [line for line in loaded if line.strip()]
    text = "\n".join(line[: read.line_limit].rstrip() for line in lines).lstrip("\ufeff")
    return "\n" + (text.strip() if read.whole else text.strip("\n")) + "\n"


def _with_lines(read: FileRead, lines: Sequence[str]) -> FileRead:
    return FileRead(read.path, tuple(lines), read.first_line, read.whole, read.line_limit)


def _same_range(read: FileRead, lines: Sequence[str]) -> Sequence[str]:
    return (
        lines if read.whole else lines[read.first_line - (read.first_line > 0) :][: len(read.lines)]
    )


def _finding(scene: Scene, name: str, changes: list[_Change], is_reread: bool) -> Finding:
    newest = changes[-1]
    is_memory, problem = newest.item.kind is Kind.MEMORY, f"{name} {newest.cause}"
    if len(changes) > 1:
        problem += f" ({plural(len(changes), 'stale read')})"
    if is_reread and is_memory:
        topic, severity, problem = "reread", Severity.MEDIUM, f"Two versions of {name} are loaded"
        fix = "Evict the older one, or compact: until then the model has both sets of rules."
    elif is_reread:
        topic, severity = "reread", Severity.LOW
        fix = "A newer copy is in the context, so this one can be evicted."
    elif is_memory:
        topic, severity = "memory", Severity.HIGH
        fix = "Restart the agent and resume the session, which loads it again."
    elif newest.is_known_to_model:
        topic, severity = "edited", Severity.LOW
        fix = "Have the agent read it again, or evict it once it is done with."
    else:
        topic, severity = "changed", Severity.HIGH
        fix = "Tell the agent to read it again: it has not seen the change."
    title = f"{name}: in the context (-) and now (+)"
    evidence = [
        Evidence(title, "\n".join(change.read.lines), "\n".join(change.now), change.item.id)
        for change in reversed(changes)
        if change.now is not None
    ]
    items = [change.item for change in changes]
    # A read and the agent's own edits still add up to the file.
    is_noise = is_reread or topic == "changed"
    return stale(scene, topic, name, severity, items, problem, fix, evidence, is_noise)
