"""How two claims clash: by a prohibition, a rival choice or another value."""

from collections.abc import Iterator
from enum import Enum, auto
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

_EVERYWHERE = ("component", "class", "function", "Python", "TypeScript", "JavaScript")
_COUNTED = ("ask", "review", "retry", "indent", "wrap", "keep", "store")


class Sort(Enum):
    STANCE = auto()  # for and against
    CHOICE = auto()  # two options of one family
    VALUE = auto()
    FILLING = auto()  # two places, means or names


class Clash(NamedTuple):
    sort: Sort
    subject: str
    confidence: float


def clashes(one: Claim, other: Claim, is_report: bool) -> Iterator[Clash]:
    if one.forbids != other.forbids:
        ban, claim = (one, other) if one.forbids else (other, one)
        if family := _family_refused(ban, claim):  # its sibling clause is the surer rival
            yield Clash(Sort.STANCE, family.name, min(0.5, _same_subject(family, ban, claim)))
        elif confidence := against_ban(ban, claim, is_report and claim is other):
            yield Clash(Sort.STANCE, named(ban.terms), confidence)
    elif not one.forbids:
        yield from _rival_choices(one, other)
        yield from _rival_values(one, other)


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
        if any(_only_scopes(claim, family) for claim in (one, other)):
            continue
        if confidence := _same_subject(family, one, other):
            yield Clash(Sort.CHOICE, family.name, confidence)


def _only_scopes(claim: Claim, family: Family) -> bool:
    """In "public docs are in English", "public" says where, and chooses nothing."""
    if (
        family.purpose
        and claim.terms & family.options <= lexicon().verbs
        and not family.needs_subject
    ):
        return claim.terms.isdisjoint(family.purpose)  # rebasing is not always a way to merge
    is_scope = any(claim.terms & family.options & scope for scope in lexicon().scopes)
    last = next((word.term for word in reversed(claim.words) if word.term in claim.terms), "")
    return is_scope and not family.purpose and last not in family.options


def _same_subject(family: Family, one: Claim, other: Claim) -> float:
    aside = family.options | family.purpose
    if (are_claims_apart if family.needs_subject else hold_apart)(one, other, family.options):
        return 0
    if _files_named(one, family) != _files_named(other, family) or are_qualified_apart(
        one, other, aside
    ):
        return UNDECIDED
    ours, theirs = (
        frozenset(term for term in telling(c.terms | c.occasion) - aside if not term[0].isdigit())
        for c in (one, other)
    )
    shared = ours & entailed(other) | theirs & entailed(one)
    if ours == theirs and (shared or not family.needs_subject):
        return 0.9
    if shared and likeness(ours, theirs) >= 0.5:
        return 0.8
    if shared and (ours <= theirs or theirs <= ours or len(nouns(shared)) > 1):
        return 0.7
    common = one.terms & other.terms - family.options
    if not family.needs_subject:
        if shared:
            return 0.75
        if not ours or not theirs:  # a rule for one part may be an exception to the other
            parts = nouns(lexicon().scoping | lexicon().products) - {*_EVERYWHERE}
            return 0.55 if (ours | theirs) & parts else 0.75
        is_apart = are_claims_apart(one, other, family.options) and not common & family.purpose
        return UNDECIDED if is_apart else 0.65
    if not ours or not theirs:
        is_alike = ours == theirs and ("default" in one.terms) == ("default" in other.terms)
        return 0.65 if common - {"add"} or is_alike else 0.45
    is_near = nouns(shared | ours & other.context | theirs & one.context)
    return 0.65 if is_near or nouns(common) & lexicon().scoping else UNDECIDED * bool(shared)


def _files_named(claim: Claim, family: Family) -> set[str]:
    """The folders and the sorts of file that a choice is limited to."""
    places = {term for term in claim.terms if f"{term}/" in claim.sentence}
    sorts = {term for term in claim.terms if term.startswith(("*.", "."))} - family.options
    return (places if "folder" not in family.purpose else set()) | sorts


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
            yield Clash(Sort.VALUE, f"{subject} {ours.kind}".strip(), confidence)


def _same_attribute(value: Value, ours: Terms, theirs: Terms) -> float:
    alike, shared = likeness(ours, theirs), ours & theirs
    is_nested = ours <= theirs or theirs <= ours
    if value.product:
        is_scoped = (ours ^ theirs) & lexicon().scoping - lexicon().verbs - {"dependency"}
        return UNDECIDED if is_scoped else 0.85 if is_nested or shared else 0.7
    if value.kind in ("port", "region", "branch"):
        return 0.85 if alike >= 0.5 else 0.7 if is_nested or shared else UNDECIDED
    if not shared or (value.kind == "count" and not nouns(shared) and shared.isdisjoint(_COUNTED)):
        return 0
    if (ours ^ theirs) & lexicon().scoping - {"store"} and (not is_nested or len(shared) < 2):
        return UNDECIDED
    if value.kind in NAMED:
        return 0.8 if alike >= 0.8 else 0.65 if alike >= 0.6 else UNDECIDED
    if alike >= 0.75:
        return 0.85
    if len(shared) == 1 and nouns(ours - theirs) and nouns(theirs - ours):
        return UNDECIDED
    return 0.7 if is_nested or alike >= 0.5 else UNDECIDED
