"""What changed between two runs of a command."""

import re
from collections.abc import Sequence

from inspector.core.reducers.lines import gap, if_smaller, plain_lines, status_lines

_SPAN = r"(?:\d{1,4}m ?)?\d{1,9}+(?:\.\d{1,9}+)? ?(?:[mµn]?s|secs?|seconds?|m|min)\b"
# A bare "5s" may be a setting, so a span counts only where tools report how long they took.
_VOLATILE = re.compile(
    rf"(?:\b(?:in|took|[Tt]ime:?|[Ee]lapsed:?|real|user|sys)\s{{1,12}}+){_SPAN}"
    rf"| ?[(\[]{_SPAN}[)\]]|(?<![:=])[ \t](?=\d{{1,9}}+(?:\.|ms)){_SPAN}$|\t\(cached\)$|~{_SPAN}"
    r"|(?:\d{4}[-/]\d\d[-/]\d\d[T ])?(?<![\d:])\d\d?[:_]\d\d[:_]\d\d(?![\d:])"
    r"(?:[.,_]\d{1,9}+)?(?:Z|[+-]\d\d:?\d\d)?"
    r"|(?<= at )0x[\da-f]{6,16}+|={4,}+|\[[ \d]{3}%\]|(?<=' )\(\d{1,9}+\)(?= panicked)"
)
_VOLATILE_LINE = re.compile(
    r"(?:Chunk ID|Original token count|Process Group PGID): |\[result-id: | *+Duration:? ++\d"
    r"|Time: ++\d"
)
# Where a time is the very thing that is being compared or changed.
_LITERAL_LINE = re.compile(
    r"[-+](?![-+]{2})|E   |(?!\s*+[✓✕×]).{0,80}?\b(?i:assert\w*+|expected|received|want|got)[: ]"
)
_ADDRESS = re.compile(r" at 0x[\da-f]{6,16}+")
_MOST_COMPARED = 20_000  # lines; the comparison takes memory by the square of this
_MOST_REMOVED = 8  # lines of one stretch; the model has read them already


def difference(text: str, previous: str) -> str | None:
    """New lines after "+ ", lost ones after "- ", and the line before each change."""
    new, old = plain_lines(text), plain_lines(previous)
    changes = _changes(old, new)
    if changes is None:
        return None
    rows, done = [], 0
    status = status_lines(new)
    for removed, added in changes:
        same = range(done, added.start)
        lead = next(([at] for at in reversed(same) if new[at].strip()), [])
        rows += _unchanged(new, same, status + lead)
        rows += [f"- {old[at]}" for at in removed[:_MOST_REMOVED]]
        if len(removed) > _MOST_REMOVED:
            rows.append(f"- {gap(len(removed) - _MOST_REMOVED)}")
        rows += [f"+ {new[at]}" for at in added]
        done = added.stop
    if changes:
        rows += _unchanged(new, range(done, len(new)), status)
    else:
        caveat = "" if new == old else ", apart from times"
        rows = [f"[No change since the previous run{caveat}.]", *(new[at] for at in status)]
    return if_smaller("\n".join(rows), len(text))


def _unchanged(lines: Sequence[str], stretch: range, wanted: Sequence[int]) -> list[str]:
    rows, done = [], stretch.start
    for at in [*sorted({at for at in wanted if at in stretch}), stretch.stop]:
        if at > done:
            rows.append(gap(at - done))
        if at in stretch:
            rows.append(f"  {lines[at]}")
        done = at + 1
    return rows


def _changes(old: Sequence[str], new: Sequence[str]) -> list[tuple[range, range]] | None:
    """The stretches of `old` and what stands in their place. None if there is too much to match."""
    # Only an edit needs this, and it is slow to load.
    from rapidfuzz.distance import Indel, Postfix, Prefix

    numbers: dict[str, int] = {}
    number_of = {line: numbers.setdefault(_steady(line), len(numbers)) for line in {*old, *new}}
    before, after = [number_of[line] for line in old], [number_of[line] for line in new]
    shared = Prefix.similarity(before, after) + Postfix.similarity(before, after)
    if max(len(before), len(after)) - shared > _MOST_COMPARED:
        return None
    changes, old_done, new_done = [], 0, 0
    for block in Indel.editops(before, after).as_matching_blocks():
        if block.a > old_done or block.b > new_done:
            changes.append((range(old_done, block.a), range(new_done, block.b)))
        old_done, new_done = block.a + block.size, block.b + block.size
    return changes


def _steady(line: str) -> str:
    """The line without what differs from one run to the next."""
    if match := _VOLATILE_LINE.match(line):
        return match[0].rstrip("0123456789 ")
    return (_ADDRESS if _LITERAL_LINE.match(line) else _VOLATILE).sub("", line.rstrip())
