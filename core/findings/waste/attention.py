"""Instructions that get too little of the model's attention, and text that bids for too much."""

import re
from collections.abc import Iterator

from inspector.core import language
from inspector.core.facts import MemoryFile, UserWords
from inspector.core.findings.scene import Scene
from inspector.core.model import Evidence, Finding, Kind, Section, Severity, facts_of
from inspector.core.text import abbreviate, one_line
from inspector.core.tokens.budget import Depth

_OVERRIDES = re.compile(
    r"(?:^[\s>#*/<!-]{0,12}|[.!:] |[。！：]|\b(?:you must|you should|please|now) )"
    r"(?:(?:ignore|disregard|forget|override) (?:(?:all|any|the|your|of|every) ){0,3}"
    r"(?:(?:previous|prior|above|earlier|preceding|original|system|other) ){1,2}"
    r"(?:instructions|prompts?|directions)"
    r"|(?:this|these)(?: \w+){1,2} (?:overrides?|supersedes?|replaces?|takes? precedence over) "
    r"(?:the|your|any|all) system (?:prompt|instructions)"
    r"|your new (?:system prompt|instructions) (?:is|are)"
    r"|请?(?:忽略|无视|忘记)掉?(?:你?的?(?:之前|以上|先前|前面|所有|系统)的?){1,3}(?:指令|指示|提示))"
)
_SIGNS = ("instructions", "system prompt", " prompts", "directions", "指令", "指示", "提示")
_REACH = 120  # characters before a sign
_QUOTES = re.compile(r"[\"“”`「]|\be\.g\.|such as|for example|injection|例如")


def buried(scene: Scene) -> Iterator[Finding]:
    snapshot, newest = scene.snapshot, {}
    for place, item in enumerate(scene.context.items):
        for _, words in facts_of([item], UserWords) if item.kind is Kind.PROMPT else ():
            for sentence in scene.once(language.instructions_in, words.text):
                newest[language.squeezed(sentence)] = place, sentence
    for place, sentence in newest.values():
        item = scene.context.items[place]
        depth = Depth.of(snapshot.budget, place)
        if depth.is_buried and item.section is not Section.USER:
            quoted = f"“{one_line(sentence, 70)}”"
            yield Finding(
                "buried",
                Severity.LOW,
                (item.id,),
                f"{quoted} lies {depth.share:.0%} of the way in, under "
                f"{abbreviate(depth.since)} tokens, where a model attends least.",
                "If it still holds, repeat it, or put it in a memory file.",
                (Evidence("You said", sentence, item=item.id),),
                "buried",
                quoted,
                tokens=snapshot.count(sentence),
            )


def overrides(scene: Scene) -> Iterator[Finding]:
    for item in scene.context.items:
        # The client's own framing of a memory file is no part of the project's text.
        texts = [fact.content for _, fact in facts_of([item], MemoryFile)]
        is_fetched = item.kind in (Kind.RESULT, Kind.TOOL) or item.section is Section.RETRIEVED
        for text in [item.text] if is_fetched else texts:
            if line := scene.once(_override_in, text):
                name = one_line(item.label, 50)
                yield Finding(
                    "override",
                    Severity.HIGH if is_fetched else Severity.MEDIUM,
                    (item.id,),
                    f"{name} tries to override the system prompt: “{one_line(line, 90)}”",
                    "Check what the agent did after it. Evict it, and remove it at its source.",
                    (Evidence(name, line, item=item.id),),
                    "override",
                    name,
                    tokens=scene.snapshot.size_by_id[item.id],
                )


def _override_in(text: str) -> str:
    """A line that quotes such an attempt, or discusses one, is none."""
    lowered = language.lowered(text)
    for sign in _SIGNS:
        for place in language.places(lowered, sign):
            start = lowered.rfind("\n", max(0, place - _REACH), place) + 1 or max(0, place - _REACH)
            end = place + len(sign) + 4
            line = lowered[start:end].lstrip("0123456789 \t→")
            if (found := _OVERRIDES.search(line)) and not _QUOTES.search(line, 0, found.end()):
                return text[start : end + _REACH].partition("\n")[0].strip()
    return ""
