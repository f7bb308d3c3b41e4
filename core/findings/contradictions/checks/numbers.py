"""A reply or a summary gives a number, and the output beside it has another."""

import re
from collections.abc import Iterator

from inspector.core.findings.contradictions.checks.looks import Look, Refutation, counted_in
from inspector.core.findings.contradictions.history import changes_things
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import lexicon
from inspector.core.findings.contradictions.language.values import Value, differ
from inspector.core.findings.contradictions.language.words import terms_of_name
from inspector.core.findings.contradictions.subjects import nouns, spelt_out
from inspector.core.findings.contradictions.vocabulary import word_set

_MEASURE = r"(?<![\w.])(\d{1,9}(?:\.\d{1,6})?) ?([A-Za-z%]{1,7})(?!\w)"
_SHARE = r"(?<![\d.])0\.\d{1,6}"
_COVERAGE = (
    r"(?i)\W{0,3}(?:total|all files|coverage|lines|statements).*?(\d{1,3}(?:\.\d{1,20})?) ?[%|]"
)
_NOT_MEASURED = word_set("faster slower smaller store ttl timeout")  # differences and settings


def numbers_against(claim: Claim, look: Look) -> Iterator[Refutation]:
    if not claim.values or not look.lines or "PAST" in claim.marks:
        return
    shown = re.findall(
        r"\d{1,12}(?:\.\d{1,9})*", " ".join([look.command, *look.lines]).replace(",", "")
    )
    for value in claim.values:
        if any(_agree(value.text.partition(" ")[0], number) for number in shown):
            continue
        if value.kind == "version" and not value.product:
            yield from _of_release(claim, look)
        elif value.kind in ("duration", "size", "percent"):
            yield from _of_measurement(claim, value, look)
        elif value.kind == "count" and not value.bound and "ABOUT" not in claim.marks:
            yield from _of_count(claim, value, look)


def _agree(stated: str, shown: str) -> bool:
    if stated == shown or shown.startswith(f"{stated}.") or stated.startswith(f"{shown}."):
        return True
    return stated.isdecimal() and shown.count(".") == 1 and abs(float(stated) - float(shown)) < 1


def _of_release(claim: Claim, look: Look) -> Iterator[Refutation]:
    versions = [line for line in look.lines if re.search(r"\d\.\d{1,4}\.\d", line)]
    is_meant = look.is_named or claim.context & {"deploy", "publish", "release", "tag", "dns"}
    is_of_a_tool = (
        "--version" in look.command
        and terms_of_name(look.command) & lexicon().products - claim.terms
    )
    if (
        versions
        and is_meant
        and not is_of_a_tool
        and "|" not in look.command
        and not changes_things(look.command)
    ):
        yield "version", versions[-1]


def _of_measurement(claim: Claim, value: Value, look: Look) -> Iterator[Refutation]:
    if claim.terms & _NOT_MEASURED or "CHANGE" in claim.marks:
        return
    subject = nouns(spelt_out(claim)) - value.spelt
    measured = [(amount, line) for line in look.lines for amount in _amounts(line, value, claim)]
    named = [pair for pair in measured if subject & terms_of_name(pair[1])]
    measured = named or (measured if look.is_named or len(measured) == 1 else [])
    tolerance = value.amount * (0.25 if "ABOUT" in claim.marks else 0.05)
    if measured and all(
        abs(amount - value.amount) > tolerance and differ(value, Value(value.kind, "", amount))
        for amount, _ in measured
    ):
        yield value.kind, measured[0][1]


def _amounts(line: str, value: Value, claim: Claim) -> Iterator[float]:
    if "coverage" in claim.terms and value.kind == "percent":
        if coverage := re.match(_COVERAGE, line):
            yield float(coverage[1])
        return
    for number, name in re.findall(_MEASURE, line):
        kind, size = lexicon().units.get(name.lower() + "b" * (name in ("K", "M", "G")), ("", 0))
        if kind == value.kind:
            yield float(number) * size
    if value.kind == "percent" and nouns(claim.terms) & terms_of_name(line):
        yield from (100 * float(share) for share in re.findall(_SHARE, line))


def _of_count(claim: Claim, value: Value, look: Look) -> Iterator[Refutation]:
    last = look.lines[-1]
    if value.text in ("200", "201", "204") and "curl" in look.command:
        refusals = (line for line in look.lines if re.match(r"(?:HTTP/\S{1,3} )?[45]\d\d\b", line))
        yield from (("status code", line) for line in refusals)
    elif look.is_named and re.fullmatch(r"(?:UPDATE|DELETE|INSERT 0) \d+", last):
        yield "rows", last
    elif (look.is_named or claim.terms & {"row", "line"}) and look.tally:
        yield "count", look.tally
    elif (row := re.fullmatch(r"([A-Za-z ]{3,30}): +\d{1,9}", last)) and terms_of_name(
        row[1]
    ) <= claim.terms:
        yield row[1].lower(), last
    elif {"test", "pass"} <= claim.terms and "ALL" in claim.marks and "skip" in counted_in(last):
        yield "test", last
