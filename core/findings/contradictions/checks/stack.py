"""A statement names the project's tool or command, and the project shows otherwise."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache, lru_cache
from typing import NamedTuple

from inspector.core import paths
from inspector.core.facts import FileRead, Listing
from inspector.core.findings.contradictions.checks.opposites import families_in
from inspector.core.findings.contradictions.conflict import Conflict, Side, Topic
from inspector.core.findings.contradictions.history import History
from inspector.core.findings.contradictions.language.lexicon import Family, Terms, lexicon
from inspector.core.findings.contradictions.language.words import terms_of_name
from inspector.core.findings.contradictions.statements import (
    Speech,
    Statement,
    Voice,
    statements_of,
)
from inspector.core.findings.contradictions.subjects import are_apart, reach, telling
from inspector.core.findings.contradictions.vocabulary import families, rows, word_set
from inspector.core.model import Item
from inspector.core.workspace.files import Workspace

_MANIFESTS = word_set(families.MANIFESTS)
_FOREIGN = word_set(families.FOREIGN_FOLDERS)
_NAME = re.compile(r"[A-Za-z][\w.-]{0,60}")
_DECLARES = re.compile(
    r"[ \t-]{0,20}(?:import |#\[|from \S+ import|use |require |const .{1,80}require\()"
    r"|.{0,60}\b(?:adapter|provider|engine|image|dialect|driver|url|client)\b\W{0,2} ?[:=]",
    re.I,
)
_ADD_ON = r"@(?:types|testing-library)/[\w-]+|eslint-(?:plugin|config)-[\w-]+"
_SWITCHED_OFF = re.compile(r'"(linter|formatter)":\s{0,9}\{\s{0,20}"enabled":\s{0,9}false')
_CONFIGURATION = r"\.(?:toml|ya?ml|json|ini|cfg|conf|env|properties|gradle|kts|tf|xml|mod)\b|config|settings|file$|(?:^|/)\."
_SHORT_SOURCE = 40  # lines; the numbers in a longer file of code are about anything
_LINES = 300


class Sign(NamedTuple):
    tool: str
    side: Side
    name: str  # of the file
    folder: str  # of the part of the project that it speaks for; empty for any
    time: datetime | None
    off: tuple[str, ...] = ()  # families whose job the tool is set not to do


def is_foreign(name: str) -> bool:
    """Whether the file, by its path in the project, says nothing about the project."""
    return name.startswith("/") or not _FOREIGN.isdisjoint(name.split("/")[:-1])


def configuration_read(history: History) -> Iterator[tuple[int, Item, FileRead, str]]:
    """The newest read of each file that could hold settings, with its place and name."""
    reads = {s.fact.path: (s.place, s.item, s.fact) for s in history.sightings[-100:] if isinstance(s.fact, FileRead)}
    for path, (place, item, read) in reads.items():
        name = history.name_of(path)
        is_configuration = len(read.lines) <= _SHORT_SOURCE or re.search(_CONFIGURATION, name)
        if is_configuration and not is_foreign(name) and not name.endswith((".md", ".lock", "lock.json")):
            yield place, item, read, name


def against_stack(
    speeches: Sequence[Speech], history: History, workspace: Workspace
) -> Iterator[Conflict]:
    stated = [
        (statement, family, chosen)
        for statement in statements_of(speeches, Voice.MEMORY, Voice.SUMMARY)
        if states_a_fact(statement) and not statement.claim.forbids
        for family, chosen in families_in(statement.claim).items()
        if family.is_tool
    ]
    yield from _of_language(speeches, history)
    yield from _said_to_be_gone(speeches, history)
    if not stated:
        return
    seen = list(_seen(history))
    folders = {statement.speech.folder or history.folder for statement, _, _ in stated}
    signs: dict[str, list[Sign]] = {}
    for sign in _with_disk(seen, folders, workspace):
        signs.setdefault(sign.tool, []).append(sign)
    spoken_of = frozenset().union(*(s.named for s in speeches if s.voice in (Voice.MEMORY, Voice.USER)))
    for statement, family, chosen in stated:
        shown = [
            sign
            for tool in sorted(family.options & signs.keys())
            for sign in signs[tool][-20:]
            if family.name not in sign.off and _concerns(sign, statement, history.folder)
        ]
        if any(sign.tool in chosen for sign in shown):
            continue
        ruled_in = spoken_of | statement.speech.named | lexicon().companions
        if rival := next((sign for sign in shown if sign.tool not in ruled_in), None):
            yield _conflict(statement, family, min(chosen), rival, workspace)


def _of_language(speeches: Sequence[Speech], history: History) -> Iterator[Conflict]:
    """ "It is written in Go", and the folder has the manifest of another language only."""
    manifests = dict(rows(families.LANGUAGES))
    for statement in statements_of(speeches, Voice.MEMORY):
        claim, speech = statement
        spoken = claim.terms & manifests.keys()
        if len(spoken) != 1 or claim.forbids or claim.values or telling(claim.terms) - spoken - {"backend", "cli"} or not states_a_fact(statement):
            continue
        for place, item, fact in history.sightings[-200:]:
            if isinstance(fact, Listing) and fact.folder == speech.folder and "backend" not in fact.names:
                shown = {language: name for language, names in manifests.items() for name in names if name in fact.names}
                if shown and speech.named.isdisjoint(shown):
                    side = Side("the project", "has", min(shown.values()), item, place)
                    yield Conflict(Topic.MEMORY_VS_EVIDENCE, "language", 0.7, statement.side, side, is_ordered=False)


def _said_to_be_gone(speeches: Sequence[Speech], history: History) -> Iterator[Conflict]:
    """ "We don't use X" or "X was removed", and the manifest lists it."""
    for statement in statements_of(speeches, Voice.MEMORY, Voice.SUMMARY):
        claim, speech = statement
        is_unused = claim.forbids and ("IS" in claim.marks or claim.sentence.startswith(("We ", "This ", "我们", "项目")))
        is_removed = "remove" in claim.terms and "ORDER" not in claim.marks and not claim.forbids
        gone = telling(claim.terms) - {"remove", "dependency", "package.json"}
        if not (is_unused or is_removed) or len(gone) != 1 or not claim.is_firm or claim.marks & {"LATER", "MUST"} or "new" in claim.terms:
            continue
        spelt = {word.raw.lower() for word in claim.words if word.term in gone}
        for place, item, read, name in configuration_read(history):
            if name in _MANIFESTS and (speech.memory or place > speech.place):
                for line in read.lines[:_LINES]:
                    if gone & _tools_in(line[:1_000]) or "dependency" in claim.terms and spelt & {*_NAME.findall(line[:1_000])}:
                        topic = Topic.MEMORY_VS_EVIDENCE if speech.memory else Topic.SUMMARY_VS_FACT
                        side = Side(name, "has", line.strip(), item, place)
                        yield Conflict(topic, min(gone), 0.7, statement.side, side, is_ordered=not speech.memory)


def states_a_fact(statement: Statement) -> bool:
    claim, memory = statement.claim, statement.speech.memory
    is_global = memory and not memory.scope and "/memory/" not in memory.path
    is_now = claim.marks.isdisjoint(("PAST", "LATER", "CHANGE", "OR", "REASON", "ALLOW"))
    return claim.is_firm and is_now and not is_global


def _concerns(sign: Sign, statement: Statement, project: str) -> bool:
    claim = statement.claim
    top = statement.speech.folder or project
    places = [word.raw.strip("./") for word in claim.words if word.raw.endswith("/")]
    if sign.folder and sign.folder != top:
        below = paths.shorten(sign.folder, top)
        return below in places or terms_of_name(posixpath.basename(below)) <= reach(claim)
    if places and not any(sign.name.startswith(place) for place in places):
        return False
    about = terms_of_name(sign.name) - lexicon().tools
    return not are_apart(claim.terms, about) and ("test" not in about or "test" in reach(claim))


def _seen(history: History) -> Iterator[Sign]:
    for place, item, fact in history.sightings[-200:]:
        if isinstance(fact, Listing) and not is_foreign(history.name_of(fact.folder) + "/"):
            for name in fact.names[:_LINES]:
                if tool := _tool_of_file(name):
                    side = Side("the project", "has", name, item, place)
                    yield Sign(tool, side, name, fact.folder, item.time)
        elif isinstance(fact, FileRead) and not is_foreign(name := history.name_of(fact.path)):
            for tool, line, is_local, off in _in_file(name, fact.lines[:_LINES]):
                side = Side(name, "has", line, item, place)
                folder = posixpath.dirname(fact.path) if is_local else ""
                yield Sign(tool, side, name, folder, item.time, off)
    for step in history.steps[-100:]:
        for name in _MANIFESTS.intersection(step.command.line[:200].split()):
            is_whole = step.command.line.startswith(("cat", "jq", "head"))
            lines = tuple(step.output.split("\n")[:_LINES]) if is_whole or step.command.line.startswith(("grep", "rg")) and "|" not in step.command.line else ()
            for tool, line, _, _ in _in_file(name, lines):
                yield Sign(tool, step.showing(line), name, step.command.folder, None)
        for line in step.output[:1_000].split("\n")[:20] if step.command.line.startswith(("ls", "find", "git ls-files", "tree")) else ():
            path = line.strip("│├└─ ").removeprefix("./")
            tool = " " not in path and not is_foreign(path) and _tool_of_file(path.partition("/")[0])
            if tool and not step.command.line.startswith("ls ") or tool and "/" in path:
                yield Sign(tool, step.showing(line), path, step.command.folder, None)
        for line in step.output[:400].split("\n")[:6]:
            if re.match(r" ?(?:RUN|DEV) {1,3}v\d", line):
                yield Sign("Vitest", step.showing(line.strip()), "its output", step.command.folder, None)
            if line.startswith(("> ", "$ ")):  # a script runner echoes what it starts
                for tool in _tools_in(" ".join(line.split()[1:2])):
                    yield Sign(tool, step.showing(line), "a script", step.command.folder, None)


def _with_disk(seen: list[Sign], folders: set[str], workspace: Workspace) -> Iterator[Sign]:
    """The disk is the truth where it can be read; the session adds which item showed a file."""
    shown = {(sign.folder, sign.name, sign.tool): sign.side for sign in seen}
    for folder in sorted(folders):
        names = workspace.names(folder)
        if names is None:
            continue
        seen = [sign for sign in seen if sign.folder != folder]
        for name in names:
            if name in _MANIFESTS or _tool_of_file(name):
                disk = workspace.read(f"{folder}/{name}") if "lock" not in name else None
                lines = tuple((disk and disk.text or "")[:30_000].split("\n")[:_LINES])
                for tool, line, _, off in _in_file(name, lines):
                    side = Side(f"{name} on disk", "has", line or name, None, 1 << 30)
                    side = shown.get((folder, name, tool), side)
                    yield Sign(tool, side, name, folder, disk and disk.modified, off)
    yield from seen


@lru_cache(maxsize=512)
def _in_file(path: str, lines: tuple[str, ...]) -> list[tuple[str, str, bool, tuple[str, ...]]]:
    """Each tool with its line, whether that speaks only for its own folder, and what is off."""
    folder, name = posixpath.split(path)
    found = []
    if tool := _tool_of_file(name) or _tool_of_file(posixpath.basename(folder)):
        off = tuple(_SWITCHED_OFF.findall("\n".join(lines)[:30_000]))
        first = next((line.strip()[:300] for line in lines if len(line.strip()) > 2), "")
        found.append((tool, first or "".join(lines[:1]), not _tool_of_file(posixpath.basename(folder)), off))
    if name.startswith(("LICENSE", "COPYING")):
        titles = (line.strip()[:100] for line in lines[:3])
        found += [(tool, title, True, ()) for title in titles for tool in terms_of_name(title) & lexicon().tools]
    if name.endswith((".md", ".rst", ".lock", "-lock.json", "-lock.yaml")):
        return found
    is_manifest = name in _MANIFESTS or name.endswith(".csproj")
    for whole in lines if is_manifest else lines[:60]:
        line = whole.strip()[:1_000]
        is_remark = line.startswith(("# ", "//")) or "description" in line[:14] or "// indirect" in line
        if not is_remark and (is_manifest or _DECLARES.match(line)):
            off = () if "format" in line else ("Python formatter",) if "ruff" in line else ()
            found += [(tool, line, is_manifest, off) for tool in sorted(_tools_in(line))]
    return found


def _tools_in(line: str) -> Terms:
    known = lexicon()
    found: set[str] = set()
    for name in _NAME.findall(re.sub(_ADD_ON, "", line.lower())):
        for part in (name, *re.split(r"[._-]", name)):
            found.update(known.meanings.get(part, ()))
        found.add(known.ambiguous.get(name, ""))
    return known.tools & found


@cache
def _files() -> tuple[dict[str, str], list[tuple[str, str]]]:
    names = {name: tool for tool, names in rows(families.FILES) for name in names}
    return names, [(name[:-1], tool) for name, tool in names.items() if name.endswith("*")]


@lru_cache(maxsize=2048)
def _tool_of_file(name: str) -> str:
    exact, prefixes = _files()
    return exact.get(name) or next((tool for start, tool in prefixes if name.startswith(start)), "")


def _conflict(
    statement: Statement, family: Family, wanted: str, rival: Sign, workspace: Workspace
) -> Conflict:
    speech = statement.speech
    # A file's time on disk says when it was written; an item's, only when it was seen.
    disk = workspace.read(speech.memory.path) if speech.memory else None
    time = (disk and disk.modified) or speech.item.time
    sides = statement.side, rival.side
    is_ordered = bool(time and rival.time)
    if time and rival.time and time > rival.time:
        sides = sides[::-1]
    message = (
        f"{speech.author} names {wanted} as the {family.name}, "
        f"but the project has {rival.tool} ({rival.name})."
    )
    topic = Topic.MEMORY_VS_EVIDENCE if speech.memory else Topic.SUMMARY_VS_FACT
    return Conflict(topic, family.name, 0.9 if rival.folder else 0.75, *sides, message, is_ordered)
