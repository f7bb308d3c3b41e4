"""Whether two claims are about the same thing."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import Word, terms_of_name

_REPLACED_BY = ("to", "into", "with", "by", "换成", "改成", "改为")


def telling(terms: Terms) -> Terms:
    return terms - lexicon().weak


def nouns(terms: Terms) -> Terms:
    return telling(terms) - lexicon().verbs


def reach(claim: Claim) -> Terms:
    """Everything that could say where a claim holds."""
    return claim.terms | claim.context | claim.heading


def spelt_out(claim: Claim) -> Terms:
    """Its terms, with those inside identifiers such as `minSdk`."""
    names = [w.raw for w in claim.words if w.code or "_" in w.raw or w.raw[1:] != w.raw[1:].lower()]
    return claim.terms.union(claim.occasion, *map(terms_of_name, names))


def entailed(claim: Claim) -> Terms:
    """All that a claim speaks of: an SQL query is a use of the database."""
    return _with_implied(spelt_out(claim))


def are_apart(one: Terms, other: Terms) -> bool:
    """Whether they name different scopes or aspects, such as production and staging."""
    known, other = lexicon(), other - {"JSON", "YAML"}  # a file's format is not what it is about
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
    """Whether they fill one slot differently, as "audit logs" and "access logs" do."""
    return not _slots(one, other, aside).isdisjoint(_slots(other, one, aside))


def likeness(one: Terms, other: Terms) -> float:
    """1 if they have the same terms, 0 if they share none."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0


def named(terms: Terms) -> str:
    return " ".join(sorted(terms))


def words_before_replacement(claim: Claim) -> tuple[Word, ...]:
    """The X of "replaced X with Y" or "moved X to Y"; nothing if the claim is of another sort."""
    if "CHANGE" not in claim.marks and "move" not in claim.terms:
        return ()
    ends = (at for at, word in enumerate(claim.words) if at > 1 and word.raw in _REPLACED_BY)
    return claim.words[: next(ends, 0)]


def _slots(claim: Claim, other: Claim, aside: Terms) -> set[tuple[str, str]]:
    """The places next to shared words where `claim` has a word that `other` has not."""
    shared = telling(claim.terms & other.terms) - aside
    implies, verbs, slots = lexicon().implies, lexicon().verbs, set()
    own = {
        term
        for term in telling(claim.terms - reach(other) - entailed(other)) - aside
        if not term[0].isdigit() and other.terms.isdisjoint(implies.get(term, ()))
    }
    for at, (first, second) in enumerate(pairwise(claim.words)):
        # In "access logs are kept", the verb that comes next shows that the first word is none.
        has_verb = any(word.term in verbs for word in claim.words[at + 2 : at + 3])
        is_verb = first.term in verbs and (at == 0 or "ORDER" in claim.marks) and not has_verb
        if first.term in own and second.term in shared and not is_verb:
            slots.add(("before", second.term))
        elif first.term in shared - verbs and second.term in own - verbs:
            slots.add(("after", first.term))
        elif second.term in own and first.raw.lower() in ("for", "on", "in"):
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
