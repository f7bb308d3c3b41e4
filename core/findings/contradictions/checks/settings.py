"""The values that configuration files and command output show."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from inspector.core.findings.contradictions.history import LINES
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.values import Value, shaped
from inspector.core.findings.contradictions.language.words import term_of_code, terms_of_name
from inspector.core.findings.contradictions.vocabulary import rows, settings

_ASSIGNMENT = (
    r"(?<![\w.-])([A-Za-z_][\w.-]{0,60})[\"']?(?:: ?\w{1,9} ?=| {0,9}[:=(]>?|>"
    r"|(?<!import)(?<!from) (?=[\d'\"]\S*$))"
    r" {0,20}[\"'\[]{0,2}([^\s\"',;()<\]{}][^\s\"',;()<\]]{0,120}"
    r"(?: \* \d{1,9}){0,3}|>=?[\d. ]{1,9})"
)
_SECTION = r"\[+([\w.-]{1,80})\]+$|[\"']?([\w.-]{1,60})[\"']? ?(?::|:? ?\{)$"
_AMOUNT = r"(\d[\d_]{0,14}(?:\.\d{1,6})?)\.?([A-Za-z%]{0,12})((?: \* \d+)*)"
_VERSION = r"(>=?|[\^~]>?=?|==|v)? ?(\d{1,4}(?:\.\d{1,4}){0,2})"
_PRODUCT = (
    r"(?<![\w.-])([A-Za-z][\w.+-]{0,40}?)(?:[ _.-]?[Vv]ersion)?[\"']?[ :=@,(>]{1,4}[\"']?(?:go)?"
    r"((?:>=?|[\^~]>?=?|==|v)? ?\d{1,4}(?:\.\d{1,4}){0,2})(?![\d%:])"
)
_LISTENING = r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\]|on |port |\"(?=:)):?(\d{4,5})\b"
_VARIABLE = r"(?i:env)\w{0,5}(?:::var|\.get|\.fetch)?[.(\[][\"']?([A-Z][A-Z\d_]{3,60})"
_DIGIT_OR_NAME = r"[\d/]|[A-Z]_[A-Z]|\.(?:com|io|net)"
_VERSION_KEYS = list(rows(settings.VERSION_KEYS))


class Setting(NamedTuple):
    key: Terms
    within: Terms  # its sections
    value: Value
    line: str


@lru_cache(maxsize=512)
def settings_in(source: str, lines: tuple[str, ...]) -> tuple[Setting, ...]:
    """`source` is the file's name, or the command that printed the lines."""
    found = list(_ready_counts(lines[:LINES]))
    sections: list[tuple[int, Terms]] = []
    for whole in lines[:LINES]:
        line = whole[:400].strip()
        if not line or line.startswith(("#", "//", "*")):
            continue
        depth = len(whole) - len(whole.lstrip())
        if section := re.match(_SECTION, line):
            depth = -1 if section[1] else depth
            sections = [outer for outer in sections if outer[0] < depth]
            sections.append((depth, terms_of_name(section[1] or section[2])))
        elif re.search(_DIGIT_OR_NAME, line):
            within = frozenset().union(*(terms for level, terms in sections if level < depth))
            pairs = list(_in_line(line, source))
            within |= terms_of_name(line) if len(pairs) == 1 else frozenset()
            found += (Setting(key, within, value, line) for key, value in pairs)
    return tuple(found)


def _ready_counts(lines: tuple[str, ...]) -> Iterator[Setting]:
    """The replicas in a table of Kubernetes deployments."""
    if lines and lines[0].split()[:3] == ["NAME", "READY", "UP-TO-DATE"]:
        for line in lines[1:]:
            if row := re.match(r"(\S{1,80}) +\d+/(\d{1,6}) ", line):
                value = Value("count", row[2], float(row[2]))
                yield Setting(frozenset(("replica",)), terms_of_name(row[1]), value, line)


def _in_line(line: str, source: str) -> Iterator[tuple[Terms, Value]]:
    line = re.sub(r" --([a-z-]{3,30})[ =](?=\d)", r" \1=", line)
    versions = list(_versions(line, source))
    yield from ((frozenset(), version) for version in versions)
    for key, text in () if versions else re.findall(_ASSIGNMENT, line):
        if value := _value(key, text):
            yield terms_of_name(key), value
    if port := re.search(_LISTENING, line):
        yield terms_of_name(line[: port.start()]) & lexicon().scoping, _port(port[1])
    elif mapping := re.fullmatch(r"- [\"']?(\d{2,5}):(\d{2,5})[\"']?", line):
        yield from ((frozenset(), _port(number)) for number in mapping.groups())
    if schedule := re.search(r"(?:^|[\"'])(\d\d?) (\d\d?) \* \* \*", line):
        yield frozenset(), Value("time", f"{int(schedule[2])}:{int(schedule[1]):02}")
    for name in re.findall(_VARIABLE, line):
        yield terms_of_name(name), Value("variable", name)


def _port(number: str) -> Value:
    return Value("port", number, float(number))


def _versions(line: str, source: str) -> Iterator[Value]:
    products = lexicon().products
    for product, signs in _VERSION_KEYS:
        for sign in signs:
            at = line.find(sign)
            if at >= 0 and (found := re.search(_VERSION, line[at + len(sign) :].replace("_", "."))):
                yield _version(product, found)
                return
    for name, text in re.findall(_PRODUCT, line):
        product = term_of_code(name.rpartition("-")[2] if "temurin" in name else name)
        if product in products and (found := re.match(_VERSION, text)):
            yield _version(product, found)
    if (found := re.fullmatch(_VERSION, line.removeprefix("Version: "))) and (
        owner := _product_of(source)
    ):
        yield _version(owner, found)


def _product_of(source: str) -> str | None:
    """Whose version a bare number is: `.nvmrc`, `.ruby-version`, `node --version`."""
    name = posixpath.basename(source).replace("nvmrc", "node version").replace(" -v", " version")
    terms = terms_of_name(name)
    return min(terms & lexicon().products, default=None) if terms & {"version", "show"} else None


def _version(product: str, found: re.Match[str]) -> Value:
    sign, text = found[1] or "", found[2]
    if sign == "^" and product != "Python":
        text = text.partition(".")[0]
    is_floor = sign.startswith(">") or (sign == "^" and product == "Python")
    return Value("version", text, bound="LEAST" * is_floor, product=product)


def _value(key: str, text: str) -> Value | None:
    terms, units = terms_of_name(key), lexicon().units
    if "version" in terms and (found := re.match(_VERSION, text)):
        return _version("", found)
    amount = re.fullmatch(_AMOUNT, text)
    if not amount:
        return shaped(text)
    number = float(amount[1].replace("_", ""))
    for factor in amount[3].split(" * ")[1:]:
        number *= int(factor)
    last = re.split(r"[_.-]|(?<=[a-z])(?=[A-Z])", key)[-1].lower()
    is_size = "size" in terms and len(amount[2]) == 1  # there, "m" is no minute
    if unit := units.get(amount[2].lower() + "b" * is_size or (last if last != "min" else "")):
        return Value(unit[0], text, number * unit[1])
    return None if amount[2] else Value("port" if "port" in terms else "count", text, number)
