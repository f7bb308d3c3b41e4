"""A sentence as terms: synonyms, inflections and both languages all become the same term."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon

_TOKEN = re.compile(
    r"`[^`]{1,120}`|\"[^\"]{1,300}\"|“[^”]{1,300}”|「[^」]{1,300}」|(?<!\w)'[^']{1,200}'(?!\w)"
    r"|(?:--?|\*\.|\*(?=_)|[.~/@]{1,3})?\w+(?:[-./:@*'’]{1,4}\w+)*(?:/\*{0,2}|\+\+|\(\))?"
    r"|->|[<>]=|(?<= )--?(?= )|"
    r"[,;:?()&|=+%，；：？（）、—–→≥≤✅✓✔]|[^\x00-\u33ff\ua000-\U0010ffff]+",
    re.A,
)
_QUANTITY = re.compile(r"v?(\d[\d.]*?)(?:\.x)?-?([a-z]*)")
_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+(?:\d{1,2}[a-z]\b)?")
_NOUN_FOLLOWS = re.compile(r":| (?:\d|files|code|version|is |services?|packages|modules|tests)")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
_CONTRACTIONS = {"m": "am", "ve": "have", "ll": "will", "re": "are", "d": "would"}
_IRREGULAR = {"can't": "cannot", "won't": "will not", "let's": "let us", "dont": "do not"}
_ENDINGS = {
    "ies": ("y",),
    "ied": ("y",),
    "s": ("",),
    "es": ("",),
    "ed": ("e", ""),
    "ing": ("e", ""),
}
_NUMERALS = "零一二三四五六七八九"
_COUNTED = (
    "点",
    "次",
    "秒",
    "分钟",
    "小时",
    "天",
    "周",
    "位",
    "条",
    "个空格",
    "个小时",
    "个月",
    "个字",
    "年",
)
_LONGEST_PHRASE = 4
_LONGEST_CHINESE_WORD = 6


class Word(NamedTuple):
    term: str
    raw: str
    code: str = ""  # the code span that it is part of


def words_in(sentence: str) -> list[Word]:
    sentence = _THOUSANDS.sub("", sentence) if "," in sentence else sentence
    words: list[Word] = []
    plain: list[str] = []
    for token in _TOKEN.findall(sentence):
        if token[0] in "`\"“「'":
            words += _looked_up(plain, sentence)
            words += _of_quotation(token)
            plain = []
        else:
            plain += _pieces(token)
    return words + _looked_up(plain, sentence)


@lru_cache(maxsize=8192)
def terms_of_name(name: str) -> Terms:
    """The terms in an identifier or a path: `accessTokenTtl` is about the same as its prose."""
    parts = [part.lower() for part in _PARTS.findall(name[:200])]
    return frozenset(word.term for word in _looked_up(parts, ""))


@lru_cache(maxsize=8192)
def term_of_code(token: str) -> str:
    """In code a word is a name, never grammar."""
    known, lower = lexicon(), token.lower()
    meaning = _meaning(lower)
    is_content = len(meaning) == 1 and meaning[0] not in known.markers
    return known.ambiguous.get(lower) or (meaning[0] if is_content else lower)


def is_literal(raw: str) -> bool:
    """Whether a word is a path, an option or an identifier rather than prose."""
    return raw.isascii() and not raw[0].isdigit() and not raw.replace("-", "").isalpha()


def _of_quotation(token: str) -> list[Word]:
    inner = token[1:-1].strip()
    if token[0] != "`" and (" " in inner or not inner.isascii()):
        return [Word(f'"{inner.lower()}"', token)]  # one opaque term, whatever it says
    parts = [piece for part in inner.split() for piece in _number_and_unit(part) or (part,)]
    return [
        Word(term_of_code(part.removesuffix("()").rstrip("/") or part), part, inner)
        for part in parts
    ]


def _number_and_unit(token: str) -> tuple[str, ...]:
    found = (
        _QUANTITY.fullmatch(token.lower())
        if token[1:].strip("123456789") or token[:1] != "v"
        else None
    )
    return tuple(filter(None, found.groups())) if found else ()


@lru_cache(maxsize=16384)
def _pieces(token: str) -> tuple[str, ...]:
    lower = token.lower().replace("’", "'")
    if "\u33ff" < token[0] < "\ua000":
        return tuple(_segmented(token))
    if lower in _IRREGULAR:
        return tuple(_IRREGULAR[lower].split())
    if "'" in lower and "-" in lower:
        return tuple(piece for part in token.split("-") if part for piece in _pieces(part))
    if lower.endswith("n't"):
        return token[:-3], "not"
    if "'" in lower:
        word, _, ending = lower.partition("'")
        return (word, _CONTRACTIONS[ending]) if ending in _CONTRACTIONS else (token[: len(word)],)
    if lower in lexicon().meanings:
        return (token,)
    if lower[1:3] == "e-" and lower[0].isdigit() and lower[3:] in tuple("123456"):
        return (f"{float(lower):f}".rstrip("0"),)
    parts = token.split("-")
    if all(map(str.isalpha, parts)):
        return tuple(parts)
    return _number_and_unit(token) or (token,)


def _segmented(text: str) -> Iterator[str]:
    """The cut into the fewest words. What is not known is taken in pairs, as most words are."""
    meanings, end = lexicon().meanings, len(text)
    best: list[tuple[float, int, str]] = [(0, 0, "")] * (
        end + 1
    )  # cost from here, minus size, word
    for at in range(end - 1, -1, -1):
        number, digits = _numeral(text, at)
        choices = [(0.5, digits, number)] if digits else [(1.9, 1, "")]
        for size in range(1, min(_LONGEST_CHINESE_WORD, end - at) + 1):
            if (word := text[at : at + size]) in meanings:
                choices.append((1, size, word))
            elif size == 2 and word[0] not in meanings and word[1] not in meanings:
                choices.append((3, size, word))
        best[at] = min((cost + best[at + size][0], -size, word) for cost, size, word in choices)
    at = 0
    while at < end:
        _, size, word = best[at]
        if word:
            yield word
        at -= size


def _numeral(text: str, at: int) -> tuple[str, int]:
    """A number up to 99 before its unit, as digits, and how many characters it takes."""
    rest = text[at : at + 3]
    size = len(rest) - len(rest.lstrip(_NUMERALS + "两十"))
    if (
        not size
        or not text.startswith(_COUNTED, at + size)
        or text[at - 1 : at] in tuple("每第上下")
    ):
        return "", 0
    tens, ten, ones = rest[:size].replace("两", "二").rpartition("十")
    value = _NUMERALS.find(ones[:1]) + (10 * _NUMERALS.find(tens[:1] or "一") if ten else 0)
    return str(value), size


def _looked_up(tokens: list[str], sentence: str) -> list[Word]:
    known = lexicon()
    lowered = [token.lower() for token in tokens]
    words: list[Word] = []
    at = 0
    while at < len(tokens):
        raw, lower = tokens[at], lowered[at]
        size, meaning = 1, _meaning(lower)
        if starts := _phrase_starts(lower):
            size, meaning = _phrase(starts, lowered[at + 1 : at + _LONGEST_PHRASE]) or (1, meaning)
            raw = " ".join(tokens[at : at + size])
        if size == 1 and lower in known.ambiguous and _is_name(raw, words, sentence):
            meaning = (known.ambiguous[lower],)
        for term in meaning:
            words.append(Word(term, raw))  # noqa: PERF401 (a loop is faster for one term)
        at += size
    return words


def _is_name(raw: str, before: list[Word], sentence: str) -> bool:
    if not sentence.isascii() and any("\u4e00" <= letter <= "\u9fff" for letter in sentence):
        return True
    if raw[0].isupper():
        is_opening = sentence.startswith(raw) and raw.lower() in lexicon().meanings
        return not is_opening or bool(_NOUN_FOLLOWS.match(sentence, len(raw)))
    return bool(before) and before[-1].term in ("USE", "INSTEAD") and raw not in ("just", "less")


def _phrase(starts: tuple[str, ...], rest: list[str]) -> tuple[int, tuple[str, ...]] | None:
    meanings = lexicon().meanings
    for size in range(len(rest), 0, -1):
        middle = "-".join(["", *rest[: size - 1], ""])
        for start in starts:
            for last in _forms(rest[size - 1]):
                if (meaning := meanings.get(start + middle + last)) is not None:
                    return size + 1, meaning
    return None


@lru_cache(maxsize=16384)
def _phrase_starts(word: str) -> tuple[str, ...]:
    return tuple(form for form in _forms(word) if form in lexicon().phrase_starts)


@lru_cache(maxsize=16384)
def _forms(word: str) -> tuple[str, ...]:
    """The word, then each base that it could be an inflection of."""
    forms = [word]
    if len(word) > 3 and word[-1] in "sdg" and not word.endswith("ss"):
        for ending, bases in _ENDINGS.items():
            if word.endswith(ending) and len(stem := word[: -len(ending)]) > 1:
                forms += [stem + base for base in bases if len(stem + base) > 2]
                if stem[-1] == stem[-2] and stem[-1] not in "ls" and len(bases) > 1:
                    forms.append(stem[:-1])
    return tuple(forms)


@lru_cache(maxsize=16384)
def _meaning(word: str) -> tuple[str, ...]:
    meanings, forms = lexicon().meanings, _forms(word)
    for form in forms:
        if form in meanings:
            return meanings[form]
    if not word.isalpha():
        return (word.removesuffix("()").rstrip("/*") or word,)
    if (
        word.startswith("un")
        and word.endswith("ed")
        and set(_meaning(word[2:])[:1]) & lexicon().verbs - {"store"}
    ):
        return "NOT", *_meaning(word[2:])
    stem = word[:-3] + "y" if word.endswith(("ies", "ied")) else min(forms, key=len)
    return (stem.removesuffix("e") if len(stem) > 3 else stem,)
