"""The text that a result only points to: in a side file, or in the store."""

from collections.abc import Iterator
from pathlib import Path

from inspector.core import marks, store
from inspector.core.clients.common.tools import SIDE_FILE_WORDS, side_file_of
from inspector.core.facts import Withheld
from inspector.core.session import Session
from inspector.core.trace.sifting import Sieve

POINTERS = Sieve([(SIDE_FILE_WORDS, marks.REFERENCE_WORD.lower())], 1)


class WithheldTexts:
    def __init__(self, session: Session) -> None:
        self._workspace = session.new_workspace()
        self._side_folder = session.transcript.path.with_suffix("")

    def of(self, fact: Withheld) -> str:
        """A session that was copied elsewhere has its side folder beside it."""
        if fact.text or not fact.path:
            return fact.text
        places = Path(fact.path), self._side_folder.joinpath(*Path(fact.path).parts[-2:])
        files = map(self._workspace.read_own, places)
        return next((file.text for file in files if file and file.text), "")

    def behind(self, text: str) -> Iterator[str]:
        return map(self.of, (*side_file_of(text), *replaced_by_a_plan(text)))


def replaced_by_a_plan(text: str) -> Iterator[Withheld]:
    """An original may itself have been reduced by an earlier plan."""
    waiting = marks.references_in(text)
    for reference in waiting:
        if original := store.original(reference):
            waiting += [found for found in marks.references_in(original[1]) if found not in waiting]
            yield Withheld(original[1], is_cleared=True)
