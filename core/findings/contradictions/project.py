"""Memory says that the project uses one tool, and the project has another."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from inspector.core.facts import FileRead, Listing
from inspector.core.findings.contradictions.claims import Stance
from inspector.core.findings.contradictions.families import FAMILIES, MANIFESTS, Tool
from inspector.core.findings.contradictions.rules import Rule, both_sides
from inspector.core.model import Context, Finding, Item, Severity
from inspector.core.workspace.files import Workspace


@dataclass(frozen=True, slots=True)
class _File:
    name: str
    text: str = ""
    item: Item | None = None  # where the session shows it
    time: datetime | None = None


def against_project(rules: list[Rule], context: Context, workspace: Workspace) -> Iterator[Finding]:
    named = {
        rule.claim.subject
        for rule in rules
        if rule.claim.stance is not Stance.AVOID_TOOL and rule.memory
    }
    folders: dict[str, list[_File]] = {}
    seen = set()
    for rule in rules:
        folder = rule.memory.scope if rule.memory else None
        key = (folder, rule.claim.subject)
        if not folder or rule.claim.stance is not Stance.USE_TOOL or key in seen:
            continue
        seen.add(key)
        if folder not in folders:
            folders[folder] = _files_in(folder, context, workspace)
        for family, tools in FAMILIES.items():
            wanted = next((tool for tool in tools if tool.key == rule.claim.subject), None)
            if wanted is None or _sign_of(wanted, folders[folder]):
                continue
            rivals = (
                (tool, _sign_of(tool, folders[folder])) for tool in tools if tool.key not in named
            )
            # requirements.txt is also what other Python tools export, so it shows no rival.
            if found := next(((t, sign) for t, sign in rivals if sign and t.key != "pip"), None):
                yield _finding(rule, family, wanted, *found, workspace)
                break


def _files_in(folder: str, context: Context, workspace: Workspace) -> list[_File]:
    """The disk is the truth where it can be read; the session adds which item showed a file."""
    shown: dict[str, _File] = {}
    for item in context.items:
        for fact in item.facts:
            if isinstance(fact, Listing) and fact.folder == folder:
                shown = {name: _File(name, "", item, item.time) for name in fact.names} | shown
            elif isinstance(fact, FileRead) and posixpath.dirname(fact.path) == folder:
                name = posixpath.basename(fact.path)
                shown[name] = _File(name, "\n".join(fact.lines), item, item.time)
    names = workspace.names(folder)
    if names is None:
        return list(shown.values())
    patterns = "|".join(tool.files for tools in FAMILIES.values() for tool in tools if tool.files)
    files = []
    for name in names:
        if name in MANIFESTS or re.fullmatch(patterns, name):
            disk = workspace.read(f"{folder}/{name}")
            text, time = (disk.text or "", disk.modified) if disk else ("", None)
            files.append(_File(name, text, shown[name].item if name in shown else None, time))
    return files


def _sign_of(tool: Tool, files: list[_File]) -> _File | None:
    own = [file for file in files if tool.files and re.fullmatch(tool.files, file.name)]
    if tool.switched_off and any(re.search(tool.switched_off, file.text) for file in own):
        return None
    package = rf"""(?:["'\[]|tool\.|id: |^){re.escape(tool.package or tool.key)}(?![\w/-])"""
    declared = rf'"packageManager":\s*"{tool.key}@|\[tool\.{tool.key}\b'
    pattern = package if tool.package else declared
    listing = (f for f in files if f.name in MANIFESTS and re.search(pattern, f.text, re.M))
    return own[0] if own else next(listing, None)


def _finding(
    rule: Rule, family: str, wanted: Tool, rival: Tool, sign: _File, workspace: Workspace
) -> Finding:
    # A file's time on disk says when it was written; an item's, only when it was seen.
    memory = workspace.read(rule.memory.path) if rule.memory else None
    rule_time = (memory and memory.modified) or rule.time
    rule_is_newer = rule_time > sign.time if rule_time and sign.time else None
    newer = {True: " The rule is newer.", False: f" {sign.name} is newer.", None: ""}[rule_is_newer]
    return Finding(
        "contradiction",
        Severity.HIGH,
        (rule.item.id, *([sign.item.id] if sign.item else [])),
        f"{rule.author} names {wanted.name} as the {family}, but the project has {rival.name} "
        f"({sign.name}).{newer}",
        f"Correct {rule.item.label} if {rival.name} is right.",
        both_sides(
            rule,
            "The project",
            f"{sign.name} shows {rival.name}; nothing shows {wanted.name}.",
            rule_is_newer,
        ),
    )
