"""Goals: what they lock, and when they are met."""

import math
import random
import time
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

from logit_gui.core.goal import Goal, Target
from logit_gui.core.lesson import Document, Lesson, Moment, Scene
from logit_gui.core.messages import InputError
from logit_gui.core.pins import Pin
from logit_gui.core.points import Points
from logit_gui.core.settings import Settings
from logit_gui.files.lessons import lesson_file
from logit_gui.studio.editing import edits, model_edits
from logit_gui.studio.goals.lock import GoalLock
from logit_gui.studio.studio import Studio

X = np.random.default_rng(1).normal(size=(40, 2))
Y = (X @ [2, -1] + np.random.default_rng(2).logistic(size=40) > 0).astype(int)
LESSON = Lesson.of(Points.of(X, Y), Settings(rate=0.01, batch="all", scale=False))
RATE_GOAL = Goal((Target("loss", high=0.55),), steps=30, unlocked=("rate",))


def descend(rate, steps, x=X, y=Y, weights=(0, 0, 0)):
    rows, weights = np.column_stack([np.ones(len(x)), x]), np.array(weights, dtype=float)
    for _ in range(steps):
        weights -= rate * rows.T @ (1 / (1 + np.exp(-rows @ weights)) - y) / len(y)
    return weights


@pytest.fixture
def begin():
    studios = []

    def with_goal(goal, step=0, lesson=LESSON, **more):
        moment = Moment(lesson, step, step)
        scenes = (Scene(moment, "Task", goal=goal, **more), Scene(moment, "Next"))
        studios.append(Studio(Document(moment, scenes, 0)))
        return studios[-1]

    yield with_goal
    for studio in studios:
        studio.close()


def at(studio, step):
    studio.seek(step)
    studio.settle()
    return studio.standing()


def play_out(studio):
    studio.look(speed="max")
    studio.play()
    while studio.busy:
        studio.tick(time.perf_counter())


def test_the_right_rate_meets_the_goal_and_each_change_starts_again(begin):
    studio = begin(RATE_GOAL)
    play_out(studio)
    assert (studio.moment.step, studio.standing().met, studio.standing().over) == (30, False, True)
    for further in (studio.play, lambda: studio.seek(5000), studio.finish_epoch):
        with pytest.raises(InputError, match="ends at step 30"):
            further()
    studio.edit(rate=1)
    assert studio.moment.step == 0
    standing, weights = at(studio, 5000), descend(1, 30)
    assert standing.met and studio.moment.step == 30
    p = 1 / (1 + np.exp(-X @ weights[1:] - weights[0]))
    assert standing.values == (approx(metrics.log_loss(Y, p)),)


def test_a_stale_result_does_not_count(begin):
    studio = begin(RATE_GOAL)
    studio.look(what_if=True)
    studio.edit(rate=1)
    assert at(studio, 30).met
    studio.edit(rate=1e-6)
    assert studio.moment.step == 30 and not studio.standing().met


@pytest.mark.parametrize(
    ("cheat", "named"),
    [
        (lambda s: s.edit(optimizer="newton"), "locked"),
        (lambda s: s.edit(l2=1), "L2 penalty"),
        (lambda s: s.edit(steps=5), "Step limit"),
        (lambda s: s.edit(start=(0, 2, -1)), "Weights"),
        (lambda s: s.set_weights((0, 2, -1)), "Weights"),
        (lambda s: s.edit(omit=(1,)), "Features"),
        (lambda s: s.look(threshold=0.3), "Threshold"),
        (lambda s: s.edit(s.moment.stage.points.added([0, 0], 1)), "The points"),
        (lambda s: s.commit(edits.swap_classes(s.moment)), "The points"),
        (lambda s: s.commit(edits.keep_run(s.moment)), "Races"),
    ],
)
@pytest.mark.parametrize("step", [0, 7])
def test_all_else_is_locked_and_the_refusal_says_what(begin, cheat, named, step):
    studio = begin(RATE_GOAL)
    studio.seek(step)
    before = studio.document
    with pytest.raises(InputError, match=named):
        cheat(studio)
    assert studio.document == before
    studio.unlock()
    cheat(studio)
    assert studio.document != before and studio.standing() is None


def test_work_done_while_unlocked_cannot_be_brought_back_under_the_lock(begin, tmp_path):
    studio = begin(RATE_GOAL)
    studio.unlock()
    studio.set_weights((0, 2, -1))
    lesson_file.save(studio.document, tmp_path / "a.logit")
    studio.enter_scene(0)
    assert studio.lock
    studio.undo()
    assert studio.standing() is None
    assert GoalLock.of(lesson_file.load(tmp_path / "a.logit")) is None


def test_a_setting_that_another_brought_along_leaves_with_it(begin):
    studio = begin(replace(RATE_GOAL, unlocked=("optimizer",)))
    studio.edit(optimizer="newton")
    assert at(studio, 5).met
    studio.edit(optimizer="sgd")
    assert studio.moment.lesson == LESSON


def test_a_turn_without_points_leaves_the_studio_idle(begin):
    empty = Lesson.of(Points.of(X[:0], Y[:0]), Settings())
    studio = begin(Goal((Target("turn", low=5),), steps=100, points=1), lesson=empty)
    for _ in range(5):
        studio.tick(time.perf_counter())
        assert studio.pipeline.reference.key is None
        time.sleep(0.01)


def test_one_point_turns_the_boundary(begin):
    studio = begin(Goal((Target("turn", low=5),), steps=100, points=1, at_end=True), step=50)
    assert not at(studio, 150).met
    studio.edit(studio.moment.stage.points.added([0, 1], 1))
    for points in (lambda p: p.added([1, 1], 0), lambda p: p.moved(0, [1, 1])):
        with pytest.raises(InputError):
            studio.edit(points(studio.moment.stage.points))
    studio.edit(studio.moment.stage.points.moved(40, [0, 30]))
    old = descend(0.01, 50)
    new = descend(0.01, 100, np.vstack([X, [0, 30]]), np.append(Y, 1), old)
    turned = abs(math.degrees(math.atan2(*new[1:]) - math.atan2(*old[1:])))
    assert not at(studio, 149).met
    standing = at(studio, 150)
    assert standing.met and standing.values == (approx(turned),)


def test_measures_agree_with_scikit_learn(begin):
    p = 1 / (1 + np.exp(-X @ [1.5, -2] - 0.3))
    expected = {
        "log-likelihood": -metrics.log_loss(Y, p, normalize=False),
        "accuracy": metrics.accuracy_score(Y, p >= 0.7),
        "recall": metrics.recall_score(Y, p >= 0.7),
        "precision": metrics.precision_score(Y, p >= 0.7),
        "weight": 1.5,
        "odds-ratio": math.exp(1.5),
        "largest-weight": 2,
        "probability": p[0],
        "points-seen": 0,
    }
    for name, value in expected.items():
        target = Target(name, value - 1e-9, value + 1e-9, at=tuple(X[0]))
        studio = begin(Goal((target,), unlocked=("weights", "threshold")))
        studio.set_weights((0.3, 1.5, -2))
        studio.look(threshold=0.7)
        assert at(studio, 0).met, name


def test_leaving_a_confounder_out_flips_a_sign(begin):
    cause = X[:, 0]
    effect = cause + 0.5 * X[:, 1]
    y = 4 * cause - 2 * effect + np.random.default_rng(3).logistic(size=40) / 2 > 0
    settings = Settings(l2=0.001).changed(optimizer="newton")
    lesson = Lesson.of(Points.of(np.column_stack([effect, cause]), y), settings)
    studio = begin(Goal((Target("weight", low=0.01),), 8, ("omit",), at_end=True), 8, lesson)
    assert at(studio, 16).values[0] < 0
    studio.commit(model_edits.switch_feature(studio.moment, 1))
    assert studio.moment.stage.settings.omit == (1,) and at(studio, 16).met


def test_a_still_line_is_fitted_by_hand(begin):
    lesson = LESSON.edited(0, None, {"still": True}, from_start=True)
    studio = begin(Goal(RATE_GOAL.targets, unlocked=("weights",)), lesson=lesson)
    assert not at(studio, 0).met
    studio.set_weights(descend(1, 30))
    assert at(studio, 0).met
    with pytest.raises(InputError, match="Races"):
        studio.commit(edits.race_hand(studio.moment))


def test_only_the_run_in_focus_is_judged_and_the_focus_stays(begin):
    studio = begin(RATE_GOAL, lesson=LESSON.raced(0, [{"rate": 0.01}, {"rate": 1}]))
    with pytest.raises(InputError, match="Races"):
        studio.focus_on_next()
    assert not at(studio, 30).met
    studio.edit(rate=2)
    assert [run.stages[0].settings.rate for run in studio.moment.lesson.runs] == [2, 1]


def test_a_class_of_softmax_can_be_measured(begin):
    y = np.digitize(X[:, 0] + X[:, 1] ** 2, [0, 1])
    lesson = Lesson.of(Points.of(X, y, 3), Settings(batch="all", scale=False))
    targets = Target("recall", 0, label=2), Target("probability", 0, label=0, at=(1, 2))
    studio = begin(Goal(targets, unlocked=("weights",)), lesson=lesson)
    table = np.random.default_rng(4).normal(size=(3, 3))
    studio.set_weights(table.ravel())
    recall = metrics.recall_score(y, (X @ table[1:] + table[0]).argmax(axis=1), average=None)
    odds = np.exp(np.array([1, 1, 2]) @ table)
    assert at(studio, 0).values == approx((recall[2], odds[0] / odds.sum()))


def test_a_status_can_be_the_goal(begin):
    studio = begin(Goal((Target("status", status="oscillating"),), 200, ("rate",), at_end=True))
    assert not at(studio, 200).met
    studio.edit(rate=100)
    assert at(studio, 200).met


@pytest.mark.parametrize("seed", range(12))
def test_no_series_of_commands_gets_round_the_lock(begin, seed):
    dice = random.Random(seed)
    unlocked = tuple(dice.sample(["rate", "weights", "degree", "omit", "l2", "optimizer"], 3))
    studio = begin(Goal(RATE_GOAL.targets, 30, unlocked, points=2), step=seed % 2 * 10)
    commands = [
        lambda: studio.edit(rate=dice.random()),
        lambda: studio.edit(degree=dice.choice([1, 2])),
        lambda: studio.edit(omit=dice.choice([(), (1,)])),
        lambda: studio.edit(l2=dice.random(), batch=dice.choice(["all", 3])),
        lambda: studio.edit(optimizer=dice.choice(["sgd", "newton"])),
        lambda: studio.set_weights([dice.random()] * studio.moment.lesson.run.weights),
        lambda: studio.edit(studio.moment.stage.points.added([dice.random(), 0], 1)),
        lambda: studio.commit(edits.restart(studio.moment)),
        lambda: studio.commit(edits.load_rate(studio.moment, 0.5, 900)),
        lambda: studio.look(what_if=dice.random() < 0.5),
        lambda: studio.seek(dice.randrange(60)),
        studio.undo,
        studio.redo,
    ]
    for _ in range(150):
        with suppress(InputError):
            dice.choice(commands)()
        assert studio.lock.admits(studio.moment)
        for stage in studio.moment.lesson.run.stages:
            assert stage.step <= studio.lock.start.step and len(stage.points) <= 42
            assert stage.settings.batch == "all" and ("l2" in unlocked or not stage.settings.l2)
            assert "weights" in unlocked or (stage.weights, stage.settings.start) == (None, "zero")


def test_the_next_key_gives_the_answer_and_then_leaves(begin):
    studio = begin(RATE_GOAL, answer="No", waits=True, play_to=20)
    studio.enter_scene(0)
    assert studio.holding_back and not studio.playing
    studio.turn_scene(1)
    assert (studio.document.scene, studio.holding_back, studio.playing) == (0, False, True)
    studio.turn_scene(1)
    assert (studio.document.scene, studio.lock) == (1, None)


def test_pins_follow_their_weight_and_go_with_their_point(begin):
    studio = begin(None)
    for pin in (Pin("weight", 2, "second"), Pin("weight", 1), Pin("point", 39)):
        studio.pin(pin)
    assert studio.document.scenes[0].moment.pins == studio.moment.pins
    studio.edit(studio.moment.stage.points.take(np.arange(39)), omit=(0,))
    assert studio.moment.pins == (Pin("weight", 1, "second"),)
    studio.undo()
    assert len(studio.moment.pins) == 3


def test_all_of_a_scene_is_saved(begin, tmp_path):
    studio = begin(RATE_GOAL, notes="Pause", answer="No", waits=True)
    studio.pin(Pin("step", 3, "here"))
    lesson_file.save(studio.document, tmp_path / "a.logit")
    document = lesson_file.load(tmp_path / "a.logit")
    scene = document.scenes[0]
    assert (scene.goal, scene.notes, scene.answer, scene.waits) == (RATE_GOAL, "Pause", "No", True)
    assert scene.moment.pins == (Pin("step", 3, "here"),) and GoalLock.of(document)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Target("beauty", low=1),
        lambda: Target("loss"),
        lambda: Target("loss", 2, 1),
        lambda: Goal(()),
        lambda: replace(RATE_GOAL, unlocked=("steps",)),
        lambda: Scene(Moment(LESSON), "", goal=Goal((Target("probability", 0.5, at=(1,)),))),
        lambda: Scene(Moment(LESSON), "", goal=Goal((Target("recall", 0.5, label=2),))),
        lambda: Pin("axis", 1),
        lambda: Pin("step", -1),
    ],
)
def test_unsound_goals_and_pins_are_refused(make):
    with pytest.raises(InputError):
        make()


def test_a_loss_without_probabilities_leaves_a_goal_about_one_unmet():
    points = Points.of([[0.0], [1.0], [2.0]], [0, 1, 1])
    moment = Moment(Lesson.of(points, Settings(loss="least-squares")))
    goal = Goal((Target("probability", low=0.0, at=(1.0,)),))
    with closing(Studio(Document(moment, (Scene(moment, "Task", goal=goal),), 0))) as studio:
        studio.settle()
        assert np.isnan(studio.standing().values[0]) and not studio.standing().met
