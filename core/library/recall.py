"""Finding again what has left the context. SQLite's full-text search does the ranking."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress

from inspector.core import marks
from inspector.core.clients.common.tools import label_of
from inspector.core.clients.native.lines import BadLineError, record_at
from inspector.core.clients.native.records import Document, Edit, Prompt, Record, Reply, Result
from inspector.core.clients.native.request import SHAPES
from inspector.core.clients.native.transcript import Transcript
from inspector.core.jsonl import open_lines
from inspector.core.language import CJK
from inspector.core.library.toolbox import RECALL
from inspector.core.library.values import Passage, sendable
from inspector.core.loose import time_at

# It ends at the text's end, or else at a line's, or else at a word's.
_PASSAGE = re.compile(r".{1,800}\Z|.{400,800}\n|.{1,800}\s|.{800}", re.S)
_REFERENCE = re.compile(r"(?:\bRef\s+)?\b([0-9a-f]{12})\b", re.I)
_CHARACTER = re.compile(f"([{CJK}])")
_MOST_WORDS, _MOST_MISFITS = 64, 20
_TABLES = """
CREATE TABLE passages (record TEXT, source TEXT, time TEXT, text TEXT);
CREATE INDEX by_record ON passages (record);
CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='porter unicode61');
"""


class Archive:
    """All that was said since the log was last cleared. It is indexed when it is first searched."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self.era = transcript.generation, transcript.standing.began
        self._done = 0
        self._sources: dict[str, str] = {}  # of the last reply's calls
        self._references: dict[str, str] = {}  # to records
        # A database with no name is private, spills to disk, and goes with the process.
        self._index = sqlite3.connect("", check_same_thread=False)
        self._index.executescript(_TABLES)

    def __del__(self) -> None:
        self._index.close()

    def search(
        self, query: str, limit: int, present: str, size: Callable[[str], int]
    ) -> list[Passage]:
        """Best first. Passages that are in the text `present` are passed over."""
        self._catch_up()
        found, seen, misfits = [], set[str](), 0
        for source, time, text in self._rows(query):
            if text in seen or text in present:
                continue
            seen.add(text)
            passage = Passage(text, source, time_at(time))
            if (tokens := size(shown(passage))) <= limit:
                found.append(passage)
                limit -= tokens
            elif (misfits := misfits + 1) == _MOST_MISFITS or not self._words(query):
                break
        return found

    def _rows(self, query: str) -> sqlite3.Cursor | list[tuple[str, str, str]]:
        named = (self._references.get(found.lower()) for found in _REFERENCE.findall(query))
        record, words = next(filter(None, named), None), self._words(query)
        if words:
            return self._index.execute(
                "SELECT source, time, passages.text FROM words JOIN passages "
                "ON passages.rowid = words.rowid WHERE words MATCH ?1 "
                "AND (?2 IS NULL OR record = ?2) ORDER BY rank, passages.rowid DESC",
                (words, record),
            )
        in_order = "SELECT source, time, text FROM passages WHERE record = ? ORDER BY rowid"
        return self._index.execute(in_order, (record,))

    def _words(self, query: str) -> str:
        rest = _REFERENCE.sub(lambda m: "" if m[1].lower() in self._references else m[0], query)
        words = list(dict.fromkeys(re.findall(r"\w+", _spaced(sendable(rest)))))
        return " OR ".join(f'"{word}"' for word in words[:_MOST_WORDS])

    def _catch_up(self) -> None:
        transcript = self._transcript
        new, self._done = transcript.marks[self._done :], len(transcript.marks)
        with open_lines(transcript.path) as file, self._index:
            for mark in (mark for mark in new if mark.place > self.era[1]):
                with suppress(BadLineError):
                    record = record_at(file, mark)
                    for source, text in self._texts_in(record):
                        self._add(record, sendable(source), sendable(text))

    def _texts_in(self, record: Record) -> Iterator[tuple[str, str]]:
        match record:
            case Prompt():
                yield record.source or "the user", record.text
            case Reply():
                shape, self._sources = SHAPES[self._transcript.header.api], {}
                for part in (p for m in record.messages for p in shape.read_message(m).parts):
                    if part.kind == "text":
                        yield "the assistant", part.text
                    elif part.kind == "call" and part.name != RECALL:
                        label = self._sources[part.call_id] = label_of(
                            part, self._transcript.folder
                        )
                        yield f"the call {label}", part.readable
            case Document() | Result():
                if record.whole is not None:
                    self._references[marks.reference_to(record.whole)] = record.id
                if isinstance(record, Document):
                    yield record.source, record.whole or record.text
                elif called := self._sources.get(record.call_id):
                    yield f"the result of {called}", record.whole or record.text
            case Edit():
                for change in record.changes:
                    for reference in marks.references_in(change.text):
                        self._references.setdefault(reference, change.record)
                prefix = self._transcript.standing.prefix
                changed = {change.record for change in record.changes}
                for cached in (p for p in (prefix.parts if prefix else ()) if p.key in changed):
                    self._add(
                        record.model_copy(update={"id": cached.key}), cached.name, cached.text
                    )

    def _add(self, record: Record, source: str, text: str) -> None:
        taken = getattr(record, "captured", None) or record.time
        for passage in filter(None, (found.strip("\r\n") for found in _PASSAGE.findall(text))):
            row = sendable(record.id), source, taken and taken.isoformat(), passage
            place = self._index.execute("INSERT INTO passages VALUES (?, ?, ?, ?)", row).lastrowid
            words = place, _spaced(f"{source}\n{passage}")
            self._index.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", words)


def shown(passage: Passage) -> str:
    """As the model gets it."""
    time = f", {passage.time.astimezone():%Y-%m-%d %H:%M}" if passage.time else ""
    return f"[From {passage.source}{time}]\n{passage.text}"


def _spaced(text: str) -> str:
    """The search knows words only by the spaces between them."""
    return text if text.isascii() else _CHARACTER.sub(r" \1 ", text)
