"""The panel under the app, which explains, sets the task and shows how far the lesson is."""

from collections.abc import Iterator

from rich.text import Text

from inspector.learn.lesson import LETTERS
from inspector.learn.markup import KEY_SIGNS, SECTIONS, Piece, Sort, pieces_of
from inspector.learn.prose import Prose, wrapped
from inspector.learn.tutor import Tutor
from inspector.learn.wording import Translated, pick, say, table
from inspector.theme import palette_of
from inspector.widgets.legend import swatch

_LONGEST_LINE = 110  # cells; longer ones are hard to read
_GLUE = "\N{NO-BREAK SPACE}"


class Coach(Prose):
    ALLOW_SELECT = False

    def __init__(self, tutor: Tutor, language: str) -> None:
        super().__init__()
        self.tutor, self.language = tutor, language
        self._shown: object = None

    def follow(self, language: str) -> None:
        tutor, self.language = self.tutor, language
        state = language, tutor.place, tutor.was_done_before, len(tutor.figures), len(tutor.tried)
        if state != self._shown:
            self._shown = state
            self.refresh(layout=True)

    def lines(self, width: int) -> Iterator[Text]:
        tutor, step, palette = self.tutor, self.tutor.step, palette_of(self)
        yield self._rule(width)
        width = min(width, _LONGEST_LINE)
        praise = Text("✓ " * tutor.is_earned, f"bold {palette.good}")
        yield from wrapped(Text.assemble(praise, self._styled(step.say)), width)
        for letter, choice in zip(LETTERS, step.choice, strict=False):
            if choice.wrong and letter in tutor.tried:
                line = Text.assemble((" ✗  ", palette.danger), self._styled(choice.wrong))
            else:
                line = Text.assemble(self._key(letter), " ", self._styled(choice.say))
            yield from wrapped(line, width, 4)
        if not step.choice:
            task = self._styled(self._to_do())
            task.stylize_before(palette.accent)
            yield from wrapped(Text.assemble(("▶ ", palette.accent), task), width, 2)

    def _to_do(self) -> Translated:
        tutor = self.tutor
        if tutor.step.task and not tutor.was_done_before:
            return tutor.step.task
        is_last = tutor.place >= len(tutor.lesson.step) - 1
        return table("wording")["done_before" if tutor.step.task else "end" if is_last else "next"]

    def _rule(self, width: int) -> Text:
        palette, tutor = palette_of(self), self.tutor
        left = Text.assemble(
            ("━━ ", palette.accent),
            (pick(tutor.lesson.title, self.language), f"bold {palette.accent}"),
            (f" {min(tutor.place + 1, len(tutor.lesson.step))}/{len(tutor.lesson.step)} ", ""),
        )
        right = Text(f" {say('coach_keys', self.language)}", palette.muted)
        room = max(0, width - left.cell_len - right.cell_len)
        done = room * tutor.place // len(tutor.lesson.step)
        bar = ("━" * done, palette.good), ("━" * (room - done), palette.faint)
        return Text.assemble(left, *bar, right)

    def _styled(self, text: Translated) -> Text:
        return Text.assemble(*map(self._piece, pieces_of(pick(text, self.language))))

    def _piece(self, piece: Piece) -> Text:
        palette, text = palette_of(self), piece.text
        match piece.sort:
            case Sort.KEY | Sort.REPEATED_KEY:
                return self._key(text)
            case Sort.FIGURE:
                return Text(self.tutor.figures.get(text, "…"), f"bold {palette.warning}")
            case Sort.TYPING | Sort.ROW:
                return Text(f"“{text}”", f"bold {palette.text}")
            case Sort.SECTION:
                return Text.assemble(swatch(self, SECTIONS[text]), _GLUE, text)
        return Text(text, {Sort.STRESS: "bold", Sort.CODE: palette.good}.get(piece.sort, ""))

    def _key(self, key: str) -> Text:
        sign = f"{_GLUE}{KEY_SIGNS.get(key, key)}{_GLUE}"
        return Text(sign, f"bold reverse {palette_of(self).accent}")
