"""What is printed, put into a calculator, gives the model's probability."""

import re
from contextlib import closing
from fractions import Fraction

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from scipy.special import expit

from logit_gui.core.lesson import Document
from logit_gui.core.model.losses.log import LOG
from logit_gui.core.model.model import Model
from logit_gui.core.model.terms import Terms
from logit_gui.core.points import Names, Points
from logit_gui.files.opening import from_arrays
from logit_gui.ui.base import equations
from logit_gui.ui.base.formatting import NOTATIONS
from logit_gui.ui.base.session import Session
from logit_gui.ui.base.theme import THEMES, Look
from logit_gui.ui.panels.maths.page import figure
from logit_gui.ui.panels.registry import make_panel

SIGNS = str.maketrans({"−": "-", "·": "*"} | {c: f"**{k}" for k, c in enumerate("²³⁴⁵⁶", 2)})


def calculate(formula, row):
    """σ(…) in exact arithmetic, with x, or x₁ and x₂, from the row."""
    text = re.sub(r"(?<=[₁₂²³⁴⁵⁶)])(?=[x(])", "·", formula.split("σ", 1)[1]).translate(SIGNS)
    text = re.sub(r"(?<!\*\*)\b[0-9][0-9.]*(e-?[0-9]+)?", r"F('\g<0>')", text)
    names = dict(zip(("x", "u", "v"), map(Fraction, (row[0], row[0], row[-1])), strict=True))
    return expit(float(eval(text.replace("x₁", "u").replace("x₂", "v"), {"F": Fraction} | names)))


@pytest.mark.parametrize("seed", range(120))
def test_any_model_over_any_range(seed):
    random = np.random.default_rng(seed)
    columns, degree = [(1, 1), (2, 1), (1, 3), (2, 2), (1, 5), (1, 6), (2, 4)][seed % 7]
    spread = 10.0 ** random.uniform(-6, 6, columns)
    centre = spread * random.choice([0, 1, -3, 130, -1e4], columns)
    x = centre + spread * random.uniform(-1, 1, (25, columns))
    terms, points = Terms((0,) * columns, degree), Points.of(x, np.arange(25) % 2)
    sizes = np.append(1, terms.expand(spread[None]))
    weights = random.normal(size=len(sizes)) * 10 ** random.uniform(-2, 1.5) / sizes
    model = Model(terms, LOG, weights, centre)
    origin = equations.round_centre(terms, points)
    printed = equations.in_data_units(model, points, Names.plain(columns), origin)
    formula = " ".join(printed.equation(NOTATIONS[random.choice(list(NOTATIONS))]))
    for row, p in zip(x, model.probability(x), strict=True):
        assert abs(calculate(formula, row) - p) < 0.01, formula
        shown = [float(text.replace("−", "-")) for text in equations.point_features(model, row)]
        assert abs(model.probability(np.array([shown]))[0] - p) < 0.001


def test_small_models_stay_short_in_both_notations():
    points, model = Points.of([[0.5], [5.5]], [0, 1]), Model(Terms((0,)), LOG, np.array([-4, 1.5]))
    printed = equations.in_data_units(model, points, Names.plain(1), None)
    assert " ".join(printed.equation(NOTATIONS["likelihood"])) == "h = σ(−4.00 + 1.500·x)"
    assert " ".join(printed.equation(NOTATIONS["loss"])) == "p = σ(1.500·x − 4.00)"


def years(open_window, degree):
    random = np.random.default_rng(0)
    x = random.integers(1990, 2021, (300, 1)).astype(float)
    y = random.random(300) < 0.5 + 0.4 * np.sin((x[:, 0] - 1990) / 4)
    user = open_window(Document.showing(from_arrays(x, y, {"degree": degree})))
    user.studio.look(weight_bars=False, tab="metrics", metrics="coefficients")
    return user, user.go_to(500)


@pytest.mark.parametrize("degree", [1, 2, 5])
@pytest.mark.parametrize("width", [640, 260])
def test_years_on_screen(open_window, written, degree, width):
    user, frame = years(open_window, degree)
    user.panel("data").setFixedWidth(width)
    text = " ".join(written(user.panel("data")))
    plain, scaled = text[text.index("p = σ") :].split(" scaled: ")
    run, rows = frame.shot.run, np.arange(1990.0, 2021)[:, None]
    primed = run.scaling.apply(run.terms.expand(rows))
    for row, terms, p in zip(rows, primed, frame.shot.model.probability(rows), strict=True):
        assert abs(calculate(plain, row) - p) < 0.01
        values = iter(terms)
        filled = re.sub(r"(\(x.?\)|x)′", lambda _, v=values: f"({next(v):.9f})", scaled)
        assert abs(calculate(filled, row) - p) < 0.01


@pytest.mark.parametrize("degree", [1, 2, 5])
def test_the_coefficient_table_gives_the_optimum(open_window, written, degree):
    user, frame = years(open_window, degree)
    table, painted = user.panel("metrics").table, written(user.panel("metrics"))
    cells, *others = (table.cells(row) for row in range(len(table)))
    assert all(term in painted and w in painted for term, w, *_ in others)
    terms = "".join(f" + {w}·{term}" for term, w, *_ in others)
    rows = np.arange(1990.0, 2021)[:, None]
    for row, p in zip(rows, frame.survey.best.model.probability(rows), strict=True):
        assert abs(calculate(f"σ({cells[1]}{terms})", row) - p) < 0.01


@pytest.mark.parametrize("degree", [1, 5])
def test_the_maths_page_and_the_narration_give_the_model(open_window, degree):
    user, _ = years(open_window, degree)
    user.studio.look(tab="maths", speed="slow")
    frame, rows = user.settle(), np.arange(1990.0, 2021)[:, None]
    assert f"x = {frame.worked.batch.raw[0, 1]:.0f}," in user.workspace.status.sentence
    (row,) = (row for row in user.panel("maths").sheet.rows() if row.formula == "unscaled")
    terms = (f"{figure(w, row.extra_digits)}·x**{k}" for k, w in enumerate(row.values))
    formula = f"σ({' + '.join(terms)})"
    for x, p in zip(rows, user.go_to(501).shot.model.probability(rows), strict=True):
        assert abs(calculate(formula, x) - p) < 0.01


@pytest.mark.parametrize("degree", [1, 3])
def test_painting_leaves_the_scaling_to_the_trainer(qapp, degree):
    x = np.random.default_rng(0).normal(size=(50, 2))
    document = Document.showing(from_arrays(x, x[:, 0] > 0, {"degree": degree}))
    with closing(Session(document, Look(THEMES["light"]))) as session:
        panel = make_panel("data", session)
        panel.show_frame(session.studio.frame())
        panel.grab()
        panel.deleteLater()
    assert "scaling" not in vars(panel.frame.shot.run)


def test_the_weights_strip_gives_the_model(user, written):
    user.sample("rings", degree=2)
    frame, panel = user.go_to(300), user.panel("data")
    weights = [float(text.replace("−", "-")) for text in written(panel)[-7:-1]]
    run = frame.shot.run
    z = run.scaling.apply(run.terms.expand(frame.points.x)) @ weights[1:] + weights[0]
    assert np.abs(expit(z) - expit(frame.z)).max() < 0.01
    panel.mouse = QPointF(panel.width() - 30, panel.height() - 40)
    assert written(panel)[-1].startswith("x₂²: ")


@pytest.mark.parametrize("sample", ["hours", "overlapping"])
def test_a_moved_threshold_is_named_wherever_it_counts(user, written, sample):
    user.sample(sample)
    for threshold, label in ((0.5, []), (0.999, ["threshold 0.999"])):
        user.studio.look(tab="metrics", threshold=threshold)
        user.go_to(300)
        for widget in (*map(user.panel, ("data", "sigmoid", "metrics")), user.workspace.status):
            assert re.findall(r"threshold [\d.]+", " ".join(written(widget))) == label


def test_the_key_says_that_a_raster_includes_the_held_out_points(open_window, written):
    x = np.random.default_rng(0).normal(size=(3000, 2))
    user = open_window(Document.showing(from_arrays(x, x[:, 0] > x[::-1, 1], {"holdout": 0.3})))
    user.go_to(10)
    assert {"(held-out points included)", "misclassified"} <= set(written(user.panel("data")))


def test_a_diverged_weight_is_printed_without_float_noise():
    points = Points.of([[1.0], [5.5]], [0, 1])
    model = Model(Terms.of(points), LOG, np.array([-1e140, -1e140]))
    assert equations.in_data_units(model, points, Names.of(points), None).coefficient(1) == "−1e140"
