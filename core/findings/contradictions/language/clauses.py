"""Cutting a sentence's words into clauses, and a list of things into its members."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import Word
from inspector.core.findings.contradictions.vocabulary import word_set

_OPENERS = word_set("BUT BECAUSE COMMA COLON INSTEAD WITHOUT IF UNLESS EXCEPT WHEN BEFORE AFTER")
_CLOSE_IN_CHINESE = word_set("WHEN BEFORE AFTER")
_STARTS_A_CLAUSE = word_set("NOT DENY ALWAYS MUST USE ME IT ONLY")
_LONGEST_MEMBER = 3


class Clause(NamedTuple):
    opener: str  # the marker that joins it to the clause before
    words: list[Word]


def content(words: Sequence[Word]) -> Terms:
    return frozenset([word.term for word in words]) - lexicon().markers


def clauses_in(words: list[Word]) -> list[Clause]:
    clauses = [Clause("", [])]
    for at, word in enumerate(words):
        term, current = word.term, clauses[-1]
        if term in _CLOSE_IN_CHINESE and not word.raw.isascii():
            clauses[-1:] = Clause(term, current.words), Clause("COMMA", [])
        elif term in ("AFTER", "BEFORE") and words[at + 1 :] and words[at + 1].term[0].isdigit():
            continue  # "expires after 15 minutes"
        elif term == "UNLESS" and word.raw == "才":  # "X 才 Y" is "not Y unless X"
            if "ask" in content(current.words):
                clauses[-1:] = Clause(term, current.words), Clause("COMMA", [Word("NOT", "才")])
        elif (
            word.raw == "stop"
            and current.words
            and current.words[-1].term == "NOT"
            and not "".join(w.raw for w in words[at + 1 : at + 2]).endswith("ing")
        ):
            current.words.append(Word("kill", "stop"))  # "never stop the database"
        elif word.raw == "on" and all(
            after.term in _OPENERS | {"IN"} for after in words[at + 1 : at + 2]
        ):
            current.words.append(Word("enable", "on"))  # "strict mode is on"
        elif term in _OPENERS:
            clauses.append(Clause(term, []))
        elif word.raw == "to" and _states_a_purpose(current.words, words[at + 1 : at + 2]):
            clauses.append(Clause("BECAUSE", []))
        elif term == "OVER" and any(earlier.term == "MUST" for earlier in current.words):
            clauses.append(Clause("INSTEAD", []))
        elif term == "AND" and _joins_clauses(current.words, words[at + 1 :]):
            clauses.append(Clause("AND", []))
        else:
            current.words.append(word)
    return _with_lists_joined([clause for clause in clauses if clause.words])


def members(words: list[Word]) -> Iterator[list[Word]]:
    """ "Edit or delete logs" as "edit logs" and "delete logs"."""
    parts: list[list[Word]] = [[]]
    for word in words:
        if word.term in ("AND", "OR"):
            parts.append([])
        else:
            parts[-1].append(word)
    parts = [part for part in parts if content(part)]
    if len(parts) < 2:
        yield words
        return
    verbs, first, last = lexicon().verbs, parts[0], parts[-1]
    if last[0].term in verbs and first[-1].term in verbs:
        head, tail = first[:-1], last[1:]
    else:
        leading = [at + 1 for at, word in enumerate(first[:-1]) if word.term in (*verbs, "IN")]
        head = first[: leading[-1]] if leading and last[0].term not in verbs else []
        tail = next((last[at:] for at, word in enumerate(last) if at and word.term == "IN"), [])
    yield from ([*head, *part, *tail] for part in parts)


def _states_a_purpose(left: list[Word], following: list[Word]) -> bool:
    """ "Added a delay to stop it flaking": what follows was not done."""
    verbs = lexicon().verbs
    is_done = any(word.term in verbs and word.raw.endswith("ed") for word in left[:-1])
    return is_done and any(word.term in ("NOT", "fix", "keep") for word in following)


def _joins_clauses(left: list[Word], rest: list[Word]) -> bool:
    if not left or not rest:
        return False
    verbs = lexicon().verbs
    if rest[0].term in _STARTS_A_CLAUSE or (rest[0].term in verbs and left[-1].term not in verbs):
        return True
    return all(
        any(word.term == "IS" or word.term[0].isdigit() for word in side)
        for side in (left, rest[:6])
    )


def _with_lists_joined(clauses: list[Clause]) -> list[Clause]:
    """The commas in "a, b or c" end no clause."""
    joined: list[Clause] = []
    continues = False
    for clause in reversed(clauses):
        terms = [word.term for word in clause.words]
        if continues:
            later = joined.pop().words
            link = [] if later[0].term in ("AND", "OR") else [Word("AND", ",")]
            joined.append(Clause(clause.opener, clause.words + link + later))
        else:
            joined.append(clause)
        size = next((at for at, term in enumerate(terms) if term in ("AND", "OR")), None)
        member = terms if size is None else terms[:size]
        continues = (
            clause.opener == "COMMA"
            and (continues or size is not None)
            and len(member) <= _LONGEST_MEMBER
            and lexicon().markers.isdisjoint(member)
        )
    return joined[::-1]
