"""A stated convention or switch against the word or the boolean that a configuration file has."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from inspector.core.findings.contradictions.checks.opposites import families_in
from inspector.core.findings.contradictions.checks.stack import configuration_read, states_a_fact
from inspector.core.findings.contradictions.conflict import Conflict, Side, Topic
from inspector.core.findings.contradictions.history import History
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import term_of_code, terms_of_name
from inspector.core.findings.contradictions.statements import Speech, Voice, statements_of
from inspector.core.findings.contradictions.subjects import are_apart, named, spelt_out, telling
from inspector.core.findings.contradictions.vocabulary import word_set

_WORD_SETTING = r"(?<![\w.-])([A-Za-z_][\w.-]{1,50})[\"']? {0,9}[:=] {0,9}[\"':]?([A-Za-z][\w/-]{1,30})[\"']?(?=[,;} ]|$)"
_TRUTH = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
_UNSAID = word_set("USE enable type style default")
_LINES = 200


def against_switches(speeches: Sequence[Speech], history: History) -> Iterator[Conflict]:
    stated = [s for s in statements_of(speeches, Voice.MEMORY, Voice.SUMMARY) if states_a_fact(s)]
    index: dict[str, list[tuple[Terms, str, str, Side]]] = {}
    for place, item, fact, name in configuration_read(history) if stated else ():
        for key, value, line in _word_settings(fact.lines[:_LINES]):
            family = [rival for f in lexicon().families.get(value, ()) for rival in f.options]
            for term in {*key, *family}:
                index.setdefault(term, []).append((key, value, fact.path, Side(name, "has", line, item, place)))
    asked = frozenset().union(*(speech.named for speech in speeches if speech.voice is Voice.USER))
    for statement in stated if index else ():
        claim, speech = statement
        near = [entry for term in sorted(claim.terms & index.keys()) for entry in index[term][-10:]]
        for key, value, path, side in near:
            about = terms_of_name(side.author) - {"config"}
            is_elsewhere = are_apart(claim.terms, about) or about & {"test", "development"} - claim.terms
            is_outdated = not speech.memory and (side.place < speech.place or history.is_edited_between(speech.place, side.place))
            if is_elsewhere or is_outdated or not speech.governs(path) or value in asked | speech.named:
                continue
            if _is_otherwise(claim, key, value, about):
                topic = Topic.MEMORY_VS_EVIDENCE if speech.memory else Topic.SUMMARY_VS_FACT
                yield Conflict(topic, named(key), 0.75, statement.side, side, is_ordered=not speech.memory)


@lru_cache(maxsize=256)
def _word_settings(lines: tuple[str, ...]) -> list[tuple[Terms, str, str]]:
    found = []
    for whole in lines:
        line = whole[:400].strip()
        for key, text in re.findall(_WORD_SETTING, line) if not line.startswith(("#", "//")) else ():
            value = text.lower() if text.lower() in _TRUTH else term_of_code(text)
            if value in _TRUTH or value in lexicon().families:
                found.append((terms_of_name(key), value, line))
    return found


def _is_otherwise(claim: Claim, key: Terms, value: str, about: Terms) -> bool:
    known, said = lexicon(), spelt_out(claim)
    core = key - _UNSAID - known.markers
    if value in _TRUTH:
        if not core or "NOT" in key or "disable" in key:
            return False
        for family, chosen in families_in(claim).items():
            if not family.needs_subject and core & family.options - chosen and not claim.forbids:
                return _TRUTH[value]
        rest = telling(claim.terms) - core - about - known.products - {"enable", "disable"}
        is_on = claim.forbids == ("disable" in claim.terms)
        is_switch = not rest or (len(rest) == 1 and claim.terms & {"enable", "disable"})
        return bool(core <= said and is_switch and is_on != _TRUTH[value])
    return not claim.forbids and any(
        not family.is_tool
        and value in family.options - chosen
        and (core <= said | family.purpose and (core or not family.needs_subject))
        for family, chosen in families_in(claim).items()
    )
