"""Completing a SESSION in the shell."""

from itertools import islice
from pathlib import Path

from click.shell_completion import CompletionItem

from inspector.core import paths
from inspector.core.board.catalogue import described
from inspector.core.board.rows import Row
from inspector.core.discovery import listed
from inspector.core.text import one_line
from inspector.display import clean_line, folder_name

_MOST = 40


def sessions_starting(start: str) -> list[CompletionItem]:
    """Ids, the newest first, or else files. With nothing typed, those of the current folder."""
    if start and not paths.is_plain_name(start):
        return [CompletionItem(start, type="file")]
    here = [] if start else listed(Path.cwd())
    # A file's name can be anything, and a shell takes a completion as if it had been typed.
    rows = (
        described(Row(found, client))
        for found, client in here or listed()
        if found.id.startswith(start) and paths.is_plain_name(found.id) and found.id[0] != "-"
    )
    found = [
        CompletionItem(row.listing.id, help=_about(row))
        for row in islice(filter(None, rows), _MOST)
    ]
    return found or [CompletionItem(start, type="file")]


def _about(row: Row) -> str:
    return clean_line(one_line(f"{folder_name(row.folder)}: {row.title}", 70))
