"""Lines that give a place in the code, and whether the place is the project's own."""

import re

_FRAME = re.compile(
    r"\s*+(?:File \"[^\"]*+\", line \d|(?:at|❯) .*(?::\d|<anonymous>|\(native\))|--> \S"
    r"|(?:[A-Z]:)?[^\s:]++:\d++(?::? ?$|: in \S++$|: \w++$| \+0x))"
)
_LIBRARY = re.compile(
    r"(?:site|dist)-packages[/\\]|node_modules[/\\]|[/\\][Ll]ib[/\\]python\d|<frozen "
    r"|[( ]node:|\(<anonymous>\)|\(native\)|/rustc/|/\.cargo/registry/|/\.rustup/|/pkg/mod/"
    r"|/src/(?:testing|runtime|reflect)/\w++\.(?:go|s):|_testmain\.go"
    r"|/go/src/(?:time|sync|os|io|net|fmt|encoding|internal|database)/|at (?:java|jdk|org\.junit)\."
)


def is_frame(line: str) -> bool:
    return _FRAME.match(line) is not None


def is_in_library(line: str) -> bool:
    return _LIBRARY.search(line) is not None
