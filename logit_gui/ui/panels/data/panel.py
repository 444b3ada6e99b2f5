"""The data panel, flat or as the probability surface with the points at heights 0 and 1."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from logit_gui.core.messages import Message
from logit_gui.core.points import MAX_VALUE, Floats, Points
from logit_gui.core.view import Box
from logit_gui.studio.frame import MANY_POINTS, Frame
from logit_gui.studio.projection import data_view, projection_for
from logit_gui.studio.projection.planes import TwoFeatures, thinned
from logit_gui.ui.base.canvas import CLASS_SHAPES, Canvas
from logit_gui.ui.base.colours import Colour, blend, tint
from logit_gui.ui.base.formatting import chance_title
from logit_gui.ui.base.scales import Scale
from logit_gui.ui.base.theme import Theme
from logit_gui.ui.base.translation import tr
from logit_gui.ui.panels.data import model_lines
from logit_gui.ui.panels.data.flat_panel import FlatDataPanel
from logit_gui.ui.plotting import annotations
from logit_gui.ui.plotting.items import Marker
from logit_gui.ui.plotting.layer import Layer
from logit_gui.ui.plotting.panel import ZOOM_PER_NOTCH, Option
from logit_gui.ui.plotting.relief import Camera, Relief
from logit_gui.ui.plotting.relief_axes import ReliefAxes
from logit_gui.ui.plotting.turning import BLANK, Turnable

_CELLS, _MOST_STEMS = 96, 120
_MARKS = ((0, "0"), (0.5, "0.5"), (1, "1"))


def has_surface(frame: Frame) -> bool:
    if frame.points.classes > 2 or not frame.moment.lesson.run.loss.to_probability:
        return False
    return data_view(frame) != "images" and isinstance(projection_for(frame), TwoFeatures)


def _colours(theme: Theme) -> tuple[Colour, ...]:
    dark = QColor(theme.paper).lightness() < 128
    middle = blend(theme.paper, theme.ink, 0.3 if dark else 0.06)
    zero, one = (blend(middle, colour, 0.55) for colour in theme.classes[:2])
    return zero, middle, one


class DataPanel(Turnable, FlatDataPanel):
    angle_field = "data_angle"
    options = (*FlatDataPanel.options, Option(Message("3-D"), "data_3d", applies=has_surface))
    _box: ReliefAxes | None = None
    _case: tuple[float, float] | None = None

    def solid(self, frame: Frame) -> bool:
        return frame.view.data_3d and bool(len(frame.points)) and has_surface(frame)

    @property
    def flat(self) -> bool:
        return super().flat and not self.solid(self.frame)

    def grips(self, position: QPointF) -> bool:
        return super().grips(position) and not self.over_card(position)

    def scales(self, frame: Frame) -> tuple[Scale, Scale] | None:
        return (BLANK, BLANK) if self.solid(frame) else super().scales(frame)

    def equal_units(self, frame: Frame) -> bool:
        return not self.solid(frame) and super().equal_units(frame)

    def draw(self, layer: Layer, frame: Frame) -> None:
        floor = self.solid(frame) and super().scales(frame)
        if not floor:
            super().draw(layer, frame)
            return
        box, model, names = (
            (*floor[0].ends, *floor[1].ends),
            frame.shot.model,
            frame.names,
        )
        z = self.projection.scores(model, box, (_CELLS, _CELLS), centred=False)
        title = chance_title(names, self.notation.probability)
        shape = (box[1] - box[0]) / (box[3] - box[2]) if super().equal_units(frame) else 1.2
        camera = Camera(layer, frame.view.data_angle, (shape**0.5, shape**-0.5, 0.72))
        # The shot lags an edit, and may still be of a loss without probabilities.
        heights = (model.loss if model.loss.to_probability else frame.stage.loss).probability(z)
        relief = Relief(layer, camera, (*floor, Scale(0, 1, title, marks=_MARKS)), heights)
        self._box = ReliefAxes(relief)
        self._box.draw()
        self._case = None
        points = thinned(frame.points, MANY_POINTS)
        xs, ys = self.projection.place(points)
        across, up, hidden = relief.place(xs, ys, points.y.astype(np.float64))
        across = np.nan_to_num(across, nan=-1)
        # What the surface hides is drawn before it, and shows through faintly.
        self._draw_stems(layer, relief, points, seen=False)
        self._draw_points(layer, frame, points, np.where(hidden, across, -1), up)
        relief.draw(_colours(layer.theme), 0.66)
        mesh = relief.mesh(np.linspace(0, 1, 11)[1:-1])
        layer.curve("mesh", *mesh, tint(layer.theme.ink, 0.16), layer.hair)
        layer.curve("rim", *relief.mesh((0, 1)), layer.theme.outline, 1.3, noisy=True)
        self._draw_boundaries(layer, frame, relief, box)
        self._draw_stems(layer, relief, points, seen=True)
        self._draw_points(layer, frame, points, np.where(hidden, -1, across), up)
        if frame.query is not None and not self.bare:
            self._draw_case(layer, relief, *self.projection.place(frame.query))

    def _draw_case(self, layer: Layer, relief: Relief, xs: Floats, ys: Floats) -> None:
        """On the surface, over its place on the floor."""
        heights = np.append(0, relief.height_at(xs, ys))
        across, up, _ = relief.place(xs.repeat(2), ys.repeat(2), heights)
        if np.isfinite(across + up).all():
            annotations.draw_case(layer, across[1], up[1], (across, up))
            self._case = across[1], up[1]

    @property
    def case_pixel(self) -> QPointF | None:
        if self.solid(self.frame):
            return self.pixel_of(*self._case) if self._case else None
        return super().case_pixel

    def _draw_points(
        self, layer: Layer, frame: Frame, points: Points, xs: Floats, ys: Floats
    ) -> None:
        size, theme = min(annotations.marker_size(len(points)), 11), layer.theme
        if not frame.many:
            annotations.draw_points(layer, frame, xs, ys, size)
            return
        styles = (Marker(CLASS_SHAPES[k], 5, theme.classes[k], theme.paper, 0.6) for k in (0, 1))
        layer.groups("points", xs, ys, [(points.y == k, style) for k, style in enumerate(styles)])

    def _draw_stems(self, layer: Layer, relief: Relief, points: Points, seen: bool) -> None:
        """From each point to the surface. Their length is p − y."""
        if len(points) > _MOST_STEMS:
            return
        along = np.append(np.linspace(0, 1, 9), np.nan)
        for label, colour in enumerate(layer.theme.classes[:2]):
            xs, ys = self.projection.place(points.only(points.y == label))
            zs = label + np.outer(relief.height_at(xs, ys) - label, along).ravel()
            places = xs.repeat(len(along)), ys.repeat(len(along)), zs
            stems = relief.visible(*places) if seen else relief.place(*places)[:2]
            layer.curve("stems", *stems, tint(colour, 0.7), layer.hair)

    def _draw_boundaries(self, layer: Layer, frame: Frame, relief: Relief, box: Box) -> None:
        """Each lies on the surface of the run in focus, whose own is then level."""
        theme, projection = layer.theme, self.projection
        if (
            model_lines.optimum_shown(frame, projection)
            and frame.survey
            and (best := frame.survey.best)
        ):
            line = projection.boundary(
                best.model, box, best.model.loss.cut_at(frame.view.threshold)
            )
            colour = annotations.optimum_colour(theme, frame)
            layer.curve("optimum", *relief.draped(*line), colour, 1.8, dashed=True)
        for shot in annotations.focus_last(frame):
            xs, ys = projection.boundary(
                shot.model, box, shot.run.loss.cut_at(frame.view.threshold)
            )
            colour = annotations.model_colour(theme, frame, shot)
            if shot is frame.shot:
                line = relief.draped(xs, ys, frame.view.threshold)
                layer.curve("boundary", *line, colour, 3, noisy=True)
            else:
                layer.curve("rival", *relief.draped(xs, ys), colour, 2, noisy=True)

    def paint(self, canvas: Canvas, frame: Frame) -> None:
        note = ""
        if not self.solid(frame):
            super().paint(canvas, frame)
            if frame.view.data_3d and len(frame.points):
                note = tr(
                    "3-D needs two classes, two features on the axes, "
                    "and a loss that gives probabilities."
                )
        elif self._box:
            self._box.paint(canvas)
            if not self.bare:
                self.paint_model(canvas, frame)
            if frame.many:
                shown, count = MANY_POINTS, len(frame.points)
                note = tr("{shown:,} of {count:,} points are shown.", shown=shown, count=count)
            elif self.isEnabled() and not frame.moment.hand_weights:  # An export takes no drag.
                note = tr("Drag to turn it. Leave 3-D to edit the points.")
        if note:
            x, y, room = canvas.area.center().x(), canvas.top + 4 * canvas.u, canvas.area.width()
            canvas.text(x, y, note, canvas.theme.muted, 12, 0.5, room=room, backed=True, whole=True)

    def toggle_key_cursor(self) -> None:
        """The cursor needs the flat plane."""
        if not self.key_cursor:
            self.studio.look(data_3d=False)
        super().toggle_key_cursor()

    def toggle_tool(self, tool: str) -> None:
        self.studio.look(data_3d=False)
        super().toggle_tool(tool)

    def zoomed(self, notches: float, position: QPointF) -> None:
        if not self.solid(self.frame):
            super().zoomed(notches, position)
            return
        projection, view = self.projection, self.studio.moment.view
        sides = np.reshape(projection.box(view, self.frame.points), (2, 2))
        middle = sides.mean(axis=1, keepdims=True)
        sides = middle + (sides - middle) * ZOOM_PER_NOTCH ** -max(-10, min(notches, 10))
        if (np.diff(sides) > np.abs(middle) * 1e-11 + 1e-100).all() and np.abs(
            sides
        ).max() < MAX_VALUE:
            self.studio.look(box=tuple(sides.ravel().tolist()), boxed=projection.boxed)
