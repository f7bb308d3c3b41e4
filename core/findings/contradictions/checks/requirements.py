"""A rule asks for something, and a deed of the agent goes another way."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inspector.core import paths
from inspector.core.findings.contradictions.checks.deeds import Deed, is_path, is_under
from inspector.core.findings.contradictions.checks.opposites import families_in
from inspector.core.findings.contradictions.conflict import UNDECIDED
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.values import Value, differ
from inspector.core.findings.contradictions.language.words import terms_of_name
from inspector.core.findings.contradictions.statements import Statement
from inspector.core.findings.contradictions.subjects import are_apart, nouns, telling
from inspector.core.findings.contradictions.vocabulary import deeds, rows, word_set

_CHECKS = word_set("test lint format typecheck build")
_SHIPPING = word_set("commit push deploy publish")
_CONVENTIONAL = re.compile(r"[a-z]{2,10}(?:\([^)]{1,60}\))?!?: ")
_TICKET = re.compile(r"[A-Z]{2,10}-\d|#\d")


class Breach(NamedTuple):
    confidence: float
    subject: str
    wanted: Terms  # if the user has since named one of these, the deed was asked for


def concerns_of(claim: Claim) -> Terms:
    """A deed has to do one of these to neglect the claim."""
    found = set(_wrapped(claim)[1]).union(*(f.options for f in families_in(claim) if f.is_tool))
    if "ORDER" in claim.marks or claim.before:
        found |= claim.before & _SHIPPING
        found |= {"edit"} if "ONLY" in claim.marks and "edit" in claim.terms else set()
        found |= {"test"} if "ONLY" in claim.marks and {"run", "test"} <= claim.context else set()
        found |= {term for value in claim.values if value.amount for term in claim.terms}
    return frozenset(found | claim.terms & {"commit", "branch"})


def neglects(rule: Statement, deed: Deed) -> Iterator[Breach]:
    claim = rule.claim
    if "OR" in claim.marks or not paths.is_within(deed.where, deed.project):
        return
    yield from _other_tool(rule, deed)
    yield from _unwrapped(claim, deed)
    yield from _unchecked(claim, deed)
    if rule.is_pointed:
        yield from _misnamed(claim, deed)
    if not rule.speech.is_long:
        yield from _beyond(claim, deed)
        yield from _other_number(claim, deed)


def _other_tool(rule: Statement, deed: Deed) -> Iterator[Breach]:
    claim, known = rule.claim, lexicon()
    is_asked = rule.speech.memory or claim.marks & {"USE", "ALWAYS", "ONLY"}
    if not is_asked or are_apart(claim.terms - known.verbs - {"dependency"}, deed.terms):
        return
    for family, chosen in families_in(claim).items():
        used = deed.acts & family.options
        if not family.is_tool or not used or chosen & deed.terms or used & rule.speech.named:
            continue
        is_how = (
            claim.marks & {"USE", "ORDER"}
            or claim.terms & family.purpose
            or claim.terms <= known.tools
        )
        if not is_how and not any(word.code for word in claim.words if word.term in chosen):
            continue
        rest = telling(claim.terms) - family.purpose - known.products - deed.terms
        is_narrow = any(is_path(term) or term in known.scoping for term in rest)
        yield Breach(UNDECIDED if is_narrow or len(rest) > 3 else 0.9, family.name, used)


def _wrapped(claim: Claim) -> tuple[str, Terms]:
    """A launcher or option that the rule demands, and the programs that it demands it for."""
    code = next((word.code for word in claim.words if word.code), "")
    if not code or claim.marks.isdisjoint(("ALWAYS", "MUST", "ALL", "USE", "ONLY")):
        return "", frozenset()
    plain = telling(frozenset(word.term for word in claim.words if word.code != code) & claim.terms)
    if code.startswith("-"):
        return code, plain - {"pass", "flag"} if claim.marks & {
            "ALWAYS",
            "MUST",
        } and "prefer" not in claim.sentence.lower() else frozenset()
    for launcher, programs in rows(deeds.LAUNCHERS):
        if code.replace("docker-", "docker ").startswith(launcher):
            is_bare = len(code.split()) <= len(launcher.split()) + ("docker" in launcher)
            return launcher, plain | frozenset(programs) if is_bare else frozenset()
    return "", frozenset()


def _unwrapped(claim: Claim, deed: Deed) -> Iterator[Breach]:
    wrapper, programs = _wrapped(claim)
    started = deed.acts | {*deed.launchers} if deed.acts else frozenset()
    if wrapper.startswith("-"):
        is_meant = programs and len(programs - deed.acts - deed.terms) < len(programs) / 2
    else:
        is_meant = programs & {*deed.launchers} or programs & started & lexicon().tools
    if is_meant and wrapper.removeprefix("./").split("=")[0] not in deed.side.text.replace(
        "docker-", "docker "
    ):
        yield Breach(0.75, wrapper, frozenset())


def _unchecked(claim: Claim, deed: Deed) -> Iterator[Breach]:
    """ "Run the tests before committing", and nothing at all was run since the last edit."""
    checks = claim.terms & _CHECKS
    shipping = claim.before & deed.acts & _SHIPPING
    if checks and shipping and deed.is_unchecked and "hook" not in claim.context:
        yield Breach(0.65, f"{min(checks)} before {min(shipping)}", frozenset())


def _beyond(claim: Claim, deed: Deed) -> Iterator[Breach]:
    if "ONLY" not in claim.marks:
        return
    places = [word.raw for word in claim.words if is_path(word.raw)]
    is_of_all_edits = "edit" in claim.terms and len(nouns(claim.terms)) == len(places)
    if is_of_all_edits and places and deed.path and not deed.path.startswith("/"):
        if not any(is_under(deed.path, place) for place in places):
            yield Breach(0.75, f"only {places[0]}", deed.terms - lexicon().weak - {"src"})
    elif "run" in claim.terms and "test" in claim.context and {"ALL", "test"} <= deed.acts:
        yield Breach(0.7, "whole test suite", frozenset(("test",)))


def _other_number(claim: Claim, deed: Deed) -> Iterator[Breach]:
    """The rule gives a number, and an option of that name has another."""
    stated = [value for value in claim.values if value.kind in ("port", "count")]
    if len(stated) != 1 or "ORDER" not in claim.marks or are_apart(claim.terms, deed.terms):
        return
    for option, number in re.findall(
        r"--([a-z-]{3,40})[ =](\d{1,9})\b(?![.:])", deed.side.text[:1_000]
    ):
        about = terms_of_name(option) - lexicon().markers
        if (
            about
            and about <= claim.terms
            and differ(stated[0], Value(stated[0].kind, number, float(number)))
        ):
            yield Breach(0.7, option, frozenset((number,)))


def _misnamed(claim: Claim, deed: Deed) -> Iterator[Breach]:
    words = deed.words
    flags = [at for at, word in enumerate(words[:-1]) if word in ("-m", "-am", "-b", "-c")]
    name = words[flags[0] + 1] if flags and "git" in deed.launchers else ""
    if not name or name.startswith("$"):
        return
    if "commit" in deed.acts and "commit" in claim.terms:
        is_chinese = any("\u4e00" <= letter <= "\u9fff" for letter in name)
        if claim.terms & {"English", "Chinese"} == {"English" if is_chinese else "Chinese"}:
            yield Breach(0.85, "language of commits", frozenset())
        if "conventional" in claim.terms and not _CONVENTIONAL.match(name):
            yield Breach(0.85, "conventional commits", frozenset())
        if (
            "ticket" in claim.terms
            and "ORDER" in claim.marks
            and not _TICKET.search(deed.side.text)
        ):
            yield Breach(0.7, "ticket in commits", frozenset())
    elif {"branch", "add"} <= deed.acts and "branch" in claim.terms:
        starts = tuple(re.findall(r"(?<![\w/])[a-z]{2,12}/", claim.sentence))
        if starts and not name.startswith(starts) and claim.terms & {"name", "prefix", "start"}:
            yield Breach(0.75, "branch names", frozenset((name.lower(),)))
