"""What a text asks for or forbids, sentence by sentence, in English and Chinese."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from inspector.core.findings.contradictions.families import NAMES, SPELLINGS, tools_used
from inspector.core.shell import invocations


class Stance(Enum):
    USE_TOOL = auto()
    AVOID_TOOL = auto()
    MENTION_TOOL = auto()  # no rule, but enough to show that the tool is at home here
    AVOID_COMMAND = auto()
    AVOID_PATH = auto()


@dataclass(frozen=True, slots=True)
class Claim:
    stance: Stance
    subject: str  # a tool's key, a command or a path
    sentence: str


_LONGEST_LINE = 2_000
_NO = (
    r"\b(?:never|don['’]?t|not|no|avoid|instead of|rather than|stop)\b"
    r"|不要|不用|不得|不准|禁止|严禁|别|勿|而不是"
)
_NEGATION = re.compile(_NO, re.I)
_RELEVANT = re.compile(rf"{_NO}|`|^#|:\s*$", re.I)
_BANNED = re.compile(
    r"\W*(?:\w+ ){0,2}?(?:is|are) (?:off.limits|banned|forbidden|prohibited|not (?:allowed|used))",
    re.I,
)
_NEGATIVE_HEADING = re.compile(
    r"\W*(?:never|don['’]?ts?|do not|avoid|forbidden|禁止)(?: do| use)?\W*$", re.I
)
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?![^`]*`(?:[^`]*`[^`]*`)*[^`]*$)|(?<=[。！？])"
)
_CLAUSE_END = re.compile(
    r"[;；，(（]| [-–—]+ |—|,? but |,(?= (?:\w+ )?(?:use|run|prefer|always|we|it|this))|: ", re.I
)
_HEDGE = re.compile(
    r"\b(?:if|when|unless|until|except|before|after|while|either|e\.g|such as|example|like"
    r"|migrat\w+|used to|previous\w*|former\w*|legacy|was|were|may|might|could|optional\w*"
    r"|support\w*|consider|said|says|forget|hesitate|only (?:in|on|for)"
    r"|without|in (?:ci|production|docker))\b"
    r"|[?？]|\b(?:in|under|inside|for) (?:the )?`?[\w.-]+/|如果|除非|例如|比如|以前|迁移|或",
    re.I,
)
_ASKS_FOR = re.compile(
    r"(?:\b(?:use[sd]?|using|prefer|stick (?:to|with))|用)\W*(?:only\W+)?$", re.I
)
_STATES = re.compile(r"(?:^|\b(?:with|via|through|by|is|run|runs)|是)[\W\d]*$", re.I)
_NOT_THE_TOOL = re.compile(
    r"\W* (?:packages?|registry|modules?|publish\w*|scripts?|or|-g|\w+ -g)\b", re.I
)
_ONLY_A_VERB = re.compile(
    r"(?:\W|\b(?:ever|to|use|using|run|running|call|with|via|bare|plain|or|nor|and|no)\b|使用|用|运行|执行)*",
    re.I,
)
_CODE = re.compile(r"`([^`]{1,120})`")
_CHANGES = re.compile(
    r"\W*(?:ever |manually |directly )?(?:edit|modify|touch|change|修改|改动?|动)\W*"
    r"(?:the file |anything in |files in )?`?([\w@-]*[./][\w./@*-]*[\w/*])",
    re.I | re.A,
)
_GIT_VERB = re.compile(
    r"\b(?:never|don['’]?t|do not) (commit|push)(?: anything| yet)?"
    r"(?:[.!]?$| unless| until| without)",
    re.I,
)


@lru_cache(maxsize=1024)
def claims_in(text: str, is_memory: bool) -> tuple[Claim, ...]:
    """Memory states facts about the project; from a user, only a request is a rule."""
    claims: list[Claim] = []
    fenced = negative_list = False
    for whole_line in text.split("\n"):
        line = whole_line[:_LONGEST_LINE].strip()
        if line.startswith(("```", "~~~")):
            fenced = not fenced
        elif fenced or line.startswith((">", "|")):
            claims += (
                Claim(Stance.MENTION_TOOL, _key(name), line) for name in NAMES.finditer(line)
            )
        elif _NEGATIVE_HEADING.match(line):
            negative_list = True
        elif line:
            negative_list &= line.startswith(("-", "*", "+")) or line[0].isdigit()
            if _RELEVANT.search(line) or NAMES.search(line):
                for sentence in _SENTENCE_END.split(line):
                    claims += _of_sentence(sentence.lstrip("-*+# "), is_memory, negative_list)
    return tuple(claims)


def _of_sentence(sentence: str, is_memory: bool, negative: bool) -> Iterator[Claim]:
    hedged = _HEDGE.search(_CODE.sub(lambda code: code[0] if "/" in code[0] else "`", sentence))
    if verb := _GIT_VERB.search(sentence):
        yield Claim(Stance.AVOID_COMMAND, f"git {verb[1].lower()}", sentence)
    for number, clause in enumerate(_CLAUSE_END.split(sentence)):
        clause = f"never {clause}" if negative and not number else clause
        stances = [(_stance(clause, name, is_memory), name) for name in NAMES.finditer(clause)]
        for stance, name in stances:
            yield Claim(Stance.MENTION_TOOL if hedged else stance, _key(name), sentence)
        if not hedged and (negation := _NEGATION.search(clause)):
            yield from _forbidden(clause[negation.end() :], sentence)


def _stance(clause: str, name: re.Match[str], is_memory: bool) -> Stance:
    before, after = clause[: name.start()], clause[name.end() :]
    command = (name[0] + after.partition("`")[0]) if before.count("`") % 2 else name[0]
    if negations := list(_NEGATION.finditer(before)):
        between = NAMES.sub("", _CODE.sub("", before[negations[-1].end() :]))
        # "Never run `npm publish`" forbids that command, and not the tool.
        is_whole_tool = " " not in command and re.match(
            r"\W*(?:$|or\b|nor\b|here|in |directly|for |at all|anymore|[^\x00-\x7f])|[,/]",
            after,
            re.I,
        )
        return (
            Stance.AVOID_TOOL
            if is_whole_tool and _ONLY_A_VERB.fullmatch(between)
            else Stance.MENTION_TOOL
        )
    if _BANNED.match(after):
        return Stance.AVOID_TOOL
    if _NOT_THE_TOOL.match(after) or (
        _NEGATION.search(after[:20].partition(",")[0])
        and re.match(r"\W*(?:is|does|will|can)", after)
    ):
        return Stance.MENTION_TOOL
    if " " in command and not any(map(tools_used, invocations(command))):
        return Stance.MENTION_TOOL
    is_rule = _ASKS_FOR.search(before) or (is_memory and _STATES.search(before))
    return Stance.USE_TOOL if is_rule else Stance.MENTION_TOOL


def _forbidden(rest: str, sentence: str) -> Iterator[Claim]:
    """`rest` is what follows a negation."""
    if path := _CHANGES.match(rest):
        yield Claim(Stance.AVOID_PATH, path[1], sentence)
        return
    position = 0
    for code in _CODE.finditer(rest):
        if not _ONLY_A_VERB.fullmatch(rest[position : code.start()]):
            return
        position = code.end()
        # "for tests" and the like make it a rule for some uses only.
        if code[1].lower() not in SPELLINGS and not re.match(
            r" (?:for|to|on|in|with) ", rest[position:]
        ):
            yield Claim(Stance.AVOID_COMMAND, code[1], sentence)


def _key(name: re.Match[str]) -> str:
    return SPELLINGS[name[0].lower()]
