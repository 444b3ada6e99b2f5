"""Three or more classes: one point's scores and probabilities, and for three, every point's."""

import numpy as np
from PySide6.QtCore import QRectF

from logit_gui.core.points import Floats, subscript
from logit_gui.studio.frame import MANY_POINTS, Frame, Phase
from logit_gui.studio.projection.planes import thinned
from logit_gui.ui.base.canvas import CLASS_SHAPES, Canvas
from logit_gui.ui.base.colours import tint
from logit_gui.ui.base.formatting import NOTATIONS, fixed
from logit_gui.ui.base.scales import Scale, round_up
from logit_gui.ui.base.translation import tr
from logit_gui.ui.panels.sigmoid.curve import Place
from logit_gui.ui.plotting import annotations, readouts
from logit_gui.ui.plotting.items import Marker
from logit_gui.ui.plotting.layer import Layer

_CORNERS = np.array([[0, 0], [1, 0], [0.5, 1]])
"""Where each of three classes is certain."""
_TALL = 3**0.5 / 2
_NARROWEST = 360
"""A narrower panel needs all its room for the bars."""


def simplex_area(panel: QRectF, u: float) -> QRectF:
    """An equilateral triangle's room, on the right."""
    width = max(
        min(max(panel.width() - 340 * u, panel.width() / 5), (panel.height() - 50 * u) / _TALL), 12
    )
    top = (panel.height() - width * _TALL) / 2
    return QRectF(*map(round, (panel.right() - width - 26 * u, top, width, width * _TALL)))


class SoftmaxPage:
    def __init__(self, frame: Frame, panel: QRectF, u: float) -> None:
        self._frame, self._panel, self._model = frame, panel, frame.shot.model
        self._simplex = frame.points.classes == 3 and len(frame.points) > 0
        self._simplex &= panel.width() >= _NARROWEST * u
        self._symbol = NOTATIONS[frame.view.notation].probability

    def scales(self) -> tuple[Scale, Scale] | None:
        return (Scale(0, 1, marks=()), Scale(0, 1, marks=())) if self._simplex else None

    def places(self) -> tuple[Floats, Floats] | None:
        if self._frame.many or not self._simplex:
            return None
        xs, ys = (self._model.loss.probability(self._frame.z) @ _CORNERS).T
        return xs, ys

    def draw(self, layer: Layer, pointed: Place | None) -> None:
        frame, theme, centre = self._frame, layer.theme, _CORNERS.mean(axis=0)
        middles = (_CORNERS + np.roll(_CORNERS, -1, axis=0)) / 2
        for k, corner in enumerate(_CORNERS):
            region = np.array([corner, middles[k], centre, middles[k - 1]])
            layer.fill("region", region[:, 0], region[:, 1], tint(theme.classes[k], 0.13))
        borders = np.array(
            [each for middle in middles for each in (centre, middle, centre * np.nan)]
        )
        layer.curve("borders", borders[:, 0], borders[:, 1], theme.ink, 1.2)
        layer.curve("simplex", (0, 1, 0.5, 0), (0, 0, 1, 0), theme.outline, 1.2)
        # A small triangle must still show its regions.
        size = annotations.marker_size(len(frame.points)) * min(
            0.65, layer.area.width() / layer.u / 280
        )
        if places := self.places():
            annotations.draw_points(layer, frame, *places, size)
        else:
            sample = thinned(frame.points, MANY_POINTS // 2)
            xs, ys = (self._model.probability(sample.x) @ _CORNERS).T
            styles = [
                (sample.y == k, Marker(CLASS_SHAPES[k], 4, theme.classes[k])) for k in range(3)
            ]
            layer.groups("points", xs, ys, styles)
        x, y = self._model.probability(readouts.in_hand(frame)[1][None])[0] @ _CORNERS
        layer.markers("ring", x, y, "circle", 12, None, theme.accent, 2.2)

    def paint(self, canvas: Canvas, pointed: Place | None) -> None:
        u, room = canvas.u, self._panel.adjusted(10 * canvas.u, 2, -14 * canvas.u, -4)
        if not len(self._frame.points):
            canvas.hint(
                tr("Each class gets a score, and softmax turns the scores into probabilities.")
            )
            return
        if self._simplex:
            room.setRight(canvas.left - 24 * u)
            self._paint_corners(canvas)
        self._paint_bars(canvas, room)

    def _paint_corners(self, canvas: Canvas) -> None:
        u, muted = canvas.u, canvas.theme.muted
        for k, corner in enumerate(_CORNERS):
            x, y = canvas.at(*corner)
            text = f"{self._symbol}{subscript(k)} = 1"
            canvas.text(x, y + (-15 if k == 2 else 16) * u, text, muted, 12, 0.5)
        if self._frame.many:
            text = tr("sample of {count:,}", count=MANY_POINTS // 2)
            room = canvas.area.width() - 50 * u
            canvas.text(
                canvas.area.center().x(),
                canvas.bottom + 16 * u,
                text,
                muted,
                11,
                0.5,
                room=room,
                whole=True,
            )

    def _paint_bars(self, canvas: Canvas, room: QRectF) -> None:
        """A row for each class: its name, its score and its probability."""
        frame, theme, u, loss = self._frame, canvas.theme, canvas.u, self._model.loss
        title, x, label = readouts.in_hand(frame)
        title += "" if label is None else f", y = {label}"  # Which is the row that is lit.
        z = self._model.score(x[None])[0]
        p, names = loss.probability(z), frame.names.classes
        pitch = min(room.height() / (len(z) + 1.25), 56 * u)
        size = min(max(14, min(room.width() / (22 * u), 20)), max(pitch / u - 3, 6))
        top = room.top() + (room.height() - pitch * (len(z) + 1.25)) / 2 + pitch * 0.6
        own_line = top - room.top() > 1.2 * pitch
        named = max(*(canvas.width_of(n, size) + 30 * u for n in names), 0 if own_line else 104 * u)
        left = room.left() + min(named, room.width() * 0.36)
        width, figure = (room.right() - left) / 2, canvas.width_of("−00.00", size) + 8 * u
        erring = frame.phase == Phase.ERROR and label is not None and frame.hover.point is None
        last, heading = p, f"{self._symbol} = softmax(z)"
        if erring and label is not None:
            ascent = self._symbol == "h"
            last, heading = (
                loss.slope(z, label) * (-1 if ascent else 1),
                "y − h" if ascent else "p − y",
            )
        if canvas.width_of(heading, size) > width:
            heading = heading.partition(" = ")[0]
        y, wide = (top - 0.7 * pitch, room.width()) if own_line else (top, left - room.left())
        canvas.text(room.left(), y, title, size=size, bold=True, room=wide, whole=True)
        for start, text in ((left, tr("score z")), (left + width, heading)):
            canvas.text(start + 8 * u, top, text, theme.muted, size, room=width - 8 * u, whole=True)
        length, reach = (
            max(width - figure - 8 * u, 2),
            round_up(min(max(np.abs(z).max(), 5), 1e300)),
        )
        zero = left + figure + length / 2
        top += pitch * 1.15
        for k, name in enumerate(names):
            y, colour = top + k * pitch, theme.classes[k]
            if k == label:
                own = QRectF(room.left() - 4 * u, y - pitch / 2, room.width() + 8 * u, pitch)
                canvas.box(own, theme.accent_wash)
            canvas.class_marker(room.left() + 6 * u, y, k, size * 0.75)
            canvas.text(room.left() + 18 * u, y, name, size=size, room=left - room.left() - 18 * u)
            for start, value, digits in ((left, z[k], 2), (left + width, last[k], 3)):
                text = fixed(round(float(value), digits), digits)
                canvas.text(
                    start + figure - 6 * u,
                    y,
                    text,
                    size=size,
                    anchor=1,
                    room=figure - 6 * u,
                    whole=True,
                )
            y, thick, start = y - pitch * 0.3, pitch * 0.6, left + width + figure
            canvas.painter.fillRect(QRectF(zero, y, z[k] / reach * length / 2, thick), colour)
            canvas.painter.fillRect(QRectF(start, y, length, thick), tint(theme.outline, 0.16))
            canvas.painter.fillRect(QRectF(start, y, abs(last[k]) * length, thick), colour)
        ends = top - pitch / 2, top + pitch * (len(z) - 0.5)
        canvas.line((zero, zero), ends, theme.outline, canvas.hair)
