"""Material that was loaded just in case, and never used."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from inspector.core.facts import FileRead
from inspector.core.findings.scene import Scene
from inspector.core.findings.waste import waste
from inspector.core.model import Evidence, Finding, Item, Kind, facts_of
from inspector.core.text import abbreviate, listed, plural

_FAIR_CHANCE = 10  # calls
_SMALLEST = 1_000  # tokens
_SERVER = re.compile(r"mcp__(.+?)__")
_DOCUMENTS = (".md", ".mdx", ".rst", ".txt", ".adoc", ".html")
_RARE_WORD = re.compile(r"(?<![\w.-])(?:[a-z]+[A-Z_]\w{3,40}|[A-Za-z]{11,40})")
_COMPARED_WORDS, _ECHOES = 40, 3


def tools(scene: Scene) -> Iterator[Finding]:
    context, sizes = scene.context, scene.snapshot.size_by_id
    if len(context.calls) < _FAIR_CHANCE:
        return
    calls = [item for item in context.items if item.kind is Kind.CALL]
    called = {item.label.partition(" ")[0] for item in calls}
    by_server: defaultdict[str, list[Item]] = defaultdict(list)
    for item in context.items:
        # A namespace's own tools are called by names that only its definition has.
        is_idle = item.kind is Kind.TOOL and not item.deferred and item.label not in called
        if is_idle and not any(f'"name":"{name}"' in item.text for name in called):
            by_server[named[1] if (named := _SERVER.match(item.label)) else ""].append(item)
    for server, idle in by_server.items():
        idle.sort(key=lambda item: -sizes[item.id])
        noise = [(item.id, sizes[item.id]) for item in idle]
        if (tokens := sum(size for _, size in noise)) >= _SMALLEST:
            owner = f"the MCP server {server}" if server else "the client"
            message = (
                f"{plural(len(idle), 'tool')} of {owner} went unused in the last "
                f"{len(context.calls):,} calls, at {abbreviate(tokens)} tokens: "
                f"{listed([item.label.rpartition('__')[2] for item in idle])}."
            )
            fix = "Switch off what this task does not need, or have it loaded on demand."
            table = "\n".join(f"{sizes[item.id]:>7,}  {item.label}" for item in idle)
            total, evidence = scene.snapshot.budget.total, [Evidence("Never called", table)]
            yield waste("unused_tools", owner, noise, total, message, fix, evidence)


def documents(scene: Scene) -> Iterator[Finding]:
    context, sizes = scene.context, scene.snapshot.size_by_id
    old = context.calls[-_FAIR_CHANCE].start if len(context.calls) >= _FAIR_CHANCE else 0
    for place, item in enumerate(context.items[:old]):
        for _, read in facts_of([item], FileRead) if sizes[item.id] >= _SMALLEST else ():
            name = posixpath.basename(read.path)
            if name.lower().endswith(_DOCUMENTS) and not _is_referred_to(scene, place, name):
                message = (
                    f"Nothing has referred to {name} since it was loaded, at "
                    f"{abbreviate(sizes[item.id])} tokens."
                )
                noise, fix = [(item.id, sizes[item.id])], "Evict it; the agent can read it again."
                yield waste(
                    "unused_document", name, noise, scene.snapshot.budget.total, message, fix
                )


def _is_referred_to(scene: Scene, place: int, name: str) -> bool:
    """By its name, or by several of the words that are peculiar to it."""
    waiting = set(scene.once(_rare_words, scene.context.items[place].text))
    enough = len(waiting) - _ECHOES
    for item in scene.context.items[place + 1 :]:
        if item.kind in (Kind.PROMPT, Kind.REPLY, Kind.THINKING, Kind.CALL):
            waiting -= scene.once(_words_of, item.text)
            if name in item.text or len(waiting) <= enough:
                return True
    return False


def _rare_words(text: str) -> list[str]:
    return [word for word, _ in Counter(_RARE_WORD.findall(text)).most_common(_COMPARED_WORDS)]


def _words_of(text: str) -> set[str]:
    return set(_RARE_WORD.findall(text))
