"""The values in a clause: numbers with their units, versions, and names of a known shape."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import Word

_SHAPES = re.compile(
    r"(?P<region>(?:us|eu|ap|sa|ca|cn|asia|europe)-[a-z]+-?\d?)"
    r"|(?:https?://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0):(?P<port>\d{2,5})(?:/.*)?"
    r"|(?P<time>\d\d?:\d\d)"
    r"|(?P<address>https?://.+|[\w.-]+\.(?:com|io|net|org|cn|internal|dev))"
    r"|(?P<variable>[A-Z][A-Z\d]+(?:_[A-Z\d]+)+)"
    r"|(?P<path>[\w.~@-]*/[\w./@-]*|[\w-]+\.(?:ya?ml|toml|json|ini|py|[jt]sx?|go|rs|env|sql|log))"
)
_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,6}){0,3}")
_BRANCHES = frozenset(("main", "master", "develop", "dev", "trunk", "staging", "next"))
_BRANCHING = frozenset(("branch", "pr", "rebase"))
_NUMBERED = frozenset(
    ("pr", "issue", "migration", "step", "ticket", "phas", "rfc", "iso", "http", "iteration")
)
_BOUNDS = {"under": "MOST", "below": "MOST", "within": "MOST", "above": "LEAST", "over": "LEAST"}
_BETWEEN = frozenset(("IS", "COLON", "LEAST", "IN", "USE", "NOW", "MUST", "version", "pin"))
NAMED = frozenset(("region", "address", "variable", "path", "branch", "time"))


class Value(NamedTuple):
    kind: str  # "port", "duration", "path"…, or "version"
    text: str
    amount: float = 0.0  # in the kind's base unit
    bound: str = ""  # "LEAST" or "MOST"
    product: str = ""  # whose version it is
    spelt: Terms = frozenset()  # the terms that spell it, which are no part of its subject


def values_in(words: Sequence[Word], terms: Terms, sentence: str) -> Iterator[Value]:
    bound = next((word.term for word in words if word.term in ("LEAST", "MOST")), "")
    for at, word in enumerate(words):
        if (
            word.term[0].isdigit()
            and _NUMBER.fullmatch(word.term)
            and f"#{word.term}" not in sentence
        ):
            if value := _number(words, at, terms):
                if (
                    value.kind == "version"
                    and any(
                        w.raw in ("through", "to", "–", "到")
                        for w in words[max(0, at - 1) : at + 2]
                    )
                    and sum(w.term[0].isdigit() for w in words) > 1
                ):
                    continue  # a range, or a move from one to another
                yield value._replace(bound=_BOUNDS.get(words[at - 1].raw, bound))
        elif terms & _BRANCHING and _is_branch(words, at):
            yield Value("branch", word.raw, spelt=frozenset((word.term,)))
        elif (
            not word.raw.isalpha()
            and " " not in word.code
            and word.term not in lexicon().families
            and (value := shaped(word.raw))
        ):
            yield value._replace(spelt=frozenset((word.term,)))


def shaped(text: str) -> Value | None:
    """The value that `text` is, if its shape tells its kind."""
    found = _SHAPES.fullmatch(text[:200])
    if not found or not (kind := found.lastgroup):
        return None
    if kind == "port":
        return Value(kind, found[kind], float(found[kind]))
    if kind == "time":
        return Value(kind, found[kind].removeprefix("0"))
    return Value(kind, found[kind].removeprefix("./").rstrip("/"))


def differ(stated: Value, other: Value) -> bool:
    """Whether both cannot hold. A value within the other's bound does not differ from it."""
    if stated.kind in NAMED:
        return stated.text not in other.text and other.text not in stated.text
    ours, theirs = _comparable(stated, other)
    if stated.bound == other.bound:
        return ours != theirs
    if stated.bound == "LEAST" or other.bound == "MOST":
        return theirs < ours
    return theirs > ours


def _comparable(one: Value, other: Value) -> tuple[list[float], list[float]]:
    if one.kind == "version":  # 3.11 and 3.11.4 agree
        ours, theirs = ([float(part) for part in v.text.split(".")] for v in (one, other))
        if one.product == "Java":  # 1.8 is 8
            ours, theirs = (v[1:] if v[0] == 1 else v for v in (ours, theirs))
        return ours[: len(theirs)], theirs[: len(ours)]
    # A megabyte is a million bytes to some, and 2**20 to others.
    close = one.kind == "size" and abs(one.amount - other.amount) <= 0.08 * one.amount
    return [one.amount], [one.amount if close else other.amount]


def _number(words: Sequence[Word], at: int, terms: Terms) -> Value | None:
    known, text = lexicon(), words[at].term
    before = next((w.term for w in reversed(words[:at]) if w.term not in _BETWEEN), "")
    after = words[at + 1] if at + 1 < len(words) else Word("", "")
    unit = known.units.get(after.raw.lower())
    spelt = frozenset((text,))
    if words[at].code and words[at].code.islower() and before not in ("port", "--port", "-p"):
        return None  # an argument of a command
    is_port = "port" in terms or (
        len(text) in (4, 5) and text.isdigit() and ("listen" in terms or words[at - 1].raw == "on")
    )
    if not unit and not is_port and (before in known.products or "version" in terms):
        product = before if before in known.products else ""
        return Value("version", text, product=product, spelt=spelt)
    if text.count(".") > 1 or words[at].raw.lower().startswith("v"):
        return Value("version", text, spelt=spelt)
    if after.raw.lower() in ("am", "pm", "点") and text.isdigit():
        is_late = after.raw.lower() == "pm" or terms & {"下午", "晚上"}
        return Value("time", f"{int(text) + 12 * bool(is_late)}:00", spelt=spelt | {after.term})
    if unit:
        amount = float(text) * unit[1]
        return Value(unit[0], f"{text} {after.raw}", amount, spelt=spelt | {after.term})
    if words[at].raw.lower() == "one" and (not after.term.islower() or after.term in known.weak):
        return None
    if (before in _NUMBERED and words[at - 1].term == before) or (
        text[0] == "0" and text.isdigit() and len(text) > 1
    ):
        return None
    return Value("port" if is_port else "count", text, float(text), spelt=spelt)


def _is_branch(words: Sequence[Word], at: int) -> bool:
    word = words[at]
    if word.raw in _BRANCHES:
        return True
    beside = [near.term for near in words[max(0, at - 2) : at + 2]]
    is_name = word.code == word.raw or "/" in word.raw
    return is_name and "branch" in beside and not set(word.raw) & set("<*{") and word.raw[-1] != "/"
