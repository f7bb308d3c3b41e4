"""A reported state, such as "merged" or "running", against the command that would show it."""

import re
from collections.abc import Iterator

from inspector.core.findings.contradictions.checks.looks import Look, Refutation
from inspector.core.findings.contradictions.checks.reports import is_done, names_in
from inspector.core.findings.contradictions.history import Step, changes_things
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import lexicon
from inspector.core.findings.contradictions.language.words import terms_of_name
from inspector.core.findings.contradictions.subjects import are_apart, nouns
from inspector.core.findings.contradictions.vocabulary import rows, word_set
from inspector.core.findings.contradictions.vocabulary.states import OPPOSITES, STATES, State

_OPPOSITES = dict(rows(OPPOSITES))
_ANY_SERVICE = word_set("healthy container development port")


def states_against(claim: Claim, step: Step) -> Iterator[Refutation]:
    command = step.command.line[:300]
    words = set(command.split())
    for state in STATES:
        is_probe = not state.probes or not words.isdisjoint(state.probes.split())
        if (
            is_probe
            and _reports(claim, state)
            and (line := _refuting(state, claim, command, step.output))
        ):
            yield state.name, line


def opposite_states(claim: Claim, look: Look) -> Iterator[Refutation]:
    """A thing that it names is said to be off, say, and is shown to be on."""
    said = sorted(claim.terms & _OPPOSITES.keys())
    if not said or claim.forbids or "ALL" in claim.marks or changes_things(look.command):
        return
    names = names_in(claim) + [term for term in claim.terms if term.isdigit() and len(term) > 1]
    is_asked_about = any(name in look.command for name in names) if names else look.is_named
    for line in look.lines:
        if any(name in line for name in names) or (is_asked_about and len(look.lines) < 6):
            words = set(re.findall("[a-z]+", line.lower()))
            yield from ((state, line) for state in said if words.intersection(_OPPOSITES[state]))


def _reports(claim: Claim, state: State) -> bool:
    said = claim.terms | claim.marks | {word.raw.lower() for word in claim.words}
    groups = [frozenset(group.split("|")) for group in state.said.split()]
    if claim.forbids != state.is_denial or not all(group & said for group in groups):
        return False
    verbs = frozenset().union(*groups) & lexicon().verbs & claim.terms
    return (
        not verbs
        or bool(said & {"running", "运行", "pass"})
        or state.is_denial
        or is_done(claim, verbs)
    )


def _refuting(state: State, claim: Claim, command: str, output: str) -> str | None:
    numbers = {term for term in claim.terms if term.isdigit() and len(term) > 1}
    asked = set(re.findall(r"\b\d{2,}\b", command))
    if numbers and asked and numbers.isdisjoint(asked):
        return None
    for whole in output.split("\n")[:100]:
        line = whole.strip()[:300]
        if re.search(state.refuted_by, line) and _is_about(state, claim, line, command, numbers):
            return line
    return None


def _is_about(state: State, claim: Claim, line: str, command: str, numbers: set[str]) -> bool:
    if not state.needs_subject:
        return not numbers or not re.search(r"\d{4}_", line) or any(n in line for n in numbers)
    if state.name == "file":
        return any(value.kind == "path" and value.text in line for value in claim.values)
    subject, shown = nouns(claim.terms), f"{line} {command}" if state.probes else line
    if are_apart(claim.terms, terms_of_name(shown)):
        return False
    is_unnamed = bool(state.probes) and subject <= _ANY_SERVICE
    return is_unnamed or bool(subject & terms_of_name(shown)) or any(n in shown for n in numbers)
