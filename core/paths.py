"""Paths as sessions record them, which may be on another machine and operating system."""

import posixpath
import re
from functools import lru_cache

_DRIVE = re.compile(r"[A-Za-z]:[\\/]")


@lru_cache(maxsize=4096)
def normalise(path: str, folder: str = "") -> str:
    """An absolute path with forward slashes, so that two spellings of a path are equal."""
    if _DRIVE.match(path):
        path, folder = path[0].upper() + path[1:].replace("\\", "/"), ""
    elif _DRIVE.match(folder):
        path, folder = path.replace("\\", "/"), normalise(folder)
    return posixpath.normpath(posixpath.join(folder, path)) if path else path


def is_within(path: str, folder: str) -> bool:
    return bool(folder) and (path + "/").startswith(folder.rstrip("/") + "/")


def shorten(path: str, folder: str) -> str:
    """`path` relative to `folder` if it is inside."""
    return (path[len(folder) :].lstrip("/") or ".") if is_within(path, folder) else path


def is_plain_name(name: str) -> bool:
    """Whether an id from a session can be part of a file's name without leading elsewhere."""
    return re.fullmatch(r"[\w-]{1,100}", name, re.ASCII) is not None
