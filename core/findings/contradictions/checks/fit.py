"""How sure it is that a setting is the one whose value a claim gives."""

from typing import NamedTuple

from inspector.core.findings.contradictions.checks.opposites import subject_of
from inspector.core.findings.contradictions.checks.settings import Setting
from inspector.core.findings.contradictions.checks.signs import MANIFESTS
from inspector.core.findings.contradictions.conflict import UNDECIDED, Side
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.values import NAMED, Value
from inspector.core.findings.contradictions.language.words import terms_of_name
from inspector.core.findings.contradictions.subjects import (
    are_apart,
    entailed,
    nouns,
    reach,
)
from inspector.core.findings.contradictions.vocabulary import settings, word_set

# The units that a number without one may be in.
SCALES = {
    "duration": (1, 0.001, 60, 3_600, 86_400),
    "size": (1, 1_024, 1_048_576),
    "percent": (1, 100),
}
_UNSAID = word_set(settings.UNSAID)
_ENVIRONMENTS = word_set("test staging development production ci")
_USUAL = word_set("development log add read endpoint")  # in a command, these name no other service
_SERVERS = {"database", "cache server", "message broker", "search engine"}
_IN_PASSING = word_set("store log cache send endpoint database")


class Shown(NamedTuple):
    setting: Setting
    source: Terms  # of the file's name or the command
    side: Side
    path: str = ""  # empty for a command's output


def fit(claim: Claim, value: Value, shown: Shown) -> float:
    setting, other = shown.setting, shown.setting.value
    is_bare = other.kind == "count" and value.kind in SCALES
    if (value.kind, value.product) != (other.kind, other.product) and not is_bare:
        return 0
    if value.kind == "branch":
        return _of_branch(claim, value, setting)
    place = setting.key | setting.within | shown.source
    is_trial = (place if shown.path else setting.within) & {"test", "staging"} - setting.key
    if are_apart(claim.terms, place) or are_apart(claim.terms, setting.key):
        return 0
    if is_trial and _ENVIRONMENTS.isdisjoint(reach(claim)):
        return 0
    if value.product:
        families = {family.name for family in lexicon().families.get(value.product, ())}
        if families & _SERVERS and shown.side.author in MANIFESTS:
            return 0  # a manifest has the version of the client library
        return 0.9 if shown.path else 0.75
    subject = subject_of(claim, value) - {"upgrade", "edit"}
    key = setting.key - lexicon().markers - _UNSAID - {value.kind}
    unexplained = frozenset(t for t in nouns(subject) - place if not terms_of_name(t) <= place)
    if value.kind in ("port", "region"):
        return _of_address(claim, key, unexplained, shown)
    if (subject - place) & lexicon().scoping - lexicon().languages - _IN_PASSING:
        return UNDECIDED * bool(key & claim.terms)
    if value.kind in ("path", "variable") and not (
        (nouns(key) - {"key"} and len(unexplained) < 2) or "log" in key
    ):
        return UNDECIDED * bool(key & claim.terms)
    if key.isdisjoint(entailed(claim)):
        return _without_key(claim, value, key, subject, shown)
    return _by_key(claim, key, unexplained, bool(subject & place - key), shown) - 0.1 * (
        value.kind in NAMED and len(key) > 1
    )


def _of_branch(claim: Claim, value: Value, setting: Setting) -> float:
    is_default = bool(claim.terms & {"default", "base", "trunk"} - value.spelt)
    if "default" in setting.key:
        return 0.85 * is_default
    is_on = "NOW" in claim.marks or any(word.raw.lower() in ("on", "在") for word in claim.words)
    is_current = is_on and not claim.terms & {"merge", "pr", "rebase", "push"}
    return 0.8 * bool(is_current and not is_default and "ORDER" not in claim.marks)


def _of_address(claim: Claim, key: Terms, unexplained: Terms, shown: Shown) -> float:
    """A project has several ports, and each must be matched to its service."""
    others = lexicon().scoping - lexicon().languages - reach(claim)
    service = shown.setting.within & others
    if not shown.path and shown.setting.value.kind == "port" and shown.source & others - _USUAL:
        return UNDECIDED
    if key - reach(claim) - {"development"} or (unexplained and (service or not shown.path)):
        return UNDECIDED
    return 0.65 if unexplained else 0.85


def _without_key(claim: Claim, value: Value, key: Terms, subject: Terms, shown: Shown) -> float:
    """The key says nothing (`version`, `minimum`), so its place or its kind has to tell."""
    setting = shown.setting
    is_plain = not key and (setting.key & claim.terms or setting.key <= {"LEAST", "MOST"})
    is_rare = value.kind in ("address", "time")
    is_placed = subject & (setting.key | setting.within | shown.source)
    is_projects = value.kind == "version" and not nouns(subject)
    return 0.65 * bool((is_plain or is_rare) and (is_placed or is_projects))


def _by_key(claim: Claim, key: Terms, unexplained: Terms, is_placed: bool, shown: Shown) -> float:
    unsaid = key - claim.context - entailed(claim)
    if unsaid:
        is_the_only = not unexplained and unsaid.isdisjoint(lexicon().scoping)
        return 0.65 if is_the_only or (len(key) > 2 and len(unsaid) == 1) else UNDECIDED
    if len(key) > 1 or not unexplained:
        return 0.85
    if is_placed or len(unexplained) == 1:
        return 0.7
    return 0.6 if shown.path else UNDECIDED
