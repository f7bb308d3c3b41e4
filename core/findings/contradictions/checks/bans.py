"""How sure it is that a claim asks for, or reports, what another forbids."""

from itertools import pairwise

from inspector.core.findings.contradictions.conflict import UNDECIDED
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import is_literal
from inspector.core.findings.contradictions.subjects import (
    are_claims_apart,
    entailed,
    hold_apart,
    nouns,
    reach,
    spelt_out,
    telling,
)
from inspector.core.findings.contradictions.vocabulary import relations, word_set

_HANDLING = word_set("add run edit remove read")
_UNDOING = word_set(relations.UNDOING)
_VAGUE = word_set(relations.VAGUE_VERBS)


def against_ban(ban: Claim, claim: Claim) -> float:
    core = telling(ban.terms) or ban.terms
    said = entailed(claim) | claim.before
    shared = core & said
    languages = lexicon().families["Rust"][0].options
    missing = core - said - claim.heading - (languages if shared - languages else frozenset())
    if not shared or core & claim.refused or len(missing - _VAGUE) > len(shared):
        return 0
    is_apart = are_claims_apart if missing else hold_apart
    if is_apart(ban, claim):
        return 0
    if _is_excused(ban, claim, said):
        return UNDECIDED * (len(shared) > 1)
    if missing:
        return _partly_met(ban, claim, shared, missing)
    if len(core) <= 2 and _is_qualified(core, claim, ban):
        return 0.55
    extra = len(telling(claim.terms) - reach(ban))
    if len(nouns(core) | core - _VAGUE) > 1 and len(core) > 1:
        return 0.9 if extra <= 1 else 0.75 if extra <= 2 * len(core) + 1 else 0.6
    if core <= _VAGUE | lexicon().weak:
        return 0.6 * (ban.terms == claim.terms)
    if _is_name(ban, core):
        return 0.85 if extra <= 4 else 0.65
    return 0.8 if not extra else 0.7 if extra <= 2 else 0.6 if extra <= 4 and nouns(core) else UNDECIDED


def waives(omission: Claim, rule: Claim) -> float:
    """The other way round: all that a general rule demands is in what is left undone."""
    core = telling(rule.terms)
    is_general = not rule.marks.isdisjoint(("ALWAYS", "ALL", "MUST"))
    if not is_general or "ALLOW" in rule.marks or are_claims_apart(omission, rule):
        return 0
    undone = core & entailed(omission)
    missing = core - undone - omission.context
    return 0.7 * (bool(undone) and len(core - missing) > 1 + len(missing))


def _partly_met(ban: Claim, claim: Claim, shared: Terms, missing: Terms) -> float:
    """A word that the other side lacks may be a paraphrase, or the very point of the rule."""
    is_act_implied = missing <= _VAGUE and (len(shared) > 1 or _is_name(ban, shared))
    if is_act_implied and not missing & {"edit", "store", "read"} - _paraphrased(ban):
        return 0.7
    rest = missing - _VAGUE
    is_minor = len(rest) == 1 and rest.isdisjoint(_essential(ban, shared) | lexicon().scoping)
    if len(shared) > 1 and is_minor and not _is_name(ban, rest):
        return 0.7 if len(shared) > 2 else 0.6 if len(nouns(shared)) else UNDECIDED
    return UNDECIDED * (len(shared) > 1)


def _paraphrased(ban: Claim) -> Terms:
    """One can "touch" the network without editing it."""
    return frozenset(word.term for word in ban.words if word.raw.lower().startswith(("touch", "碰")))


def _essential(ban: Claim, shared: Terms) -> Terms:
    """The terms that narrow a ban: where it holds, and the other half of a compound."""
    found = set(ban.terms - {word.term for word in ban.words})
    is_placed = False
    for first, second in pairwise(ban.words):
        is_placed = is_placed or first.term == "IN"
        if is_placed or first.term in shared:
            found.add(second.term)
        if second.term in nouns(shared) and first.term not in lexicon().verbs:
            found.add(first.term)
    return frozenset(found)


def _is_excused(ban: Claim, claim: Claim, said: Terms) -> bool:
    """Whether the words agree and the meanings do not meet."""
    if "GATED" in ban.marks and claim.marks.isdisjoint(("FREED", "ALWAYS")):
        return True
    if "ALL" in ban.marks and "ALL" not in claim.marks and len(telling(ban.terms)) < 2:
        return True
    if "ONLY" in ban.marks or (claim.terms - ban.terms) & _UNDOING:
        return True
    if _is_moved_away(ban.terms & said, claim):
        return True
    ours, theirs = ban.terms & _HANDLING - _paraphrased(ban), said & _HANDLING
    if ours and theirs and ours.isdisjoint(theirs):
        return True
    occasion = telling(ban.occasion)
    is_elsewhere = bool(occasion) and occasion.isdisjoint(reach(claim) | spelt_out(claim))
    return is_elsewhere and "GATED" not in ban.marks and claim.terms != ban.terms


def _is_moved_away(things: Terms, claim: Claim) -> bool:
    """ "Replaced X with Y" is no use of X."""
    if "CHANGE" not in claim.marks and "move" not in claim.terms:
        return False
    ends = (at for at, word in enumerate(claim.words) if word.raw in ("to", "into", "with", "by", "换成", "改成", "改为"))
    return things & claim.terms <= {word.term for word in claim.words[: next(ends, 0)]}


def _is_qualified(core: Terms, claim: Claim, ban: Claim) -> bool:
    """ "Design tokens" are not the tokens that a ban on "tokens" means."""
    things = nouns(core)
    if len(things) != 1 or things == core or _is_name(ban, things):
        return False
    strange = nouns(claim.terms) - reach(ban) - lexicon().scoping
    return any(a.term in strange and b.term in things for a, b in pairwise(claim.words))


def _is_name(claim: Claim, terms: Terms) -> bool:
    words = (word for word in claim.words if word.term in terms)
    is_option = terms <= lexicon().families.keys() and bool(nouns(terms))
    return is_option or any(word.code or is_literal(word.raw) for word in words)
