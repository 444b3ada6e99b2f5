"""The optimum, its standard errors and the metrics, against scikit-learn and statsmodels."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from statsmodels.discrete.discrete_model import Logit

from logit_gui.core.model.model import score
from logit_gui.core.points import Points
from logit_gui.core.run import Run
from logit_gui.core.samples import SAMPLES
from logit_gui.core.settings import Settings


def surveyed(points, **options):
    run = Run.of(points, Settings(**options))
    return run.design(run.stages[0]), run.survey(run.stages[0])


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(("name", "degree"), [("overlapping", 3), ("badly-scaled", 1), ("xor", 1)])
def test_statsmodels(train, name, degree, scale):
    points = SAMPLES[name].draw(300, 0.8)
    design, _ = surveyed(points, degree=degree, scale=False)
    theirs = Logit(design.y * 1.0, np.column_stack([np.ones(300), design.x])).fit(
        disp=False, tol=1e-12
    )
    best = train(points, degree=degree, scale=scale, steps=0).optimum
    assert (best.bias, *best.weights) == approx(theirs.params, rel=1e-8)
    assert best.standard_errors == approx(theirs.bse, rel=1e-7)
    assert best.loss == approx(-theirs.llf / 300, rel=1e-12)


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(("name", "degree"), [("rings", 6), ("separable", 1), ("badly-scaled", 2)])
def test_scikit_learn_l2(name, degree, scale):
    design, terrain = surveyed(SAMPLES[name].draw(100), degree=degree, scale=scale, l2=0.01)
    theirs = LogisticRegression(C=1, solver="newton-cholesky", tol=1e-11).fit(design.x, design.y)
    assert terrain.optimum.trained == approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-6)
    assert terrain.optimum.covariance() is None


@pytest.mark.parametrize(("l2", "l1"), [(0, 0.03), (0.02, 0.02)])
@pytest.mark.parametrize("degree", [1, 6])
@pytest.mark.filterwarnings("ignore:.*penalty.*")  # Its way to ask for L1 differs by version.
def test_scikit_learn_l1(degree, l2, l1):
    design, terrain = surveyed(SAMPLES["moons"].draw(60), degree=degree, l2=l2, l1=l1)
    options = {"solver": "saga", "tol": 1e-9, "max_iter": 100_000, "random_state": 0}
    if LogisticRegression().get_params().get("penalty") == "l2":
        options["penalty"] = "elasticnet"
    theirs = LogisticRegression(C=1 / (60 * (l1 + l2)), l1_ratio=l1 / (l1 + l2), **options)
    theirs.fit(design.x, design.y)
    assert terrain.optimum.trained == approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-5)
    assert (terrain.optimum.trained[1:] == 0).tolist() == (theirs.coef_[0] == 0).tolist()


@pytest.mark.parametrize("name", [name for name in SAMPLES if SAMPLES[name].classes == 2])
def test_no_direction_leads_downhill(name):
    """The optimality conditions, which need no solver, on problems that solvers find hard."""
    penalties = [(0, 0), (1e-8, 0), (1, 0), (0, 1e-6), (0, 0.01), (1e-3, 1e-3), (0, 10)]
    for size, degree, scale, (l2, l1) in product((12, 150), (1, 3, 6), (True, False), penalties):
        options = {"degree": degree, "scale": scale, "l2": l2, "l1": l1}
        design, terrain = surveyed(SAMPLES[name].draw(size, 0.6), **options)
        if terrain.optimum is None:
            assert not l1 + l2
            continue
        x, w = np.column_stack([np.ones(size), design.x]), terrain.optimum.trained
        slopes = np.arange(len(w)) > 0
        gradient = (expit(x @ w) - design.y) @ x / size + l2 * w * slopes
        left = np.where(w, np.abs(gradient + l1 * np.sign(w) * slopes), np.abs(gradient) - l1)
        assert (left / np.sqrt((x**2).mean(axis=0))).max() < 1e-7, (size, options)


@pytest.mark.parametrize("second", [lambda x: x, lambda x: 0.3 - 7 * x, lambda x: 0 * x + 0.1])
@pytest.mark.parametrize("scale", [True, False])
def test_a_redundant_column_changes_nothing(train, hours, second, scale):
    fit = train(Points.of(np.hstack([hours.x, second(hours.x)]), hours.y), scale=scale, steps=0)
    assert fit.optimum.loss == approx(0.401494, abs=1e-6)
    assert fit.optimum.standard_errors is None


@pytest.mark.parametrize(("factor", "shift"), [(1e12, 0), (1e-12, 0), (1, 1e9), (1e19, 0)])
@pytest.mark.parametrize("scale", [True, False])
def test_units_change_nothing(train, hours, factor, shift, scale):
    best = train(Points.of(hours.x * factor + shift, hours.y), scale=scale, steps=0).optimum
    found = best.loss, best.weights[0] * factor, best.standard_errors[1] * factor
    assert found == approx((0.401494, 1.504645, 0.628721), abs=1e-6)


@pytest.mark.parametrize("l2", [0, 0.3])
def test_what_the_two_rates_promise(train, cloud, l2):
    points, options = cloud(50), {"batch": "all", "l2": l2}
    limits = train(points, steps=0, **options)
    safe = train(points, rate=limits.safe_rate * 0.999, start=(4, -5, 6), steps=15, **options)
    fits = [safe.at(step) for step in range(16)]
    assert (np.diff([fit.loss + l2 / 2 * fit.weights @ fit.weights for fit in fits]) < 0).all()
    for share, settles in ((0.99, True), (1.01, False)):
        fit = train(points, rate=limits.critical_rate * share, **options)
        assert np.allclose(fit.weights, fit.optimum.weights) == settles


@pytest.mark.parametrize("threshold", [0.2, 0.5, 0.9])
def test_metrics(train, cloud, threshold):
    points = Points.of(cloud(300).x.round(), cloud(300).y)  # Rounding makes ties.
    fit = train(points)
    ours, y, p = fit.metrics(threshold), points.y, fit.predict_proba(points.x)
    guess, confusion = p >= threshold, ours.confusion
    assert list(confusion) == metrics.confusion_matrix(y, guess).ravel().tolist()
    assert confusion.accuracy == approx(metrics.accuracy_score(y, guess))
    assert confusion.precision == approx(metrics.precision_score(y, guess))
    assert confusion.recall == approx(metrics.recall_score(y, guess))
    assert ours.auc == approx(metrics.roc_auc_score(y, p))
    assert ours.roc.T[:2] == approx(np.array(metrics.roc_curve(y, p, drop_intermediate=False)[:2]))
    assert fit.loss == approx(metrics.log_loss(y, p))


def test_undefined_metrics_are_none(train):
    fit = train(Points.of([[1], [2]], [0, 0]))
    found = fit.metrics()
    assert (found.confusion.precision, found.confusion.recall, found.auc) == (None, None, None)
    assert fit.metrics(holdout=True).confusion.accuracy is None


def wide_table(classes, strength=1.0):
    """Large enough to start from gradients alone, with skewed, rare and correlated columns."""
    random = np.random.default_rng(classes)
    X = random.normal(size=(8000, 40)) * random.uniform(0.1, 50, 40) + random.normal(0, 20, 40)
    X[:, 0], X[:, 1] = random.lognormal(size=8000), random.random(8000) < 0.03
    X[:, 2] = X[:, 3] + random.normal(0, 0.01, 8000)
    scores = (X - X.mean(axis=0)) / X.std(axis=0) @ random.normal(size=(40, classes)) / 6
    return X, (strength * scores + random.gumbel(size=scores.shape)).argmax(axis=1)


@pytest.mark.parametrize("strength", [1, 12])
@pytest.mark.parametrize(
    ("classes", "options"), [(2, {}), (2, {"class_weight": "balanced"}), (3, {"l2": 1e-3})]
)
def test_wide_tables(classes, options, strength):
    X, y = wide_table(classes, strength)
    design, terrain = surveyed(Points.of(X, y, classes), **options)
    C = 1 / (8000 * options["l2"]) if "l2" in options else 1e30
    theirs = LogisticRegression(
        C=C, solver="newton-cholesky", tol=1e-13, class_weight=options.get("class_weight")
    ).fit(design.x, y)
    ours = terrain.optimum.model.loss.probability(score(terrain.optimum.trained, design.x))
    assert ours == approx(
        theirs.predict_proba(design.x)[:, 1 if classes == 2 else slice(None)], abs=1e-7
    )


def test_a_wide_table_s_standard_errors_and_obstacles(train):
    X, y = wide_table(2)
    theirs = Logit(y, np.column_stack([np.ones(len(y)), X])).fit(disp=False, tol=1e-8)
    assert train(Points.of(X, y), steps=0).optimum.standard_errors == approx(theirs.bse, rel=1e-6)
    assert surveyed(Points.of(X, X[:, 5] > X[:, 5].mean()))[1].obstacle == "separable"
    terrain = surveyed(Points.of(X, np.maximum(y, X[:, 1])))[1]
    assert (terrain.obstacle, terrain.runaway) == ("partly-separable", (1,))
