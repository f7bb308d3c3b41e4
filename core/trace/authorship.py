"""Whether a summary puts words into the user's mouth."""

import re
from collections.abc import Iterator, Sequence

from inspector.core import language
from inspector.core.facts import UserWords
from inspector.core.history.chronicle import Chronicle
from inspector.core.model import Context, Kind, facts_of
from inspector.core.session import Session
from inspector.core.trace.hits import Hit, Verdict
from inspector.core.trace.matching import Matcher

_ATTRIBUTION = re.compile(
    r"\buser(?:['’]s)?\b[\w\s,*]{0,30}?(?:ask|said|says|request|want|instruct|told|specif|prefer"
    r"|insist|stat|requir|approv|confirm|decid|agree|authori|message|feedback|direct)"
    r"|\b(?:by|from|per) the user|^\W{0,20}user\W{0,20}:|primary request"
    r"|用户.{0,6}(?:要求|说|希望|指示|请求|确认|同意|提出|消息)",
    re.I | re.M,
)
_HEADING = re.compile(r"^(?:#+ |\d+\. |\*\*|<\w+>).*|^\S.*[:：]\W*$", re.M)
_AGREES = re.compile(r"\W*(?:yes|yep|yeah|ok|okay|sure|go ahead|do it|y)\b|\W*(?:可以|好|行)", re.I)
_OWN_SHARE = 0.5  # of a request's words, in one prompt, for the user to have made it
_FEWEST_TERMS = 3


def invented(
    copies: Sequence[Hit], matcher: Matcher, session: Session, chronicle: Chronicle, now: Context
) -> Hit | None:
    """Only where the prompts before the summary are in the file, and in the same script."""
    suspects = [hit for hit in copies if hit.fate is Verdict.PRESENT and _is_attributed(hit)]
    is_typed = any(hit.item and hit.item.kind is Kind.PROMPT for hit in copies)
    if not suspects or is_typed or len(matcher.terms) < _FEWEST_TERMS:
        return None
    scripts = set()
    for era in chronicle.eras:
        context = session.context_until(era.end.moment) if era.end else now
        if era.number == 0 and any(item.kind is Kind.SUMMARY for item in context.items):
            return None
        for proposal, words in _users_words(context):
            said = language.terms(f"{proposal[-4_000:]} {words[:20_000]}")
            if language.share_found(matcher.terms, set(said)) >= _OWN_SHARE:
                return None
            scripts.add(language.is_latin(words[:2_000]))
    return next((hit for hit in suspects if language.is_latin(hit.match.copy) in scripts), None)


def _is_attributed(hit: Hit) -> bool:
    """By the sentence that holds the copy, or the heading above it."""
    if not hit.item or hit.item.kind is not Kind.SUMMARY:
        return False
    heading = _HEADING.findall(hit.item.text[: hit.match.start])[-1:]
    return any(map(_ATTRIBUTION.search, (hit.match.sentences, *heading)))


def _users_words(context: Context) -> Iterator[tuple[str, str]]:
    """Each with the text before it, if it says yes to that."""
    for place, item in enumerate(context.items):
        for _, words in facts_of([item], UserWords):
            yield context.items[place - 1].text if _AGREES.match(words.text) else "", words.text
