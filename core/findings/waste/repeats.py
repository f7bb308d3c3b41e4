"""The same content, loaded again."""

from collections import defaultdict
from collections.abc import Iterator

from inspector.core import paths
from inspector.core.facts import FileEdit, FileRead, FileWrite, MemoryFile
from inspector.core.findings.scene import Scene
from inspector.core.findings.waste import waste
from inspector.core.model import Fidelity, Finding, Item, Kind
from inspector.core.text import abbreviate, one_line

_SMALLEST = 150  # tokens in the needless copies together
_SHORTEST = 200  # characters
_MOST_COMPARED = 20  # later reads of one file
_LOADED = (Kind.RESULT, Kind.MEMORY, Kind.NOTICE, Kind.SYSTEM)


def detect(scene: Scene) -> Iterator[Finding]:
    sizes, context = scene.snapshot.size_by_id, scene.context
    texts: set[str] = set()
    files: defaultdict[str, list[str]] = defaultdict(list)
    needless: defaultdict[str, list[Item]] = defaultdict(list)
    for item in reversed(context.items):  # the newest copy is the one to keep
        if item.kind not in _LOADED or item.images or item.fidelity is Fidelity.INFERRED:
            continue
        shown = [fact for fact in item.facts if isinstance(fact, FileRead | MemoryFile)]
        if len(shown) == 1:
            content, later = scene.once(_content_of, shown[0]), files[shown[0].path]
            if content and any(content in other for other in later[:_MOST_COMPARED]):
                needless[paths.shorten(shown[0].path, context.folder)].append(item)
            else:
                later.append(content)
        elif item.text in texts and len(item.text) >= _SHORTEST and not _is_receipt(item):
            needless[one_line(item.label, 50)].append(item)
        texts.add(item.text)
    for name, items in needless.items():
        noise = [(item.id, sizes[item.id]) for item in reversed(items)]
        tokens = sum(size for _, size in noise)
        if tokens >= _SMALLEST or items[0].kind is Kind.MEMORY:
            times = "twice" if len(items) == 1 else f"{len(items) + 1:,} times"
            message = f"{name} is in the context {times}, at {abbreviate(tokens)} tokens extra."
            fix = "Evict the older copies; the newest has all that they hold."
            yield waste("repeated", name, noise, scene.snapshot.budget.total, message, fix)


def _is_receipt(item: Item) -> bool:
    return any(isinstance(fact, FileEdit | FileWrite) for fact in item.facts)


def _content_of(shown: FileRead | MemoryFile) -> str:
    return ("\n".join(shown.lines) if isinstance(shown, FileRead) else shown.content).strip()
