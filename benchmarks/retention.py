"""How much of what an agent went on to use survives a compaction to half the size.

Usage: python -m benchmarks.retention SESSION...

Each long session is cut at several calls. What the agent wrote in the calls that really followed
shows what it needed: the paths, identifiers and error words of the context that it used again.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from inspector.core import language
from inspector.core.editing import strategies
from inspector.core.editing.operations import Workbench
from inspector.core.editing.outcome import instructions_of, missing_from, outcome_of
from inspector.core.editing.plan import Plan
from inspector.core.errors import InspectorError
from inspector.core.facts import UserWords
from inspector.core.history.chronicle import Index
from inspector.core.model import Item, Kind, Section, Source, facts_of
from inspector.core.session import Session, Snapshot, measure
from inspector.core.tokens.ledger import Ledger

STRATEGIES = ("fit", "summary", "tiered", "micro")
BASELINE = "drop the oldest"
CUTS, FOLLOWING_CALLS, SMALLEST_CONTEXT = (0.4, 0.55, 0.7, 0.85), 10, 50_000

# A path, a name in snake or camel case, or an error's name or code. Plain words are not counted.
NAME = re.compile(
    r"(?<![\w./-])(?:[\w.-]+/)*[\w-]+\.[a-z]{1,5}\b|\b[A-Za-z]+(?:_[A-Za-z0-9]+)+\b"
    r"|\b[A-Za-z][a-z0-9]+(?:[A-Z][a-z0-9]*)+\b|\b[A-Z]{1,4}\d{3,5}\b"
)
FIXED = (Section.SYSTEM, Section.TOOLS, Section.MEMORY, Section.USER)


def cuts_of(path: Path) -> Iterator[tuple[Snapshot, list[Item]]]:
    """The context after a call, and what the agent wrote next."""
    session = Session(Source(path))
    chronicle = Index(session.transcript).whole()
    for era in chronicle.eras:
        whole = session.context_until(era.end.moment) if era.end else session.context()
        calls = chronicle.places(era, whole)
        numbers = [n for n in calls if n + FOLLOWING_CALLS in calls]
        for number in sorted({numbers[int(len(numbers) * cut)] for cut in CUTS if numbers}):
            snapshot = measure(session.context_until(chronicle.step(number).moment), Ledger())
            following = whole.items[calls[number].end : calls[number + FOLLOWING_CALLS].end]
            if snapshot.budget.total >= SMALLEST_CONTEXT:
                yield snapshot, [item for item in following if item.kind in (Kind.CALL, Kind.REPLY)]


def without_the_oldest(snapshot: Snapshot, size: int) -> list[Item]:
    excess, kept = snapshot.budget.total - size, []
    for item, tokens in zip(snapshot.context.items, snapshot.budget.sizes, strict=True):
        if excess > 0 and item.section not in FIXED:
            excess -= tokens
        else:
            kept.append(item)
    return kept


def score(before: Snapshot, after: list[Item], following: list[Item]) -> Counter[str]:
    items = before.context.items
    was, now = ("\n".join(item.text for item in side) for side in (items, after))
    used = {name for item in following for name in NAME.findall(item.text) if name in was}
    said = [s for _, words in facts_of(items, UserWords) for s in language.prose_in(words.text)]
    rules = instructions_of(items)
    return Counter(
        cuts=1,
        used=len(used),
        used_lost=sum(name not in now for name in used),
        said=len(said),
        said_lost=len(missing_from([now], said)),
        rules=len(rules),
        rules_lost=len(missing_from([now], rules)),
    )


def main(paths: list[Path]) -> None:
    totals = {(name, side): Counter[str]() for name in STRATEGIES for side in (name, BASELINE)}
    for before, following in (cut for path in paths for cut in cuts_of(path)):
        for name in STRATEGIES:
            try:
                plan = strategies.compact(Plan(), Workbench(before), name, before.budget.total // 2)
            except InspectorError:
                totals[name, name]["out of reach"] += 1
                continue
            after = outcome_of(plan, before).after
            totals[name, name] += score(before, list(after.context.items), following)
            baseline = without_the_oldest(before, after.budget.total)
            totals[name, BASELINE] += score(before, baseline, following)
    print(
        "| Strategy | Cuts (out of reach) | Names lost | Your sentences lost | Instructions lost |"
    )
    print("| --- | ---: | ---: | ---: | ---: |")
    for (name, side), n in totals.items():
        cells = [f"{n[f'{key}_lost']:,} of {n[key]:,}" for key in ("used", "said", "rules")]
        title = f"`{name}`" if side == name else f"{side}, to the same sizes"
        missed = f" ({n['out of reach']})" if side == name else ""
        print(f"| {title} | {n['cuts']}{missed} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
