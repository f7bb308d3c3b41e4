"""A reply or a summary gives a number, a status or a setting, and the output beside it has another."""

import re
from collections.abc import Iterator

from inspector.core.findings.contradictions.history import Step, changes_things
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms
from inspector.core.findings.contradictions.language.values import Value
from inspector.core.findings.contradictions.language.words import is_literal, terms_of_name
from inspector.core.findings.contradictions.subjects import are_apart, nouns, spelt_out, telling
from inspector.core.findings.contradictions.vocabulary import rows, states, word_set

Refutation = tuple[str, str]  # its subject, and the line that shows it

_SHORT_OUTPUT = 1_200  # a longer one holds a number for every purpose
_COUNTED = r"(?<![\d./-])([1-9]\d{0,8}) (?:to )?([A-Za-z]{3,20})"
_NOT_THERE = word_set("warning skip error fail remove vulnerability conflict")
_OPPOSITES = dict(rows(states.OPPOSITES))
_SUCCESSES = word_set("200 201 204")


def has_details(claim: Claim) -> bool:
    return bool(claim.values or _states_in(claim.terms) or (claim.forbids and claim.terms & _NOT_THERE))


def details_against(claim: Claim, step: Step) -> Iterator[Refutation]:
    output, command = step.output, step.command.line[:300]
    if len(output) > _SHORT_OUTPUT or are_apart(claim.terms - {"test"}, terms_of_name(command) - {"test"}):
        return
    lines = [line for whole in output.split("\n") if (line := whole.strip())]
    if claim.forbids:
        yield from _said_to_be_none(claim, lines)
        return
    yield from _in_another_state(claim, command, lines)
    numbers = re.findall(r"\d+(?:\.\d+)*", f"{output} {command}".replace(",", ""))
    for value in claim.values if claim.marks.isdisjoint(("ABOUT", "LEAST", "MOST", "PAST")) else ():
        text = value.text.partition(" ")[0]
        if not any(_agree(text, number) for number in numbers):
            yield from _with_another_number(claim, value, command, lines)


def _agree(stated: str, shown: str) -> bool:
    if shown.startswith(f"{stated}.") or stated.startswith(f"{shown}.") or stated == shown:
        return True
    is_plain = stated.replace(".", "", 1).isdigit() and shown.count(".") == 1
    return is_plain and "." not in stated and abs(float(stated) - float(shown)) < 1


def _counts(line: str) -> Iterator[Terms]:
    """What a line counts more than none of."""
    return (terms_of_name(noun) for _, noun in re.findall(_COUNTED, line))


def _said_to_be_none(claim: Claim, lines: list[str]) -> Iterator[Refutation]:
    is_total = any(w.raw.lower() in ("no", "none", "nothing", "anything", "any", "没有") for w in claim.words)
    if "new" in claim.terms or not (is_total or "WITHOUT" in claim.marks) or len(nouns(claim.terms) - _NOT_THERE) > 1:
        return
    absent = claim.terms & _NOT_THERE
    for line in lines:
        if found := absent & frozenset().union(*_counts(line)):
            yield min(found), line


def _with_another_number(claim: Claim, value: Value, command: str, lines: list[str]) -> Iterator[Refutation]:
    is_named = bool(telling(spelt_out(claim)) & terms_of_name(command))
    if value.kind == "percent" and "coverage" in claim.terms:
        yield from (("coverage", line) for line in lines if "%" in line and re.match(r"(?i)\W{0,3}(?:total|all files|coverage|lines)", line))
    elif value.kind == "version" and not value.product and not changes_things(command):
        shown = [line for line in lines if re.search(r"\d\.\d{1,4}\.\d", line)]
        if shown and "|" not in command and (is_named or "tag" in claim.context and "tag" in command or "deploy" in claim.terms):
            yield "version", shown[-1]
    elif value.text in _SUCCESSES and "curl" in command:
        yield from (("status code", line) for line in lines if re.match(r"(?:HTTP/\S{1,3} )?[45]\d\d\b", line))
    elif value.kind == "count" and lines:
        if is_named and re.fullmatch(r"(?:UPDATE|DELETE|INSERT 0) \d+", lines[-1]):
            yield "rows", lines[-1]
        elif is_named and re.search(r"(?i)count\(|wc -l", command) and "IS" in claim.marks:
            yield from (("count", line) for line in lines[:3] if line.isdigit())
        elif {"test", "pass"} <= claim.terms and "ALL" in claim.marks:
            totals = [line for line in lines if any("pass" in counted for counted in _counts(line))]
            if len(totals) == 1 and "skip" in totals[0]:
                yield "test", totals[0]


def _states_in(terms: Terms) -> list[tuple[str, list[str]]]:
    return [(state, _OPPOSITES[state]) for state in sorted(terms & _OPPOSITES.keys())]


def _in_another_state(claim: Claim, command: str, lines: list[str]) -> Iterator[Refutation]:
    """A thing that it names is said to be off, say, and is shown to be on."""
    names = [w.raw for w in claim.words if w.code or is_literal(w.raw) or (w.raw.isdigit() and len(w.raw) > 1)]
    if "ORDER" in claim.marks and claim.sentence.isascii() or changes_things(command):
        return
    for state, others in _states_in(claim.terms):
        for line in lines:
            is_named = any(name in line or (name in command and len(lines) < 6) for name in names)
            if is_named and not set(others).isdisjoint(re.findall("[a-z]+", line.lower())):
                yield f"{names[0]} {state}", line
