"""Copies in the project's memory files, and in the unread parts of files that were read."""

import posixpath
from collections.abc import Iterator
from datetime import datetime

from inspector.core import paths
from inspector.core.facts import FileRead, MemoryFile
from inspector.core.model import Context, Fidelity, Item, facts_of
from inspector.core.session import Session
from inspector.core.trace.hits import Hit, Verdict
from inspector.core.trace.matching import Match, Matcher
from inspector.core.workspace.files import DiskFile, Workspace
from inspector.core.workspace.memory_files import memory_files

type Loaded = tuple[Item, MemoryFile]


def in_memory_files(
    session: Session, context: Context, matcher: Matcher, began: datetime | None
) -> Iterator[Hit]:
    workspace, loaded = session.new_workspace(), list(facts_of(context.items, MemoryFile))
    named = [fact.path for _, fact in loaded]
    for path, file in memory_files(workspace, session.transcript.own_memory, named):
        if match := matcher.best(file.text or ""):
            copies = [pair for pair in loaded if _is_copy_of(pair[1], path, file)]
            if hit := _of_memory(path, file, match, copies[-1:], context, began):
                yield hit


def _is_copy_of(memory: MemoryFile, path: str, file: DiskFile) -> bool:
    """A client that joins files loads each of that name from the top down to its own folder."""
    if memory.path == path:
        return True
    is_in_chain = posixpath.basename(memory.path) == posixpath.basename(path) and paths.is_within(
        memory.path, posixpath.dirname(path)
    )
    start = (file.text or "").strip()[:200]
    return (memory.is_joined and is_in_chain) or (len(start) > 40 and start in memory.content)


def _of_memory(
    path: str,
    file: DiskFile,
    match: Match,
    copies: list[Loaded],
    context: Context,
    began: datetime | None,
) -> Hit | None:
    name = paths.shorten(path, context.folder)
    line = (file.text or "").count("\n", 0, match.start) + 1

    def hit(fate: Verdict, account: str, remedy: str, item: Item | None = None) -> Hit:
        return Hit(
            fate,
            match,
            name,
            f"It is on line {line} of {name}{account}.",
            remedy,
            item,
            is_users=True,
        )

    unstored = ", but this client does not record the memory that it loads"
    for item, memory in copies:
        if match.copy not in memory.content and memory.is_cut:
            size = f"{memory.content.count(chr(10)) + 1:,} lines"
            account = f", and the client loaded only the first {size} of its memory"
            return hit(Verdict.CUT, account, f"Shorten {name}, or move this to its start.")
        if match.copy not in memory.content:
            account = ", but not in the copy that the session loaded"
            remedy = "Say it in your next prompt, or restart the agent so that it loads the file."
            return hit(Verdict.NEVER_SENT, account, remedy)
        if item.fidelity is not Fidelity.INFERRED:
            return None  # the context's own copy stands for it
        if began and file.modified and file.modified < began:
            return Hit(Verdict.PRESENT, match, name, item=item, entered=1)
        account = f"{unstored}, and the file may have changed since"
        return hit(Verdict.UNKNOWN, account, "Say it in your next prompt, to be sure.", item)
    folder = posixpath.dirname(path)
    if posixpath.basename(path) in context.unstored_memory and (
        not paths.is_within(folder, context.folder)
        or folder == context.folder
        or any(paths.is_within(read.path, folder) for _, read in facts_of(context.items, FileRead))
    ):
        return hit(Verdict.UNKNOWN, unstored, "Say it in your next prompt, to be sure.")
    remedy = (
        "Move it to a memory file that this agent loads at the start, or have it read the file."
    )
    return hit(Verdict.NEVER_SENT, ", which this session has not loaded", remedy)


def past_partial_reads(context: Context, workspace: Workspace, matcher: Matcher) -> Iterator[Hit]:
    newest = {read.path: (item, read) for item, read in facts_of(context.items, FileRead)}
    for path, (item, read) in newest.items():
        file = None if read.whole else workspace.read(path)
        if file and file.text and (match := matcher.exact(file.text)):
            name, line = (
                paths.shorten(path, context.folder),
                file.text.count("\n", 0, match.start) + 1,
            )
            if not read.first_line <= line < read.first_line + len(read.lines):
                account = f"It is on line {line} of {name}, outside the lines that were read."
                yield Hit(Verdict.CUT, match, name, account, "Have the agent read the rest.", item)
