"""The built-in lessons in the window."""

import json

import pytest

from logit_gui.core.fit import fit
from logit_gui.core.view import PANELS
from logit_gui.files.bundled import LESSON_TITLES, lesson_path
from logit_gui.files.lessons import lesson_file
from logit_gui.files.resources import resource
from logit_gui.studio.editing import edits
from logit_gui.studio.editing.model_edits import switch_feature
from logit_gui.studio.rewording import reword_built_in
from logit_gui.ui.base.captions import formulas_in
from logit_gui.ui.base.typesetting import typeset

CHINESE = json.loads(resource("translations", "zh.json").read_text("utf-8"))


def test_the_menu_numbers_the_lessons_in_four_parts(user):
    actions = [user.window.commands[f"lesson-{name}"] for name in LESSON_TITLES]
    assert [int(action.text().split()[0]) for action in actions] == list(range(1, 17))
    parts = [
        each for action in actions for each in action.associatedObjects() if each is not user.window
    ]
    assert [part.title().split()[0] for part in dict.fromkeys(parts)] == [
        "1–4",
        "5–8",
        "9–12",
        "13–16",
    ]


@pytest.mark.parametrize("name", LESSON_TITLES)
def test_page_down_shows_every_scene(user, name):
    studio, bar = user.studio, user.workspace.caption
    user.choose(f"lesson-{name}")
    for scene in lesson_file.load(lesson_path(name)).scenes:
        if scene.answer:
            user.wait_until(lambda title=scene.title: bar.title.text() == title)
            assert bar.answer.text() != scene.answer
            assert not user.workspace.status.sentence
            user.press("PgDown")
        last = scene.play_to or scene.moment.step
        assert studio.playing == (scene.play_to is not None) or studio.moment.step == last
        user.go_to(last)
        user.window.repaint()
        assert (bar.title.text(), bar.caption.text(), bar.answer.text()) == (
            scene.title,
            scene.caption,
            scene.answer,
        )
        assert all(map(typeset, formulas_in(scene.caption)))
        assert {
            panel for panel in PANELS if user.panel(panel).isVisible()
        } == scene.moment.view.panels
        assert studio.frame().shot.loss == pytest.approx(fit(scene.moment.lesson.run, last).loss)
        assert not user.notice
        user.press("PgDown")


def test_nothing_on_screen_gives_a_held_answer_away(user, written):
    user.choose("lesson-likelihood")
    user.hover(2.5, 0.5)
    user.settle()
    assert not [line for line in written(user.panel("data")) if "loss" in line]
    user.press("PgDown")
    user.settle()
    assert [line for line in written(user.panel("data")) if "best possible" in line]


def test_the_confounder_is_found_with_the_feature_switches(user):
    user.choose("lesson-confounder")
    user.studio.enter_scene(3)
    for column, met in ((1, False), (2, True)):
        user.studio.commit(switch_feature(user.moment, column))
        user.settle()
        assert user.studio.standing().met == met


def test_an_open_lesson_follows_the_language_and_nothing_else_changes(user):
    user.choose("lesson-odds")
    english = user.studio.document.scenes
    user.press("PgDown", "PgDown", "PgDown")
    user.choose("language-zh")
    user.settle()
    assert user.workspace.caption.answer.text() == CHINESE[english[1].answer]
    assert user.moment.lesson.names.features == (CHINESE["hours"],)
    assert not user.studio.modified
    user.choose("undo")
    user.settle()
    assert user.workspace.caption.title.text() == CHINESE[english[0].title]
    assert not user.studio.modified
    user.choose("language-en")
    assert user.studio.document.scenes == english
    assert not user.studio.modified


def test_every_lesson_comes_back_from_chinese_unchanged(user):
    for name in LESSON_TITLES:
        user.choose(f"lesson-{name}")
        english = user.studio.document.scenes
        reword_built_in(user.studio, lambda text: CHINESE.get(text, text))
        assert user.studio.document.scenes[0].caption == CHINESE[english[0].caption]
        reword_built_in(user.studio, str)
        assert user.studio.document.scenes == english


def test_an_attempt_and_a_teachers_own_words_outlast_a_change_of_language(open_window):
    user = open_window(language="zh")
    studio = user.studio
    user.choose("lesson-odds")
    studio.commit(edits.change_scene(studio.document, 0, title="Mine"))
    studio.enter_scene(5)
    studio.set_weights((-2.1, 0.7))
    user.choose("language-en")
    user.settle()
    assert studio.standing().met
    assert studio.document.scenes[0].title == "Mine"
    assert studio.document.scenes[0].moment.lesson.names.features == ("hours",)
    assert studio.modified


def test_a_lesson_that_was_saved_is_the_users_own_text(user, tmp_path):
    user.choose("lesson-separable")
    studio = user.studio
    studio.mark_saved(studio.origin, studio.document, tmp_path / "mine.logit", None)
    scenes = studio.document.scenes
    user.choose("language-zh")
    assert studio.document.scenes is scenes


def at_its_task(user, name):
    user.choose(f"lesson-{name}")
    user.wait_until(lambda: user.studio.document.scenes)
    user.studio.enter_scene(len(user.studio.document.scenes) - 1)
    return user.settle()


def test_a_task_is_judged_at_its_own_step_wherever_the_playhead_was(user):
    at_its_task(user, "separable")
    user.go_to(43)
    (weight,) = user.studio.standing().values
    assert 0.9 < weight < 1.2 and not user.studio.standing().met
    user.press("End")
    assert user.settle().moment.step == 1000 and not user.notice
    user.go_to(43)
    user.set(l2=0.2)
    assert user.settle().moment.step == 1000 and user.studio.standing().met


def test_a_task_survives_restart_gives_no_advice_and_leaves_no_unsaved_work(user):
    at_its_task(user, "three-rates")
    user.set(rate=30)
    assert ":" in str(user.settle().diagnosis.sentence)
    assert user.workspace.status.sentence == "Oscillating"
    user.press("R", "Space")
    assert user.settle().moment.step == 10
    user.press("R")
    user.set(rate=4)
    user.settle()
    assert user.studio.standing().met
    user.choose("lesson-odds")
    user.settle()
    assert not user.window.documents.autosave.recovery.others()


def test_a_notice_moves_clear_of_a_task_that_appears_under_it(user):
    user.choose("lesson-thresholds")
    user.settle()
    user.window.session.say("Hello", stay=True)
    user.studio.enter_scene(len(user.studio.document.scenes) - 1)
    user.settle()
    assert not user.workspace.notice.geometry().intersects(user.workspace.caption.geometry())
