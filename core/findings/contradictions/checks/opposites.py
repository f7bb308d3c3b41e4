"""How two claims clash: by a prohibition, a rival choice or another value."""

from collections.abc import Iterator
from typing import NamedTuple

from inspector.core.findings.contradictions.checks.bans import against_ban
from inspector.core.findings.contradictions.conflict import UNDECIDED
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Family, Terms, lexicon
from inspector.core.findings.contradictions.language.values import NAMED, Value, differ
from inspector.core.findings.contradictions.subjects import (
    are_claims_apart,
    are_qualified_apart,
    entailed,
    hold_apart,
    likeness,
    named,
    nouns,
    telling,
)

_COUNTED = ("retry", "indent", "wrap", "keep", "store")


class Clash(NamedTuple):
    sort: str  # "stance", "choice" or "value"
    subject: str
    confidence: float


def clashes(one: Claim, other: Claim) -> Iterator[Clash]:
    if one.forbids != other.forbids:
        ban, claim = (one, other) if one.forbids else (other, one)
        if family := _family_refused(ban, claim):  # its sibling clause is the surer rival
            yield Clash("stance", family.name, min(0.5, _same_subject(family, ban, claim)))
        elif confidence := against_ban(ban, claim):
            yield Clash("stance", named(ban.terms), confidence)
    elif not one.forbids:
        yield from _rival_choices(one, other)
        yield from _rival_values(one, other)
        yield from _against_monopoly(one, other)


def families_in(claim: Claim) -> dict[Family, Terms]:
    families = lexicon().families
    return {
        family: claim.terms & family.options
        for term in sorted(claim.terms & families.keys())
        for family in families[term]
    }


def subject_of(claim: Claim, value: Value) -> Terms:
    spelt = frozenset().union(*(other.spelt for other in claim.values))
    return telling(claim.terms | claim.occasion) - spelt - {value.kind, value.product}


def _family_refused(ban: Claim, claim: Claim) -> Family | None:
    """In "use X for this, not Y", the ban on Y has the subject of the clause before it."""
    for family, refused in families_in(ban).items():
        is_bare = telling(ban.terms) <= family.options and ban.occasion & family.options
        if is_bare and refused & claim.terms:
            return family
    return None


def _rival_choices(one: Claim, other: Claim) -> Iterator[Clash]:
    theirs = families_in(other)
    for family, chosen in families_in(one).items():
        rivals = theirs.get(family)
        if not rivals or "OR" in one.marks | other.marks:
            continue
        if chosen & other.context - other.refused or rivals & one.context - one.refused:
            continue
        if confidence := _same_subject(family, one, other):
            yield Clash("choice", family.name, confidence)


def _same_subject(family: Family, one: Claim, other: Claim) -> float:
    known = lexicon()
    aside = family.options | family.purpose
    if (are_claims_apart if family.needs_subject else hold_apart)(one, other, family.options):
        return 0
    if are_qualified_apart(one, other, aside):
        return UNDECIDED
    ours, theirs = (
        frozenset(term for term in telling(c.terms | c.occasion) - aside if not term[0].isdigit())
        for c in (one, other)
    )
    shared = ours & entailed(other) | theirs & entailed(one)
    if ours == theirs:
        about = (one.terms & other.terms) - family.options
        return 0.9 if shared or not family.needs_subject else 0.7 if about else UNDECIDED
    if shared and likeness(ours, theirs) >= 0.5:
        return 0.8
    if shared and (ours <= theirs or theirs <= ours or len(shared - known.verbs) > 1):
        return 0.7
    if family.needs_subject:
        is_near = nouns(shared | ours & other.context | theirs & one.context)
        common = (one.terms & other.terms & known.scoping) - family.options
        if not ours or not theirs:
            return 0.65 if common or one.terms & other.terms - family.options else 0.45
        return 0.65 if is_near or common else UNDECIDED * bool(shared)
    if shared or not ours or not theirs:
        return 0.75
    return UNDECIDED if are_claims_apart(one, other, family.options) and not family.purpose & one.terms & other.terms else 0.65


def _rival_values(one: Claim, other: Claim) -> Iterator[Clash]:
    for ours in one.values:
        theirs = [v for v in other.values if (v.kind, v.product) == (ours.kind, ours.product)]
        alike = [value for value in one.values if value.kind == ours.kind]
        if not theirs or not all(differ(a, b) for a in alike for b in theirs):
            continue
        if are_claims_apart(one, other, ours.spelt | theirs[0].spelt):
            continue
        subjects = subject_of(one, ours), subject_of(other, theirs[0])
        if not any(subjects):
            subjects = one.terms & other.terms - ours.spelt, one.terms & other.terms - ours.spelt
        if confidence := _same_attribute(ours, *subjects):
            subject = ours.product or named(subjects[0] & subjects[1])
            yield Clash("value", f"{subject} {ours.kind}".strip(), confidence)


def _same_attribute(value: Value, ours: Terms, theirs: Terms) -> float:
    alike, shared = likeness(ours, theirs), ours & theirs
    is_nested = ours <= theirs or theirs <= ours
    if value.product:
        return 0.85 if is_nested or shared else 0.7
    if value.kind in ("port", "region", "branch"):
        return 0.85 if alike >= 0.5 else 0.7 if is_nested or shared else UNDECIDED
    if not shared or (value.kind == "count" and not nouns(shared) and shared.isdisjoint(_COUNTED)):
        return 0
    if (ours ^ theirs) & lexicon().scoping and (not is_nested or len(shared) < 2):
        return UNDECIDED
    if value.kind in NAMED:
        return 0.8 if alike >= 0.8 else 0.65 if alike >= 0.6 else UNDECIDED
    if alike >= 0.75:
        return 0.85
    return 0.7 if is_nested or alike >= 0.5 else UNDECIDED


def _against_monopoly(one: Claim, other: Claim) -> Iterator[Clash]:
    """ "X only in A", and X in B."""
    if "ONLY" not in one.marks or "ONLY" in other.marks or hold_apart(one, other):
        return
    (subject, place), (their_subject, their_place) = _placed(one), _placed(other)
    is_same = nouns(subject) and nouns(subject) <= entailed(other) and their_subject
    if is_same and place and their_place and place.isdisjoint(entailed(other) | other.context):
        yield Clash("choice", named(subject), 0.65)


def _placed(claim: Claim) -> tuple[Terms, Terms]:
    """What a claim is about, and where it puts it."""
    places = ("in", "into", "inside", "under", "from")
    at = max((at for at, w in enumerate(claim.words) if w.raw in places), default=len(claim.words))
    place = frozenset(word.term for word in claim.words[at:]) & claim.terms
    return claim.terms - place, place
