"""Counting the tokens of a text."""

from collections.abc import Callable

from inspector.core.tokens.vocabulary import Vocabulary

type Counter = Callable[[str], int]

VOCABULARY = Vocabulary()

# tiktoken panics on very long runs of spaces. A cut costs at most a token or two.
_CHUNK = 50_000


def count_tokens(text: str) -> int:
    encode = VOCABULARY.encoding_for(text).encode_ordinary
    return sum(len(encode(text[at : at + _CHUNK])) for at in range(0, len(text), _CHUNK))


def guess_tokens(text: str) -> int:
    """A stand-in that needs no vocabulary, for the app's first frame."""
    return len(text.encode(errors="replace")) * 10 // 37
