"""Reading the project's files. A session can come from anyone, so it cannot name just any path."""

import os
import stat
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from inspector.core import paths
from inspector.core.workspace import LARGEST_FILE
from inspector.core.workspace.repository import RepositoryState, WatchedRepository

type Stamp = tuple[int, int, int] | None


class DiskFile(Struct, frozen=True):
    text: str | None  # None: it does not exist
    modified: datetime | None = None


def stamp(path: Path) -> Stamp:
    """Changes whenever the file does. It decides when to read again, never what is stale."""
    try:
        status = path.stat()
    except OSError, ValueError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns ^ status.st_mtime_ns << 1


def modified(path: Path) -> float:
    """Zero if it is not there."""
    try:
        return path.stat().st_mtime
    except OSError, ValueError:
        return 0


class Workspace:
    """The project and the agent's own folders. Methods take paths as the session records them."""

    def __init__(
        self,
        folder: str,
        moved_to: Path | None = None,
        agent_folders: Iterable[Path] = (),
        side_folders: Iterable[Path] = (),
    ) -> None:
        self.folder = folder
        local = moved_to or Path(folder)
        usable = (moved_to or local.is_absolute()) and _is_folder(local)
        self.project = local.resolve() if usable else None
        self.root = _project_root(self.project) if self.project else None
        self._allowed = [path.resolve() for path in agent_folders]
        # These came with the session, so one that is a link leads nowhere.
        self._allowed += [path.parent.resolve() / path.name for path in side_folders]
        if self.root and self.root != self.root.parent:
            self._allowed.append(self.root)
        self._stamps: dict[Path, Stamp] = {}
        self._files: dict[Path, tuple[Stamp, DiskFile]] = {}
        self._repository: WatchedRepository | None = None

    def locate(self, path: str) -> Path | None:
        """Where `path` is now, links resolved. None if it is absent from here or out of bounds."""
        if self.project is None:
            return None
        inside = paths.is_within(path, self.folder)
        return self._bounded(
            self.project / paths.shorten(path, self.folder) if inside else Path(path)
        )

    def _bounded(self, local: Path) -> Path | None:
        try:
            real = Path(os.path.realpath(local)) if local.is_absolute() else None
        except ValueError:  # a null byte or a lone surrogate
            return None
        return real if real and any(map(real.is_relative_to, self._allowed)) else None

    def read(self, path: str) -> DiskFile | None:
        """None means not checked, which is not the same as deleted."""
        return self._read(self.locate(path))

    def read_own(self, path: Path) -> DiskFile | None:
        """A file of the agent's, which is here even if the project is not."""
        return self._read(self._bounded(path))

    def _read(self, local: Path | None) -> DiskFile | None:
        if local is None:
            return None
        current = self.note(local)
        known = self._files.get(local)
        if known and known[0] == current:
            return known[1]
        try:
            status = local.stat()
            if not stat.S_ISREG(status.st_mode) or status.st_size > LARGEST_FILE:
                return None
            with local.open("rb") as opened:  # some under /proc claim no size and never end
                data = opened.read(status.st_size)
            text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
            file = DiskFile(text, datetime.fromtimestamp(status.st_mtime, UTC))
        except FileNotFoundError, NotADirectoryError:
            file = DiskFile(None)
        except OSError:
            return None
        self._files[local] = current, file
        return file

    def exists(self, path: str) -> bool | None:
        """None means not checked."""
        local = self.locate(path)
        return None if local is None else self.note(local) is not None

    def names(self, folder: str) -> list[str] | None:
        local = self.locate(folder)
        if local is None:
            return None
        self.note(local)
        try:
            return sorted(entry.name for entry in local.iterdir())
        except OSError:
            return None

    def folders_from_root(self) -> list[str]:
        """The top of the repository, each folder below it, and last the working directory."""
        if self.project is None or self.root is None:
            return []
        above = [p.as_posix() for p in self.project.parents if p.is_relative_to(self.root)]
        return [*reversed(above), self.folder]

    def has_repository(self, folder: str) -> bool:
        return bool(self.locate(folder) and self.root and stamp(self.root / ".git"))

    def repository(self, folder: str) -> RepositoryState | None:
        """Asking git is slow, so its answer stands until something suggests a change."""
        local = self.locate(folder)
        if local is None or not self.has_repository(folder):
            return None
        if self._repository is None or self._repository.folder != local:
            self._repository = WatchedRepository(local)
            for signal in self._repository.state.signals if self._repository.state else ():
                self.note(signal)
        return self._repository.state

    def note(self, local: Path) -> Stamp:
        """Remember that an answer rests on this path."""
        current = self._stamps[local] = stamp(local)
        return current

    def folders_to_watch(self) -> list[Path]:
        """The project, and the folders of what was consulted, the latest first."""
        consulted = (path.parent for path in reversed(self._stamps))
        inside = (path for path in consulted if self.root and path.is_relative_to(self.root))
        return list(dict.fromkeys([self.project, *inside])) if self.project else []

    def has_changed(self, suspect: bool = False) -> bool:
        """Whether anything that was consulted has changed. `suspect`: ask git again now."""
        changed = [path for path, was in list(self._stamps.items()) if stamp(path) != was]
        for path in changed:
            self.note(path)
        moved = self._repository is not None and self._repository.has_changed(
            suspect or bool(changed)
        )
        return moved or bool(changed)


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False


def _project_root(folder: Path) -> Path:
    """The top of the repository that holds `folder`. A home kept in git is not a project."""
    for candidate in (folder, *folder.parents):
        if candidate == Path.home().resolve():
            break
        if stamp(candidate / ".git"):
            return candidate
    return folder
