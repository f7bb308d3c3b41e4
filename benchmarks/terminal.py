"""A program on a pseudo-terminal, as its user sees it."""

import os
import re
import select
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager

_ESCAPES = re.compile(rb"\x1b\[[0-9;?<>=]*[ -/]*[@-~]")
_SIZE = 45, 160
_PATIENCE = 60  # seconds


class Terminal:
    def __init__(self, descriptor: int, process: subprocess.Popen[bytes]) -> None:
        self._descriptor, self._process = descriptor, process

    def seconds_until(self, text: str, start: float) -> float:
        drawn = b""
        while text.encode() not in _ESCAPES.sub(b"", drawn):
            if not select.select([self._descriptor], [], [], _PATIENCE)[0]:
                raise TimeoutError(f"{text} was never drawn")
            drawn = drawn[-4096:] + os.read(self._descriptor, 1 << 16)
        return time.perf_counter() - start

    def press(self, keys: bytes, shown: str) -> float:
        start = time.perf_counter()
        os.write(self._descriptor, keys)
        return self.seconds_until(shown, start)

    def rest(self, seconds: float) -> None:
        """Whatever is drawn meanwhile is dropped."""
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self._descriptor], [], [], left)[0]:
                os.read(self._descriptor, 1 << 16)

    def usage(self) -> tuple[float, float]:
        """Seconds of CPU so far, and MiB resident. For Linux."""
        with open(f"/proc/{self._process.pid}/stat") as file:  # noqa: PTH123
            fields = file.read().rpartition(")")[2].split()
        seconds = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
        return seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextmanager
def running(*command: object) -> Iterator[Terminal]:
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, _SIZE)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    environment = os.environ | {"TERM": "xterm-256color"}
    process = subprocess.Popen(
        map(str, command), env=environment, start_new_session=True, **streams
    )
    os.close(theirs)
    try:
        yield Terminal(ours, process)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
