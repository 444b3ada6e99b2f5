"""The points, the probability everywhere, and the boundary."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF

from logit_gui.core.messages import Message
from logit_gui.core.pins import POINT
from logit_gui.core.points import Points
from logit_gui.studio.frame import Frame, Phase
from logit_gui.studio.projection import AlongScore, Levels, OneFeature, data_view, projection_for
from logit_gui.studio.projection.heights import Height, score_span
from logit_gui.ui.base.canvas import Canvas
from logit_gui.ui.base.formatting import axis_title, chance_title, fixed
from logit_gui.ui.base.scales import Scale
from logit_gui.ui.base.session import Session
from logit_gui.ui.base.translation import tr
from logit_gui.ui.panels.data import labels, model_lines, point_markers, shading, weight_bars
from logit_gui.ui.panels.data.images import Images
from logit_gui.ui.panels.data.key import Key
from logit_gui.ui.panels.data.overlays import Overlays
from logit_gui.ui.panels.data.point_editor import TOOL_RADIUS
from logit_gui.ui.panels.data.raster import Raster
from logit_gui.ui.plotting import annotations, histograms, readouts, shares
from logit_gui.ui.plotting.layer import Layer
from logit_gui.ui.plotting.panel import Option
from logit_gui.ui.plotting.pins import Places

_MOST_VALUES = 12


class FlatDataPanel(Overlays):
    spill = QMarginsF()
    options = (
        Option(Message("Show the optimum"), "optimum"),
        Option(
            Message("Show the weights of a curved boundary"),
            "weight_bars",
            applies=weight_bars.applies,
        ),
        *annotations.odds_options(lambda frame: projection_for(frame).height_is_label),
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._raster, self._lines, self._images = Raster(), model_lines.ModelLines(), Images()
        self._written: tuple[object, labels.Equations | labels.ClassEquations] | None = None
        self._scaled: tuple[object, tuple[Scale, Scale] | None] = None, None
        self._keyed: tuple[object, Key] | None = None

    def scales(self, frame: Frame) -> tuple[Scale, Scale] | None:
        given = frame.moment.lesson, frame.stage, frame.view, [shot.run for shot in frame.shots]
        if given != self._scaled[0]:
            self._scaled = given, self._scales(frame)
        return self._scaled[1]

    def _scales(self, frame: Frame) -> tuple[Scale, Scale] | None:
        if data_view(frame) == "images":
            return None
        projection, names, symbol = (
            self.projection,
            frame.names,
            self.notation.probability,
        )
        left, right, bottom, top = projection.box(frame.view, frame.points)
        chance = chance_title(names, symbol)
        if frame.points.classes > 2:
            chance = tr("probability of each class")
        height = annotations.height_title(self._height, chance, symbol)
        titles = projection.titles(lambda column: axis_title(names, column), height)
        across, up = (tr(title) if isinstance(title, Message) else title for title in titles)
        ticks = projection.marks(names)
        if isinstance(projection, AlongScore):
            ticks = annotations.open_ended_marks(*score_span(frame.shot.run.loss)), None
        return Scale(left, right, across, marks=ticks[0]), Scale(bottom, top, up, marks=ticks[1])

    @property
    def _height(self) -> Height:
        return self.projection.height if isinstance(self.projection, OneFeature) else Height()

    def equal_units(self, frame: Frame) -> bool:
        left, right, bottom, top = frame.view.box
        squarish = 1 / 3 < (right - left) / (top - bottom) < 4
        return squarish and self.projection.equal_units(frame.names)

    def header(self, frame: Frame) -> float:
        if data_view(frame) == "images":
            return 0
        given = frame.setup, self.session.look, self.width()
        if not self._keyed or self._keyed[0] != given:
            self._keyed = given, Key(frame, self.projection, self.session.look, self.width())
        return self._keyed[1].height

    def footer(self, frame: Frame) -> float:
        if self.bare or data_view(frame) == "images":
            return 0
        return weight_bars.HEIGHT if weight_bars.shown(frame) else self._equations(frame).height

    def _equations(self, frame: Frame) -> labels.Equations | labels.ClassEquations:
        given = frame, self.session.look, self.width()
        if not self._written or self._written[0] != given:
            self._written = given, labels.written(*given)
        return self._written[1]

    def draw(self, layer: Layer, frame: Frame) -> None:
        projection, shot = self.projection, frame.shot
        groups = point_markers.groups_shown(frame, projection)
        if shot.weights.any() and model_lines.has_one_boundary(projection):
            shading.draw(layer, frame, projection)
        if groups:
            point_markers.draw_counted(layer, groups, projection)
        elif frame.many:
            point_markers.draw_many(layer, frame, projection, self._raster)
            if frame.moment.pins or frame.selected or self.session.hand == "pen":
                layer.places = Places(POINT, frame.points.ids, *projection.place(frame.points))
        if not self.bare:
            self._lines.draw(layer, frame, projection)
        size = annotations.marker_size(len(frame.points))
        if (batch := annotations.next_batch(frame)) and not groups:
            colour = annotations.run_colour(layer.theme, shot)
            annotations.ring(layer, *projection.place(batch), size, colour)
        if not (frame.many or groups):
            point_markers.draw_markers(layer, frame, projection, size, stems=not self.bare)
        if frame.hover.point is not None:
            annotations.ring(
                layer, *projection.place_of(frame.points, frame.hover.point), size, layer.theme.ink
            )
        self.draw_for_hand(layer, frame)
        if self.session.snap and (aim := self.key_cursor or self.pointer) and not self.grip:
            self._draw_snap(layer, aim)
        if self.key_cursor:
            x, y = self.value_at(self.key_cursor)
            layer.upright("cursor", x, layer.theme.accent, 1.4)
            layer.level("cursor", y, layer.theme.accent, 1.4)
        elif self.pointer and self.session.tool in ("brush", "erase"):
            size = 2 * TOOL_RADIUS * (0.7 if self.session.tool == "erase" else 1)
            place = self.value_at(self.pointer)
            layer.markers("tool", *place, "circle", size, None, layer.theme.muted)

    def _draw_snap(self, layer: Layer, position: QPointF) -> None:
        """Where a click would put its point."""
        if self.session.tool in ("point", "ask") and self.projection.zooms:
            shown = self.features_at(position)[list(self.projection.columns)]
            y = shown[1] if len(shown) > 1 else self.value_at(position)[1]
            layer.markers("snap", shown[0], y, "circle", 10, None, layer.theme.accent, 1.6)

    def margins_show(self, frame: Frame) -> object:
        begun = model_lines.optimum_shown(frame, self.projection), bool(frame.shot.weights.any())
        return frame.setup, frame.shot.history is None, begun

    def paint_margins(self, canvas: Canvas, frame: Frame) -> None:
        projection = self.projection
        Key(frame, projection, self.session.look, self.width()).paint(canvas)
        if frame.many and projection.height_picks_label and self._shows_points:
            histograms.paint_counts(canvas, np.bincount(frame.points.y, None, 2).tolist())
        if weight_bars.shown(frame) and not self.bare:
            weight_bars.WeightBars(canvas, frame).paint_names()

    def hovered(self, position: QPointF) -> None:
        if data_view(self.frame) == "images":
            self.viewport().unsetCursor()
            self.studio.hover(self._images.under(position))
        else:
            super().hovered(position)

    def paint(self, canvas: Canvas, frame: Frame) -> None:
        if data_view(frame) == "images":
            self._images.paint(canvas, frame, self.bare)
            self.written, self.bars = [], []
            if not self.bare:
                self.paint_over_plot(canvas, frame)
            return
        if self.bare:
            return
        if len(frame.points):
            with canvas.clipped():
                self.paint_handles(canvas, frame)
                if frame.phase == Phase.GRADIENT and frame.shot.batch:
                    self._paint_pulls(canvas, frame, frame.shot.batch)
                self._paint_levels(canvas, frame)
            self._paint_threshold(canvas, frame)
        elif not self.key_cursor:
            labels.invitation(canvas, self.projection, frame.points.classes)
        self.paint_model(canvas, frame)
        self._paint_readout(canvas, frame)

    def paint_model(self, canvas: Canvas, frame: Frame) -> None:
        """Its weights under the plot, and what it says of a case."""
        if weight_bars.shown(frame):
            self.written, self.bars = [], weight_bars.WeightBars(canvas, frame).paint(self.mouse)
        else:
            self.written, self.bars = self._equations(frame).paint(canvas), []
        self.paint_over_plot(canvas, frame)

    def _paint_levels(self, canvas: Canvas, frame: Frame) -> None:
        """What the model says of each level, where there are few enough to write."""
        projection, model = self.projection, frame.shot.model
        if not isinstance(projection, Levels):
            return
        scores = np.hstack(
            [z.reshape(len(z), -1) for z in projection.curve_scores(model, self.layer.box)[1]]
        )
        if scores.size > _MOST_VALUES or not model.weights.any():
            return
        colours = model_lines.curve_colours(canvas.theme, projection) or (canvas.theme.ink,)
        for level, z in enumerate(scores):
            side, lowest = 1 if level else -1, math.inf
            ys, values = (
                canvas.y(projection.height.of(model.loss, z)),
                projection.height.value(model.loss, z),
            )
            for index in np.argsort(-ys).tolist():
                x, lowest = float(canvas.x(level)), min(ys[index], lowest - 17 * canvas.u)
                canvas.markers(x, ys[index], "diamond", 8, colours[index], canvas.theme.paper)
                x, text = x + side * 26 * canvas.u, fixed(values[index])
                canvas.text(x, lowest, text, colours[index], 14, side < 0, True, backed=True)

    def _paint_threshold(self, canvas: Canvas, frame: Frame) -> None:
        if note := annotations.moved_threshold(frame):
            y = canvas.bottom - 14 * canvas.u
            if self.projection.height_is_label:
                height = self._height.of_share(np.array(frame.view.threshold))
                y = float(canvas.y(height.clip(0.1, 0.9)))
            canvas.text(canvas.left + 10 * canvas.u, y, note, backed=True)

    def _paint_pulls(self, canvas: Canvas, frame: Frame, batch: Points) -> None:
        """Each point pulls w by (y − p)·x: towards itself for class 1, and away for class 0.

        Where each class has its own w, each pull has the colour of the class that it acts on.
        """
        if self.projection.height_is_label or not self.projection.zooms:
            return
        model, place = frame.shot.model, self.projection.place
        slopes = model.loss.slope(model.score(batch.x), batch.y).reshape(len(batch), -1)
        for output, slope in enumerate(slopes.T):
            ends = place(replace(batch, x=batch.x - slope[:, None] * batch.x))
            for label, *places in zip(batch.y, *place(batch), *ends, strict=True):
                (x, y), (to_x, to_y) = canvas.at(*places[:2]), canvas.at(*places[2:])
                shrink = min(1, canvas.area.height() / 3 / (math.hypot(to_x - x, to_y - y) or 1))
                colour = canvas.theme.classes[output if batch.classes > 2 else label]
                canvas.arrow(x, y, (to_x - x) * shrink, (to_y - y) * shrink, colour, 3)

    def _paint_readout(self, canvas: Canvas, frame: Frame) -> None:
        if (position := self.key_cursor or self.pointer) is None:
            return
        if self.paint_offer(canvas, position):
            return
        if self.session.tool in ("brush", "erase") and not self.key_cursor:
            return
        projection = self.projection
        if groups := point_markers.groups_shown(frame, projection):
            xs, ys, _, each = point_markers.Counted.of(groups, projection)
            if (near := canvas.nearest(xs, ys, position, shares.REACH)) is not None:
                canvas.tip(*canvas.at(xs[near], ys[near]), [each.readout(near)])
                return
        if (index := frame.hover.point) is not None:
            readout = readouts.point_readout(frame, index, self._height)
            canvas.tip(*canvas.at(*projection.place_of(frame.points, index)), readout)
            return
        readout, place = self.coordinates(position), np.array(self.value_at(position))
        if readout:
            place[: len(projection.columns)] = self.features_at(position)[list(projection.columns)]
        if frame.shot.weights.any() and model_lines.has_one_boundary(projection):
            z = projection.score_at(frame.shot.model, *place[:, None])[0]
            text = readouts.prediction_readout(frame, z, self._height)
            if not frame.shot.run.loss.to_probability:
                text = f"z = {fixed(float(z))}   {text}"
            readout.append(text)
        if readout:
            canvas.tip(position.x(), position.y(), readout)
