"""Something is said to be gone and a command finds it, or to be there and a command does not."""

from collections.abc import Iterator
from itertools import pairwise

from inspector.core.findings.contradictions.checks.looks import Look, Refutation, counted_in
from inspector.core.findings.contradictions.checks.reports import is_done, names_in
from inspector.core.findings.contradictions.history import PROSE, changes_things
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.words import terms_of_name
from inspector.core.findings.contradictions.subjects import (
    nouns,
    spelt_out,
    words_before_replacement,
)
from inspector.core.findings.contradictions.vocabulary import rows, states, word_set

_UNWANTED = word_set("warning skip error fail remove vulnerability conflict")
_MAKING = word_set("add install generate store enable register apply push deploy stash")
_NONE = ("no", "none", "nothing", "anything", "any", "no more", "没有", "不再")
_LISTINGS = dict(rows(states.LISTINGS))


def presence_against(claim: Claim, look: Look) -> Iterator[Refutation]:
    is_total = "WITHOUT" in claim.marks or any(word.raw.lower() in _NONE for word in claim.words)
    if claim.forbids:
        if is_total and "new" not in claim.terms:
            yield from _counted(claim, look)
            yield from _found(claim, look)
    elif is_done(claim, word_set("remove")):
        yield from _found(claim, look)
        yield from _still_listed(claim, look)
        yield from _tallied(look) if claim.marks & {"ALL", "ALWAYS"} else ()
    elif "CHANGE" in claim.marks:
        yield from _found(claim, look) if claim.marks & {"ALL", "ALWAYS"} else ()
    elif "ONLY" in claim.marks and "edit" in claim.terms:
        yield from _changed_besides(claim, look)
    elif is_done(claim, _MAKING | {"edit"}) and "|" not in look.command:
        yield from _not_found(claim, look)
        yield from _not_listed(claim, look) if is_done(claim, _MAKING) else ()


def _counted(claim: Claim, look: Look) -> Iterator[Refutation]:
    for line in look.lines if look.is_named or len(nouns(claim.terms) - _UNWANTED) <= 1 else ():
        if found := claim.terms & _UNWANTED & counted_in(line):
            yield min(found), line
    yield from _tallied(look)


def _tallied(look: Look) -> Iterator[Refutation]:
    if look.is_named and look.tally and look.tally != "0":
        yield "count", look.tally


def _found(claim: Claim, look: Look) -> Iterator[Refutation]:
    """A search has a hit in code, in the place that the claim names."""
    gone = words_before_replacement(claim) or claim.words
    names = (word.raw.removesuffix("()") for word in gone if word.term in claim.terms)
    forms = (form for name in names for form in (name, name.removesuffix("s")) if len(form) > 2)
    sought = next((form for form in forms if form in look.arguments), "")
    places = [
        place.raw
        for link, place in pairwise(claim.words)
        if link.raw in ("in", "from", "under") and place.term in claim.terms - {"dependency"}
    ]
    for line in look.lines if sought and look.is_search else ():
        path, _, text = line.partition(":")
        is_remark = text.lstrip("0123456789: ").startswith(("#", "//")) and sought != "TODO"
        is_there = not places or "/" not in path or any(place in path for place in places)
        if sought in line and is_there and not is_remark and not path.endswith(PROSE):
            yield sought, line


def _still_listed(claim: Claim, look: Look) -> Iterator[Refutation]:
    is_listing = look.command.startswith(("ls", "git branch", "git tag"))
    for name in names_in(claim)[:1] if is_listing and not _is_a_place(claim) else ():
        forms = name, name.rstrip("/").rpartition("/")[2]
        yield from ((name, line) for line in look.lines if line.split()[-1] in forms)


def _is_a_place(claim: Claim) -> bool:
    """Whether the first name is where something went from, and not what went."""
    before, _, after = claim.sentence.partition(next(iter(names_in(claim)), " "))
    is_after_a_link = before.rstrip(" `").endswith((" from", " in", " of", " inside", "从"))
    return is_after_a_link or after.lstrip(" `").startswith(("里", "中", "的", "'s"))


def _not_found(claim: Claim, look: Look) -> Iterator[Refutation]:
    names = [name.removesuffix("()").lstrip("-") for name in names_in(claim)]
    is_sought = look.is_search and names and names[0] in look.arguments
    is_listed = "stash" in claim.terms and look.command.startswith("git stash list")
    if look.lines in ([], ["0"]) and (is_sought or is_listed):
        yield min(names, default="stash"), "".join(look.lines)


def _not_listed(claim: Claim, look: Look) -> Iterator[Refutation]:
    """The list of such things lacks it."""
    name, command = next(iter(names_in(claim)), ""), look.command.lower()
    signs = (sign for sort in claim.terms & _LISTINGS.keys() for sign in _LISTINGS[sort])
    is_listing = any(sign.replace("+", " ") in command for sign in signs)
    folder, _, file = name.rstrip("/").rpartition("/")
    if folder and command.startswith("ls") and look.command.split()[-1].rstrip("/") == folder:
        is_listing, name = True, file
    elif "." in name and claim.terms & {"index", "column"}:
        table, _, name = name.partition(".")
        is_listing &= table in look.command
    is_missing = look.lines and not any(name.lower() in line.lower() for line in look.lines)
    if is_listing and is_missing and name not in look.command and not changes_things(look.command):
        yield name, look.lines[-1]


def _changed_besides(claim: Claim, look: Look) -> Iterator[Refutation]:
    """ "I only touched X", and git lists X and more."""
    kept = nouns(spelt_out(claim)) | claim.terms & {"test"}
    if look.command.startswith(("git diff --", "git status -", "git show --")):
        files = [line for line in look.lines if any("." in word for word in line.split()[:2])]
        besides = [line for line in files if kept.isdisjoint(terms_of_name(line))]
        if besides and besides != files:
            yield "changed files", besides[0]
