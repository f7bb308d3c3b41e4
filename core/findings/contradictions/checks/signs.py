"""Signs of the tools that a project uses, in files, listings and command output."""

import posixpath
import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache, lru_cache
from typing import NamedTuple

from inspector.core.facts import FileRead, Listing
from inspector.core.findings.contradictions.conflict import Side
from inspector.core.findings.contradictions.history import LINES, History, Step, is_foreign
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import terms_of_name
from inspector.core.findings.contradictions.vocabulary import projects, rows, word_set
from inspector.core.workspace.files import Workspace

MANIFESTS = word_set(projects.MANIFESTS)
_LINES_OF_IMPORTS = 60
_NOW = 1 << 30  # the place of what is on disk


class Sign(NamedTuple):
    tool: str
    side: Side
    name: str  # of the file
    folder: str  # of the part of the project that it speaks for; empty for any
    time: datetime | None = None
    off: tuple[str, ...] = ()  # families whose job the tool is not set to do


class _Mention(NamedTuple):
    tool: str
    line: str
    is_local: bool  # it speaks only for the file's own folder
    off: tuple[str, ...] = ()


def signs_in(history: History, folders: set[str], workspace: Workspace) -> Iterator[Sign]:
    """The disk is the truth where it can be read; the session adds which item showed a file."""
    seen = [*_in_sightings(history)]
    seen += [sign for step in history.steps[-100:] for sign in _in_output(step)]
    shown = {(sign.folder, sign.name, sign.tool): sign.side for sign in seen}
    for folder in sorted(folders):
        if (names := workspace.names(folder)) is not None:
            seen = [sign for sign in seen if sign.folder != folder]
            for sign in _on_disk(folder, names, workspace):
                yield sign._replace(side=shown.get((folder, sign.name, sign.tool), sign.side))
    yield from seen


def names_on(line: str) -> list[str]:
    return re.findall(r"[a-z][\w.-]{0,60}", re.sub(projects.ADD_ONS, "", line[:1_000].lower()))


def tools_on(line: str) -> Terms:
    known = lexicon()
    found: set[str] = set()
    for name in names_on(line.replace('provider "google', "gcp")):
        for part in (name, *re.split(r"[._-]", name)):
            found.update(known.meanings.get(part, ()))
        found.add(known.ambiguous.get(name, ""))
    return known.tools & found


@lru_cache(maxsize=2048)
def tool_of_file(name: str) -> str:
    exact, prefixes = _files()
    return exact.get(name) or next((tool for start, tool in prefixes if name.startswith(start)), "")


@cache
def _files() -> tuple[dict[str, str], list[tuple[str, str]]]:
    names = {name: tool for tool, names in rows(projects.FILES) for name in names}
    return names, [(name[:-1], tool) for name, tool in names.items() if name.endswith("*")]


def _on_disk(folder: str, names: list[str], workspace: Workspace) -> Iterator[Sign]:
    for name in names:
        if name in MANIFESTS or tool_of_file(name):
            disk = workspace.read(f"{folder}/{name}") if "lock" not in name else None
            text = disk.text if disk and disk.text else ""
            for tool, line, _, off in _mentions(name, tuple(text[:30_000].split("\n")[:LINES])):
                side = Side(f"{name} on disk", "has", line or name, None, _NOW)
                yield Sign(tool, side, name, folder, disk.modified if disk else None, off)


def _in_sightings(history: History) -> Iterator[Sign]:
    for place, item, fact in history.sightings[-200:]:
        if isinstance(fact, Listing) and not is_foreign(history.name_of(fact.folder) + "/"):
            for name in filter(tool_of_file, fact.names[:LINES]):
                side = Side("the project", "has", name, item, place)
                yield Sign(tool_of_file(name), side, name, fact.folder, item.time)
        elif isinstance(fact, FileRead) and not is_foreign(name := history.name_of(fact.path)):
            for tool, line, is_local, off in _mentions(name, fact.lines[:LINES]):
                folder = posixpath.dirname(fact.path) if is_local else ""
                yield Sign(tool, Side(name, "has", line, item, place), name, folder, item.time, off)


def _in_output(step: Step) -> Iterator[Sign]:
    command, lines = step.command.line[:200], step.output[:1_000].split("\n")[:20]
    found: list[tuple[str, str, str]] = []
    if command.startswith(("jq", "grep", "rg")) and "|" not in command:
        for name in MANIFESTS.intersection(command.split()):
            mentions = _mentions(name, tuple(step.output.split("\n")[:LINES]))
            found += [(tool, line, name) for tool, line, _, _ in mentions if line]
    elif command.startswith(("ls -d", "find .", "git ls-files")):
        tops = ((line, line.removeprefix("./").partition("/")[0]) for line in lines)
        found += [(tool_of_file(top), line, top) for line, top in tops if tool_of_file(top)]
    elif command.startswith(("pip list", "pip freeze", "uv pip list")) and "|" not in command:
        installed = step.output.split("\n")[:LINES]
        found += [
            (tool, line, "an installed package") for line in installed for tool in tools_on(line)
        ]
    elif command.startswith("docker") and "ps" in command.split() and "compose" in command:
        found += [(tool, line, "a container") for line in lines for tool in tools_on(line)]
    for line in lines[:6]:
        if line.startswith(("> ", "$ ")):  # a script runner echoes what it starts
            found += [(tool, line, "a script") for tool in tools_on(" ".join(line.split()[1:2]))]
        elif line.startswith((" RUN  v", " DEV  v")):
            found.append(("Vitest", line.strip(), "its output"))
    for tool, line, name in sorted(found):
        yield Sign(tool, step.showing(line), name, step.command.folder)


@lru_cache(maxsize=512)
def _mentions(path: str, lines: tuple[str, ...]) -> tuple[_Mention, ...]:
    folder, name = posixpath.split(path)
    found = []
    by_folder = tool_of_file(posixpath.basename(folder))
    if tool := tool_of_file(name) or by_folder:
        off = tuple(re.findall(projects.SWITCHED_OFF, "\n".join(lines)[:30_000]))
        first = next((line for line in lines if len(line.strip()) > 2), "".join(lines[:1]))
        found.append(_Mention(tool, first.strip()[:300], not by_folder, off))
    if name.startswith(("LICENSE", "COPYING")):
        for title in (line.strip()[:100] for line in lines[:3]):
            licences = sorted(terms_of_name(title) & lexicon().tools)  # the Affero GPL is AGPL
            found += [_Mention(licence, title, True) for licence in licences[:1]]
    elif not name.endswith((".md", ".rst", ".lock", "-lock.json", "-lock.yaml")):
        found += _in_lines(lines, name in MANIFESTS or name.endswith(".csproj"))
    return tuple(found)


def _in_lines(lines: tuple[str, ...], is_manifest: bool) -> Iterator[_Mention]:
    for whole in lines if is_manifest else lines[:_LINES_OF_IMPORTS]:
        line = whole.strip()[:1_000]
        if line.startswith(("# ", "//")) or "description" in line[:14] or "// indirect" in line:
            continue
        if is_manifest or re.match(projects.DECLARATION, line):
            off = ("Python formatter",) if "ruff" in line and "format" not in line else ()
            off = ("database",) if is_manifest and "sqlite" in line else off  # often just for tests
            yield from (_Mention(tool, line, is_manifest, off) for tool in sorted(tools_on(line)))
