"""tiktoken's o200k_base, from the copy in this package.

Building an encoder is half of a report's time, and over a third of the tokens are of scripts that
a given session does not have. A token can only be used on a text that holds its bytes, so those
are left out, and no count changes.
"""

import hashlib
from collections.abc import Iterable
from itertools import compress, count
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from inspector.core.errors import InspectorError

if TYPE_CHECKING:
    from tiktoken import Encoding

# A byte for each token, its `script_of`; then the tokens in rank order, joined by a pair of bytes
# that none holds. That loads several times faster than tiktoken's base64 file.
PACKED = Path(__file__).parent / "data" / "o200k_base.tokens"
SIZE, SEPARATOR = 199_998, b"\xff\xfe"
_SHA256 = "a1787b24afc86282b2caf0f0991f11c76b241d840d9e7b76628435e088dd22a3"

_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_LEAD, _CONTRACTION = r"[^\r\n\p{L}\p{N}]?", r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
PATTERN = (
    rf"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)

_NO_SCRIPT = bytes(range(0xC0))  # ASCII, and the later bytes of any character
_COMMON = frozenset(b"\x00\xc2\xe2\xef\xf0")  # ASCII, signs, the replacement character and emoji
_ALL = frozenset(range(256))


def script_of(token: bytes) -> int:
    """The first byte of its first character beyond ASCII, or 0."""
    return next(iter(token.translate(None, _NO_SCRIPT)), 0)


class Vocabulary:
    def __init__(self) -> None:
        self._scripts, self._lock = _COMMON, Lock()
        self._encoding: Encoding | None = None

    def expect(self, texts: Iterable[str]) -> None:
        """Texts that will be counted. It saves building the encoder a second time."""
        with self._lock:
            if self._encoding is None:
                self._scripts = self._scripts.union(*map(_scripts_in, texts))

    def encoding_for(self, text: str) -> Encoding:
        with self._lock:
            if self._scripts is not _ALL and not self._scripts.issuperset(new := _scripts_in(text)):
                self._scripts = _ALL if self._encoding else self._scripts.union(new)
                self._encoding = None
            self._encoding = self._encoding or _build(self._scripts)
            return self._encoding


def _scripts_in(text: str) -> bytes:
    return b"" if text.isascii() else text.encode(errors="ignore").translate(None, _NO_SCRIPT)


def _build(scripts: frozenset[int]) -> Encoding:
    from tiktoken import Encoding

    packed = PACKED.read_bytes()
    if hashlib.sha256(packed).hexdigest() != _SHA256:
        raise InspectorError(f"{PACKED} is damaged; install context-inspector again.")
    is_wanted = packed[:SIZE].translate(bytes(byte in scripts for byte in range(256)))
    ranks = dict(compress(zip(packed[SIZE:].split(SEPARATOR), count()), is_wanted))
    return Encoding("o200k_base", pat_str=PATTERN, mergeable_ranks=ranks, special_tokens={})
