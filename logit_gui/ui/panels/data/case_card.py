"""The pinned case on the data panel: where it lies, and the card with its working."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from logit_gui.studio.frame import Frame
from logit_gui.studio.projection import OneFeature, Projection
from logit_gui.studio.projection.contours import Lines
from logit_gui.ui.base.canvas import Canvas
from logit_gui.ui.base.colours import tint
from logit_gui.ui.base.formatting import NOTATIONS, threshold_note
from logit_gui.ui.base.worked_case import Line, worked_case

_PAD, _INDENT, _CLOSER = 10, 16, 24
_STYLES = (*product(range(14, 10, -1), (0.62,)), *product(range(11, 5, -1), (0.8, 1.0)))
"""The size of the type and the share of the plot's width, the best first."""
_Row = tuple[str, int | None, bool]
"""Its text, its class, and whether it continues the row above."""


def spot(frame: Frame, projection: Projection) -> tuple[float, float] | None:
    """In the axes' units. Over one feature it rides on the curve, or on the highest of several."""
    if (case := frame.query) is None:
        return None
    (x,), (y,) = projection.place(case)
    if isinstance(projection, OneFeature):
        with np.errstate(over="ignore", invalid="ignore"):
            y = projection.height.of(frame.shot.run.loss, frame.score(case.x)).max()
    return (float(x), float(y)) if math.isfinite(x + y) else None


def closer(card: QRectF, u: float) -> QRectF:
    return QRectF(card.right() - _CLOSER * u, card.top(), _CLOSER * u, _CLOSER * u)


def lines_of(frame: Frame) -> list[Line]:
    assert frame.query is not None
    x, model, names = frame.query.x[0], frame.shot.model, frame.names
    lines = worked_case(model, x, frame.points, names, NOTATIONS[frame.view.notation], frame.cut)
    if (note := threshold_note(frame.view.threshold)) and model.loss.cut and model.weights.any():
        lines[-1] = lines[-1]._replace(pieces=[*lines[-1].pieces, f"({note})"])
    return lines


def _rows(canvas: Canvas, lines: list[Line], size: int, room: float) -> list[_Row]:
    wrap = canvas.look.wrapped
    return [
        (text, line.label, bool(index))
        for line in lines
        for index, text in enumerate(wrap(line.pieces, size, room - _INDENT * canvas.u))
    ]


def _in_a_corner(
    canvas: Canvas, size: QSizeF, case: QPointF | None, marks: Lines, hints: bool
) -> QRectF:
    """The one where it hides the fewest points, and never the case or the `hints` at the top."""
    u, (xs, ys) = canvas.u, (canvas.x(marks[0]), canvas.y(marks[1]))
    within = canvas.area.adjusted(6 * u, (58 if hints else 6) * u, -6 * u, -6 * u)
    low = within.bottom() - size.height()

    def hidden(card: QRectF) -> float:
        if case is not None and card.adjusted(-20 * u, -20 * u, 20 * u, 20 * u).contains(case):
            return math.inf
        across = (xs > card.left()) & (xs < card.right())
        return float(np.count_nonzero(across & (ys > card.top()) & (ys < card.bottom())))

    corners = product((low, min(within.top(), low)), (within.right() - size.width(), within.left()))
    return min((QRectF(QPointF(x, y), size) for y, x in corners), key=hidden)


class Fit(NamedTuple):
    """A card only ever grows from this, so that it holds still as a run changes its digits."""

    style: int = 0
    """Its place in `_STYLES`."""
    width: float = 0
    height: float = 0


def paint(
    canvas: Canvas,
    lines: list[Line],
    case: QPointF | None,
    marks: Lines,
    closable: bool,
    hints: bool,
    fit: Fit,
) -> tuple[QRectF, Fit]:
    """It shrinks and then widens, until it leaves the middle of the plot free."""
    u, area, theme = canvas.u, canvas.area, canvas.theme
    for style in range(fit.style, len(_STYLES)):
        size, share = _STYLES[style]
        room = (area.width() - 12 * u) * share - (_PAD + _CLOSER) * u
        rows = _rows(canvas, lines, size, room)
        height = (len(rows) * size * 1.35 + _PAD) * u
        if height <= area.height() * (0.33 if size > 11 else 0.5 if share < 1 else 0.8):
            break
    width = min(max(canvas.width_of(text, size) for text, _, _ in rows) + _INDENT * u, room)
    if style == fit.style:
        width, height = max(width, fit.width), max(height, fit.height)
    card = _in_a_corner(canvas, QSizeF(width + (_PAD + _CLOSER) * u, height), case, marks, hints)
    canvas.box(card, tint(theme.paper, 0.94), theme.accent)
    for row, (text, label, continued) in enumerate(rows):
        x, y = card.left() + _PAD * u, card.top() + (_PAD / 2 + (row + 0.5) * size * 1.35) * u
        if label is not None and not continued:
            canvas.class_marker(x + 5 * u, y, label, 9)
        indent = _INDENT * u * (continued or label is not None)
        canvas.text(x + indent, y, text, size=size, room=width - indent, whole=True)
    if closable:
        canvas.markers(*closer(card, u).center().toTuple(), "cross", 8, None, theme.muted, 1.6)
    return card, Fit(style, width, height)
