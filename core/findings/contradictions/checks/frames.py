"""Two claims of one shape with different things in it: "logs go to X" and "logs go to Y"."""

from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import Word, is_literal
from inspector.core.findings.contradictions.subjects import (
    entailed,
    hold_apart,
    likeness,
    nouns,
    telling,
)
from inspector.core.findings.contradictions.vocabulary import word_set

_LINKS = word_set("IN USE IS CHANGE name")


def with_another_filling(one: Claim, other: Claim) -> tuple[Terms, float]:
    """What both are about, and how sure it is that they differ on its place, means or name."""
    (subject, filling), (their_subject, their_filling) = _framed(one), _framed(other)
    ours, theirs = (frozenset(word.term for word in words) for words in (filling, their_filling))
    if not ours or not theirs or "ALSO" in other.marks or "OR" in one.marks | other.marks:
        return subject, 0
    if (
        telling(ours) & (entailed(other) | other.context - other.refused)
        or telling(theirs) & one.context - one.refused
    ):
        return subject, 0
    if any(a in b or b in a for a in ours for b in theirs):
        return subject, 0
    if "ONLY" in one.marks and "ONLY" not in other.marks:
        met = telling(subject) & entailed(other)
        is_same = nouns(met) and (len(met) * 2 > len(telling(subject)) or len(met) > 1)
        return met, 0.65 * bool(is_same and not hold_apart(one, other, ours | theirs))
    if hold_apart(one, other) or (ours | theirs) & lexicon().scoping:
        return subject, 0
    shared = telling(subject & their_subject)
    is_same = shared and likeness(telling(subject), telling(their_subject)) >= 0.66
    are_names = not {*map(_sort_of_name, filling)}.isdisjoint(
        {*map(_sort_of_name, their_filling)} - {""}
    )
    return shared, 0.65 if is_same and are_names else 0.45 * bool(is_same)


def _framed(claim: Claim) -> tuple[Terms, list[Word]]:
    """The claim's subject, and the words after its last link that does not say "for what"."""
    words = claim.words
    links = [
        at
        for at, word in enumerate(words)
        if word.term in _LINKS and word.raw not in ("for", "of", "per", "里", "中")
    ]
    filling: list[Word] = []
    for word in words[links[-1] + 1 :] if links else ():
        if word.raw in ("for", "里", "中"):
            break
        if word.term in claim.terms:
            filling.append(word)
    return claim.terms - {word.term for word in filling}, filling


def _sort_of_name(word: Word) -> str:
    """Known tools are left out: their families say which of them are rivals."""
    if word.term in lexicon().products:
        return ""
    if word.code or is_literal(word.raw):
        return "code"
    return "proper" if word.raw[0].isupper() else ""
