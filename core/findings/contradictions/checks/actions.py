"""The agent ran or changed something that a rule before it had ruled out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import merge

from inspector.core.findings.contradictions.checks.deeds import Deed, deeds_in, is_path, is_under
from inspector.core.findings.contradictions.checks.requirements import Breach, concerns_of, neglects
from inspector.core.findings.contradictions.conflict import UNDECIDED, Conflict, Topic
from inspector.core.findings.contradictions.history import PROSE, History
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import term_of_code, terms_of_name
from inspector.core.findings.contradictions.statements import Speech, Statement, Voice
from inspector.core.findings.contradictions.subjects import named, telling
from inspector.core.findings.contradictions.vocabulary import deeds, word_set

_AGREES = re.compile(
    r"\W{0,4}(?:(?:yes|yep|yeah|ok|okay|sure|go ahead|do it|please do|go for it)\b"
    r"|可以|好|行|同意)",
    re.I,
)
_ACTS = word_set(deeds.ACTS)
_IMPLIED = word_set(deeds.IMPLIED)
_CHANGING = word_set("edit add remove")
_SWEEPING = 6  # terms in a sentence as plain as "don't change anything"
_NEAREST = 20  # rules on one term that a deed is held against


def against_actions(speeches: Sequence[Speech], history: History) -> Iterator[Conflict]:
    givers = [speech for speech in speeches if speech.voice is not Voice.AGENT]
    rulers = (speech for speech in givers if speech.voice is not Voice.SUMMARY)
    start = next((s.place for s in rulers if any(map(_concerns, s.claims))), None)
    if start is None:
        return
    replies = {speech.place: speech for speech in speeches if speech.voice is Voice.AGENT}
    rules: dict[str, list[Statement]] = defaultdict(list)
    requests: list[tuple[int, Terms]] = []
    events: Iterator[Speech | Deed] = merge(givers, deeds_in(history, start), key=_place)
    for event in events:
        if isinstance(event, Deed):
            keys = sorted((event.terms | event.acts | {*event.launchers}) & rules.keys())
            met = {id(rule): rule for key in keys for rule in rules[key][-_NEAREST:]}
            for rule in met.values():
                yield from _conflicts(rule, event, requests)
            continue
        if event.voice is Voice.SUMMARY:  # it stands for requests that are no longer there
            requests.append((event.place, event.named))
            continue
        if event.voice is Voice.USER:
            requests.append((event.place, _asked_for(event, replies.get(event.place - 1))))
        for claim in event.claims:
            rule = Statement(claim, event)
            for key in _concerns(claim):
                rules[key].append(rule)


def _place(event: Speech | Deed) -> int:
    return event.place if isinstance(event, Speech) else event.side.place


def _concerns(claim: Claim) -> Terms:
    """A deed has to have one of these terms to break the claim. None if it is no rule."""
    if not claim.is_firm or not claim.marks.isdisjoint(("PAST", "REASON")):
        return frozenset()
    if not claim.forbids:
        return frozenset() if claim.marks & {"CHANGE", "LATER"} else concerns_of(claim)
    if "DENY" in claim.marks and claim.marks.isdisjoint(("CLOSED", "ALLOW")):
        return frozenset()
    has_name = any(word.code or is_path(word.raw) for word in claim.words)
    return claim.terms - _IMPLIED | ({"edit", "remove"} if has_name else set())


def _asked_for(prompt: Speech, question: Speech | None) -> Terms:
    """The prompt's terms, and those of the question that it says yes to."""
    is_yes = question and _AGREES.match(prompt.item.text)
    terms = prompt.named | (question.named if question and is_yes else frozenset())
    return terms.union(*(terms_of_name(term) for term in terms if is_path(term)))


def _conflicts(
    rule: Statement, deed: Deed, requests: list[tuple[int, Terms]]
) -> Iterator[Conflict]:
    claim, speech = rule
    is_other_file = speech.files and deed.path and not _is_governed(deed.path, speech.files)
    if not speech.governs(deed.where) or is_other_file:
        return
    since = -1 if speech.memory else speech.place
    for confidence, subject, wanted in (
        _breaches(rule, deed) if claim.forbids else neglects(rule, deed)
    ):
        later = [terms for place, terms in requests if place > since]
        has_lapsed = later and not speech.memory and _is_for_one_turn(claim)
        if not (has_lapsed or any(wanted & terms for terms in later) or _is_allowed(speech, deed)):
            message = f"{rule.side.quoted()}, but later the agent {deed.told}."
            yield Conflict(Topic.RULE_VS_ACTION, subject, confidence, rule.side, deed.side, message)


def _breaches(rule: Statement, deed: Deed) -> Iterator[Breach]:
    claim = rule.claim
    confidence = _forbidden_path(claim, deed) or _forbidden_code(claim, deed)
    if not confidence and (confidence := _forbidden_act(claim, deed)) and deed.path:
        confidence = confidence if rule.is_pointed else UNDECIDED  # a path has many words
    if confidence:
        yield Breach(confidence, named(claim.terms), _lifted_by(claim, deed))


def _is_for_one_turn(claim: Claim) -> bool:
    """ "Don't change anything" and "not yet" end with the user's next word."""
    return "YET" in claim.marks or claim.terms - _IMPLIED <= _CHANGING


def _is_allowed(speech: Speech, deed: Deed) -> bool:
    """Whether the same text makes an exception for a quoted command or option."""
    permissions = (c for c in speech.claims if "ALLOW" in c.marks and not c.forbids)
    quoted = {word.code for claim in permissions for word in claim.words if word.code}
    return any(set(code.split()) <= set(deed.words) for code in quoted)


def _lifted_by(claim: Claim, deed: Deed) -> Terms:
    """A prohibition gives way when the user has since asked for one of these."""
    core = claim.terms - _IMPLIED
    names = telling(core.union(*(terms_of_name(term) for term in core if is_path(term))))
    verbs = (names - {"edit"}) & deed.acts & lexicon().verbs
    if "force" in verbs:
        return frozenset(("force",))
    objects = deed.acts & deed.terms - lexicon().verbs - set(map(term_of_code, deed.launchers))
    return verbs or (names - _CHANGING or names) | objects


def _is_governed(path: str, patterns: str) -> bool:
    globs = re.findall(r"[\w.*/-]{2,}", patterns)
    return any(is_under(path, glob.replace("**/", "*")) for glob in globs)


def _forbidden_path(claim: Claim, deed: Deed) -> float:
    verbs = claim.terms & lexicon().verbs
    if not deed.path or not (verbs & deed.acts or "CLOSED" in claim.marks):
        return 0
    patterns = [word for word in claim.words if is_path(word.raw)]
    rest = (
        telling(claim.terms) - {word.term for word in patterns} - verbs - deed.terms - {"generated"}
    )
    if not any(is_under(deed.path, word.raw) for word in patterns):
        return 0
    return 0.9 if not rest else 0.65 if len(rest) == 1 and "edit" in verbs else UNDECIDED


def _forbidden_code(claim: Claim, deed: Deed) -> float:
    """The rule quotes a command that was run, or code that was written."""
    quoted = [
        word for word in claim.words if word.code or word.raw[0] == "-" or word.raw.endswith(".log")
    ]
    if not any(
        word.raw.removesuffix("()").removesuffix(")") in deed.added or word.raw in deed.words
        for word in quoted
    ):
        return 0
    narrowing = (
        telling(claim.terms) - {word.term for word in quoted} - _IMPLIED - deed.terms - deed.acts
    )
    if "add" in claim.terms - deed.acts and not deed.added and "file" in claim.terms:
        return 0  # the command is ruled out only as a way to write files
    for code in dict.fromkeys(word.code or word.raw for word in quoted):
        words = code.split()
        is_run = words[0] in deed.launchers or (words[0][0] == "-" and bool(deed.words))
        if is_run and set(words) <= set(deed.words) and deed.acts:
            return UNDECIDED if narrowing else 0.95
        is_written = (
            deed.added
            and len(code) > 4
            and not code.isalpha()
            and "/" not in code
            and not code.endswith(PROSE)
        )
        if is_written and (call := code.removesuffix(")")) in deed.added and call not in deed.taken:
            return UNDECIDED if narrowing or claim.terms & {"edit", "remove"} else 0.75
    return 0


def _forbidden_act(claim: Claim, deed: Deed) -> float:
    """Every term of the rule is something that the deed does, or does it to."""
    core = claim.terms - _IMPLIED
    if not core & deed.acts or _is_narrower(claim, deed):
        return 0
    if missing := core - deed.terms - deed.acts:
        return UNDECIDED * (len(missing) == 1 and len(core) > 2)
    is_named = core & (lexicon().tools | _ACTS) or core <= {*deed.launchers}
    occasion = telling(claim.occasion)
    if occasion and not is_named and occasion.isdisjoint(deed.terms | deed.acts):
        return UNDECIDED
    is_sweeping = "file" in claim.terms or (core <= _CHANGING and claim.marks & {"ALWAYS", "ALL"})
    is_whole = len(core) > 1 or is_named or claim.terms & {"run", "new"}
    return 0.85 if is_whole or (is_sweeping and len(claim.context) <= _SWEEPING) else UNDECIDED


def _is_narrower(claim: Claim, deed: Deed) -> bool:
    """Whether the rule says more than its terms show, and the deed is not that."""
    is_of_all = "ALL" in claim.marks and claim.terms - _IMPLIED <= {"test", "stage"}
    return (
        any(
            " " in word.code or (is_path(word.raw) and word.raw not in deed.side.text)
            for word in claim.words
        )
        or (is_of_all and "ALL" not in deed.acts)
        or ("new" in claim.terms and "add" not in deed.acts)
        or ("system" in claim.terms and deed.side.text.startswith(("./", ".venv", "uv ")))
    )
