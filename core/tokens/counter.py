"""Counting text with tiktoken's o200k_base, from the copy in this package."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from inspector.core.errors import InspectorError

if TYPE_CHECKING:
    from tiktoken import Encoding

type Counter = Callable[[str], int]

# The tokens in rank order, joined by a pair of bytes that none holds. That loads several times
# faster than tiktoken's base64 file, which tests/test_counter.py rebuilds from it.
VOCABULARY = Path(__file__).parent / "data" / "o200k_base.tokens"
SEPARATOR = b"\xff\xfe"
_SHA256 = "85a9d446868765311a51b6b07ed92e0efcb7861bc314ba0ff0324d03d3d6c042"

_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_LEAD, _CONTRACTION = r"[^\r\n\p{L}\p{N}]?", r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
PATTERN = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)

# tiktoken panics on very long runs of spaces. A cut costs at most a token or two.
_CHUNK = 50_000
_loading = Lock()


@cache
def _encoding() -> Encoding:
    from tiktoken import Encoding

    packed = VOCABULARY.read_bytes()
    if hashlib.sha256(packed).hexdigest() != _SHA256:
        raise InspectorError(f"{VOCABULARY} is damaged; install context-inspector again.")
    tokens = packed.split(SEPARATOR)
    ranks = dict(zip(tokens, range(len(tokens)), strict=True))
    return Encoding("o200k_base", pat_str=PATTERN, mergeable_ranks=ranks, special_tokens={})


def count_tokens(text: str) -> int:
    with _loading:
        encode = _encoding().encode_ordinary
    return sum(len(encode(text[at : at + _CHUNK])) for at in range(0, len(text), _CHUNK))


def guess_tokens(text: str) -> int:
    """A stand-in that needs no vocabulary, for the app's first frame."""
    return len(text.encode(errors="replace")) * 10 // 37
