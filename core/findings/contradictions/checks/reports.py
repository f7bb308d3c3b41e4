"""What a reply or a summary says has happened."""

from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import is_literal
from inspector.core.findings.contradictions.statements import Speech
from inspector.core.findings.contradictions.vocabulary import word_set
from inspector.core.runs import Activity, activity_of
from inspector.core.shell import Invocation

CHECKS = word_set("test build lint typecheck format")
GOOD = word_set("pass clean green")
BAD = word_set("fail error warning issue problem offense conflict complaint leak violation")
_ALIASES = {"type": "typecheck", "dependency": "install", "rebase": "merge", "release": "publish"}
ASSURING = word_set("finish ready healthy identical works fine")
_ADMITTING = word_set("DENY LATER MAYBE IF UNLESS EXCEPT ASKS MUST SAID YET")
_TROUBLE = BAD | word_set(
    "reject deny miss timeout block differ bug skip red cause found reproduce"
)


def is_done(claim: Claim, terms: Terms) -> bool:
    """Whether it says, in the past tense, that one of `terms` has happened."""
    spellings = [word.raw.lower() for word in claim.words if word.term in terms]
    if any(not raw.isascii() for raw in spellings):
        is_past = "NOW" in claim.marks or "已" in claim.sentence[:4]
        return is_past or not claim.terms.isdisjoint(("finish", "pass"))
    return any(
        raw.split()[0].endswith(("ed", "built", "ran", "wrote", "sent")) for raw in spellings
    )


def names_in(claim: Claim) -> list[str]:
    words = (
        word
        for word in claim.words
        if word.term in claim.terms and (word.code or word.term not in lexicon().products)
    )
    return [
        word.raw
        for word in words
        if word.code == word.raw or (is_literal(word.raw) and len(word.raw) > 2)
    ]


def says_good(claim: Claim) -> bool:
    """Whether it says that something passes, or that it has no errors."""
    if claim.forbids:
        is_absent = bool(claim.terms & BAD) or claim.sentence.endswith("found nothing.")
        return is_absent and (claim.terms.isdisjoint(GOOD) or "DENY" not in claim.marks)
    if claim.terms & BAD and ("fail" in claim.terms or "0" in claim.terms):
        return "0" in claim.terms or ("fix" in claim.terms and bool(claim.terms & GOOD))
    spellings = {word.raw.lower() for word in claim.words}
    return bool(
        claim.terms & GOOD
        or spellings & {"通过", "compiles", "builds", "过了", "没问题", "没有问题"}
    )


def assures(claim: Claim) -> bool:
    """Whether it says that something is done, or is as it should be."""
    if says_good(claim):
        return True
    is_fine = (
        claim.terms & ASSURING or {"IS", "ALLOW"} <= claim.marks or {"IS", "NOW"} <= claim.marks
    )
    return not claim.forbids and bool(is_fine or is_done(claim, claim.terms))


def admits_failure(speech: Speech) -> bool:
    return any(
        claim.terms & GOOD and "DENY" in claim.marks
        if claim.forbids
        else "fail" in claim.terms and not claim.terms & {"fix", "0"}
        for claim in speech.claims
    )


def is_untroubled(speech: Speech) -> bool:
    """Whether the text has no word of trouble, doubt or further work."""
    doubtful = (c for c in speech.claims if not says_good(c) or c.marks & _ADMITTING - {"DENY"})
    return not any(
        claim.marks & _ADMITTING or claim.forbids or claim.terms & _TROUBLE for claim in doubtful
    )


def successes(claim: Claim) -> set[str]:
    """The activities that the claim says went well."""
    about = {_ALIASES.get(term, term) for term in claim.terms}
    commands = {word.code or word.raw.lower() for word in claim.words if word.term in claim.terms}
    runs = (Invocation(tuple(words), "") for command in commands if (words := command.split()))
    about.update(filter(None, map(activity_of, runs)))
    about &= set(Activity)
    if says_good(claim):
        return about
    if claim.forbids:
        return set()
    done = {name for name in about - (CHECKS - {"build"}) if is_done(claim, frozenset((name,)))}
    if "remote" in claim.terms and "NOW" in claim.marks:
        done.add(Activity.PUSH)
    if is_done(claim, frozenset(("fix",))) and len(claim.terms) == 2:  # "the build is fixed"
        return about
    if "finish" in claim.terms:
        done |= about - {"test"}
    return done | (about & {"migration"} if is_done(claim, word_set("apply run")) else set())
