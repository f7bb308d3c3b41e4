"""What a text asserts, asks for or forbids, clause by clause."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from inspector.core.findings.contradictions.language.clauses import (
    Clause,
    clauses_in,
    content,
    members,
)
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.sentences import Sentence, sentences_in
from inspector.core.findings.contradictions.language.values import Value, values_in
from inspector.core.findings.contradictions.language.words import Word, is_literal, words_in
from inspector.core.findings.contradictions.vocabulary import word_set

NOTHING: Terms = frozenset()
HEDGES = word_set("IF UNLESS EXCEPT MAYBE EXAMPLE SAID ASKS ONCE")
_OF_THE_SENTENCE = word_set("IF UNLESS EXCEPT WITHOUT ASKS ONCE REVERSAL ACTUALLY CHANGE")
_FROM_THERE_ON = word_set("MAYBE EXAMPLE SAID LATER")
_OF_A_HEADING = word_set("EXAMPLE LATER PAST MAYBE IF CHANGE")
_ORDERING = word_set("MUST ALWAYS ALLOW ONLY NOT")
_SUBORDINATE = word_set("BECAUSE IF UNLESS EXCEPT WHEN BEFORE AFTER")
_QUESTIONS = ("why ", "how ", "what ", "what's", "is ", "are ", "does ", "did ", "should ")
_LONGEST_LABEL = 4


class Claim(NamedTuple):
    """`marks` holds the clause's markers, those that reach it from its sentence, and these:

    ORDER   it tells somebody what to do
    GATED   it forbids something unless the user agrees
    FREED   it says that the user need not be asked
    SKIPS   it says to leave something out
    REASON  it is only the reason for another clause
    """

    sentence: str
    words: tuple[Word, ...]
    terms: Terms
    marks: Terms
    forbids: bool = False
    context: Terms = NOTHING  # the terms of its whole sentence
    heading: Terms = NOTHING
    occasion: Terms = NOTHING  # it holds only where one of these is in play
    before: Terms = NOTHING  # what it has to precede
    values: tuple[Value, ...] = ()
    refused: Terms = NOTHING  # what the rest of its sentence forbids

    @property
    def opening(self) -> str:
        """Its first term that is no marker."""
        return next((word.term for word in self.words if word.term in self.terms), "")

    @property
    def is_firm(self) -> bool:
        return HEDGES.isdisjoint(self.marks)


class _Surroundings(NamedTuple):
    heading: Terms
    marks: Terms
    negates: bool  # it stands under "Never:"
    label: Terms


def claims_in(text: str) -> tuple[Claim, ...]:
    claims: list[Claim] = []
    for sentence in sentences_in(text):
        around = _surroundings(sentence.heading, sentence.lead)
        if sentence.is_code:
            words = tuple(words_in(f"`{sentence.text.partition(' #')[0].strip()}`"))
            marks = frozenset(("EXAMPLE",))
            claims.append(Claim(sentence.text, words, content(words), marks, around.negates))
        else:
            found = list(_of_sentence(sentence, around, claims[-1] if claims else None))
            refused = NOTHING.union(*(claim.terms for claim in found if claim.forbids))
            claims += [c._replace(refused=refused - c.terms) for c in found] if refused else found
    return tuple(claims)


@lru_cache(maxsize=256)
def _surroundings(heading: str, lead: str) -> _Surroundings:
    above, introduction = words_in(heading), words_in(lead)
    said = {word.term for word in introduction}
    # "Do and don't" introduces both sorts, and "Why we don't mock" neither.
    negates = "NOT" in said and not said & {"AND", "OR", "ASKS"} and len(content(introduction)) < 3
    marks = _OF_A_HEADING & {word.term for word in above + introduction}
    if "NOT" in said and not negates:
        marks |= {"MAYBE"}
    label = content(introduction) if negates else NOTHING
    return _Surroundings(content(above + introduction), marks, negates, label)


def _of_sentence(sentence: Sentence, around: _Surroundings, last: Claim | None) -> Iterator[Claim]:
    words = words_in(sentence.text)
    clauses, markers = clauses_in(words), lexicon().markers
    everything = frozenset([word.term for word in words])
    marks = everything & _OF_THE_SENTENCE | around.marks
    if all(word.raw == "才" for word in words if word.term == "UNLESS") and "ask" not in everything:
        marks -= {"UNLESS"}
    if sentence.text.lower().startswith(_QUESTIONS):
        marks |= {"ASKS"}
    elif sentence.text.lower().startswith(("never mind,", "never mind.", "nevermind")):
        marks |= {"REVERSAL"}
    shared = _shared(clauses, marks)._replace(
        sentence=sentence.text, context=everything - markers, heading=around.heading
    )
    negates, label, scope = around.negates, NOTHING, around.label
    previous: Claim | None = None
    for at, clause in enumerate(clauses):
        own = frozenset([word.term for word in clause.words])
        terms, marks = own - markers, own & markers
        if not marks.isdisjoint(_FROM_THERE_ON):
            shared = shared._replace(marks=shared.marks | marks & _FROM_THERE_ON)
        following = clauses[at + 1].opener if at + 1 < len(clauses) else ""
        if following == "COLON" and len(terms) <= _LONGEST_LABEL and _is_label(marks, terms):
            label, negates = terms, negates or "NOT" in marks
        elif following == "COMMA" and not previous and _is_scope(clause, marks):
            scope |= terms
        elif _stands_alone(clause, terms, shared) and not _is_interjection(clause, terms):
            claim = shared._replace(
                words=tuple(clause.words), terms=terms | scope, marks=shared.marks | marks
            )
            claim = _with_stance(claim, clause, previous, negates, following == "WITHOUT")
            claim = _with_referent(claim, previous or last)
            if not claim.forbids or (label and not claim.terms - lexicon().verbs):
                claim = claim._replace(terms=claim.terms | label)
            yield from _spread(claim, terms)
            previous, negates = claim, False


def _shared(clauses: list[Clause], marks: Terms) -> Claim:
    """What the subordinate clauses add to each of the others."""
    occasion = before = NOTHING
    for clause in clauses:
        terms = content(clause.words)
        asks = "ask" in terms or any(word.term in ("SAID", "ME") for word in clause.words)
        if clause.opener in ("UNLESS", "WITHOUT") and asks:
            marks = marks - {"UNLESS"} | {"GATED"}
        elif clause.opener in ("WHEN", "AFTER", "IF"):
            occasion |= terms
        elif clause.opener == "BEFORE":
            before |= terms
    return Claim("", (), NOTHING, marks, occasion=occasion, before=before)


def _is_label(marks: Terms, terms: Terms) -> bool:
    return not terms or marks.isdisjoint(("NOT", "DENY", "MUST", "USE", "IS", "ONLY", "ALWAYS"))


def _is_scope(clause: Clause, marks: Terms) -> bool:
    first, last = clause.words[0], clause.words[-1]
    is_placed = first.term == "IN" or (last.term == "IN" and not last.raw.isascii())
    is_placed = is_placed and not any(word.term == "branch" for word in clause.words)
    return is_placed and clause.opener not in _SUBORDINATE and marks <= {"IN", "AND", "OR", "ALL"}


def _is_interjection(clause: Clause, terms: Terms) -> bool:
    return not terms and all(word.raw.lower() in ("no", "不") for word in clause.words)


def _stands_alone(clause: Clause, terms: Terms, shared: Claim) -> bool:
    if clause.opener == "WITHOUT":
        return "GATED" not in shared.marks
    is_empty = not terms and not any(word.term in ("IT", "NOT") for word in clause.words)
    return not is_empty and (clause.opener == "BECAUSE" or clause.opener not in _SUBORDINATE)


def _with_stance(
    claim: Claim, clause: Clause, previous: Claim | None, negates: bool, is_qualified: bool
) -> Claim:
    verbs, marks = lexicon().verbs, claim.marks
    negations = sum(word.term in ("NOT", "DENY") for word in clause.words)
    is_contrast = clause.opener in ("INSTEAD", "WITHOUT")
    forbids = is_contrast or negations % 2 == 1 or (negates and not negations)
    if forbids or not marks.isdisjoint(_ORDERING) or _is_imperative(clause.words, claim.sentence):
        marks |= {"ORDER"}
    if clause.opener == "BECAUSE":
        marks |= {"REASON"}
    if clause.opener == "WITHOUT" and previous and previous.forbids:
        forbids, claim = False, claim._replace(before=previous.terms)
    elif previous and forbids and (is_contrast or claim.terms.isdisjoint(verbs)):
        claim = claim._replace(occasion=claim.occasion | previous.terms - claim.terms)
    if "skip" in claim.terms and not forbids and len(claim.terms) > 1:
        marks |= {"SKIPS"}
    if "ask" in claim.terms and claim.before:  # "ask before deleting" is a rule about deleting
        marks |= {"FREED" if forbids else "GATED", "ORDER"}
        return claim._replace(terms=claim.before, before=NOTHING, marks=marks, forbids=not forbids)
    if not forbids and _needs_consent(clause.words):
        marks |= {"GATED", "ORDER"}
        return claim._replace(terms=claim.terms - {"ask"}, marks=marks, forbids=True)
    if "GATED" in marks and not forbids:
        marks = marks - {"GATED"} | {"FREED" if "WITHOUT" in marks else "UNLESS"}
    elif forbids and not is_contrast and "GATED" not in marks and (claim.before or is_qualified):
        marks |= {"UNLESS" if is_qualified else "IF"}
        claim = claim._replace(occasion=claim.occasion | claim.before)
    return claim._replace(marks=marks, forbids=forbids)


def _needs_consent(words: list[Word]) -> bool:
    """As in "deleting data needs my approval"."""
    terms = [word.term for word in words if word.term not in ("ME", "ALWAYS", "IS")]
    return len(terms) > 2 and terms[-2:] == ["MUST", "ask"]


def _is_imperative(words: list[Word], sentence: str) -> bool:
    first = next((word for word in words if word.term not in ("ALSO", "ACTUALLY", "NOW")), words[0])
    if not first.raw.isascii():
        return not any(word.term == "NOW" for word in words)
    opens = sentence.lower().startswith(
        (f"{first.raw.lower()} ", "make ", "let ", "leave ", "have ", "get ", "give ")
    )
    is_verb = (
        first.term in lexicon().verbs
        or first.term == "USE"
        or (opens and first.term.islower() and first.raw.isalpha())
    )
    is_verb &= (
        not any(
            word.term in lexicon().verbs and word.raw.endswith(("ed", "s")) for word in words[1:2]
        )
        or first.term in lexicon().verbs
    )
    is_inflected = first.raw.lower().endswith(("s", "ed", "ing"))
    return is_verb and not is_inflected and not any(word.term == "IS" for word in words)


def _with_referent(claim: Claim, previous: Claim | None) -> Claim:
    """ "Never use it" is about what the clause before it named."""
    verbs = lexicon().verbs
    if (
        previous and claim.forbids and not claim.terms and "by hand" in claim.sentence
    ):  # "made by the bot, never by hand"
        deed = takewhile(lambda word: word.raw != "by", previous.words)
        return claim._replace(terms=content(list(deed)), occasion=NOTHING)
    own = [word.term for word in claim.words]
    head = frozenset(own[: own.index("IN")] if "IN" in own else own) & claim.terms
    has_gap = "IT" in claim.marks or (claim.forbids and "ALL" in claim.marks)
    if (
        previous is None
        or not has_gap
        or not ((head <= verbs and head) or claim.terms <= verbs | {"pass"})
    ):
        return claim
    nouns = [
        word
        for word in previous.words
        if word.term in previous.terms - verbs and not word.raw[0].isdigit()
    ]
    nouns = [word for word in nouns if word.code or is_literal(word.raw)][:1] or nouns[:2]
    return claim._replace(terms=claim.terms | content(nouns), words=(*claim.words, *nouns))


def _spread(claim: Claim, own: Terms) -> Iterator[Claim]:
    """A prohibition of a list forbids each member."""
    if "SKIPS" in claim.marks:  # to skip something is also not to do it
        yield claim._replace(terms=claim.terms - {"skip"}, forbids=True)
    if not claim.forbids:
        yield claim._replace(values=tuple(values_in(claim.words, claim.terms, claim.sentence)))
    elif claim.marks.isdisjoint(("AND", "OR")) or not own <= claim.terms:
        yield claim
    else:
        for words in members(list(claim.words)):
            yield claim._replace(words=tuple(words), terms=claim.terms - own | content(words))
