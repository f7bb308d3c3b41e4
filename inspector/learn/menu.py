"""The list of lessons, with the sandbox at its end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.screen import Screen

from inspector.learn.lesson import Lesson
from inspector.learn.progress import Progress
from inspector.learn.prose import Prose, wrapped
from inspector.learn.wording import pick, say
from inspector.theme import palette_of
from inspector.widgets.lines import label
from inspector.widgets.row_list import RowList


@dataclass
class LessonChosen(Message):
    lesson: Lesson | None  # None: the sandbox


class Welcome(Prose):
    language = "en"

    def lines(self, width: int) -> Iterator[Text]:
        palette = palette_of(self)
        yield Text(say("course_title", self.language), f"bold {palette.accent}")
        yield Text.assemble(*(("▄" * 5, colour) for colour in palette.sections.values()))
        yield Text()
        yield from wrapped(Text(say("welcome", self.language)), width)


class LessonList(RowList):
    language = "en"

    def __init__(self, lessons: Sequence[Lesson], progress: Progress) -> None:
        super().__init__()
        self.lessons, self.progress = lessons, progress

    def row_text(self, row: int, width: int) -> Text:
        palette, language = palette_of(self), self.language
        titles = [*(pick(one.title, language) for one in self.lessons), say("sandbox", language)]
        if row == len(self.lessons):
            sign, summary = Text("   ◆ ", palette.keyword), say("sandbox_summary", language)
        else:
            lesson = self.lessons[row]
            tick = " ✓" if lesson in self.progress else "  "
            sign = Text.assemble((tick, palette.good), (f"{row + 1:>2} ", palette.muted))
            summary = pick(lesson.summary, language) if lesson.summary else ""
        column = min(width // 2, max(map(cell_len, titles)) + 2)
        rest = width - column - sign.cell_len
        return Text.assemble(
            sign, label(titles[row], column, "bold"), label(summary, rest, palette.muted)
        )


class MenuScreen(Screen[None]):
    AUTO_FOCUS = "LessonList"

    def __init__(self, lessons: Sequence[Lesson], progress: Progress) -> None:
        super().__init__()
        self.welcome, self.list = Welcome(), LessonList(lessons, progress)
        self.list.styles.height = len(lessons) + 3

    def compose(self) -> ComposeResult:
        yield Vertical(self.welcome, self.list)

    def on_mount(self) -> None:
        lessons, progress = self.list.lessons, self.list.progress
        self.list.set_count(len(lessons) + 1)
        unfinished = (row for row, lesson in enumerate(lessons) if lesson not in progress)
        self.list.move_to(next(unfinished, len(lessons)))

    def speak(self, language: str) -> None:
        self.welcome.language = self.list.language = language
        self.list.border_subtitle = say("menu_keys", language)
        self.welcome.refresh(layout=True)
        self.list.refresh()

    def on_row_list_opened(self) -> None:
        self.post_message(LessonChosen([*self.list.lessons, None][self.list.cursor]))
