"""How far a clash between two statements is to be doubted, given who made them and where."""

from itertools import pairwise

from inspector.core.findings.contradictions.checks.opposites import Clash, Sort, families_in
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import lexicon
from inspector.core.findings.contradictions.statements import Statement, Voice
from inspector.core.findings.contradictions.subjects import likeness, nouns, telling
from inspector.core.findings.contradictions.vocabulary import word_set

TURNING = word_set("REVERSAL ACTUALLY CHANGE")
_EMPHATIC = word_set("ALWAYS MUST ONLY ALLOW USE")


def doubt(older: Statement, newer: Statement, clash: Clash) -> float:
    """What to take off the confidence. A user who says "actually" adds to it."""
    first, second = older.speech, newer.speech
    is_long = first.is_long or second.is_long
    is_wordy = any(not speech.memory and not speech.is_brief for speech in (first, second))
    is_turning = (
        first.voice is second.voice is Voice.USER
        and second.is_brief
        and bool(second.marks & TURNING)
    )
    total = 0.15 * (is_long or is_wordy) - 0.15 * is_turning
    if (is_long or is_wordy) and not _are_close(older, newer, clash):
        total += 0.2
    if first is second:
        total += _within_one_file(older.claim, newer.claim, is_long)
    if second.voice is Voice.AGENT:
        total += _of_report(older, newer.claim, clash, is_wordy)
    if clash.sort is Sort.CHOICE and first.memory and not second.memory and _is_mention(newer):
        total += 0.2
    if clash.sort is Sort.STANCE:
        return total + _of_mood(older, newer)
    if first.voice is Voice.USER and not is_turning:
        total += _of_next_job(older.claim, newer.claim, clash)
    return total + (_of_refinement(older, newer) if clash.sort is not Sort.VALUE else 0)


def is_own(claim: Claim) -> bool:
    """Whether the agent speaks of what it did or is doing."""
    return "ME" in claim.marks or claim.sentence.split(" ", 1)[0].endswith(("ed", "ing"))


def _are_close(older: Statement, newer: Statement, clash: Clash) -> bool:
    """Whether two claims are about little but the one thing, and each is meant as it stands."""
    sides = older, newer
    ours, theirs = (telling(side.claim.terms) for side in sides)
    if "DENY" in older.claim.marks | newer.claim.marks or clash.subject.endswith(" path"):
        return False
    if clash.sort is Sort.VALUE:
        return clash.confidence >= 0.85 and older.is_pointed and newer.is_pointed
    if not all(speech.voice is Voice.AGENT or _is_explicit(claim) for claim, speech in sides):
        return False
    if clash.sort is Sort.STANCE:
        is_specific = len(ours & theirs) > 1 or not lexicon().families.keys().isdisjoint(
            ours & theirs
        )
        return is_specific and clash.confidence >= 0.75 and likeness(ours, theirs) >= 0.7
    return clash.confidence >= 0.75 and older.is_pointed and newer.is_pointed


def _is_explicit(claim: Claim) -> bool:
    is_imperative = "ORDER" in claim.marks and claim.words[0].term in lexicon().verbs
    is_labelled = any(family.purpose & claim.terms for family in families_in(claim))
    return (
        claim.forbids
        or is_imperative
        or is_labelled
        or any(word.term in _EMPHATIC for word in claim.words)
    )


def _is_mention(statement: Statement) -> bool:
    """To name a tool, as in "port this Vue component", is not to choose it."""
    claim, speech = statement
    if speech.voice is Voice.AGENT:
        return not is_own(claim) and claim.marks.isdisjoint(("NOW", "USE"))
    is_of_a_tool = any(family.is_tool for family in families_in(claim))
    return is_of_a_tool and claim.marks.isdisjoint(_EMPHATIC | {"IS"})


def _within_one_file(one: Claim, other: Claim, is_long: bool) -> float:
    """An author seldom contradicts a line of the same file, and often refines one."""
    marks = one.marks | other.marks
    are_orders = "ORDER" in one.marks & other.marks and "DENY" not in marks
    wanted = other if one.forbids else one
    is_emphatic = not {word.term for word in wanted.words}.isdisjoint(("ALWAYS", "MUST"))
    is_mirror = are_orders and is_emphatic and likeness(one.terms, other.terms) >= 0.9
    return 0.1 if is_mirror or not is_long else 0.3 if are_orders else 0.4


def _of_report(rule: Statement, report: Claim, clash: Clash, is_wordy: bool) -> float:
    total = 0.0 if is_own(report) or "NOW" in report.marks else 0.05
    if not rule.speech.memory:  # much of a prompt sets no rule
        total += 0.3 if "ORDER" not in rule.claim.marks else 0.15 * is_wordy
        total += 0.15 * (clash.sort is Sort.VALUE and clash.confidence < 0.8)
    return total


def _of_mood(older: Statement, newer: Statement) -> float:
    """To describe a forbidden thing, or to complain of it, is not to ask for it."""
    claim, speech = wanted = newer if older.claim.forbids else older
    is_whole_prompt = wanted is older and speech.voice is Voice.USER and len(speech.claims) == 1
    ban = older.claim if wanted is newer else newer.claim
    says_how = nouns(telling(claim.terms) - ban.terms) and "FREED" not in claim.marks
    if "GATED" in ban.marks and says_how and speech.memory:
        return 0.35  # one rule can say when it is allowed, and another how it is done
    if "ORDER" in claim.marks or speech.voice is Voice.AGENT or is_whole_prompt:
        return 0
    return 0.1 if speech.memory else 0.25


def _of_next_job(old: Claim, new: Claim, clash: Clash) -> float:
    """The older request may have been carried out, and the newer be another of its sort."""
    if old.marks & {"ALWAYS", "MUST", "ONLY"} or "MUST" in new.marks:
        return 0
    if clash.sort is Sort.FILLING or (
        clash.subject.endswith(("path", "branch")) and "IS" not in old.marks
    ):
        return 0.3
    if old.sentence.startswith(('"', "{")):  # pasted, not said
        return 0.3
    return 0.1 * (clash.sort is Sort.VALUE and "ORDER" not in old.marks)


def _of_refinement(older: Statement, newer: Statement) -> float:
    """The newer adds to the older, or is for a special occasion."""
    old, new = older.claim, newer.claim
    is_special = telling(new.occasion) and new.occasion.isdisjoint(old.context)
    purposes = {after.term for word, after in pairwise(new.words) if word.raw == "for"}
    is_narrower = " for " not in old.sentence and purposes & lexicon().scoping - old.context
    is_repeated = older.speech is not newer.speech and old.terms <= newer.speech.named
    return 0.3 if is_special or is_narrower or is_repeated or "ALSO" in new.marks else 0
