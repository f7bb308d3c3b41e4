"""What words mean, as data. The tables are strings because those load fastest.

A row is `head: entry entry …`, and an indented line continues it. Hyphens join the words of a
phrase. Regular English endings need no entries.
"""

from collections.abc import Iterator


def rows(table: str) -> Iterator[tuple[str, list[str]]]:
    for row in table.replace("\n ", " ").strip().split("\n"):
        head, _, entries = row.partition(": ")
        yield head, entries.split()


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
