import re
from pathlib import Path

import pytest

from inspector.core.errors import InspectorError
from inspector.core.settings import settings_path
from inspector.learn.figures import NAMES
from inspector.learn.goals import GOALS
from inspector.learn.lesson import load_lesson, the_course
from inspector.learn.rehearsal import rehearse
from tests.support import run

MANUAL = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text()
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (path := tmp_path / "own.toml").write_bytes(text.encode(encoding))
        return path

    return save


def test_the_manuals_lesson_can_be_done_and_leaves_nothing_behind(saved, home):
    done = run("learn", "--check", saved(EXAMPLE))
    assert (done.returncode, done.stdout) == (0, "own.toml: 2 steps done in en\n")
    assert not list(home.iterdir())


def test_the_manual_lists_every_goal_and_figure():
    assert not [name for name in (*GOALS, *NAMES) if not re.search(f"`{name}[`:]", MANUAL)]


def test_a_lesson_beside_the_settings_joins_the_course():
    (folder := settings_path().with_name("lessons")).mkdir(parents=True)
    (folder / "own.toml").write_text(EXAMPLE)
    assert the_course()[-1].title == {"en": "Long logs"}


def test_a_lesson_saved_on_windows_is_the_same(saved):
    clean = load_lesson(saved(EXAMPLE)).model_dump()
    assert load_lesson(saved(EXAMPLE.replace("\n", "\r\n"), "utf-8-sig")).model_dump() == clean
    with pytest.raises(InspectorError, match="save it as UTF-8"):
        load_lesson(saved(EXAMPLE, "utf-16"))


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("until.evict", "until.evcit", "step 1, until: there is no goal evcit"),
        ("{item:", "{itme:", "there is no figure {itme}"),
        ('{ reply = "Installed." }', '{ read = "../x" }', "not a plain path inside the project"),
        ('{ reply = "Installed." }', '{ read = "x.ts" }', "scene 3: the project has no x.ts"),
        ('title = "Long logs"', "", "title: it is missing"),
    ],
)
def test_a_fault_is_named_with_its_place(saved, old, new, problem):
    with pytest.raises(InspectorError, match=re.escape(problem)):
        load_lesson(saved(EXAMPLE.replace(old, new)))


async def test_a_task_whose_keys_miss_its_goal_is_reported(saved, scratch):
    lesson = load_lesson(saved(EXAMPLE.replace("[e]", "[z]")))
    with pytest.raises(InspectorError, match=r"step 1 .*do not reach its goal"):
        await rehearse(lesson, "en", scratch, patience=15)
