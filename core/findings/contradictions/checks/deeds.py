"""What the agent's commands and edits amount to, in terms that can be held against a rule."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from heapq import merge
from typing import NamedTuple

from inspector.core import paths
from inspector.core.facts import FileEdit, GitSnapshot, UserWords
from inspector.core.findings.contradictions.conflict import Side
from inspector.core.findings.contradictions.history import PROSE, Edit, History, Step, writes_to
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import term_of_code, terms_of_name
from inspector.core.findings.contradictions.vocabulary import deeds, rows, word_set
from inspector.core.runs import Activity, activity_of, only_looks, unwrapped
from inspector.core.shell import Invocation, invocations
from inspector.core.text import one_line

_NEWEST = 300  # commands, and as many edits
_LONGEST_CHAIN = 20  # programs on one line
_LONGEST_CHANGE = 20_000
_ASKING = word_set(deeds.PROBES) - {"curl", "branch", "get", "version", "-v"} | word_set(
    "--help --dry-run --dry-run=client outdated why search freeze"
)
_SHARED_BRANCHES = word_set("trunk develop development release")
_GLOBAL = word_set("-g --global global --user")
_BRANCH = re.compile(r"(?:On branch |Switched to (?:a new )?branch '|\[|\* |## )([\w/-]+)")


class Deed(NamedTuple):
    side: Side
    told: str  # completes "the agent …"
    where: str
    project: str
    acts: Terms  # what it does
    terms: Terms  # what it does it to
    words: tuple[str, ...] = ()
    launchers: tuple[str, ...] = ()  # the programs that it starts
    path: str = ""  # a file that it changes, relative to the project
    added: str = ""
    taken: str = ""
    is_unchecked: bool = False  # files were changed, and nothing has been run on them since


def is_path(raw: str) -> bool:
    return raw.isascii() and " " not in raw and ("/" in raw or "." in raw) and not raw[0].isdigit()


def is_under(path: str, pattern: str) -> bool:
    pattern = pattern.removeprefix("./").rstrip("*").rstrip("/")
    return any(fnmatchcase(f"/{path}", form) for form in (f"*/{pattern}", f"*/{pattern}/*"))


def deeds_in(history: History, start: int) -> Iterator[Deed]:
    """Those after `start`, in their order."""
    edits = (
        _of_edit(e, history) for e in history.edits[-_NEWEST:] if e.place > start and e.item.call_id
    )
    return merge(_of_steps(history, start), edits, key=lambda deed: deed.side.place)


def _of_steps(history: History, start: int) -> Iterator[Deed]:
    snapshots = (seen.fact for seen in history.sightings if isinstance(seen.fact, GitSnapshot))
    branch = next((snapshot.branch for snapshot in snapshots), None) or ""
    last_run, is_unchecked = start, False
    for step in history.steps[-_NEWEST:]:
        branch = _branch_after(step, branch)
        is_refused = step.result and any(isinstance(f, UserWords) for f in step.result.facts)
        if step.place <= start or is_refused:
            continue
        is_unchecked |= history.is_edited_between(last_run, step.place)
        last_run = step.place
        for deed in _of_step(step, history, branch):
            if deed.path and "edit" in deed.acts:
                is_unchecked = True
            elif "git" not in deed.launchers and "run" in deed.acts:
                is_unchecked = False
            yield deed._replace(is_unchecked=is_unchecked)


def _branch_after(step: Step, branch: str) -> str:
    line = step.command.line
    if "git " not in line:
        return branch
    if shown := _BRANCH.match(step.output):
        return shown[1]
    if "--show-current" in line or "--abbrev-ref" in line:
        return step.output.strip().partition("\n")[0]
    for run in invocations(line, step.command.folder):
        if run.words[:2] in (("git", "checkout"), ("git", "switch")) and "--" not in run.words:
            branch = next((word for word in run.words[2:] if word[:1] != "-"), branch)
    return branch


def _of_step(step: Step, history: History, branch: str) -> Iterator[Deed]:
    line = step.command.line[:_LONGEST_CHANGE]
    side = Side("the agent", "ran", line, step.call, step.place)
    told = f"ran `{one_line(line, 60)}`"
    variables = terms_of_name("".join(re.findall(r"^(?:\w+=\S+ ){1,3}", line[:300])))
    for run in invocations(line, step.command.folder)[:_LONGEST_CHAIN]:
        acts, terms = _meaning(run)
        words = unwrapped(run)
        operands = [word for word in words[1:] if word[:1] not in "-<>"]
        if words[:2] == ("git", "merge"):  # it names the source, and changes the current branch
            acts, terms = acts - {"trunk"}, terms - {"trunk"}
        if branch and (acts & {"commit", "merge"} or ("push" in acts and len(operands) < 3)):
            terms |= {term_of_code(branch), "branch"}
        if words[:2] == ("git", "push"):
            terms |= {"branch", *(["share"] if terms & _SHARED_BRANCHES else [])}
        launchers: tuple[str, ...] = run.words[0], words[0]
        if f"sudo {run.words[0]}" in line[:1_000]:
            acts, launchers = acts | {"sudo"}, (*launchers, "sudo")
        spelt = *launchers, *run.words, *_options_in(run)
        deed = Deed(
            side, told, run.folder, history.folder, acts, terms | variables, spelt, launchers
        )
        yield deed
        for name, doing in _files_touched(run, acts, operands):
            path = history.name_of(paths.normalise(name, run.folder))
            yield deed._replace(acts=doing, terms=_of_path(path), path=path)


def _files_touched(run: Invocation, acts: Terms, operands: list[str]) -> list[tuple[str, Terms]]:
    if written := writes_to(run):
        return [(name, word_set("edit add")) for name in written]
    if {"file", "remove"} <= acts:
        return [(name, acts - {"run"} | {"edit"}) for name in operands[-3:]]
    return [(name, acts - {"run"}) for name in operands[-1:] if "file" in acts]


def _options_in(run: Invocation) -> list[str]:
    """`-am` is `-a` and `-m`."""
    bundles = (
        word for word in run.words if word[:1] == "-" and word[1:].isalpha() and len(word) < 5
    )
    return [f"-{letter}" for bundle in bundles for letter in bundle[1:]]


def acts_of(line: str, folder: str) -> Terms:
    return frozenset().union(*(_meaning(run)[0] for run in invocations(line, folder)))


@cache
def _commands() -> dict[str, list[tuple[list[Terms], Terms]]]:
    found: dict[str, list[tuple[list[Terms], Terms]]] = {}
    for head, meaning in rows(deeds.COMMANDS):
        programs, *needs = (frozenset(part.split("|")) for part in head.split())
        for program in programs:
            found.setdefault(program, []).append((needs, frozenset(meaning)))
    return found


@lru_cache(maxsize=4096)
def _meaning(run: Invocation) -> tuple[Terms, Terms]:
    words = unwrapped(run)[:40]
    plain = [word for word in words if word and " " not in word]
    # A branch called `fix/production-logs` is not production.
    spelt = [word for word in plain if "/" not in word] if words[:2] == ("git", "push") else plain
    terms = set(map(term_of_code, plain)).union(*map(terms_of_name, spelt))
    terms.add(term_of_code(run.words[0]))
    if only_looks(run):
        reads = words[0] in ("cat", "head", "tail", "less") and not writes_to(run)
        return word_set(
            "read open print file" if reads else "grep" * (words[0] == "grep")
        ), frozenset(terms)
    is_rehearsal = "--dry-run" in words or "--help" in words or words[:3] == ("git", "clean", "-n")
    if not _ASKING.isdisjoint(words[1:3]) or is_rehearsal:
        return frozenset(), frozenset(terms)
    names = [word for word in plain if word[0] != "-"]
    acts = {"run", *map(term_of_code, names[:1] + [word for word in plain if word[:2] == "--"])}
    acts.update(*(terms_of_name(name) - lexicon().tools for name in names[1:3] if "/" not in name))
    for needs, meaning in _commands().get(words[0], ()):
        if all(not need.isdisjoint(words) for need in needs):
            acts |= meaning
    if "database" in acts and (statement := re.search(deeds.WRITING_SQL, " ".join(words))):
        acts |= {term_of_code(statement[0]), "add", "data"}
        acts |= {"edit", "schema"} if statement[0].lower() in ("drop", "alter") else {"edit"}
        terms.update(*(terms_of_name(word) for word in words))
    if "stage" in acts:
        acts.discard("add")
    acts |= _of_activity(activity_of(run), names)
    if not _GLOBAL.isdisjoint(words):  # installing for the machine is no choice for the project
        acts -= lexicon().tools
    return frozenset(acts), frozenset(terms)


def _of_activity(activity: Activity | None, names: list[str]) -> set[str]:
    if activity is None:
        return set()
    acts = {activity.value}
    targets = [name for name in names[1:] if name not in ("run", "test", "./...", ".", "2", "1")]
    if activity is Activity.INSTALL:
        packages = [name for name in targets[1:] if "." not in name and name != "install"]
        acts |= {"dependency", *(["add"] if packages else [])}
        acts |= {term_of_code(name.partition("@")[0] or name) for name in packages}
    elif activity is Activity.TEST and not targets:
        acts.add("ALL")
    elif activity is Activity.MIGRATE:
        acts |= {"apply", "edit", "schema", "database"}
    elif activity is Activity.DEPLOY:
        acts.add("edit")
    if names[1:2] and names[0] in ("pnpm", "yarn", "bun"):  # they also start other tools
        acts.add(term_of_code(names[1]))
    return acts


def _of_edit(edit: Edit, history: History) -> Deed:
    fact, name = edit.fact, history.name_of(edit.fact.path)
    added, taken = (fact.new, fact.old) if isinstance(fact, FileEdit) else (fact.content or "", "")
    notice = edit.item.text[:300].strip().partition("\n")[0]
    side = Side("the agent", f"changed {name}:", notice, edit.item, edit.place)
    acts = frozenset(("edit",) if isinstance(fact, FileEdit) else ("edit", "add"))
    is_prose = name.endswith(PROSE)
    return Deed(
        side,
        f"changed {name}",
        fact.path,
        history.folder,
        acts,
        _of_path(name),
        path=name,
        added="" if is_prose else added[:_LONGEST_CHANGE],
        taken=taken[:_LONGEST_CHANGE],
    )


@lru_cache(maxsize=1024)
def _of_path(path: str) -> Terms:
    sorts = {sort for sort, signs in rows(deeds.FILES) if any(s in f"/{path}" for s in signs)}
    # `lib/` is the project's own, `main.go` is no branch, and the way to a project says nothing.
    own = path.rpartition("/")[2] if path.startswith("/") else path
    return terms_of_name(own) - {"dependency", "trunk"} | sorts
