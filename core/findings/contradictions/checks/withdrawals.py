"""The user takes something back. "Scrap that" shows a clash, and shared terms show with what."""

from collections.abc import Iterator, Sequence

from inspector.core.findings.contradictions.conflict import Conflict, Topic
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import lexicon
from inspector.core.findings.contradictions.language.words import is_literal
from inspector.core.findings.contradictions.statements import (
    Speech,
    Statement,
    Voice,
    statements_of,
)
from inspector.core.findings.contradictions.subjects import hold_apart, named, telling

_RECENT = 4  # prompts that a change of mind can refer to
_UNMISTAKABLE = ("my mind", "scrap that", "scratch that", "second thought", "改主意")


def withdrawals(speeches: Sequence[Speech]) -> Iterator[Conflict]:
    prompts = [speech for speech in speeches if speech.voice is Voice.USER]
    for at, prompt in enumerate(prompts):
        if prompt.is_brief and prompt.marks & {"REVERSAL", "ACTUALLY"}:
            earlier = list(statements_of(prompts[max(0, at - _RECENT) : at], Voice.USER))
            if pair := _closest(earlier, prompt) or _latest(earlier, prompt):
                older, newer = pair
                subject = named(telling(older.claim.terms & newer.claim.terms)) or "change of mind"
                yield Conflict(Topic.USER_REVERSAL, subject, 0.7, older.side, newer.side)


def _closest(earlier: list[Statement], prompt: Speech) -> tuple[Statement, Statement] | None:
    pairs = [
        (len(shared), older.speech.place, older, Statement(new, prompt))
        for new in prompt.claims
        for older in earlier
        if (shared := telling(older.claim.terms & new.terms))
        and _takes_back(older.claim, new, "REVERSAL" in prompt.marks)
    ]
    return max(pairs, key=lambda pair: pair[:2])[2:] if pairs else None


def _latest(earlier: list[Statement], prompt: Speech) -> tuple[Statement, Statement] | None:
    """With no word in common, it is the one thing that was asked last."""
    if not earlier or len(earlier[-1].speech.claims) > 2:
        return None
    said = (c for c in prompt.claims if any(sign in c.sentence.lower() for sign in _UNMISTAKABLE))
    return next(((earlier[-1], Statement(claim, prompt)) for claim in said), None)


def _takes_back(old: Claim, new: Claim, is_outright: bool) -> bool:
    is_repeated = old.forbids == new.forbids and old.terms == new.terms
    if not old.is_firm or is_repeated or (hold_apart(old, new) and "ONLY" not in old.marks):
        return False
    if is_outright:
        return "keep" not in new.terms or old.forbids or "remove" in old.terms
    if old.forbids or "ALSO" in new.marks or not new.is_firm:
        return False
    if new.forbids:
        return telling(new.terms) <= old.terms
    is_restated = len(old.terms & new.terms) > 1 and any(w.raw == "instead" for w in new.words)
    ours, theirs = (old.terms, new.terms) if is_restated else (_particulars(old), _particulars(new))
    return bool(ours - new.context and theirs - old.context)


def _particulars(claim: Claim) -> frozenset[str]:
    """Its names, numbers, quotations and choices."""
    return frozenset(
        word.term
        for word in claim.words
        if word.code
        or is_literal(word.raw)
        or word.raw[0] in '"“0123456789'
        or word.term in lexicon().families
    )
