"""A line on the terminal that says how far long work has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_PATIENCE = 0.5  # seconds


@contextmanager
def progress_line(label: str) -> Iterator[Callable[[float], None]]:
    """It is given the share that is done. Quick work, and a pipe, show nothing."""
    start, shown = time.monotonic(), ""

    def show(done: float) -> None:
        nonlocal shown
        line = f"{label}… {done:.0%}"
        if line != shown and time.monotonic() - start > _PATIENCE and sys.stderr.isatty():
            click.echo(f"\r{(shown := line)}\x1b[K", nl=False, err=True)

    try:
        yield show
    finally:
        if shown:
            click.echo("\r\x1b[K", nl=False, err=True)
