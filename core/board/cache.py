"""Each session's last figures, in a small file that only its owner can read.

It holds no text of a session, nor its path. Whatever goes wrong with it, it is only a miss.
"""

import json
import os
import tempfile
import time
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

import platformdirs
from msgspec import Struct
from msgspec.structs import asdict, replace

from inspector.core.board.figures import Figures
from inspector.core.jsonl import parse
from inspector.core.loose import text_at
from inspector.core.model import Section, Source
from inspector.core.settings import APP_NAME, Settings

_KEPT = 30 * 86_400  # seconds
_LONGEST_CLAIM = 60


def cache_folder() -> Path:
    return platformdirs.user_cache_path(APP_NAME) / "figures"


def _digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(errors="replace"), digest_size=16).hexdigest()


class Cached(Struct, frozen=True):
    figures: Figures
    is_current: bool  # the session has not changed since


class Cache:
    """A `version` is any value that changes whenever its session does."""

    def __init__(self, settings: Settings, *options: object) -> None:
        """`options` are whatever else the figures depend on."""
        self._folder, self._options = cache_folder(), [option for option in options if option]
        installed = Path(__file__).stat().st_mtime_ns  # another release may count differently
        self._edition = _digest(
            installed, settings.windows, settings.budgets, settings.largest_result
        )

    def get(self, source: Source, version: object) -> Cached | None:
        with suppress(OSError, ValueError, TypeError, LookupError):
            kept = json.loads(self._path(source).read_bytes())
            figures = Figures(**kept["figures"])
            sections = {section: int(figures.sections[section]) for section in Section}
            figures = replace(figures, sections=sections, steps=tuple(figures.steps))
            return Cached(figures, kept["version"] == _digest(self._edition, version))
        return None

    def put(self, source: Source, version: object, figures: Figures) -> None:
        kept = {"version": _digest(self._edition, version), "figures": asdict(figures)}
        self._write(source, kept)

    def _write(self, source: Source, kept: object) -> None:
        with suppress(OSError):
            self._make_folder()
            descriptor, name = tempfile.mkstemp(dir=self._folder)  # for its owner alone
            with os.fdopen(descriptor, "w") as file:
                json.dump(kept, file)
            Path(name).replace(self._path(source))

    def note_failure(self, source: Source, version: object) -> None:
        self._write(source, {"failed": _digest(self._edition, version)})

    def has_failed(self, source: Source, version: object) -> bool:
        with suppress(OSError):
            kept = parse(self._path(source).read_bytes())
            return text_at(kept, "failed") == _digest(self._edition, version)
        return False

    def claim(self, source: Source) -> bool:
        """Whether the caller is the one to measure it. A claim lapses if it is not released.

        Raises OSError if the cache cannot be written.
        """
        claim = self._path(source).with_suffix(".claim")
        self._make_folder()
        _remove_if_older(claim, _LONGEST_CLAIM)
        try:
            claim.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            if not os.access(self._folder, os.W_OK):  # it would never be released
                raise
            return False
        return True

    def release(self, source: Source) -> None:
        with suppress(OSError):
            self._path(source).with_suffix(".claim").unlink()

    def prune(self) -> None:
        """Agents delete old sessions."""
        for path in self._folder.glob("*"):
            _remove_if_older(path, _KEPT)

    def _make_folder(self) -> None:
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _path(self, source: Source) -> Path:
        return self._folder / _digest(str(source.path.absolute()), source.thread, self._options)


def _remove_if_older(path: Path, seconds: float) -> None:
    with suppress(OSError):
        if abs(time.time() - path.stat().st_mtime) > seconds:
            path.unlink()
