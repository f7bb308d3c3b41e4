"""Finding secrets in a text: by the shape of a vendor's key, by their place, or by their look."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise

from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detect_secrets.plugins.base import BasePlugin, RegexBasedDetector

type Span = tuple[int, int]

# Its other rules look at a name or a whole line, which the rules by place do here.
_VENDORS = re.compile(
    "AWS|Artifactory|Discord|GitHub|GitLab|JSON Web|Mailchimp|OpenAI|PyPI|SendGrid|Slack|Square"
    "|Stripe|Telegram|Twilio"
)
_NEWER_KEYS = re.compile(
    r"\b(?:sk-|[rs]k_test_|github_pat_|AIza|ya29\.|xai-|xapp-|whsec_|(?:hf|gsk|npm)_(?=\w*\d))"
    r"[\w-]{16}"
)
_KEY_CHARACTERS = re.compile(r"[\w+/=.-]*", re.ASCII)
_LONG_WORD = re.compile(r"[!-~]{12,}")
_PIECE, _OVERLAP = 400, 200  # some vendors' rules take quadratic time

_NAME = (
    r"(?:pass(?:word|wd|phrase)|(?<![a-z])pass(?![a-z])|[_-]pwd|secret|token(?!s|iz)|credential"
    r"|(?:api|access|private|auth|account|signing|encryption|license)[ _-]?key|[_-]key(?![a-z])"
    r"|密码|密钥)"
)
_VALUE = r"""(?:"([^"]{1,300})|'([^']{1,300})|`([^`]{1,300})|([^\s"'`”]+))"""
_BY_PLACE = tuple(
    re.compile(pattern, re.I)
    for pattern in (
        rf"""{_NAME}[\w-]{{0,30}}["'\]]{{0,2}} ?(?::=|=>|[:=：]) ?{_VALUE}""",
        rf"(?<!\S)--?(?:[\w-]{{0,30}}-)?(?:pass|password|secret|token|api-?key) (?!-){_VALUE}",
        rf"(?:password|passphrase|secret|token|api key) is (?=[\"'`]|[a-z]{{0,40}}\d){_VALUE}",
        r"(?:authorization[\"']?: ?[\"']?(?:basic|bearer|token)|\bbearer(?= \S{12})) ([^\s\"']+)",
        r"cookie: ?([^\"']{1,300})",
        r"://[^\s:/@]{0,100}:([^\s/]{1,200})@",
        r"[?&](?:key|sig|signature|auth|code)=([^\s&\"']+)",
        r"(?<!\S)(?:-u|--user)[ =]?[\"']?[\w.@-]{1,100}:([^\s\"']+)",
        rf"\b(?:mysql\w{{0,5}}|mariadb|sshpass|docker login)\b[^|;&]{{0,120}}? -p ?{_VALUE}",
        r"PRIVATE KEY(?: BLOCK)?-----((?:[\w+/=:, ]|-(?!-)){1,8000})",
    )
)
_UNBROKEN = re.compile(r"[A-Za-z0-9+]{20,}"), re.compile(r"[A-Za-z0-9+/_-]{32,}")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_RANDOM = 0.28  # changes of character class: about 0.44 in a key, and under 0.2 in names


def secrets_in(line: str) -> Iterator[Span]:
    """`line` has no white space but single spaces. Spans may overlap."""
    for rule in _BY_PLACE:
        yield from (found.span(found.lastindex or 0) for found in rule.finditer(line))
    for word in _LONG_WORD.finditer(line):
        yield from ((word.start() + start, word.start() + end) for start, end in _keys_in(word[0]))


def _keys_in(word: str) -> Iterator[Span]:
    reached = 0
    for at in range(0, max(1, len(word) - _OVERLAP), _PIECE - _OVERLAP):
        for rule in _vendor_rules():
            for found in rule.finditer(word, at, at + _PIECE):
                # A rule may stop once it is sure, before the key does.
                if found.end() > reached and (rest := _KEY_CHARACTERS.match(word, found.end())):
                    reached = rest.end()
                    yield found.start(), reached
                else:
                    yield found.span()
    plain = _UUID.sub(" " * 36, word)  # sessions and their folders are named so
    for rule in _UNBROKEN:
        yield from (found.span() for found in rule.finditer(plain) if _looks_random(found[0]))


@cache
def _vendor_rules() -> list[re.Pattern[str]]:
    kinds: Mapping[str, type[BasePlugin]] = get_mapping_from_secret_type_to_class()
    detectors = (kind() for name, kind in kinds.items() if _VENDORS.match(name))
    known = (found.denylist for found in detectors if isinstance(found, RegexBasedDetector))
    return [_NEWER_KEYS, *(rule for rules in known for rule in rules)]


def _looks_random(word: str) -> bool:
    changes = sum(
        one.isdigit() != other.isdigit() or (one.islower() and other.isupper())
        for one, other in pairwise(filter(str.isalnum, word))
    )
    return changes >= _RANDOM * len(word)
