"""Sentences, instructions, and how alike two wordings are, in English and Chinese."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache

NEAR = 0.7  # the likeness from which one wording counts as a copy of another
NO = "¬"  # the term for any negation
CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
LONGEST_PROMPT = 4_000  # characters; what follows is pasted text

_MOST_PLACES = 2_000
_LONGEST_SENTENCE = 600
_SENTENCE = re.compile(
    rf"[^\s](?:[^\n.!?。！？；]|[.!?](?=[^\s\"”]))"
    rf"{{0,{_LONGEST_SENTENCE}}}[.!?。！？；]*[\"”]?"
)
_NEGATION = (
    r"\b(?:never|not|no|nor|cannot|dont|\w{2,6}n['’]t|avoid\w*|forbid\w*|prohibit\w*|untouched"
    r"|off.limits)\b|不[要得能准许可用]|禁止|严禁|切勿|(?<![特分区类级识性个])别|勿"
)
_TERM = re.compile(rf"({_NEGATION})|(\d+(?:\.\d+)*|[{CJK}]|[^\W\d_{CJK}]+)")
_FILLER = frozenset(
    re.findall(
        r"\S+",
        """a an the and or but of to in on at by for from with as is are was were be been it its
        this that these those i you we they me my your our us do does did has have had will would
        should shall must can could may please always ever every all any each also just only so
        then than there here s t ll re ve d m sure make need needs remember let
        的 了 是 在 和 与 及 把 被 都 也 就 要 请 得 着 吧 呢 啊 我 你 们 这 那 个 一 上""",
    )
)
_SYNONYMS = (
    "change edit modify touch alter",
    "remove delete erase wipe",
    "create add",
    "run execute",
    "keep preserve retain leave",
    "db database",
    "folder directory dir",
    "config configuration setting",
    "doc documentation",
    "repo repository",
    "confirm confirmation approval permission",
    "dependency dep",
    "production prod",
)
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ings?|ied|ies|ed|es|(?<!s)s|ly|e|y)$")
_STANDING = re.compile(
    r"\b(?:never|always|must|(?:don['’]?t|do not|shouldn['’]t|should not) (?!know|think|see|have"
    r"|understand|like|get|need|care|worry|remember|want to|work|seem|really|mind|even|exist)"
    r"|make sure|be sure to|remember (?:to|that)|from now on|going forward|only (?:ever|use))"
    r"|^(?:please )?(?:avoid|stop \w+ing|keep|prefer|stick|leave|no \w+ing)\b"
    r"|^(?:please )?use (?!th(?:at|is)\b|it\b|your\b|.{0,60}\b(?:to|when|if) )"
    r"|不要|不得|不准|不许|禁止|严禁|必须|务必|一律|一定要|始终|永远|记住|记得|以后|只能|只用|^别",
    re.I,
)
_DESCRIPTION = re.compile(
    r"\b(?:i|it|they|which|that|is|are|was|were|has|have|\w+s)(?:['’]\w+)? "
    r"(?:never|always|don['’]?t|do not)\b|\b(?:never|always) (?:\w+ed|\w+[^s]s|mind)\b"
    r"|\bmust (?:be (?:a|an|the|some\w*)|have)\b|[?？]$|[{}=]|\w\(",
    re.I,
)
_NAME = re.compile(r"(?<![\w./])[A-Za-z]\w{1,80}(?:[._/]\w{2,80}){1,12}", re.A)
_FENCED = re.compile(r"^ {0,8}```.*?(?:^ {0,8}```|\Z)", re.S | re.M)


def sentences(text: str) -> Iterator[re.Match[str]]:
    return _SENTENCE.finditer(text)


def prose_in(text: str) -> list[str]:
    """The sentences outside code blocks, without their bullets."""
    found = (
        match[0].replace("**", "").lstrip("-*•># ").strip()
        for match in sentences(_FENCED.sub("", text))
    )
    return [sentence for sentence in found if any(map(str.isalpha, sentence))]


def is_instruction(sentence: str) -> bool:
    """Whether it is meant to hold beyond the task in hand."""
    return bool(_STANDING.search(sentence)) and not _DESCRIPTION.search(sentence)


def instructions_in(prompt: str) -> list[str]:
    return list(filter(is_instruction, prose_in(prompt[:LONGEST_PROMPT])))


def lowered(text: str) -> str:
    """Of the same length, so that places in it are places in `text`."""
    return text.replace("İ", "i").lower()


def places(text: str, part: str) -> Iterator[int]:
    place = -1
    for _ in range(_MOST_PLACES):
        if (place := text.find(part, place + 1)) < 0:
            return
        yield place


def squeezed(text: str) -> str:
    """For comparing texts where case and spacing do not matter."""
    return "".join(text.lower().replace("**", "").split())


def is_latin(text: str) -> bool:
    """Whether most of it is. Texts in different scripts cannot be compared by their words."""
    return len(re.findall(f"[{CJK}]", text)) * 10 < len(text)


def _stem(word: str) -> str:
    stem = _ENDING.sub("", word)
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem


_SAME = {_stem(word): _stem(row.split()[0]) for row in _SYNONYMS for word in row.split()}


@lru_cache(maxsize=50_000)
def _term(word: str) -> str:
    stem = _stem(word) if word.isalpha() else word
    return _SAME.get(stem, stem)


def terms(text: str) -> list[str]:
    """The words that carry its meaning, in order. Each Chinese character is one."""
    found = _TERM.findall(text.lower())
    return [NO if negation else _term(word) for negation, word in found if word not in _FILLER]


def names_in(text: str) -> set[str]:
    """The most telling term of each file name and identifier."""
    parts = (terms(name.rpartition("/")[2]) for name in _NAME.findall(text))
    return {max(found, key=len) for found in parts if found}


def spellings(term: str) -> list[str]:
    """One of these is in any text that has the term."""
    return [stem for stem, same in _SAME.items() if same == term] or [term]


def share_found(wanted: Sequence[str], found: Set[str]) -> float:
    """Of the wanted terms, wherever they are and whatever is said of them."""
    own = set(wanted) - {NO}
    return len(own & found) / len(own) if own else 0.0


def likeness(wanted: Sequence[str], found: Sequence[str], names: Set[str] = frozenset()) -> float:
    """How well some stretch of `found` says what `wanted` does, from 0 to 1."""
    own = set(wanted) - {NO}
    if not own or (own.isdisjoint(found) and len(own) > 1):
        return 0.0
    hits = [(at, term) for at, term in enumerate(_corrected(found, own)) if term in own]
    reach, best, end = 2 * len(own) + 4, 0.0, 0
    most = len({term for _, term in hits}) / len(own)
    seen: dict[str, int] = {}  # the terms from `start` to hits[end], each with its last place
    for start, leaving in hits:
        while end < len(hits) and hits[end][0] < start + reach:
            seen[hits[end][1]] = hits[end][0]
            end += 1
        if (score := len(seen) / len(own)) > best:
            around = found[max(0, start - 2) : hits[end - 1][0] + 3]
            # Another number or name, or the opposite sense, is another statement.
            is_other = any(term[0].isdigit() or term in names for term in own - seen.keys()) or (
                _is_negative(wanted) != _is_negative(around) and (NO in wanted) != (NO in around)
            )
            if (best := max(best, score * 0.6 if is_other else score)) == most:
                break
        if seen[leaving] == start:
            del seen[leaving]
    return best


def _is_negative(said: Sequence[str]) -> bool:
    """ "Never push without asking" says the same as "ask before you push"."""
    return NO in said and not {"without", "unless", "until"}.intersection(said)


def _corrected(found: Sequence[str], own: set[str]) -> Sequence[str]:
    """With each word that is a slip of the finger from a missing term replaced by it."""
    missing = [term for term in own.difference(found) if len(term) >= 5 and term.isalpha()]
    if not missing:
        return found
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = {}
    for term in missing:
        limit = 1 if len(term) < 9 else 2
        if close := process.extractOne(term, found, scorer=OSA.distance, score_cutoff=limit):
            slips[close[0]] = term
    return [slips.get(term, term) for term in found]
