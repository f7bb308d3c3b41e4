"""The agent ran or changed something that a rule before it had ruled out."""

import re
from collections.abc import Iterator
from fnmatch import fnmatch

from inspector.core import paths
from inspector.core.facts import Command, FileEdit, FileWrite, UserWords
from inspector.core.findings.contradictions.claims import Stance
from inspector.core.findings.contradictions.families import FAMILIES, NAMES, Tool, tools_used
from inspector.core.findings.contradictions.rules import Rule, both_sides
from inspector.core.model import Context, Finding, Item, Severity
from inspector.core.shell import Invocation, invocations
from inspector.core.text import one_line

_AGREES = re.compile(
    r"\W*(?:yes|yep|ok|okay|sure|go ahead|do it|please do)\b|\W*(?:可以|好|行)", re.I
)


def against_actions(rules: list[Rule], context: Context) -> Iterator[Finding]:
    breaches: dict[Rule, list[tuple[Item, str]]] = {}
    waiting, active = rules[::-1], list[Rule]()
    for place, item in enumerate(context.items):
        for fact in item.facts:
            if isinstance(fact, UserWords):
                asked = context.items[place - 1].text[-500:] if _AGREES.match(fact.text) else ""
                active = [rule for rule in active if not _is_lifted(rule, f"{asked} {fact.text}")]
            elif isinstance(fact, Command) and (
                rule := _broken_by_command(active, fact, context.folder)
            ):
                breaches.setdefault(rule, []).append((item, f"ran `{one_line(fact.line, 60)}`"))
            elif isinstance(fact, FileEdit | FileWrite) and item.call_id:
                name = paths.shorten(fact.path, context.folder)
                if rule := next((r for r in active if _protects(r, fact.path, name)), None):
                    breaches.setdefault(rule, []).append((item, f"changed {name}"))
        while waiting and waiting[-1].place == place:
            active = _with_rule(active, waiting.pop())
    for rule, found in breaches.items():
        items = {item.id: item for item, _ in found}
        more = f", and did so {len(items)} times in all" if len(items) > 1 else ""
        yield Finding(
            "contradiction",
            Severity.HIGH,
            (rule.item.id, *items),
            f"{rule.quoted()}, but later the agent {found[-1][1]}{more}.",
            "Check what it changed, and repeat the rule in your next prompt or correct it.",
            both_sides(rule, "The agent", "\n".join(deed for _, deed in found[-5:]), False),
        )


def _with_rule(active: list[Rule], new: Rule) -> list[Rule]:
    """When the user asks for a tool, that replaces what was said of its rivals."""
    if new.memory is None and new.claim.stance is Stance.USE_TOOL:
        families = [{tool.key for tool in tools} for tools in FAMILIES.values()]
        rivals = {key for keys in families if new.claim.subject in keys for key in keys}
        active = [
            rule
            for rule in active
            if rule.place == new.place
            or rule.claim.subject not in rivals
            or rule.claim.stance is Stance.AVOID_TOOL
        ]
    return [*active, new]


def _is_lifted(rule: Rule, words: str) -> bool:
    """A prohibition ends when the user names its subject. If they repeat it, it is a new rule."""
    if rule.claim.stance in (Stance.USE_TOOL, Stance.MENTION_TOOL):
        return False
    parts = [part for part in re.findall(r"\w{2,}", rule.claim.subject.lower()) if part != "git"]
    if rule.claim.stance is Stance.AVOID_PATH:
        parts = [max(parts, key=len, default="")]
    return all(part in words.lower() for part in parts)


def _broken_by_command(active: list[Rule], command: Command, project: str) -> Rule | None:
    forbidden = [rule for rule in active if rule.claim.stance is Stance.AVOID_COMMAND]
    suspects = [rule for rule in forbidden if rule.claim.subject.split(" ")[0] in command.line]
    if not suspects and not (active and NAMES.search(command.line)):  # parsing is slower
        return None
    for run in invocations(command.line, command.folder):
        for rule in suspects:
            if rule.governs(run.folder) and _matches(rule.claim.subject, run):
                return rule
        for family, tool in tools_used(run) if paths.is_within(run.folder, project) else ():
            if broken := _ruling_out(tool, family, [r for r in active if r.governs(run.folder)]):
                return broken
    return None


def _matches(pattern: str, run: Invocation) -> bool:
    words = pattern.split()
    is_option = pattern.startswith("--")
    return bool(words) and (is_option or words[0] == run.words[0]) and set(words) <= set(run.words)


def _ruling_out(tool: Tool, family: str, rules: list[Rule]) -> Rule | None:
    about = [rule for rule in rules if rule.claim.subject == tool.key]
    if about:
        last_word = [rule for rule in about if rule.place == about[-1].place]
        is_wanted = any(rule.claim.stance is Stance.USE_TOOL for rule in last_word)
        avoided = (rule for rule in last_word if rule.claim.stance is Stance.AVOID_TOOL)
        return None if is_wanted else next(avoided, None)
    rivals = {rival.key for rival in FAMILIES[family]}
    wanted = [r for r in rules if r.claim.stance is Stance.USE_TOOL and r.claim.subject in rivals]
    return next((rule for rule in wanted if rule.place == wanted[-1].place), None)


def _protects(rule: Rule, path: str, name: str) -> bool:
    if rule.claim.stance is not Stance.AVOID_PATH or not rule.governs(path):
        return False
    pattern = rule.claim.subject.removeprefix("./").rstrip("/")
    return any(fnmatch(f"/{name}", form) for form in (f"*/{pattern}", f"*/{pattern}/*"))
