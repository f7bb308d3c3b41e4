"""One statement against another: memory, prompts, summaries and what the agent says it did."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from inspector.core.findings.contradictions.checks.bans import against_ban, waives
from inspector.core.findings.contradictions.checks.opposites import Clash, clashes, families_in
from inspector.core.findings.contradictions.conflict import UNDECIDED, Conflict, Topic
from inspector.core.findings.contradictions.language.claims import HEDGES, Claim
from inspector.core.findings.contradictions.language.lexicon import lexicon
from inspector.core.findings.contradictions.language.words import is_literal
from inspector.core.findings.contradictions.statements import (
    Speech,
    Statement,
    Voice,
    statements_of,
)
from inspector.core.findings.contradictions.subjects import entailed, hold_apart, likeness, named, nouns, telling
from inspector.core.findings.contradictions.vocabulary import word_set

_NEAREST = 12  # statements on one subject that a new one is held against
_LONG_TEXT = 25  # claims; among more than these, words meet by chance
_WORDY = 8  # the same for a prompt or a reply, whose words are less weighed
_UNDOING = word_set("remove disable")
_TURNING = word_set("REVERSAL ACTUALLY CHANGE")


def between_statements(speeches: Sequence[Speech]) -> Iterator[Conflict]:
    index: dict[object, list[Statement]] = defaultdict(list)
    prompts = [speech for speech in speeches if speech.voice is Voice.USER]
    # Memory holds from the start, wherever the client puts it.
    in_order = sorted(speeches, key=lambda speech: speech.voice is not Voice.MEMORY)
    for newer in filter(_is_asserted, statements_of(in_order, *Voice)):
        filed_under, rivals_under = _keys(newer.claim)
        met = {id(old): old for key in rivals_under for old in index.get(key, ())[-_NEAREST:]}
        for older in met.values():
            if _can_meet(older, newer) and not _was_asked_for(older, newer, prompts):
                for clash in _clashes(older, newer):
                    yield from _conflict(older, newer, clash)
        if newer.speech.voice is not Voice.AGENT:
            for key in filed_under:
                index[key].append(newer)
    yield from _withdrawals(prompts)


def _clashes(older: Statement, newer: Statement) -> Iterator[Clash]:
    old, new = older.claim, newer.claim
    if newer.speech.memory:  # there, an order is no single request
        old, new = (c._replace(marks=c.marks | {"ALWAYS"}) if "ORDER" in c.marks else c for c in (old, new))
    yield from clashes(old, new)
    is_turning = newer.speech.voice is Voice.USER and older.speech.voice is Voice.USER
    if new.forbids and not old.forbids and newer.speech.voice is Voice.AGENT:
        yield Clash("stance", named(old.terms), waives(new, old))
    elif "GATED" in old.marks and new.forbids and "ask" in new.terms and telling(new.terms) - {"ask"} <= old.terms:
        yield Clash("stance", "asking first", 0.8)
    elif is_turning and _is_undone(old, new, bool(newer.speech.marks & _TURNING)):
        ban = new._replace(terms=new.terms - _UNDOING, forbids=True)
        yield Clash("stance", named(ban.terms), against_ban(ban, old) - 0.1)


def _is_undone(old: Claim, new: Claim, is_turning: bool) -> bool:
    """Adding a thing and later removing it is ordinary work, unless the user says otherwise."""
    if old.forbids or new.forbids or not new.terms & _UNDOING or old.terms & _UNDOING:
        return False
    return is_turning or not ("add" in old.terms or old.terms.isdisjoint(("keep", "support", "enable")) and old.marks.isdisjoint(("ALWAYS", "MUST", "USE")))


def _keys(claim: Claim) -> tuple[list[object], list[object]]:
    """Where a claim is filed, and where those that could clash with it are."""
    terms = sorted(telling(claim.terms if claim.forbids else entailed(claim)) or claim.terms)
    both: list[object] = ["ask"] if "GATED" in claim.marks or "ask" in terms else []
    if not claim.forbids:
        both += [family.name for family in families_in(claim)]
        both += [(value.kind, term) for value in claim.values for term in terms]
        both += [(value.kind, value.product) for value in claim.values if value.kind == "port"]
    return (
        [*both, *((claim.forbids, term) for term in terms), *(("only", t) for t in terms if "ONLY" in claim.marks)],
        [*both, *((not claim.forbids, term) for term in terms), *((False, t) for t in terms if claim.terms & _UNDOING), *(("only", t) for t in terms)],
    )


def _is_asserted(statement: Statement) -> bool:
    claim, voice = statement.claim, statement.speech.voice
    if claim.marks & HEDGES - {"IF"} or not claim.terms or "REASON" in claim.marks:
        return False
    if voice is Voice.AGENT:
        if not claim.marks.isdisjoint(("MUST", "ALLOW", "PAST", "IF")) or "legacy" in claim.terms:
            return False
        is_earlier = "NOW" in statement.speech.marks - claim.marks
        return _is_own(claim) or not (is_earlier or claim.marks & {"LATER", "DENY", "NOT"})
    if voice is Voice.USER:
        return claim.marks.isdisjoint(("DENY", "PAST"))
    return claim.marks.isdisjoint(("PAST", "LATER", "CHANGE"))


def _is_own(claim: Claim) -> bool:
    """Whether the agent speaks of what it did or is doing."""
    opening = claim.sentence.split(" ", 1)[0].lower()
    is_own = opening in ("i", "i'm", "i've", "i'll") or opening.endswith(("ed", "ing"))
    return is_own or "ME" in claim.marks


def _can_meet(older: Statement, newer: Statement) -> bool:
    first, second = older.speech, newer.speech
    if older.claim.sentence == newer.claim.sentence:
        return False
    if "YET" in older.claim.marks and newer.claim.marks.isdisjoint(("ALWAYS", "REVERSAL")):
        return False
    for one, other in ((older.claim, newer.claim), (newer.claim, older.claim)):
        condition = telling(one.occasion)
        if "IF" in one.marks and not (condition and condition <= other.context):
            return False
    if second.voice is Voice.MEMORY:  # a folder's own file overrides those above it
        is_nested = first.folder and second.folder and first.folder != second.folder
        return not is_nested and not (first.files and second.files and first.files != second.files)
    if first is second or first.voice is second.voice is Voice.SUMMARY:
        return False
    if first.voice is Voice.SUMMARY:
        return second.voice is Voice.USER and "CHANGE" not in newer.claim.marks and "ORDER" not in newer.claim.marks or second.voice is Voice.USER and "user" in older.claim.terms
    is_migration = second.voice is Voice.USER and ("CHANGE" in second.marks or second.named & {"move", "migration"} and not second.named.isdisjoint(lexicon().tools))
    return not (first.voice is Voice.MEMORY and is_migration)


def _was_asked_for(rule: Statement, report: Statement, prompts: list[Speech]) -> bool:
    """Whether the user, since the rule, has called for what the agent or a summary now reports."""
    if report.speech.voice not in (Voice.AGENT, Voice.SUMMARY):
        return False
    since = -1 if rule.speech.memory else rule.speech.place
    old, new = rule.claim, report.claim
    if old.forbids or new.forbids:
        point = nouns(old.terms & entailed(new)) or old.terms
    else:
        point = frozenset(t for t in new.terms - old.terms if t in lexicon().families or t[0].isdigit())
    between = (p for p in prompts[-_NEAREST * 4 :] if since < p.place < report.speech.place)
    return any(
        claim.forbids == new.forbids and point and point <= claim.context or "ONCE" in claim.marks
        for prompt in between
        for claim in prompt.claims
    )


def _conflict(older: Statement, newer: Statement, clash: Clash) -> Iterator[Conflict]:
    confidence = clash.confidence - _doubt(older, newer, clash)
    if confidence >= UNDECIDED:
        yield Conflict(
            _topic(older, newer, clash),
            clash.subject,
            round(min(confidence, 0.95), 2),
            older.side,
            newer.side,
            is_ordered=newer.speech.voice is not Voice.MEMORY,
        )


def _doubt(older: Statement, newer: Statement, clash: Clash) -> float:
    first, second = older.speech, newer.speech
    is_long = max(len(first.claims), len(second.claims)) > _LONG_TEXT
    is_wordy = any(s.voice is not Voice.MEMORY and len(s.claims) > _WORDY for s in (first, second))
    doubt = 0.15 * (is_long or is_wordy)
    if second.voice is Voice.AGENT and not first.memory:
        doubt += 0.3 if "ORDER" not in older.claim.marks else 0.15 * is_wordy
    wanted = newer if older.claim.forbids else older
    is_order = "ORDER" in wanted.claim.marks or wanted.speech.voice is Voice.AGENT
    if clash.sort == "stance" and not is_order:
        doubt += 0.1 if wanted.speech.voice is Voice.MEMORY else 0.2
    if second.voice is Voice.AGENT and not _is_own(newer.claim) and "NOW" not in newer.claim.marks:
        doubt += 0.05
    if first is second:
        is_emphatic = all("ORDER" in side.claim.marks for side in (older, newer))
        is_emphatic &= "DENY" not in older.claim.marks | newer.claim.marks
        is_mirror = is_emphatic and wanted.claim.marks & {"ALWAYS", "MUST"} and likeness(older.claim.terms, newer.claim.terms) >= 0.9
        doubt += 0.1 + 0.1 * (is_long and not is_emphatic) + 0.2 * (is_long and not is_mirror)
    elif clash.sort == "value" and first.voice is not Voice.MEMORY and "ORDER" not in older.claim.marks:
        doubt += 0.1
    elif clash.sort == "choice" and (older.claim.terms <= second.named or "ALSO" in newer.claim.marks):
        doubt += 0.3
    if second.voice is Voice.USER and first.voice is Voice.USER and second.marks & _TURNING:
        doubt -= 0.15
    return doubt


def _topic(older: Statement, newer: Statement, clash: Clash) -> Topic:
    voices = older.speech.voice, newer.speech.voice
    if voices[1] is Voice.AGENT:
        return Topic.RULE_VS_ACTION
    if Voice.SUMMARY in voices:
        return Topic.SUMMARY_VS_FACT
    if voices[0] is Voice.USER:
        return Topic.USER_REVERSAL
    if clash.sort == "value":
        return Topic.VALUE_CLASH
    return Topic.MEMORY_VS_MEMORY if voices[1] is Voice.MEMORY else Topic.OPPOSITE_RULES


def _withdrawals(prompts: list[Speech]) -> Iterator[Conflict]:
    """ "Scrap that" says that there is a clash; shared terms say with what."""
    for at, prompt in enumerate(prompts):
        if prompt.marks.isdisjoint(("REVERSAL", "ACTUALLY")) or len(prompt.claims) > _WORDY:
            continue
        earlier = list(statements_of(prompts[max(0, at - 4) : at], Voice.USER))
        pairs = [
            (len(shared), older.speech.place, named(shared), older.side, newer.side)
            for newer in statements_of([prompt], Voice.USER)
            for older in earlier
            if older.claim.is_firm
            and (shared := telling(older.claim.terms & newer.claim.terms))
            and older.claim.terms != newer.claim.terms
            and (not hold_apart(older.claim, newer.claim) or "ONLY" in older.claim.marks)
            and ("REVERSAL" in prompt.marks or _is_substitution(older.claim, newer.claim))
        ]
        if pairs:
            *_, subject, old, new = max(pairs, key=lambda pair: pair[:2])
            yield Conflict(Topic.USER_REVERSAL, subject, 0.7, old, new)


def _is_substitution(old: Claim, new: Claim) -> bool:
    """The same request with another name or number in it."""
    if old.forbids or "ALSO" in new.marks or not new.is_firm:
        return False
    if new.forbids:
        return telling(new.terms) <= old.terms
    ours, theirs = (
        {w.term for w in claim.words if w.code or is_literal(w.raw) or w.raw[0] in '"“0123456789' or w.term in lexicon().families}
        for claim in (old, new)
    )
    return bool(ours - new.context and theirs - old.context)
