import numpy as np
import pytest

from logit_gui.core.model.losses.log import LOG


def boundary(result, level=0.0):
    return (level - result.bias) / result.weights[0]


@pytest.mark.scene(1)
def test_a_straight_line(shown):
    line = shown.end.scores(np.c_[list(shown.view.box[:2])])
    assert shown.settings.loss == "least-squares"
    assert line[0] < 0 < 1 < line[1]
    shown.says(0.5, boundary(shown.end, 0.5), shown.mistakes())


@pytest.mark.scene(2)
def test_an_easy_point_moves_it(shown):
    before, (far,) = shown.scene_number(1), shown.pinned
    assert shown.theta(shown.start) == pytest.approx(before.theta(), abs=0.005)
    assert (shown.points.x[:far] == before.points.x).all()
    assert shown.points.y[far] == 1 < shown.start.scores(shown.points.x)[far]
    shown.says(boundary(shown.end, 0.5), shown.mistakes())


@pytest.mark.scene(3)
def test_log_loss_leaves_it_alone(shown):
    without = shown.trained(shown.last, shown.scene_number(1).points)
    assert boundary(without) == pytest.approx(boundary(shown.end))
    shown.says(*shown.chances()[shown.pinned], boundary(shown.end))


@pytest.mark.scene(4)
def test_squared_error_stalls(shown):
    log, squared = shown.racers(shown.last)
    assert (log.settings.loss, squared.settings.loss) == ("log", "squared")
    assert np.median(shown.chances(shown.start)) < 0.001
    shown.says(shown.mistakes(log), shown.mistakes(squared), len(shown.points))


@pytest.mark.scene(5)
def test_a_flat_loss_gives_no_push(shown):
    z, y = shown.end.scores(shown.points.x), shown.points.y
    far_wrong = (2.0 * y - 1) * z < -3
    assert shown.view.margins
    assert far_wrong.mean() > 0.5
    assert np.abs(LOG.slope(z, y))[far_wrong].min() > 0.95
    shown.says(np.abs(shown.run.loss.slope(z, y))[far_wrong].max())


@pytest.mark.scene(6)
def test_the_perceptron_stops_at_once(shown):
    first = next(n for n in range(shown.last) if not shown.mistakes(shown.end.at(n)))
    distances = np.abs(shown.end.scores(shown.points.x)) / np.hypot(*shown.end.weights)
    logistic = shown.trained(2000, loss="log")
    assert (shown.theta(shown.trained(1000)) == shown.theta(shown.end.at(first))).all()
    assert shown.pinned == [distances.argmin()]
    assert (
        np.abs(logistic.scores(shown.points.x)).min() / np.hypot(*logistic.weights)
        > 5 * distances.min()
    )
    shown.says()


@pytest.mark.scene(7)
def test_your_turn(shown, student):
    far, near = student.notes[:2], student.notes[2:]
    left, right, bottom, top = shown.view.box
    assert left < far[0] < right and bottom < far[1] < top
    assert (shown.end.scores([far, near]) > 0.5).all()
    assert student.meets(points=shown.points.added(far, 1))
    assert not student.meets(points=shown.points.added(near, 1))
    assert not student.meets(points=shown.points.added([-7, 0.3], 1))  # On the other class's side.
    shown.says()
