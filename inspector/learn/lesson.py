"""A lesson file, read and checked. docs/teaching.md describes the format."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PrivateAttr,
    ValidationError,
    field_validator,
    model_validator,
)

from inspector.core.errors import InspectorError
from inspector.core.settings import settings_path
from inspector.display import clean_line
from inspector.learn import figures
from inspector.learn.goals import GOALS, Wanted
from inspector.learn.markup import Sort, moves_in, pieces_of
from inspector.learn.scene import FILES, DryRun, Event, FileName
from inspector.learn.schema import Table, nearest
from inspector.learn.wording import LANGUAGES

LETTERS = "abc"  # that answer a question

_BUILT_IN = Path(__file__).with_name("lessons")
_BREAK_IN_CHINESE = re.compile(r"(?<=[\u2e80-\uffef])\s*\n\s*(?=[\u2e80-\uffef])")


def _by_language(text: Any) -> Any:
    if isinstance(text, str):
        return {"en": text}
    if not (isinstance(text, dict) and text):
        raise ValueError("it must be a text, or one for each language")
    for language in text.keys() - LANGUAGES:
        raise ValueError(f"there is no language {language}; there are {', '.join(LANGUAGES)}")
    return text


def _on_one_line(text: str) -> str:
    if not (words := _BREAK_IN_CHINESE.sub("", text).split()):
        raise ValueError("it is empty")
    return clean_line(" ".join(words))


def _well_marked(sentence: str) -> str:
    for piece in pieces_of(sentence):
        if piece.sort is Sort.FIGURE:
            figures.check(piece.text)
    return sentence


def _with_keys(task: str) -> str:
    if not moves_in(task):
        raise ValueError("it names no key, such as [e]")
    return task


_Line = Annotated[str, AfterValidator(_on_one_line)]
_Sentence = Annotated[_Line, AfterValidator(_well_marked)]
Title = Annotated[dict[str, _Line], BeforeValidator(_by_language)]
Sentences = Annotated[dict[str, _Sentence], BeforeValidator(_by_language)]
Task = Annotated[
    dict[str, Annotated[_Sentence, AfterValidator(_with_keys)]], BeforeValidator(_by_language)
]


class Choice(Table):
    say: Sentences
    wrong: Sentences | None = None  # why; the right answer has none


class Step(Table):
    """Something to read, a task with its goals, or a question with its choices."""

    say: Sentences
    play: list[Event] = Field(default_factory=list)
    task: Task | None = None
    until: dict[str, Any] = Field(default_factory=dict)
    choice: list[Choice] = Field(default_factory=list)

    @field_validator("until")
    @classmethod
    def _has_known_goals(cls, goals: dict[str, Any]) -> dict[str, Wanted]:
        for name, wanted in goals.items():
            if name not in GOALS:
                raise ValueError(f"there is no goal {name}; {nearest(name, GOALS)}")
            values, is_number = GOALS[name].values, GOALS[name].is_number
            if values and wanted not in values:
                listed = ", ".join(str(value).lower() for value in values)
                raise ValueError(f"{name} must be one of {listed}")
            if not values and type(wanted) is not (int if is_number else str):
                raise ValueError(f"{name} must be a {'number' if is_number else 'text'}")
        return goals

    @model_validator(mode="after")
    def _is_of_one_sort(self) -> Self:
        if bool(self.task) != bool(self.until):
            raise ValueError("task and until go together")
        if self.choice and self.task:
            raise ValueError("a step has a task or choices, not both")
        right = [choice for choice in self.choice if not choice.wrong]
        if self.choice and not (len(right) == 1 < len(self.choice) <= len(LETTERS)):
            raise ValueError("a question has two or three choices, and all but one have wrong")
        return self

    @property
    def right_letter(self) -> str:
        return next(key for key, c in zip(LETTERS, self.choice, strict=False) if not c.wrong)

    def sentences(self) -> Iterator[dict[str, str]]:
        answers = (text for choice in self.choice for text in (choice.say, choice.wrong))
        return filter(None, (self.say, self.task, *answers))


class Lesson(Table):
    title: Title
    summary: Title | None = None
    files: dict[FileName, str] = Field(default_factory=dict)
    scene: list[Event] = Field(min_length=1)
    step: list[Step] = Field(min_length=1)
    _path: Path = PrivateAttr()

    @property
    def path(self) -> Path:
        return self._path

    @field_validator("files")
    @classmethod
    def _fit_together(cls, files: dict[str, str]) -> dict[str, str]:
        names = {*files, *FILES}
        for name in sorted(names):
            if any(other.startswith(f"{name}/") for other in names):
                raise ValueError(f"{name} is both a file and a folder")
        return files

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        run = DryRun(self.files)
        parts = {f"step {n}, play": step.play for n, step in enumerate(self.step, 1)}
        for place, events in {"scene": self.scene, **parts}.items():
            for number, event in enumerate(events, 1):
                try:
                    run.take(event)
                except ValueError as error:
                    raise ValueError(f"{place} {number}: {error}") from None
        return self


def load_lesson(path: Path) -> Lesson:
    try:
        lesson = Lesson.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        first = error.errors()[0]
        problem = "it is missing" if first["type"] == "missing" else first["msg"]
        problem = problem.removeprefix("Value error, ").replace("Input should", "it must")
        parts = (str(path), _place(first["loc"]), problem)
        raise InspectorError(f"{': '.join(filter(None, parts))}.") from None
    except UnicodeDecodeError:
        raise InspectorError(f"{path} is not UTF-8 text; save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InspectorError(f"{path}: {error}.") from None
    except OSError as error:
        raise InspectorError(f"Cannot read {path}: {error.strerror}.") from None
    lesson._path = path
    return lesson


def _place(location: Sequence[int | str]) -> str:
    """("step", 2, "task", "zh") is "step 3, task.zh"."""
    words = (f" {part + 1}, " if isinstance(part, int) else f".{part}" for part in location)
    return "".join(words).replace(", .", ", ").removesuffix(".[key]").strip("., ")


def lessons_in(places: Iterable[Path]) -> list[Lesson]:
    """A folder's lessons come in the order of their names."""
    lessons = []
    for place in places:
        paths = sorted(place.glob("[!.]*.toml")) if place.is_dir() else [place]
        lessons += [load_lesson(path) for path in paths]
    return lessons


def the_course() -> list[Lesson]:
    """The built-in lessons, then those in the folder beside the settings file."""
    own = settings_path().with_name("lessons")
    return lessons_in([_BUILT_IN, *([own] if own.is_dir() else [])])
