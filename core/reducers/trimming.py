"""The head and the tail of a text."""

from functools import partial

from inspector.core.reducers.fitting import fit
from inspector.core.reducers.lines import gap, if_smaller, plain_lines
from inspector.core.tokens.counter import Counter

_HEAD_SHARE = 0.4  # a command's verdict is at its end
_MARK_LENGTH = 30
_WIDEST_TOKEN = 16  # characters; a text beyond this for each token is not worth counting whole


def trim(text: str, limit: int, count: Counter) -> str | None:
    """At most `limit` tokens from the two ends of `text`."""
    if len(text) <= limit * _WIDEST_TOKEN and count(text) <= limit:
        return None
    body = fit(partial(_ends, "\n".join(plain_lines(text))), limit, count)
    return if_smaller(body, len(text), share=0.9)


def _ends(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    room -= _MARK_LENGTH
    if room <= 0:
        return ""
    # Each cut moves to a line's end, unless that gives up more than half of its share.
    stop = int(room * _HEAD_SHARE)
    head_break = text.rfind("\n", stop // 2, stop + 1)
    stop = stop if head_break < 0 else head_break
    start = len(text) - (room - stop)
    tail_break = text.find("\n", start - 1, (start + len(text)) // 2)
    start = start if tail_break < 0 else tail_break + 1
    if min(head_break, tail_break) >= 0:
        mark = gap(text.count("\n", stop + 1, start))
    else:
        mark = gap(start - stop, "character")
    return f"{text[:stop]}\n{mark}\n{text[start:]}"
