"""The parts of a file read that were later edited or referred to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from inspector.core.reducers.lines import if_smaller, with_gaps
from inspector.core.reducers.outline import Outline
from inspector.core.text import split_lines

_CONTEXT = 3
_MOST_NAMESAKES = 3  # a name with more definitions points at none of them
_LONGEST_WHOLE = 80  # lines; a longer definition is kept in outline
_OPENING = 8
_SHORTEST_CLUE = 12  # characters


def narrow(
    lines: Sequence[str], first_line: int, edited: Sequence[str], mentioned: Set[str]
) -> str | None:
    """Rows of `NUMBER<TAB>line`. None if nothing in `lines` was edited or mentioned."""
    if first_line < 1:  # it counts from the end, so the numbers are not known
        return None
    outline = Outline(lines)
    definitions = dict(outline.definitions())
    kept: set[int] = set()
    anchors = _edited_lines(lines, edited)
    for at in anchors:
        kept.update(range(max(at - _CONTEXT, 0), min(at + _CONTEXT + 1, len(lines))))
    for at in _definitions_of(mentioned, definitions):
        anchors.add(at)
        block = outline.block(at)
        members = [row for row in block if row in definitions and outline.parent(row) == at]
        # To name the class that fills a file is to name the file, not each of its methods.
        if len(block) <= _LONGEST_WHOLE and not (members and len(block) > len(lines) // 2):
            kept.update(block)
        else:
            kept.update(block[: at - block.start + _OPENING])
            kept.update(members)
    for at in _enclosing(anchors, outline):
        if at in definitions or outline.parent(at) is None:
            kept.update(outline.head(at))
    if not kept:
        return None
    # A mark for one short line would be longer than the line.
    kept.update([at + 1 for at in kept if at + 2 in kept and len(lines[at + 1]) < 40])
    rows = [f"{first_line + at}\t{line}" for at, line in enumerate(lines)]
    body = with_gaps(((at, rows[at]) for at in sorted(kept)), len(rows))
    # The read itself may have had no numbers.
    return if_smaller(body, sum(map(len, lines)) + len(lines))


def _edited_lines(lines: Sequence[str], edited: Sequence[str]) -> set[int]:
    text = "\n".join(lines)
    places = defaultdict(list)
    for at, line in enumerate(lines):
        places[line.strip()].append(at)
    found: set[int] = set()
    for old in {"\n".join(split_lines(old)).strip() for old in edited} - {""}:
        # An edit may overlap an earlier one, or the read's end; then its lines are the clues.
        clues = (line.strip() for line in old.split("\n"))
        found.update(
            list(_occurrences(old, text))
            or [places[c][0] for c in clues if len(c) >= _SHORTEST_CLUE and len(places[c]) == 1]
        )
    return found


def _occurrences(old: str, text: str) -> Iterator[int]:
    """The lines that hold any part of `old`."""
    line, done, height = 0, 0, old.count("\n")
    while (start := text.find(old, done)) >= 0:
        line += text.count("\n", done, start)
        yield from range(line, line + height + 1)
        line += height
        done = text.find("\n", start + len(old))
        if done < 0:
            return


def _definitions_of(names: Set[str], definitions: dict[int, str]) -> list[int]:
    places = defaultdict(list)
    for at, name in definitions.items():
        if name in names:
            places[name].append(at)
    return [at for found in places.values() if len(found) <= _MOST_NAMESAKES for at in found]


def _enclosing(places: Set[int], outline: Outline) -> set[int]:
    found = set()
    for at in places:
        parent = outline.parent(at)
        while parent is not None and parent not in found:
            found.add(parent)
            parent = outline.parent(parent)
    return found
