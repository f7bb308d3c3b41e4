"""File events, as wake-ups only. Whoever wakes looks at the files itself, and polls as well."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

_MOST_FOLDERS = 16  # each takes an inotify instance, and a user has few
# Without a filter, reading a file is an event too.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileCreatedEvent,
    events.FileDeletedEvent,
]


class Watcher(events.FileSystemEventHandler):
    def __init__(self, on_change: Callable[[Path], None]) -> None:
        self._on_change = on_change
        self._folders: set[Path] = set()
        self._observer = Observer()
        self._observer.start()

    def watch(self, folders: Iterable[Path]) -> None:
        for folder in folders:
            if folder not in self._folders and len(self._folders) < _MOST_FOLDERS:
                with suppress(OSError):  # gone, or out of watches: the poll still sees it
                    self._observer.schedule(self, str(folder), event_filter=_CHANGES)
                    self._folders.add(folder)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._on_change(Path(os.fsdecode(event.dest_path or event.src_path)))

    def __enter__(self) -> Watcher:
        return self

    def __exit__(self, *_: object) -> None:
        self._observer.stop()
