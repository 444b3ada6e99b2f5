"""Marks that mean the same in every panel."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from logit_gui.core.messages import Message
from logit_gui.core.pins import POINT
from logit_gui.core.points import Floats, Labels, Mask, Points
from logit_gui.studio.frame import Frame, Shot
from logit_gui.studio.projection.heights import Height
from logit_gui.ui.base.canvas import CLASS_SHAPES
from logit_gui.ui.base.colours import Colour, tint
from logit_gui.ui.base.formatting import number, threshold_note
from logit_gui.ui.base.theme import Theme
from logit_gui.ui.base.translation import tr
from logit_gui.ui.plotting.items import Marker
from logit_gui.ui.plotting.layer import Layer
from logit_gui.ui.plotting.panel import Option
from logit_gui.ui.plotting.pins import Places


def run_colour(theme: Theme, shot: Shot) -> str:
    return theme.runs[shot.run.colour]


def model_colour(theme: Theme, frame: Frame, shot: Shot) -> str:
    """Of a boundary or a curve, which takes its run's colour only in a race."""
    return run_colour(theme, shot) if frame.racing else theme.ink


def optimum_colour(theme: Theme, frame: Frame) -> str:
    """In a race every hue belongs to a run, and green is a third class's."""
    return theme.ink if frame.racing or frame.points.classes > 2 else theme.good


def edit_marker(theme: Theme, by_hand: bool, size: float) -> Marker:
    if by_hand:
        return Marker("circle", size, theme.paper, theme.ink, 1.8)
    return Marker("triangle", size, theme.caution)


def focus_last(frame: Frame) -> list[Shot]:
    """The order to draw runs in."""
    return sorted(frame.shots, key=lambda shot: shot is frame.shot)


def marker_size(count: int) -> float:
    return 12 if count <= 120 else 9 if count <= 500 else 6


def next_batch(frame: Frame) -> Points | None:
    """The points to ring, once there is a run to watch."""
    return frame.shot.batch if frame.moment.reach or frame.phase is not None else None


def draw_points(
    layer: Layer,
    frame: Frame,
    xs: Floats,
    ys: Floats | Labels,
    size: float,
    levels: Floats | None = None,
) -> None:
    """Classes differ in shape and colour. Held-out points are hollow, and mistakes are outlined.

    With `levels`, the colour tells those instead.
    """
    theme, held, wrong = layer.theme, frame.stage.held_out, frame.wrong
    layer.places = Places(POINT, frame.points.ids, xs, np.asarray(ys, dtype=np.float64))
    mistakes, points = [], []
    for label, colour, mine in _kinds(theme, frame.points, levels):
        shape = CLASS_SHAPES[label]
        mistakes.append((mine & wrong, Marker(shape, size * 17 / 12, theme.paper, theme.ink, 1.6)))
        points.append((mine & ~held, Marker(shape, size, colour, theme.paper, 1.0)))
        points.append((mine & held, Marker(shape, size * 7 / 8, theme.paper, colour, 1.8)))
    layer.groups("mistakes", xs, ys, mistakes)
    layer.groups("points", xs, ys, points)


def _kinds(theme: Theme, points: Points, levels: Floats | None) -> Iterator[tuple[int, str, Mask]]:
    """Each class and colour, with its points."""
    for label in range(points.classes):
        if levels is None:
            yield label, theme.classes[label], points.y == label
        else:
            for level, colour in enumerate(theme.classes[2:]):
                yield label, colour, (points.y == label) & (levels == level)


def ring(layer: Layer, xs: ArrayLike, ys: ArrayLike, size: float, colour: Colour) -> None:
    layer.markers("ring", xs, ys, *ring_style(layer.theme, size, colour))


def draw_case(layer: Layer, x: float, y: float, guide: tuple[Floats, Floats] | None = None) -> None:
    """The pinned case, by default with guides to both axes. It has no class, so it is a target."""
    theme, left, bottom = layer.theme, layer.across.low, layer.up.low
    xs, ys = guide or np.array([(left, x, x), (y, y, bottom)])
    layer.curve("case guides", xs, ys, theme.accent, 1.2, dashed=True)
    layer.markers("case ring", x, y, "circle", 20, theme.accent, theme.paper, 2)
    layer.markers("case", x, y, "circle", 7, theme.paper)


def ring_style(theme: Theme, size: float, colour: Colour) -> Marker:
    return Marker("circle", size + 14, tint(theme.accent, 0.14), colour, 2.2)


def stems(
    layer: Layer, frame: Frame, xs: Floats, height: Height, levels: Floats | None = None
) -> None:
    """From each label to its prediction. The length of a stem is p − y, so odds have none."""
    if height.is_odds:
        return
    p, ends = height.of(frame.shot.run.loss, frame.z), frame.points.y
    if several := p.ndim > 1:
        p, ends = p[np.arange(len(p)), ends], np.ones_like(ends)
    opacity, width = (0.55, 2) if len(xs) <= 120 and not several else (0.35, layer.hair)
    seen = np.abs(p - ends) * layer.area.height() > 2 * (layer.up.high - layer.up.low)
    for label, colour, mine in _kinds(layer.theme, frame.points, levels):
        mine &= seen
        layer.stems("stems", xs[mine], several or label, p[mine], tint(colour, opacity), width)


def moved_threshold(frame: Frame) -> str:
    """Its note, unless the loss takes no threshold."""
    return threshold_note(frame.view.threshold) if frame.shot.run.loss.cut else ""


def height_title(height: Height, chance: str, symbol: str) -> str:
    """`chance` is what the probability is called."""
    return {
        "probability": chance,
        "odds": tr("odds {p}/(1 − {p})", p=symbol),
        "log-odds": tr("log-odds"),
        "prediction": tr("prediction"),
        "class": tr("predicted class"),
    }[height.kind]


def odds_options(applies: Callable[[Frame], object]) -> tuple[Option, ...]:
    def offered(frame: Frame) -> object:
        losses = (shot.run.loss for shot in frame.shots)
        return Height.shared_by(losses, "odds").is_odds and applies(frame)

    return (
        Option(Message("Show odds"), "odds", "odds", "probability", offered),
        Option(Message("Show log-odds"), "odds", "log-odds", "probability", offered),
    )


@cache
def open_ended_marks(low: float, high: float) -> tuple[tuple[float, str], ...]:
    """For an axis of scores, at whose ends those beyond gather."""
    ends = {low: "≤ ", high: "≥ "}
    return tuple((z, ends.get(z, "") + number(z)) for z in np.linspace(low, high, 5).tolist())
