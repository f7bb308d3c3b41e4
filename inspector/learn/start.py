"""What `inspector learn` does."""

import asyncio
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from inspector.core import discovery
from inspector.core.errors import InspectorError
from inspector.core.session import Session
from inspector.launch import prepare_terminal, run_app
from inspector.learn.app import Course, CourseApp
from inspector.learn.lesson import Lesson, lessons_in, the_course
from inspector.learn.progress import Progress
from inspector.learn.rehearsal import languages_of, rehearse
from inspector.learn.sandbox import OwnSession
from inspector.learn.scratch import scratch_home
from inspector.learn.wording import locale_language

_MOST_SESSIONS = 12  # that the sandbox offers


def lessons_for(name: str | None) -> tuple[list[Lesson], int | None]:
    """With the row of the menu that `name` means, if it means one."""
    if name and name != "sandbox" and not name.isdecimal():
        if not Path(name).exists():
            raise InspectorError(f"{name!r} is not a lesson's number, sandbox, a file or a folder.")
        if not (lessons := lessons_in([Path(name)])):
            raise InspectorError(f"{name} holds no lesson; their names end in .toml.")
        return lessons, None if Path(name).is_dir() else 0
    lessons = the_course()
    if name is None or name == "sandbox":
        return lessons, len(lessons) if name else None
    if not 1 <= int(name) <= len(lessons):
        raise InspectorError(f"There is no lesson {name}: they go from 1 to {len(lessons)}.")
    return lessons, int(name) - 1


def learn(name: str | None, language: str | None, session: str | None) -> None:
    lessons, start = lessons_for(name or (session and "sandbox"))
    sessions = _own_sessions(session)
    prepare_terminal()
    progress, language = Progress.of_the_user(), language or locale_language()
    course = Course(lessons, progress, language, start, sessions, session is not None)
    with scratch_home() as scratch:
        run_app(CourseApp(course, scratch))


def _own_sessions(name: str | None) -> list[OwnSession]:
    """They are looked for now, while the home folder is still the learner's."""
    if name is None:
        used = (seen for seen in discovery.overviews() if not seen.is_unused_fork)
        newest = islice(used, _MOST_SESSIONS)
        return [OwnSession(seen.source, seen.title or seen.source.path.name) for seen in newest]
    source = discovery.resolve(name, Path.cwd())
    Session(source)  # what is no session is refused here, as by any other command
    return [OwnSession(source, source.path.name)]


def check(name: str | None, language: str | None) -> Iterator[str]:
    """A line for each lesson that can be done. Raises InspectorError at one that cannot."""
    lessons, start = lessons_for(name)
    with scratch_home() as scratch:
        for lesson in lessons if start is None else lessons[start : start + 1]:
            languages = [language] if language else languages_of(lesson)
            for each in languages:
                asyncio.run(rehearse(lesson, each, scratch))
            yield f"{lesson.path.name}: {len(lesson.step)} steps done in {', '.join(languages)}"
