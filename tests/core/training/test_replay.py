"""However a step is reached, it has the bits of one straight run."""

import numpy as np
import pytest

from logit_gui.core.fit import fit
from logit_gui.core.lesson import Lesson
from logit_gui.core.points import Points
from logit_gui.core.run import Run, Stage
from logit_gui.core.settings import SPECS, Settings
from logit_gui.core.sweep import sweep, train_lanes
from logit_gui.core.training.descent import descend
from logit_gui.core.training.history import History
from logit_gui.core.training.order import batch_at
from logit_gui.core.training.rule import WEIGHTS, fresh_state, has_diverged

LAST = 3000


def same(kept, whole):
    """A history keeps only the rows of memory that its optimizers use."""
    rows = kept.shape[-2]
    return np.array_equal(kept, whole[..., :rows, :]) and not whole[..., rows:, :].any()


def pick(random, *choices):
    return choices[random.integers(len(choices))]


def live_changes(random):
    """Settings that may change in mid-run. The rates reach chaos, and with L2 divergence."""
    return {
        "rate": 10 ** random.uniform(-2, 2),
        "batch": pick(random, 1, 1, 3, 7, "all"),
        "optimizer": pick(random, "sgd", "sgd", "sgd", "momentum", "adagrad", "rmsprop", "adam"),
        "schedule": pick(random, "constant", *SPECS["schedule"].words),
        "reduction": pick(random, "mean", "sum"),
        "order": pick(random, "shuffle", "shuffle", "fixed"),
        "class_weight": pick(random, "none", "none", "balanced"),
        "l2": pick(random, 0, 0, 0.1),
        "l1": pick(random, 0, 0, 0.02),
    }


def random_run(random, cloud):
    settings = Settings(
        degree=pick(random, 1, 1, 2, 6),
        scale=pick(random, True, False),
        holdout=pick(random, 0, 0.3),
        start=pick(random, "zero", "random"),
        seed=random.integers(1000),
        **live_changes(random),
    )
    if settings.degree < 6 and random.random() < 0.3:
        size, (columns, classes) = random.integers(4, 30), pick(random, (2, 3), (9, 2))
        x, y = random.normal(size=(size, columns)), random.integers(classes, size=size)
        return Run.of(Points.of(x, y, classes), settings)
    return Run.of(cloud(random.integers(4, 30), pick(random, 1, 2)), settings)


def edited(random, run, step):
    stage = run.stage_at(step)
    points, settings = stage.points, stage.settings
    match pick(random, "add", "erase", "settings", "settings", "hand"):
        case "hand" if step:
            return run.edited(Stage(step, points, settings, tuple(random.normal(size=run.weights))))
        case "add":
            points = points.added(random.normal(size=points.columns), pick(random, 0, 1))
        case "erase":
            points = points.only(random.random(len(points)) < pick(random, 0, 0.5, 0.9, 0.9))
        case "settings":
            settings = settings.changed(**live_changes(random))
    return run.edited(Stage(step, points, settings))


def straight(run, last):
    """The state at every step, from one call of the kernel for each stage."""
    states, before = [fresh_state(run.start, 5)], run.stages[0]
    for stage, end in zip(run.stages, [*run.starts[1:], last], strict=True):
        if stage.weights and stage.step <= last and not has_diverged(states[-1][WEIGHTS]):
            states[-1] = fresh_state(run.scaling.to_trained(np.array(stage.weights)), 5)
        state, stops = states[-1], np.arange(stage.step, min(end, last)) + 1
        if has_diverged(state[WEIGHTS]):
            states.extend([state] * len(stops))
        elif len(stops):
            if stage.settings.optimizer != before.settings.optimizer:
                state = fresh_state(state[WEIGHTS], 5)
            rates = np.array([stage.settings.rate])
            states.extend(descend(run, stage.step, state[..., None], stops, rates)[0][..., 0])
        before = stage
    return np.array(states)


@pytest.mark.parametrize("seed", range(30))
def test_chunks_and_seeks(cloud, seed):
    random = np.random.default_rng(seed)
    run = random_run(random, cloud)
    expected, history = straight(run, LAST), History.of(run)
    assert np.isfinite(expected).all()
    while history.nearest(LAST)[0] < LAST:
        history = history.toward(LAST, random.integers(1, 1500))
    assert same(history.states, expected[history.steps])
    steps = np.sort(random.integers(LAST, size=20))
    assert np.array_equal(history.weights_at(steps), expected[steps, WEIGHTS])
    for step in random.permutation(steps).tolist():
        assert same(history.state_at(step), expected[step])


@pytest.mark.parametrize("seed", range(40))
def test_edits_and_undo(cloud, seed):
    random = np.random.default_rng(seed)
    runs = [random_run(random, cloud)]
    history, step = History.of(runs[0]), 0
    for _ in range(12):
        step = pick(random, step, int(random.integers(LAST)), pick(random, *history.run.starts))
        history = history.toward(pick(random, step, LAST), pick(random, np.inf, 500))
        undo = random.random() < 0.3
        runs.append(pick(random, *runs) if undo else edited(random, history.run, step))
        history, expected = history.following(runs[-1]), straight(runs[-1], LAST)
        assert (np.diff(history.steps) > 0).all()
        assert same(history.states, expected[history.steps])
        for probe in (step, step + 1, int(random.integers(LAST)), LAST):
            assert same(history.state_at(probe), expected[probe])


def test_an_unchanged_run_keeps_its_history(cloud):
    history = History.of(Run.of(cloud(9), Settings())).toward(500)
    twin = Run(history.run.stages, colour=1)
    assert history.following(twin).nearest(500)[0] == 500


def test_memory_grows_with_the_logarithm_of_the_steps(cloud):
    history = History.of(Run.of(cloud(9), Settings())).toward(2_000_000)
    assert len(history.steps) < 4000
    assert set(history.steps[-4:] % 2) == {0, 1}


@pytest.mark.parametrize("seed", range(20))
def test_each_lane_is_the_run_at_its_rate(cloud, seed):
    random = np.random.default_rng(seed)
    run, rates = random_run(random, cloud), np.geomspace(1e-3, 1e3, 35)
    stage, stops = run.stages[0], np.array([0, 1, 333, 700])
    result = sweep(run, rates, 700)
    lanes = train_lanes(run, rates[3:], stops, lambda *_: None)
    for index in (3, *random.integers(4, 34, 3), 34):
        alone = Run.of(stage.points, stage.settings.changed(rate=rates[index]))
        assert np.array_equal(lanes[:, index - 3], straight(alone, 700)[stops, WEIGHTS])
        single = fit(alone, 700)
        assert (result.loss[index], result.status[index]) == (single.loss, single.status)


def test_long_chaotic_lanes(train, hours):
    run = Run.of(hours, Settings(batch="all", scale=False))
    alone = [train(hours, batch="all", rate=rate, steps=9001).loss for rate in (5, 30)]
    assert sweep(run, [5, 30], 9001).loss.tolist() == alone


def walk(run, last):
    """The epoch, position and points seen before each step, counted one batch at a time."""
    epoch = position = seen = 0
    for step in range(last):
        stage = run.stage_at(step)
        if position and (position >= stage.size or stage.batch == stage.size):
            epoch, position = epoch + 1, 0
        yield epoch, position, seen
        taken = min(stage.batch, stage.size - position)
        position, seen = position + taken, seen + taken
        if taken and position == stage.size:
            epoch, position = epoch + 1, 0


@pytest.mark.parametrize("seed", range(40))
def test_cursors(cloud, seed):
    random = np.random.default_rng(seed)
    run = random_run(random, cloud)
    for step in np.sort(random.integers(60, size=4)).tolist():
        run = edited(random, run, step)
    walked = list(walk(run, 150))
    assert [run.cursor_at(step) for step in range(150)] == walked
    seen = [cursor[2] for cursor in walked]
    sizes = [len(batch_at(run.stage_at(step), run.cursor_at(step))) for step in range(149)]
    assert sizes == np.diff(seen).tolist()
    for count in range(seen[-1]):
        assert run.step_having_seen(count) == np.searchsorted(seen, count, side="right") - 1
    if run.stages[-1].size:
        assert walked[run.next_epoch(60)][:2] == (walked[60][0] + 1, 0)


@pytest.mark.parametrize("seed", range(20))
def test_a_race_keeps_pace_by_points_seen(cloud, seed):
    random = np.random.default_rng(seed)
    entrants = [{"batch": batch} for batch in (1, 3, 4, "all")]
    lesson = Lesson.of(cloud(10), Settings()).raced(0, entrants, focus=seed % 4)
    for step in np.sort(random.integers(30, size=3)).tolist():
        points = lesson.run.stage_at(step).points.added(random.normal(size=2), 1)
        lesson = lesson.edited(step, points, {}, from_start=False)
    seen = [[cursor[2] for cursor in walk(run, 700)] for run in lesson.runs]
    for step in range(50):
        pace = seen[lesson.focus][step]
        assert lesson.steps_at(step) == [np.searchsorted(own, pace, "right") - 1 for own in seen]


@pytest.mark.parametrize(("rows", "columns"), [(171, 7), (171, 9), (4000, 32), (171, 33)])
def test_a_kernel_for_one_width_agrees_with_the_lanes_that_take_any(train, rows, columns):
    random = np.random.default_rng(columns)
    points = Points.of(random.normal(size=(rows, columns)), random.integers(2, size=rows))
    alone = train(points, rate=3.0, steps=5000)
    run = Run.of(points, Settings(scale=False))
    lane = train_lanes(run, np.array([3.0]), np.array([5000]), lambda *_: None)[0, 0]
    assert lane.tolist() == [alone.bias, *alone.weights]
