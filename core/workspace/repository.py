"""A repository's branch, HEAD and changes, found without running or writing anything in it.

`git status` and `git diff` run the filters that a repository configures and can rewrite its index.
So git is asked only for listings, and contents are compared here.
"""

import hashlib
import os
import posixpath
import re
import stat
import time
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from inspector.core.workspace import LARGEST_FILE
from inspector.core.workspace.git import load_gitpython, run_git

_INDEX_ENTRY = re.compile(
    r"(\S) (\d+) (\w+) \d\t([^\0]{0,4096}+)\0"
    r"  ctime: .*\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d++).*\n"
)
_SUBMODULE = "160000"


class RepositoryState(Struct, frozen=True):
    branch: str | None  # None when detached
    head: str | None  # None before the first commit
    changed: frozenset[str]  # relative to the folder asked about; untracked folders end in "/"
    uncertain: frozenset[str]  # only git itself could tell: submodules, filtered and huge files
    signals: tuple[Path, ...]  # files that git rewrites when any of this changes


class WatchedRepository:
    """Any file can change the status, and not all can be watched, so git is asked now and then."""

    def __init__(self, folder: Path) -> None:
        load_gitpython()  # before the clock starts
        self.folder = folder
        self._patience = 0.0
        self._ask()

    def has_changed(self, suspect: bool) -> bool:
        before = self.state
        if time.monotonic() >= self._asked + (self._took * 5 if suspect else self._patience):
            self._ask()
        elif suspect:  # asked a moment ago: leave it to the next poll
            self._patience = 0
        return self.state != before

    def _ask(self) -> None:
        start = time.monotonic()
        self.state = _read_state(self.folder)
        self._asked = time.monotonic()
        self._took = self._asked - start
        self._patience = max(5.0, self._took * 200)  # half a per cent of a core


def _read_state(folder: Path) -> RepositoryState | None:
    """None if there is no repository, or no git to ask."""
    try:
        places = run_git(folder, "rev-parse", "--show-toplevel", "--absolute-git-dir").split("\n")
        top, git_folder = Path(places[0]), Path(places[-1])
        if not folder.is_relative_to(top):  # `core.worktree` can point anywhere
            return None
        branch = run_git(top, "symbolic-ref", "--quiet", "HEAD", optional=True)
        head = run_git(top, "rev-parse", "--quiet", "--verify", "HEAD", optional=True)
        committed = run_git(top, "ls-tree", "-r", "-z", head) if head else ""
        index = run_git(top, "ls-files", "-z", "-v", "--stage", "--debug")
        others = ("--others", "--exclude-standard", "--directory", "--no-empty-directory")
        untracked = run_git(top, "ls-files", "-z", *others).split("\0")
    except OSError:
        return None

    changed, uncertain = set(filter(None, untracked)), set[str]()
    for path, differs in _compare(top, committed, index + "\n"):
        (changed if differs else uncertain).add(path)

    def relative(path: str) -> str:
        inside = posixpath.relpath(f"/{path}", f"/{folder.relative_to(top).as_posix()}")
        return inside + "/" * path.endswith("/")

    return RepositoryState(
        branch=branch.removeprefix("refs/heads/") or None,
        head=head or None,
        changed=frozenset(map(relative, changed)),
        uncertain=frozenset(map(relative, uncertain)),
        signals=tuple(git_folder / name for name in ("HEAD", "index", "logs/HEAD")),
    )


def _compare(top: Path, tree: str, index: str) -> Iterator[tuple[str, bool | None]]:
    """Each tracked path that differs from HEAD (True) or may do (None)."""
    committed = {}
    for entry in filter(None, tree.split("\0")):
        details, _, path = entry.partition("\t")
        committed[path] = details.split()[2]
    for tag, mode, digest, path, seconds, nanoseconds, size in _INDEX_ENTRY.findall(index):
        if committed.pop(path, None) != digest:
            yield path, True
        elif mode == _SUBMODULE:
            yield path, None
        elif tag == "H":  # git does not look at sparse or assumed-unchanged files either
            staged = int(seconds) * 10**9 + int(nanoseconds), int(size)
            if (differs := _differs(top / path, digest, staged)) is not False:
                yield path, differs
    yield from ((path, True) for path in committed)


def _differs(file: Path, digest: str, staged: tuple[int, int]) -> bool | None:
    try:
        status = file.lstat()
        if (status.st_mtime_ns, status.st_size) == staged:
            return False
        if stat.S_ISLNK(status.st_mode):
            content = os.fsencode(file.readlink())
        elif stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST_FILE:
            content = file.read_bytes()
        else:
            return None
    except OSError as error:
        return True if isinstance(error, FileNotFoundError | NotADirectoryError) else None
    algorithm = "sha1" if len(digest) == 40 else "sha256"
    for form in (content, content.replace(b"\r\n", b"\n")):
        if hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form)).hexdigest() == digest:
            return False
    # Binary files are the ones that go through filters such as LFS, which change the hash.
    return None if b"\0" in content and status.st_size == staged[1] else True
