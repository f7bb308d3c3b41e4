"""One statement against another: memory, prompts, summaries and what the agent says it did."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from inspector.core.findings.contradictions.checks.bans import against_ban, waives
from inspector.core.findings.contradictions.checks.doubts import TURNING, doubt, is_own
from inspector.core.findings.contradictions.checks.frames import with_another_filling
from inspector.core.findings.contradictions.checks.opposites import (
    Clash,
    Sort,
    clashes,
    families_in,
)
from inspector.core.findings.contradictions.conflict import UNDECIDED, Conflict, Topic
from inspector.core.findings.contradictions.language.claims import HEDGES, Claim
from inspector.core.findings.contradictions.language.lexicon import lexicon
from inspector.core.findings.contradictions.statements import (
    Speech,
    Statement,
    Voice,
    statements_of,
)
from inspector.core.findings.contradictions.subjects import entailed, named, nouns, telling
from inspector.core.findings.contradictions.vocabulary import word_set

_NEAREST = 8  # statements on one term that a new one is held against
_NEWEST = 1_500  # statements of the conversation; all of memory counts
_NEWEST_PROMPTS = 50
_UNDOING = word_set("remove disable")
_NO_ASSERTION = {
    Voice.MEMORY: word_set("REASON PAST LATER CHANGE"),
    Voice.SUMMARY: word_set("REASON PAST LATER CHANGE"),
    Voice.USER: word_set("REASON PAST DENY"),
    Voice.AGENT: word_set("REASON PAST MUST ALLOW IF YET"),
}


def between_statements(speeches: Sequence[Speech]) -> Iterator[Conflict]:
    index: dict[object, list[Statement]] = defaultdict(list)
    prompts = [speech for speech in speeches if speech.voice is Voice.USER][-_NEWEST_PROMPTS:]
    conversation = list(statements_of(speeches, Voice.USER, Voice.SUMMARY, Voice.AGENT))
    # Memory comes first wherever the client puts it, for it was written before the session.
    for newer in filter(
        _is_asserted, (*statements_of(speeches, Voice.MEMORY), *conversation[-_NEWEST:])
    ):
        filed_under, rivals_under = _keys(newer.claim)
        met = {id(old): old for key in rivals_under for old in index.get(key, ())[-_NEAREST:]}
        for older in met.values():
            if (
                _share_enough(older, newer)
                and _can_meet(older.speech, newer)
                and _are_comparable(older, newer)
            ):
                yield from _conflicts(older, newer, prompts)
        for key in filed_under if newer.speech.voice is not Voice.AGENT else ():
            index[key].append(newer)


def _is_asserted(statement: Statement) -> bool:
    claim, speech = statement
    if not claim.terms or claim.marks & (HEDGES - {"IF"} | _NO_ASSERTION[speech.voice]):
        return False
    if speech.voice is not Voice.AGENT:
        return True
    is_earlier = "NOW" in speech.marks - claim.marks
    is_present = is_own(claim) or not (is_earlier or "LATER" in claim.marks)
    return is_present and claim.opening != "legacy"


def _keys(claim: Claim) -> tuple[list[object], list[object]]:
    """Where a claim is filed, and where those that could clash with it are."""
    terms = sorted(telling(claim.terms if claim.forbids else entailed(claim)) or claim.terms)
    both: list[object] = ["ask"] if "GATED" in claim.marks or "ask" in terms else []
    if not claim.forbids:
        both += [family.name for family in families_in(claim)]
        both += ["port" for value in claim.values if value.kind == "port"]
    stances = (False,) if claim.forbids else (True, False)
    return (
        [*both, *((claim.forbids, term) for term in terms)],
        [*both, *((stance, term) for stance in stances for term in terms)],
    )


def _share_enough(older: Statement, newer: Statement) -> bool:
    """A quick test that spares most of the comparing: in a long text one common word is nothing."""
    if not older.speech.is_long and not newer.speech.is_long:
        return True
    old, new = older.claim, newer.claim
    shared, options = telling(old.terms & new.terms), lexicon().families.keys()
    are_choices = not options.isdisjoint(old.terms) and not options.isdisjoint(new.terms)
    return len(shared) > 1 or are_choices or bool(old.values and new.values)


def _can_meet(first: Speech, newer: Statement) -> bool:
    """Whether what the one text says bears on the other."""
    second = newer.speech
    if second.voice is Voice.MEMORY:  # a folder's own file overrides those above it
        is_nested = first.folder and second.folder and first.folder != second.folder
        return not is_nested and not (first.files and second.files and first.files != second.files)
    if first.voice is Voice.SUMMARY:
        return second.voice is Voice.USER and "CHANGE" not in newer.claim.marks
    if first.voice is Voice.MEMORY and second.voice is Voice.USER:
        is_moving = second.named & {"move", "migration"} and second.named & lexicon().tools
        return "CHANGE" not in second.marks and not is_moving
    return first.place < second.place or (bool(first.memory) and second.voice is Voice.SUMMARY)


def _are_comparable(older: Statement, newer: Statement) -> bool:
    old, new = older.claim, newer.claim
    is_overtaken = "YET" in old.marks and new.marks.isdisjoint(("ALWAYS", "REVERSAL"))
    is_next_job = older.speech.voice is Voice.SUMMARY and "ORDER" in new.marks
    if old.sentence == new.sentence or is_overtaken or (is_next_job and "user" not in old.context):
        return False
    return _condition_is_met(old, new) and _condition_is_met(new, old)


def _condition_is_met(claim: Claim, other: Claim) -> bool:
    condition = telling(claim.occasion)
    return "IF" not in claim.marks or (bool(condition) and condition <= other.context)


def _conflicts(older: Statement, newer: Statement, prompts: list[Speech]) -> Iterator[Conflict]:
    for clash in _clashes(older, newer):
        confidence = clash.confidence and round(clash.confidence - doubt(older, newer, clash), 2)
        if confidence >= UNDECIDED and not _was_asked_for(older, newer, prompts):
            yield Conflict(
                _topic(older.speech.voice, newer.speech.voice, clash),
                clash.subject,
                min(confidence, 0.9),
                older.side,
                newer.side,
                is_ordered=newer.speech.voice is not Voice.MEMORY,
            )


def _clashes(older: Statement, newer: Statement) -> list[Clash]:
    old, new = _as_standing(older), _as_standing(newer)
    is_report = newer.speech.voice is Voice.AGENT
    is_remark = is_report and new.forbids and not is_own(new)
    found = [] if is_remark else list(clashes(old, new, is_report))
    if new.forbids:
        if is_report and not old.forbids:
            found.append(Clash(Sort.STANCE, named(old.terms), waives(new, old)))
        elif (
            "GATED" in old.marks
            and "ask" in new.terms
            and telling(new.terms) <= old.terms | {"ask"}
        ):
            found.append(Clash(Sort.STANCE, "asking first", 0.8))
    elif not old.forbids and older.speech is not newer.speech:
        if not found:
            subject, confidence = with_another_filling(old, new)
            found.append(Clash(Sort.FILLING, named(subject), confidence))
        if _is_undone(older, newer):
            ban = new._replace(terms=new.terms - _UNDOING, forbids=True)
            found.append(Clash(Sort.STANCE, named(ban.terms), against_ban(ban, old) - 0.1))
    return found


def _as_standing(statement: Statement) -> Claim:
    """In memory an order is no single request."""
    claim, speech = statement
    is_standing = speech.memory and "ORDER" in claim.marks and not claim.forbids
    return claim._replace(marks=claim.marks | {"ALWAYS"}) if is_standing else claim


def _is_undone(older: Statement, newer: Statement) -> bool:
    """Adding a thing and later removing it is ordinary work, unless the user says otherwise."""
    old, new = older.claim, newer.claim
    are_prompts = older.speech.voice is newer.speech.voice is Voice.USER
    if not are_prompts or not new.terms & _UNDOING or old.terms & _UNDOING:
        return False
    is_lasting = old.terms & {"keep", "support", "enable"} or old.marks & {"ALWAYS", "MUST", "USE"}
    is_turning = newer.speech.marks & TURNING or "disable" in new.terms
    return bool(is_turning or (is_lasting and "add" not in old.terms))


def _was_asked_for(rule: Statement, report: Statement, prompts: list[Speech]) -> bool:
    """Whether the user, since the rule, has called for what the agent or a summary now reports."""
    if report.speech.voice not in (Voice.AGENT, Voice.SUMMARY):
        return False
    since = -1 if rule.speech.memory else rule.speech.place
    old, new = rule.claim, report.claim
    if old.forbids or new.forbids:
        point = nouns(old.terms & entailed(new)) or old.terms
    else:
        spelt = {term for value in new.values for term in value.spelt}
        point = (new.terms - old.terms) & (lexicon().families.keys() | spelt)
    return any(
        "ONCE" in claim.marks or (claim.forbids == new.forbids and point and point <= claim.context)
        for prompt in prompts
        if since < prompt.place < report.speech.place
        for claim in prompt.claims
    )


def _topic(older: Voice, newer: Voice, clash: Clash) -> Topic:
    if newer is Voice.AGENT:
        return Topic.RULE_VS_ACTION
    if Voice.SUMMARY in (older, newer):
        return Topic.SUMMARY_VS_FACT
    if older is Voice.USER:
        return Topic.USER_REVERSAL
    if clash.sort is Sort.VALUE:
        return Topic.VALUE_CLASH
    return Topic.MEMORY_VS_MEMORY if newer is Voice.MEMORY else Topic.OPPOSITE_RULES
