"""Whether two claims are about the same thing."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import terms_of_name


def telling(terms: Terms) -> Terms:
    return terms - lexicon().weak


def nouns(terms: Terms) -> Terms:
    return telling(terms) - lexicon().verbs


def reach(claim: Claim) -> Terms:
    """Everything that could say where a claim holds."""
    return claim.terms | claim.context | claim.heading


def spelt_out(claim: Claim) -> Terms:
    """Its terms, with those inside identifiers such as `minSdk`."""
    names = [w.raw for w in claim.words if w.code or "_" in w.raw or not w.raw[1:].islower()]
    return claim.terms.union(claim.occasion, *map(terms_of_name, names))


def entailed(claim: Claim) -> Terms:
    """All that a claim speaks of: an SQL query is a use of the database."""
    return _with_implied(spelt_out(claim))


def are_apart(one: Terms, other: Terms) -> bool:
    """Whether they name different scopes or aspects, such as production and staging."""
    known = lexicon()
    return _differ_in(known.scopes, one, other) or _differ_in(known.aspects, one, other)


def hold_apart(one: Claim, other: Claim, aside: Terms = frozenset()) -> bool:
    """A clause's own words say where it holds; failing those its sentence, then its heading."""
    known = lexicon()
    if known.scoping.isdisjoint(reach(one)) or known.scoping.isdisjoint(reach(other)):
        return False
    for scope in known.scopes:
        ours, theirs = (_nearest(claim, scope - aside) for claim in (one, other))
        if ours and theirs and ours.isdisjoint(theirs):
            return True
    return False


def are_claims_apart(one: Claim, other: Claim, aside: Terms = frozenset()) -> bool:
    ours, theirs = (claim.terms | claim.occasion for claim in (one, other))
    return (
        hold_apart(one, other, aside)
        or _differ_in(lexicon().aspects, ours - aside, theirs - aside)
        or are_qualified_apart(one, other, aside)
    )


def are_qualified_apart(one: Claim, other: Claim, aside: Terms = frozenset()) -> bool:
    """Whether they fill one slot differently: "audit logs" and "access logs", "for X" and "for Y"."""
    return not _slots(one, other, aside).isdisjoint(_slots(other, one, aside))


def likeness(one: Terms, other: Terms) -> float:
    """1 if they have the same terms, 0 if they share none."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0


def named(terms: Terms) -> str:
    return " ".join(sorted(terms))


def _slots(claim: Claim, other: Claim, aside: Terms) -> set[tuple[str, str]]:
    """The places next to shared words where `claim` has a word that `other` has not."""
    shared = telling(claim.terms & other.terms) - aside
    own = telling(claim.terms - reach(other) - entailed(other)) - aside
    own -= {term for term in own if term[0].isdigit() or _with_implied(frozenset((term,))) & other.terms}
    verbs, slots = lexicon().verbs, set()
    for at, (first, second) in enumerate(pairwise(claim.words)):
        is_verb = first.term in verbs and (at == 0 or "ORDER" in claim.marks) and claim.words[at:at + 3][-1].term != "store"
        if first.term in own and second.term in shared and not is_verb:
            slots.add(("before", second.term))
        elif first.term in shared - verbs and second.term in own - verbs:
            slots.add(("after", first.term))
        elif first.term == "IN" and second.term in own and first.raw.lower() in ("for", "on", "in"):
            slots.add(("place", first.raw.lower()))
    return slots


@lru_cache(maxsize=4096)
def _with_implied(terms: Terms) -> Terms:
    implies = lexicon().implies
    return terms.union(*(implies[term] for term in terms & implies.keys()))


def _differ_in(rows: Iterable[Terms], one: Terms, other: Terms) -> bool:
    return any(one & row and other & row and not one & other & row for row in rows)


def _nearest(claim: Claim, scope: Terms) -> Terms:
    return claim.terms & scope or claim.context & scope or claim.heading & scope
