"""What a log does by itself: rebuilding the prefix, compacting, and answering its own tools."""

from contextlib import suppress

from inspector.core import store
from inspector.core.clients.base import LiveEditor
from inspector.core.clients.native import prefix as cached
from inspector.core.clients.native.records import Document, Prefix, Result, stamp
from inspector.core.clients.native.request import SHAPES
from inspector.core.editing.outcome import Outcome
from inspector.core.errors import SessionGrew
from inspector.core.library import intake
from inspector.core.library.book import Book
from inspector.core.library.caching import Recipe, loaded_in
from inspector.core.library.compacting import Compactor
from inspector.core.library.environment import surroundings_of
from inspector.core.library.recall import Archive, shown
from inspector.core.library.summaries import Summarizer
from inspector.core.library.toolbox import LOAD, RECALL
from inspector.core.library.values import Passage, sendable
from inspector.core.library.window import Window
from inspector.core.loose import text_at, texts_at
from inspector.core.model import item_id
from inspector.core.wire.parts import Part

RECALLED = 2_000  # tokens, unless told otherwise

_TRIES = 5
_WORTH_THE_CACHE = 0.05  # the least saving, unless the request would not fit without it


class Steward:
    def __init__(
        self, book: Book, recipe: Recipe, window: Window, summarizer: Summarizer | None
    ) -> None:
        self._book, self.recipe, self._window, self._summarizer = book, recipe, window, summarizer
        self._archive: Archive | None = None

    @property
    def prefix(self) -> Prefix | None:
        return self._book.transcript.standing.prefix

    @property
    def mode(self) -> str:
        return self.prefix.mode if self.prefix else "default"

    def rebuild(self, reason: str, recipe: Recipe | None = None, mode: str | None = None) -> None:
        """A recipe that fails is not adopted."""
        recipe = recipe or self.recipe
        self._write_prefix(recipe.prefix(reason, mode or self.mode, self.prefix))
        self.recipe = recipe

    def _write_prefix(self, new: Prefix) -> None:
        growth = self._size_of(new) - self._size_of(self.prefix) if self.prefix else 0
        self._book.write(new.model_copy(update={"growth": growth}))

    def _size_of(self, prefix: Prefix) -> int:
        snapshot, transcript = self._book.snapshot, self._book.transcript
        tools = cached.tool_items(prefix, SHAPES[transcript.header.api])
        edited = transcript.standing.texts
        texts = (edited.get(part.key, {}).get((0, 0), part.text) for part in prefix.parts)
        return sum(map(snapshot.estimate, tools)) + sum(intake.size_of(t, snapshot) for t in texts)

    def catch_up(self) -> None:
        """With what the inspector has written."""
        self._book.refresh()
        if reason := self._book.transcript.standing.invalidated_by:
            self.rebuild(reason)

    def fit(self) -> None:
        """Afterwards the book's snapshot fits the window."""
        book, window = self._book, self._window
        for _ in range(_TRIES):
            self.catch_up()
            if not window.is_due(before := book.snapshot):
                return
            outcome = self._compactor().to_fit()
            if not window.holds(least := outcome.after if outcome else before):
                if window.holds(before):
                    return
                raise window.overflow(least)
            is_slight = not outcome or outcome.saved < before.budget.total * _WORTH_THE_CACHE
            if not outcome or (is_slight and window.holds(before)):
                return
            if self._append(outcome, is_automatic=True):
                self.catch_up()
                if window.holds(book.snapshot):
                    return
        self.catch_up()
        if not window.holds(book.snapshot):
            raise window.overflow(book.snapshot)

    def compact(self) -> bool:
        for _ in range(_TRIES):
            self.catch_up()
            if (outcome := self._compactor().summarised()) is None:
                break
            if self._append(outcome, is_automatic=False):
                self.catch_up()
                return True
        return False

    def _compactor(self) -> Compactor:
        transcript = self._book.transcript
        documents = (r for r in transcript.turns.values() if isinstance(r, Document))
        priorities = {item_id(document.id, "0"): document.priority for document in documents}
        pins, ceiling = store.pins_of(transcript.identity), self._window.ceiling
        return Compactor(self._book.snapshot, ceiling, pins, priorities, self._summarizer)

    def _append(self, outcome: Outcome, is_automatic: bool) -> bool:
        """False if the inspector edited the log first."""
        editor = outcome.before.context.conversation.editor()
        assert isinstance(editor, LiveEditor)
        with suppress(SessionGrew):
            editor.append(outcome.plan, outcome.usage, -outcome.saved, is_automatic)
            return True
        return False

    def recall(self, query: str, limit: int) -> list[Passage]:
        transcript, snapshot = self._book.transcript, self._book.snapshot
        era = transcript.generation, transcript.standing.began
        if self._archive is None or self._archive.era != era:
            self._archive = Archive(transcript)
        present = "\n".join(item.text for item in snapshot.context.items)
        return self._archive.search(query, limit, present, lambda t: intake.size_of(t, snapshot))

    def answer(self, call: Part) -> bool:
        """Its own tools' calls, and those that no tool could run. False if it is the agent's."""
        toolbox, git, failed = self.recipe.toolbox, None, False
        if call.name not in toolbox.names:
            text, failed = f"There is no tool named {call.name}.", True
        elif not isinstance(arguments_of(call), dict):
            text, failed = "The arguments are not a JSON object, so the tool did not run.", True
        elif call.name not in loaded_in(self.prefix):
            text, failed = f"It did not run. {self._load([call.name])} Call it again.", True
        elif call.name not in toolbox.own:
            return False
        elif call.name == RECALL:
            limit = min(RECALLED, intake.allowance(self._book.snapshot))
            passages = self.recall(text_at(call.arguments, "query"), limit)
            text = (
                "\n\n".join(map(shown, passages)) or "Nothing more was found outside the context."
            )
        elif call.name == LOAD:
            text = self._load(texts_at(call.arguments, "names"))
        else:
            now = surroundings_of(self.recipe.project)
            text, git = now.text(call.name), now.git
        text, identity = sendable(text), call.call_id
        self._book.write(
            Result(type="result", call_id=identity, text=text, failed=failed, git=git, **stamp())
        )
        return True

    def _load(self, names: list[str]) -> str:
        known, loaded = [n for n in names if n in self.recipe.toolbox.names], loaded_in(self.prefix)
        if self.prefix and set(known) - set(loaded):
            tools = self.recipe.tools("tools", [*loaded, *known])
            self._write_prefix(self.prefix.model_copy(update={"tools": tools, **stamp()}))
        said = [f"Ready to call: {', '.join(known)}."] if known else []
        said += [f"There is no tool named {name}." for name in names if name not in known]
        return " ".join(said) or "Give the names of the tools to load."


def arguments_of(call: Part) -> object:
    """A call with none can have them as an empty string."""
    return {} if call.arguments in (None, "", "{}") else call.arguments
