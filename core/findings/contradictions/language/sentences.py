"""The sentences of a Markdown text, each exactly as it stands, with the heading above it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST_SENTENCE = 500
_LONGEST_LINE = 2_000
_WRAPPED_AT = 55  # a shorter line was ended on purpose
_CLOSING = tuple(".!?:。！？：")
_BLOCKS = ("#", "|", ">", "<", "```", "~~~")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)、])(?: \[.\])? {1,8}")
_END = re.compile(
    r"`[^`]*`|\"[^\"]*\"|“[^”]{0,300}”|e\.g\.|i\.e\.|vs\.|([.!?]\*{0,2}(?=\s|$)|[。！？])"
)
_GLOBS = re.compile(r"^(?:paths|globs|applyTo):(.*(?:\n {0,8}-.*)*)", re.M)


class Sentence(NamedTuple):
    text: str
    heading: str = ""
    lead: str = ""  # the line that introduces its list
    is_code: bool = False  # a line in a fence


def governed_files(text: str) -> str:
    """The patterns in a rule file's front matter; empty if it governs every file."""
    found = _GLOBS.search(_front_matter(text))
    return " ".join(found[1].split()) if found else ""


def sentences_in(text: str) -> Iterator[Sentence]:
    """Quoted blocks are left out: they are somebody else's words."""
    heading = lead = ""
    fenced = False
    for whole_line in _unwrapped(text[len(_front_matter(text)) :]):
        line = whole_line[:_LONGEST_LINE].strip()
        if line.startswith(("```", "~~~")):
            fenced = not fenced
        elif not line or line.startswith((">", "<")):
            continue
        elif fenced:
            yield Sentence(line[:_LONGEST_SENTENCE], heading, lead, is_code=True)
        elif line.startswith("#"):
            heading = lead = line.lstrip("# ")[:100]
        elif bullet := _BULLET.match(line):
            yield from (Sentence(part, heading, lead) for part in _split(line[bullet.end() :]))
        else:
            parts = list(_split(line))
            yield from (Sentence(part, heading) for part in parts)
            introduces = line.rstrip("*").endswith((":", "：")) or line.endswith("**")
            if not whole_line.startswith(" "):
                lead = parts[-1] if parts and introduces else ""


def _unwrapped(text: str) -> Iterator[str]:
    """Its lines, but a sentence that was wrapped stays whole, line breaks and all."""
    held: list[str] = []
    fenced = False
    for line in text.split("\n"):
        start = line.lstrip()[:3]
        is_cut = held and len(held[-1]) >= _WRAPPED_AT and not held[-1].endswith(_CLOSING)
        is_block = not start or start.startswith(_BLOCKS) or _BULLET.match(line.lstrip())
        if held and (fenced or is_block or not is_cut or held[0].startswith(_BLOCKS)):
            yield "\n".join(held)
            held = []
        held.append(line)
        fenced ^= start in ("```", "~~~")
    yield "\n".join(held)


def _front_matter(text: str) -> str:
    end = text.find("\n---", 3, 2_000) if text.startswith("---\n") else -1
    return text[: end + 4] if end > 0 else ""


def _split(line: str) -> Iterator[str]:
    start = 0
    ends = [match.end() for match in _END.finditer(line) if match[1]]
    for end in (*ends, len(line)):
        if 0 < len(sentence := line[start:end].strip()) <= _LONGEST_SENTENCE:
            yield sentence
        start = end
