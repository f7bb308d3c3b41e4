"""The blocks of a source file and the names they define, told from indentation alone."""

import re
from collections.abc import Iterator, Sequence

from inspector.core.reducers.lines import PROBED, indent_of

_MODIFIERS = (
    r"(?:(?:export|default|declare|pub(?:\(\w++\))?|public|private|protected|internal|static"
    r"|final|abstract|async|unsafe|override|readonly|open|data|get|set|const(?= (?:fn|enum))) )*+"
)
_TYPES = r"class|struct|enum|interface|trait|impl|type|module|defmodule|mod|namespace|object"
_NOT_NAMES = (
    r"(?!(?:if|else|elif|for|while|switch|catch|return|await|new|throw|with|match|case|try|do"
    r"|finally|except|raise|assert|yield|import|from)\b)"
)
_NAME = r"([\w$]++)"
_TYPE = re.compile(rf"{_MODIFIERS}(?:{_TYPES})(?:<[^>]*+>)? (?:\w++ for )?(?:\w++\.)*+{_NAME}")
_FUNCTION = re.compile(
    rf"{_MODIFIERS}(?:(?:defp?|fn|fun|func|function\*?|sub|#define) (?:\([^)]*+\) )?{_NAME}"
    rf"|(?:const|let|var) {_NAME} = (?:async )?(?:function\b|\(.*=>|\($|\w++ =>))"
)
# A method or a C function has no keyword; it is told from a call by the block that it opens.
_SIGNATURE = re.compile(rf"{_NOT_NAMES}(?:[\w<>\[\],*&:?]++ ){{0,6}}[*&]*+(?:\w++::)?{_NAME}[(<]")
_VALUE = re.compile(
    rf"{_NOT_NAMES}{_MODIFIERS}(?:(?:const|let|var|val) )?[.#\"]?([\w$-]++)\"?\?? ?(?:[:{{]|=(?!=))"
)
_CLOSER = re.compile(r"[)\]}{]|end\b|where\b")
_PREAMBLE = ("#", "//", "/*", "*", "@")
_LONGEST_HEAD = 10


class Outline:
    def __init__(self, lines: Sequence[str]) -> None:
        self._code = [line[:PROBED].strip() for line in lines]
        self._parents: list[int | None] = [None] * len(lines)
        self._lasts = list(range(len(lines)))
        self._head_ends: dict[int, int] = {}
        open_blocks: list[tuple[int, int]] = []  # each one's indent and first line
        last = 0
        for at, code in enumerate(self._code):
            # A comment may stand at any indent.
            if code and not code.startswith(("# ", "//")):
                indent, is_closer = indent_of(lines[at]), _CLOSER.match(code) is not None
                while open_blocks and open_blocks[-1][0] >= indent + is_closer:
                    self._lasts[open_blocks.pop()[1]] = last
                last = at
                self._parents[at] = open_blocks[-1][1] if open_blocks else None
                if not open_blocks or open_blocks[-1][0] < indent:
                    open_blocks.append((indent, at))
                elif code.endswith((":", "{")):
                    self._head_ends.setdefault(open_blocks[-1][1], at)
            elif open_blocks:
                self._parents[at] = open_blocks[-1][1]
        for _, first in open_blocks:
            self._lasts[first] = last

    def parent(self, at: int) -> int | None:
        return self._parents[at]

    def block(self, at: int) -> range:
        """With the comments and decorators just above it."""
        start = at
        while start > max(at - _LONGEST_HEAD, 0) and self._code[start - 1].startswith(_PREAMBLE):
            start -= 1
        return range(start, self._lasts[at] + 1)

    def head(self, at: int) -> range:
        """A signature may take several lines."""
        end = self._head_ends.get(at, at)
        return range(at, (end if end - at < _LONGEST_HEAD else at) + 1)

    def definitions(self) -> Iterator[tuple[int, str]]:
        """Each one's line and name. A function's local variables are not among them."""
        types = set()
        for at, code in enumerate(self._code):
            if not code:
                continue
            if match := _TYPE.match(code):
                types.add(at)
            else:
                match = _FUNCTION.match(code)
            if not match and self._code[self.head(at)[-1]].endswith("{") and "=>" not in code:
                match = _SIGNATURE.match(code)
            if not match and (self._parents[at] is None or self._parents[at] in types):
                match = _VALUE.match(code)
            if match:
                yield at, match[match.lastindex or 0]
