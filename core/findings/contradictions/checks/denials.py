"""The user says that a summary has it wrong."""

import re
from collections.abc import Iterator, Sequence

from inspector.core.findings.contradictions.checks.reports import is_done
from inspector.core.findings.contradictions.conflict import Conflict
from inspector.core.findings.contradictions.language.claims import HEDGES, Claim
from inspector.core.findings.contradictions.statements import Speech, Voice, statements_of
from inspector.core.findings.contradictions.subjects import (
    are_qualified_apart,
    named,
    nouns,
    telling,
)
from inspector.core.findings.contradictions.vocabulary import states

_NEXT_PROMPTS = 10


def against_denials(speeches: Sequence[Speech]) -> Iterator[Conflict]:
    for summary in (speech for speech in speeches if speech.voice is Voice.SUMMARY):
        stated = [
            s for s in statements_of([summary], Voice.SUMMARY) if s.claim.marks & HEDGES <= {"SAID"}
        ]
        prompts = [s for s in speeches if s.voice is Voice.USER and s.place > summary.place]
        for reply in statements_of(prompts[:_NEXT_PROMPTS] if stated else (), Voice.USER):
            about = telling(reply.claim.context) - {"ask"}
            if re.search(states.DISOWNING, reply.claim.sentence):
                closest = max(stated, key=lambda statement: len(statement.claim.terms & about))
                shared = closest.claim.terms & about
                if shared and not are_qualified_apart(closest.claim, reply.claim):
                    yield closest.against(reply.side, named(shared), 0.85)
            for statement in stated:
                if _is_denied(statement.claim, reply.claim):
                    yield statement.against(reply.side, named(statement.claim.terms & about), 0.7)


def _is_denied(stated: Claim, reply: Claim) -> bool:
    shared = nouns(stated.terms & reply.terms) - {"bug", "error", "fail"}
    if not shared or stated.forbids or not reply.is_firm or stated.marks & {"LATER", "MUST"}:
        return False
    if is_done(stated, frozenset(("fix",))) and re.search(states.STILL_BROKEN, reply.sentence):
        return not are_qualified_apart(stated, reply)
    is_negation = reply.forbids and "DENY" in reply.marks and len(shared) > 1
    return is_negation and telling(reply.terms) <= stated.terms and "fail" not in stated.terms
