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
    words_before_replacement,
)
from inspector.core.findings.contradictions.vocabulary import relations, word_set

_HANDLING = word_set("add run edit remove read")
_UNDOING = word_set(relations.UNDOING)
_REVERSING = _UNDOING - {"fix"} | word_set("skip swallow force hardcode")
_INQUIRING = word_set(relations.INQUIRING)
_VAGUE = word_set(relations.VAGUE_VERBS)


def against_ban(ban: Claim, claim: Claim, is_report: bool = False) -> float:
    """A report of what was done is allowed more: it seldom repeats where the ban holds."""
    core = telling(ban.terms) or ban.terms
    said = entailed(claim) | claim.before
    shared = core & said
    # A ban for one language, or for shipped code, holds wherever nothing else is named.
    presumed = lexicon().languages | {"shipping"}
    missing = core - said - claim.heading - (presumed if shared - presumed else frozenset())
    is_in_another_clause = missing & claim.context - claim.occasion or core & claim.refused
    if not shared or is_in_another_clause or len(missing - _VAGUE) > len(shared):
        return 0
    if (are_claims_apart if core - said else hold_apart)(ban, claim):
        return 0
    if _is_excused(ban, claim, said) or _is_elsewhere(ban, claim, is_report):
        return UNDECIDED * (len(shared) > 1)
    if missing:
        return _partly_met(ban, shared, missing, is_report)
    is_done = claim.marks & {"USE", "ME", "NOW"} or claim.terms & lexicon().verbs
    is_bare = (len(core) == 1 and not is_done) or (
        claim.terms <= core and claim.marks.isdisjoint(("USE", "ORDER", "ME"))
    )
    return UNDECIDED if is_report and is_bare else _wholly_met(ban, claim, core)


def waives(omission: Claim, rule: Claim) -> float:
    """The other way round: all that a general rule demands is in what is left undone."""
    core = telling(rule.terms)
    is_general = not rule.marks.isdisjoint(("ALWAYS", "ALL", "MUST"))
    if not is_general or "ALLOW" in rule.marks or are_claims_apart(omission, rule):
        return 0
    undone = core & entailed(omission)
    missing = core - undone - omission.context
    return 0.7 * (bool(undone) and len(core - missing) > 1 + len(missing))


def _wholly_met(ban: Claim, claim: Claim, core: Terms) -> float:
    """The more else the claim says, and the less the ban, the likelier a mere coincidence."""
    extra = len(telling(claim.terms) - reach(ban))
    if (len(core) <= 2 and _is_qualified(core, claim, ban)) or _is_torn(ban, claim):
        return 0.55
    if len(core) > 1:
        return 0.9 if extra <= 1 else 0.75 if extra <= 2 * len(core) + 1 else 0.6
    if core <= _VAGUE | lexicon().weak:
        return 0.6 * (ban.terms == claim.terms)
    if _is_name(ban, core):
        return 0.85 if extra <= 4 else 0.65
    is_done = "ME" in claim.marks or "USE" in claim.marks
    return 0.8 if not extra else 0.7 if extra <= 2 else 0.6 if extra <= 4 and is_done else 0.5


def _partly_met(ban: Claim, shared: Terms, missing: Terms, is_report: bool) -> float:
    """A word that the other side lacks may be a paraphrase, or the very point of the rule."""
    rest = missing - _VAGUE
    is_act_implied = not rest and missing.isdisjoint({"edit", "store", "read"} - _paraphrased(ban))
    if is_act_implied and (len(shared) > 1 or _is_name(ban, shared)):
        return 0.7
    if len(shared) < 2 or rest & _REVERSING:
        return 0
    if _is_name(ban, rest) or len(rest) > 1 + (is_report and len(shared) > 2):
        return UNDECIDED
    is_minor = rest.isdisjoint(_essential(ban, shared))
    if is_report and rest.isdisjoint(lexicon().verbs):
        return 0.7 if is_minor else 0.65
    if rest and is_minor and rest.isdisjoint(lexicon().scoping) and nouns(shared):
        return 0.7 if len(shared) > 2 else 0.6
    return UNDECIDED


def _paraphrased(ban: Claim) -> Terms:
    """One can "touch" the network without editing it."""
    return frozenset(
        word.term for word in ban.words if word.raw.lower().startswith(("touch", "碰"))
    )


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
    if "ONLY" in ban.marks or ("GATED" in ban.marks and not claim.marks & {"FREED", "ALWAYS"}):
        return True
    if "ALL" in ban.marks - claim.marks and len(telling(ban.terms)) < 2:
        return True
    if claim.opening in _INQUIRING - ban.terms and claim.marks.isdisjoint(("MUST", "USE")):
        return True
    undoing = claim.terms & _UNDOING - ban.terms
    # "Fixed" is an adjective too.
    if undoing - {"fix"} or (undoing and ("ME" in claim.marks or claim.words[0].term == "fix")):
        return True
    replaced = {word.term for word in words_before_replacement(claim)}
    if replaced and ban.terms & claim.terms <= replaced:
        return True
    ours, theirs = ban.terms & _HANDLING - _paraphrased(ban), said & _HANDLING
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _is_elsewhere(ban: Claim, claim: Claim, is_report: bool) -> bool:
    """Whether the ban is for an occasion that the claim does not speak of."""
    if not telling(ban.occasion) or "GATED" in ban.marks or claim.terms == ban.terms:
        return False
    is_quoted = any(word.code for word in claim.words if word.term in ban.terms)
    is_of_a_thing = ban.marks.isdisjoint(("IN", "IF")) and ban.terms.isdisjoint(lexicon().verbs)
    if is_quoted or (is_report and is_of_a_thing):
        return False
    return (ban.occasion - _HANDLING).isdisjoint(reach(claim) | spelt_out(claim))


def _is_torn(ban: Claim, claim: Claim) -> bool:
    """A ban on the "request body" is not met by "the request path" and some other "body"."""
    things, strange = nouns(ban.terms), nouns(claim.terms) - ban.terms
    ours, theirs = ({(a.term, b.term) for a, b in pairwise(c.words)} for c in (ban, claim))
    halves = {first for first, second in ours - theirs if {first, second} <= things}
    return any(first in halves and second in strange for first, second in theirs)


def _is_qualified(core: Terms, claim: Claim, ban: Claim) -> bool:
    """ "Design tokens" are not the tokens that a ban on "tokens" means."""
    things = nouns(core)
    if len(things) != 1 or things == core or _is_name(ban, things):
        return False
    strange = nouns(claim.terms) - reach(ban) - lexicon().scoping
    heads = {"count", "name", "length", "type"} - ban.terms  # a "token count" is no token
    pairs = [(first.term, second.term) for first, second in pairwise(claim.words)]
    return any((a in strange and b in things) or (a in things and b in heads) for a, b in pairs)


def _is_name(claim: Claim, terms: Terms) -> bool:
    words = (word for word in claim.words if word.term in terms)
    is_option = terms <= lexicon().families.keys() and bool(nouns(terms))
    return is_option or any(word.code or is_literal(word.raw) for word in words)
