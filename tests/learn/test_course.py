import pytest

from inspector.learn.app import Course, CourseApp
from inspector.learn.lesson import the_course
from inspector.learn.progress import Progress
from inspector.learn.rehearsal import languages_of, rehearse
from tests.test_app import shows, until

LESSONS = range(6)


def course_app(scratch, start):
    progress = Progress(scratch / "progress")
    return CourseApp(Course(the_course(), progress, start=start, pace=0.01), scratch)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("number", LESSONS)
async def test_the_keys_that_a_lesson_names_complete_it(number, language, scratch):
    lesson = the_course()[number]
    await rehearse(lesson, language, scratch, patience=60)
    [progress] = scratch.glob("*/progress")
    assert progress.read_text().split() == [lesson.path.stem]


def test_every_sentence_is_in_both_languages():
    lessons = the_course()
    assert len(lessons) == len(LESSONS)
    for lesson in lessons:
        assert languages_of(lesson) == ["en", "zh"]
        assert all(len(text) == 2 for step in lesson.step for text in step.sentences())


async def test_a_task_waits_for_its_goal_and_a_question_for_its_answer(scratch):
    app = course_app(scratch, start=2)
    async with app.run_test(size=(100, 30)) as pilot:
        await until(pilot, lambda: app.tutor and app.tutor.is_ready)
        tutor = app.tutor
        await pilot.press("n", "z", "a")
        app.look()
        assert tutor.place == 0
        await pilot.press("s")
        await until(pilot, lambda: tutor.place == 1)
        await pilot.press("ctrl+n")
        await until(pilot, lambda: tutor.place == 2)
        await pilot.press("b")
        await shows(pilot, "The trouble is what it drops")
        assert tutor.place == 2
        await pilot.press("L")
        await shows(pilot, "它刚刚省了")
        await pilot.press("a")
        assert tutor.place == 3
