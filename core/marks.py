"""The first line of a text that a plan put in place of another.

The model reads it, and so do we: it is how an edit is known in any agent's fork.
"""

import re
from hashlib import blake2b

from inspector.core.facts import Fact, FileRead
from inspector.core.text import split_lines

REFERENCE_WORD = " Ref "

_MARK = re.compile(
    r"\[(?:Evicted to save|(?:Reduced|Refreshed|Overruled)(?: [^\n]*)? Ref \w{12}\.\])"
)
_REFERENCE = re.compile(r" Ref ([0-9a-f]{12})\.\]")
_REFRESHED = re.compile(
    r"\[Refreshed from disk: (all of|line (\d{1,9}) on of) (.+)\. Ref \w+\.\]\n"
)
_LONGEST_MARK = 2_000


def reference_to(*texts: str) -> str:
    """The key under which the store keeps what was replaced."""
    return blake2b("\0".join(texts).encode(errors="replace"), digest_size=6).hexdigest()


def mark(words: str, reference: str) -> str:
    return f"[{words} Ref {reference}.]"


def is_marked(text: str) -> bool:
    return _MARK.match(text, 0, _LONGEST_MARK) is not None


def references_in(text: str) -> list[str]:
    return _REFERENCE.findall(text) if REFERENCE_WORD in text else []


def refreshed(read: FileRead, reference: str) -> str:
    extent = "all of" if read.whole else f"line {read.first_line} on of"
    rows = (f"{number}\t{line}" for number, line in enumerate(read.lines, read.first_line))
    return "\n".join([mark(f"Refreshed from disk: {extent} {read.path}.", reference), *rows])


def facts_of_marked(text: str) -> tuple[Fact, ...]:
    """A refreshed read can go stale again. No other replacement shows the disk."""
    found = _REFRESHED.match(text)
    if not found:
        return ()
    lines = tuple(row.partition("\t")[2] for row in split_lines(text[found.end() :]))
    return (FileRead(found[3], lines, int(found[2] or 1), whole=not found[2]),)
