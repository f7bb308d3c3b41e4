"""Which lessons are finished: a line for each, and all that the course writes."""

from pathlib import Path

from inspector.core.errors import InspectorError
from inspector.core.store import store_path
from inspector.learn.lesson import Lesson


class Progress:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._names = set(path.read_text("utf-8-sig", errors="replace").splitlines())
        except OSError:  # nothing has been finished yet
            self._names = set()

    @classmethod
    def of_the_user(cls) -> Progress:
        return cls(store_path().with_name("finished-lessons.txt"))

    def __contains__(self, lesson: Lesson) -> bool:
        return lesson.path.stem in self._names

    def add(self, lesson: Lesson) -> None:
        self._names.add(lesson.path.stem)
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            lines = (f"{name}\n" for name in sorted(self._names) if name)
            self._path.write_text("".join(lines), "utf-8", errors="replace")
        except OSError as error:
            raise InspectorError(f"Cannot write {self._path}: {error.strerror}.") from None
