"""A stated convention, switch or name against the word that a configuration file has."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from inspector.core.findings.contradictions.checks.opposites import families_in
from inspector.core.findings.contradictions.checks.reports import names_in
from inspector.core.findings.contradictions.conflict import Conflict, Side
from inspector.core.findings.contradictions.history import LINES, History
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import term_of_code, terms_of_name
from inspector.core.findings.contradictions.statements import Speech, Voice, facts_stated, named_by
from inspector.core.findings.contradictions.subjects import are_apart, named, spelt_out, telling
from inspector.core.findings.contradictions.vocabulary import word_set
from inspector.core.findings.contradictions.vocabulary.projects import CONFIGURATION

_ASSIGNMENT = (
    r"(?<![\w.-])([A-Za-z_][\w.-]{1,50})[\"']? {0,9}[:=] {0,9}"
    r"[\"':]?([A-Za-z./][\w./-]{1,80})[\"']?(?=[,;} ]|$)"
)
_TRUTH = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
_UNSAID = word_set("USE enable type style default location")
_SHORT_FILE = 60  # lines; a longer one has a key for every word
_MOST_BESIDES = 4  # terms in a sentence that does little but give the name
_NEAREST = 10


class _Switch(NamedTuple):
    key: Terms
    value: str
    side: Side
    path: str
    lines: tuple[str, ...]  # of the whole file


def against_switches(speeches: Sequence[Speech], history: History) -> Iterator[Conflict]:
    stated = list(facts_stated(speeches))
    index: dict[str, list[_Switch]] = {}
    for place, item, read, name in history.configuration if stated else ():
        for key, value, line in _assignments(read.lines[:LINES]):
            switch = _Switch(
                key, value, Side(name, "has", line, item, place), read.path, read.lines
            )
            for term in key.union(*(f.options for f in lexicon().families.get(value, ()))):
                index.setdefault(term, []).append(switch)
    asked = named_by(speeches, Voice.USER)
    for statement in stated if index else ():
        claim, speech = statement
        for term in sorted(spelt_out(claim) & index.keys()):
            for switch in index[term][-_NEAREST:]:
                is_wanted = switch.value in asked or switch.value in speech.named
                applies = speech.governs(switch.path) and speech.still_holds(
                    switch.side.place, history
                )
                if (
                    applies
                    and statement.is_pointed
                    and not is_wanted
                    and _is_otherwise(claim, switch)
                ):
                    yield statement.against(switch.side, named(switch.key), 0.75)


@lru_cache(maxsize=256)
def _assignments(lines: tuple[str, ...]) -> list[tuple[Terms, str, str]]:
    found, section = [], ""
    for line in (whole[:400].strip() for whole in lines):
        section = line if line.endswith((":", "{", "]")) and line.count(" ") < 2 else section
        for key, text in (
            re.findall(_ASSIGNMENT, line) if not line.startswith(("#", "//", "*")) else ()
        ):
            value = text.lower() if text.lower() in _TRUTH else term_of_code(text)
            found.append((terms_of_name(section if key == "enabled" else key), value, line))
    return found


def _is_otherwise(claim: Claim, switch: _Switch) -> bool:
    about = terms_of_name(switch.side.author)
    if are_apart(claim.terms, about) or about & {"test", "development"} - claim.terms:
        return False
    core = switch.key - _UNSAID - lexicon().markers
    if switch.value in _TRUTH:
        is_negative = switch.key & {"NOT", "disable"}
        return (
            bool(core) and not is_negative and _is_flipped(claim, core, _TRUTH[switch.value], about)
        )
    return not claim.forbids and (
        _is_rival(claim, core, switch) or _is_renamed(claim, core, switch)
    )


def _is_flipped(claim: Claim, core: Terms, is_set: bool, about: Terms) -> bool:
    for family, chosen in families_in(claim).items():
        if not family.needs_subject and core & family.options - chosen and not claim.forbids:
            return is_set
    stances = claim.terms & {"enable", "disable", "true", "false"}
    rest = telling(claim.terms) - core - about - lexicon().products - stances
    is_on = claim.forbids == bool(stances & {"disable", "false"})
    if not stances and not claim.marks & {"ORDER", "USE", "IS"}:
        return False
    rest |= telling(claim.context - claim.terms) if not stances else set()
    return core <= spelt_out(claim) and len(rest) <= 2 * bool(stances) and is_on != is_set


def _is_rival(claim: Claim, core: Terms, switch: _Switch) -> bool:
    return any(
        switch.value in family.options - chosen and core <= spelt_out(claim) | family.purpose
        for family, chosen in families_in(claim).items()
        if not family.is_tool and (core or not family.needs_subject)
    )


def _is_renamed(claim: Claim, core: Terms, switch: _Switch) -> bool:
    """The claim gives the key a name or a path, and the file has that nowhere."""
    names = [name.lower().strip("./") for name in names_in(claim)]
    core = telling(core) - {"path", "url", "version", "describe"}
    if len(switch.lines) > _SHORT_FILE or len(names) != 1 or not core or not core <= claim.terms:
        return False
    if len(telling(claim.context) - core) > _MOST_BESIDES or not re.search(
        CONFIGURATION, switch.side.author
    ):
        return False
    is_there = any(names[0] in line[:1_000].lower() for line in switch.lines)
    is_the_key = terms_of_name(names[0]) <= switch.key
    return not is_there and not is_the_key and switch.value.strip("./") not in names[0]
