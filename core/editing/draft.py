"""A file that gets its name only once it is whole, and never in place of another."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def draft_of(path: Path) -> Iterator[tuple[BinaryIO, Path]]:
    """The file to write, and where to read it back. It is named `path` if the block succeeds."""
    if os.path.lexists(path):
        raise FileExistsError
    nameless = _nameless_in(path.parent)
    if nameless is None:
        with _hidden_draft(path) as draft:
            yield draft
        return
    with nameless:
        readable = _OPEN_FILES / str(nameless.fileno())
        yield nameless, readable
        os.fsync(nameless.fileno())
        try:
            # Only with a descriptor does Python follow the link; an absolute path ignores it.
            os.link(readable, path, src_dir_fd=nameless.fileno())
        except FileExistsError:
            raise
        except OSError:
            with _hidden_draft(path) as (out, _), readable.open("rb") as source:
                shutil.copyfileobj(source, out)


def _nameless_in(folder: Path) -> BinaryIO | None:
    """On Linux, a file of which not even a power cut leaves anything."""
    if (flag := getattr(os, "O_TMPFILE", 0)) and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, flag | os.O_RDWR, 0o600), "wb")
    return None


@contextmanager
def _hidden_draft(path: Path) -> Iterator[tuple[BinaryIO, Path]]:
    with tempfile.TemporaryDirectory(prefix=".inspector-", dir=path.parent) as scratch:
        draft = Path(scratch, "draft")
        with _create(draft) as out:
            yield out, draft
            out.flush()
            os.fsync(out.fileno())
        try:
            os.link(draft, path)  # unlike a rename, this fails if the name is taken
        except FileExistsError:
            raise
        except OSError:  # no hard links here: take the name first, then replace only that
            _create(path).close()
            try:
                draft.replace(path)
            except OSError:
                path.unlink()
                raise


def _create(path: Path) -> BinaryIO:
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))
