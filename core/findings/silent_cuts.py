"""What the client left out without telling the user."""

from collections.abc import Iterator
from itertools import pairwise

from inspector.core import paths
from inspector.core.facts import MemoryFile
from inspector.core.findings.scene import Scene
from inspector.core.model import Evidence, Finding, Kind, Severity, facts_of
from inspector.core.text import abbreviate, plural
from inspector.core.tokens.counter import guess_tokens
from inspector.core.tokens.ledger import has_fallen

_OVERLAP = 200  # characters that place the cut in the file


def cut_memory(scene: Scene) -> Iterator[Finding]:
    newest = {fact.path: (item, fact) for item, fact in facts_of(scene.context.items, MemoryFile)}
    for path, (item, memory) in newest.items():
        file = scene.workspace.read(path) if memory.is_cut else None
        ending = memory.content.rstrip().rstrip("\ufffd")[-_OVERLAP:]
        if file and file.text and (rest := "".join(file.text.split(ending, 1)[1:]).strip()):
            name = paths.shorten(path, scene.context.folder)
            yield Finding(
                "cut",
                Severity.HIGH,
                (item.id,),
                f"{name} is too long: the client leaves out its last "
                f"{plural(rest.count(chr(10)) + 1, 'line')}.",
                "Shorten it, and put what matters most first.",
                (Evidence("Never loaded", rest),),
                topic="memory",
                subject=name,
            )


def falls(scene: Scene) -> Iterator[Finding]:
    context = scene.context
    for before, call in pairwise(call for call in context.calls if call.is_anchor):
        if not has_fallen(before, call) or before.adjusted != call.adjusted:
            continue
        fall, earlier = before.usage.input - call.usage.input, context.items[: before.start]
        held = (guess_tokens(item.text) for item in earlier if item.kind is Kind.RESULT)
        if is_results := sum(held) >= fall // 2:
            cause = "Old results were probably cleared"
            fix = "They may be gone though they are listed; have the agent fetch what it needs."
        else:
            cause = "Tools, reminders or the model's earlier thinking were probably dropped"
            fix = "Nothing that was said seems to be affected."
        yield Finding(
            "fall",
            Severity.MEDIUM if is_results else Severity.LOW,
            tuple(item.id for item in context.items[call.start - 1 : call.start]),
            f"The input fell from {abbreviate(before.usage.input)} to "
            f"{abbreviate(call.usage.input)} with no compaction. {cause}.",
            fix,
            topic="fall",
        )
