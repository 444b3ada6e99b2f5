"""What every learning rate would do with these points."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QLinearGradient, QMouseEvent
from PySide6.QtWidgets import QToolButton, QWidget

from logit_gui.core.model.losses.table import SCALE_FREE
from logit_gui.core.settings import RATE
from logit_gui.studio.editing import edits
from logit_gui.studio.frame import LATE_STEPS, Frame, RateMap
from logit_gui.studio.refusals import sweep_refusal
from logit_gui.ui.base.canvas import Canvas
from logit_gui.ui.base.colours import Colour, Palette, gradient
from logit_gui.ui.base.formatting import loss_title, number
from logit_gui.ui.base.scales import Scale, round_up, usual_loss
from logit_gui.ui.base.theme import Theme
from logit_gui.ui.base.translation import tr
from logit_gui.ui.controls import widgets
from logit_gui.ui.plotting import annotations, line_key
from logit_gui.ui.plotting.layer import Layer
from logit_gui.ui.plotting.plot import Plot

# From the optimum to far above it, even in lightness and safe for colour-blind eyes.
_HEAT = ("#fdf3b0", "#7fd08a", "#27969b", "#33508f", "#2a1147")
_HEAT_DECADES = (-5.0, 0.5)
_HEAT_ROWS = 120
_QUICK_WORK, _ROWS_WORK = 500_000, 250
_NARROWEST = 1.02


def _nearest_done(chart: RateMap) -> np.ndarray:
    """For each rate, the closest one that has been computed furthest."""
    progress = (~np.isnan(chart.loss)).sum(axis=0)
    done = np.flatnonzero(progress == progress.max())
    return np.asarray(
        done[np.searchsorted((done[1:] + done[:-1]) / 2, np.arange(len(chart.rates)))]
    )


def _reached(chart: RateMap) -> int:
    """How many of its steps the first pass has measured."""
    return int((~np.isnan(chart.loss[:, 0])).sum())


def _late(chart: RateMap) -> np.ndarray:
    """The last losses, or while the first pass is still training, the latest so far."""
    reached = _reached(chart)
    return chart.loss[max(min(reached - 1, len(chart.steps) - LATE_STEPS), 0) : reached]


def _off_the_scale(chart: RateMap, up: Scale) -> np.ndarray:
    """The rates whose last losses are all above it."""
    late = _late(chart)
    return np.asarray(chart.rates[(late > up.high).all(axis=0) & bool(len(late))])


@lru_cache(maxsize=2)
def _heat_palette(theme: Theme) -> Palette:
    """Its last colour is for what is not computed yet."""
    return np.concatenate([gradient(_HEAT, 255), gradient((theme.grid,) * 2, 1)])


def _limits(frame: Frame, chart: RateMap, theme: Theme) -> list[tuple[float, str, Colour]]:
    every = (
        (chart.fastest, tr("fastest {value}", value=number(chart.fastest)), theme.classes[0]),
        (chart.safe, tr("safe {value}", value=number(chart.safe, 4)), theme.good),
        (chart.critical, tr("critical {value}", value=number(chart.critical, 5)), theme.bad),
    )
    apply = every[:1] if frame.stage.settings.rule.second_order else every
    return [(rate, text, colour) for rate, text, colour in apply if rate is not None]


def _limits_note(frame: Frame, chart: RateMap) -> str:
    """That the map is an estimate, why a limit is missing, or how far it holds."""
    if chart.sampled:
        return tr("Estimated from {count:,} points so far", count=chart.sampled)
    settings, loss = frame.stage.settings, frame.stage.loss
    if loss in SCALE_FREE:
        return tr("A smaller rate shrinks this loss with the weights, and is no better.")
    if not loss.bend:
        return tr("This loss is made of straight lines, so no rate is safe or critical.")
    if loss.no_optimum:
        return tr("This loss is not convex, so it has no critical rate.")
    if chart.safe is None:
        return tr("This model is too large for its safe and critical rates to be found.")
    if settings.rule.second_order:
        return tr("Newton's method has no safe or critical rate.")
    plain = settings.rule.plain and settings.schedule == "constant"
    return "" if plain and frame.stage.full_batch else tr("safe and critical are full-batch values")


class RateMapPanel(Plot):
    stop_button: QToolButton | None = None

    def controls(self) -> QWidget:
        views = widgets.Switch(
            self.session,
            "rate_map",
            {
                "late": (tr("Where it ends"), tr("The last losses of a run at each rate.")),
                "heat": (
                    tr("How it gets there"),
                    tr("The loss above the optimum, by rate and step."),
                ),
            },
        )
        self.stop_button = widgets.text_button(
            tr("Cancel"), tr("Stop mapping, and keep what is done."), self.studio.toggle_mapping
        )
        self.stop_button.hide()
        self._unzoom = widgets.text_button(
            tr("All rates"),
            tr("Zoom back out. The wheel, or + and −, zooms in on a range of rates."),
            lambda: self.studio.look(rates=None),
        )
        return widgets.row(views, None, self._unzoom, self.stop_button)

    def show_frame(self, frame: Frame) -> None:
        super().show_frame(frame)
        if self.stop_button:
            unfinished = frame.mapping or (frame.rate_map is not None and frame.rate_map.done < 1)
            stage, cost = frame.stage, frame.moment.lesson.run.cost
            work = cost * max(stage.batch * stage.settings.steps, _ROWS_WORK * stage.size)
            slow = work > _QUICK_WORK
            self.stop_button.setVisible(unfinished and (slow or not frame.mapping))
            self._unzoom.setEnabled(frame.view.rates is not None)
            self.stop_button.setText(tr("Cancel") if frame.mapping else tr("Map again"))

    def depends_on(self, frame: Frame) -> object:
        rates = [stage.settings.rate for stage in frame.moment.stages]
        return (
            frame.rate_map,
            frame.mapping,
            frame.view,
            rates,
            frame.moment.lesson.focus,
            frame.stage,
        )

    def header(self, frame: Frame) -> float:
        return line_key.height(self, 4)

    def scales(self, frame: Frame) -> tuple[Scale, Scale] | None:
        if (chart := frame.rate_map) is None:
            return None
        across = Scale(
            chart.rates[0], chart.rates[-1], f"{tr('learning rate')} {self.notation.rate}", log=True
        )
        if frame.view.rate_map == "heat":
            return across, Scale(1, float(chart.steps[-1]), tr("step"), log=True)
        late = _late(chart)
        usual = usual_loss(frame.stage.loss)
        low = max(np.fmin.reduce(late, None, initial=usual), 1e-4)
        high = min(np.fmax.reduce(late, None, initial=usual), max(50 * low, 7 * usual))
        step = chart.steps[max(_reached(chart) - 1, 0)]
        title = tr("{loss} near step {step:,}", loss=loss_title(frame.stage), step=step)
        return across, Scale(
            1 / round_up(1.1 / low, (1, 2, 3.33, 5)), round_up(high), title, log=True
        )

    def draw(self, layer: Layer, frame: Frame) -> None:
        if (chart := frame.rate_map) is None:
            return
        theme, heat = layer.theme, frame.view.rate_map == "heat"
        if heat:
            self._draw_heat(layer, chart)
        else:
            self._draw_late(layer, frame, chart)
        for rate, _, colour in _limits(frame, chart, theme):
            if chart.rates[0] <= rate <= chart.rates[-1]:
                if heat:
                    layer.upright("limit's rim", rate, theme.paper, 3.4)
                layer.upright("limit", rate, colour, 1.6, dashed=True)
        stages = frame.moment.stages
        for shot, stage in zip(frame.shots, stages, strict=True):
            rate, colour = stage.settings.rate, annotations.run_colour(theme, shot)
            # The map says nothing of a run that differs in more than its rate.
            alike = vars(stage.settings) == vars(frame.stage.settings) | {"rate": rate}
            if alike and chart.rates[0] <= rate <= chart.rates[-1]:
                layer.upright("rate", rate, colour, 2.4 if shot is frame.shot else 1.2)
                layer.markers(
                    "rate's foot", rate, layer.up.low, "triangle", 11, colour, theme.paper
                )
        if self.pointer:
            column = self._cell_at(chart, self.pointer)[0]
            layer.upright("pointed", chart.rates[column], theme.outline)

    def paint(self, canvas: Canvas, frame: Frame) -> None:
        if reason := sweep_refusal(frame.moment.lesson.run, frame.stage):
            canvas.hint(tr(reason))
            return
        if (chart := frame.rate_map) is None:
            waiting = tr("Training at 256 rates…") if frame.mapping or frame.stage.size else None
            canvas.hint(
                waiting or tr("Place some points to see what every learning rate would do.")
            )
            return
        if frame.view.rate_map == "heat":
            self._paint_heat_key(canvas, chart)
        elif len(_off_the_scale(chart, canvas.up)):
            x, y = canvas.right - 4 * canvas.u, canvas.top + 30 * canvas.u
            canvas.text(x, y, "▲ " + tr("off the scale"), canvas.theme.bad, 12, 1, backed=True)
        self._paint_key(canvas, frame, chart)
        if chart.done < 1:
            bar = QRectF(
                canvas.left,
                canvas.bottom - 3 * canvas.u,
                canvas.area.width() * chart.done,
                3 * canvas.u,
            )
            canvas.box(bar, canvas.theme.accent, radius=1)
        if self.pointer:
            column, row = self._cell_at(chart, self.pointer)
            x = float(canvas.x(chart.rates[column]))
            lines = [
                tr("rate {value}", value=number(chart.rates[column])),
                tr(
                    "loss {loss} at step {step:,}",
                    loss=number(chart.loss[row, column], 4),
                    step=int(chart.steps[row]),
                ),
                tr("Click to load this run."),
            ]
            canvas.tip(x, self.pointer.y(), lines)

    def _draw_late(self, layer: Layer, frame: Frame, chart: RateMap) -> None:
        if chart.floor:
            colour = annotations.optimum_colour(layer.theme, frame)
            layer.level("optimum", chart.floor, colour, 1.2, dashed=True)
        late = _late(chart)
        rows, columns = np.nonzero((late >= layer.up.low) & (late <= layer.up.high))
        xs, ys = chart.rates[columns], late[rows, columns]
        _, distinct = np.unique(columns * 1e5 + (layer.y(ys) / layer.u).round(), return_index=True)
        layer.markers("losses", xs[distinct], ys[distinct], "circle", 3, layer.theme.ink)
        above = _off_the_scale(chart, layer.up)
        layer.markers("off the scale", above, layer.up.high, "triangle", 6, layer.theme.bad)

    def _draw_heat(self, layer: Layer, chart: RateMap) -> None:
        heights = np.geomspace(1, chart.steps[-1], _HEAT_ROWS)
        rows = np.searchsorted(chart.steps, heights * 0.97).clip(max=len(chart.steps) - 1)
        excess = chart.loss[np.ix_(rows, _nearest_done(chart))] - chart.floor
        share = np.interp(np.log10(np.fmax(excess, 1e-300)), _HEAT_DECADES, (0, 254))
        codes = np.where(np.isnan(excess), 255, share).astype(np.uint8)
        layer.image("heat", codes, _heat_palette(layer.theme), layer.box, smooth=False)

    def _paint_heat_key(self, canvas: Canvas, chart: RateMap) -> None:
        u = canvas.u
        key = QRectF(canvas.left + 14 * u, canvas.bottom - 30 * u, 130 * u, 7 * u)
        canvas.box(key.adjusted(-8 * u, -19 * u, 8 * u, 19 * u), canvas.theme.paper)
        shades = QLinearGradient(key.topLeft(), key.topRight())
        for place, colour in enumerate(_HEAT):
            shades.setColorAt(place / (len(_HEAT) - 1), QColor(colour))
        canvas.painter.fillRect(key, shades)
        title = tr("loss − optimum") if chart.floor else tr("loss")
        canvas.text(key.center().x(), key.top() - 9 * u, title, size=12, anchor=0.5)
        for end, decade in enumerate(_HEAT_DECADES):
            x = key.left() + end * key.width()
            canvas.text(x, key.bottom() + 10 * u, number(10**decade, 1), size=11, anchor=end)

    def _paint_key(self, canvas: Canvas, frame: Frame, chart: RateMap) -> None:
        theme, u, settings = canvas.theme, canvas.u, frame.stage.settings
        entries = [(text, colour, "dashed") for _, text, colour in _limits(frame, chart, theme)]
        now = tr("now {value}", value=number(settings.rate))
        entries.append((now, annotations.run_colour(theme, frame.shot), "solid"))
        line_key.paint(canvas, entries)
        if note := _limits_note(frame, chart):
            x, y, room = canvas.left + 10 * u, canvas.top + 12 * u, canvas.area.width() - 20 * u
            canvas.text(x, y, note, theme.muted, 12, backed=True, room=room, whole=True)

    def _cell_at(self, chart: RateMap, position: QPointF) -> tuple[int, int]:
        rate, height = self.value_at(position)
        column = _nearest_done(chart)[np.abs(np.log(chart.rates / rate)).argmin()]
        row = (
            np.abs(np.log(chart.steps / height)).argmin()
            if self.frame.view.rate_map == "heat"
            else -1
        )
        return int(column), int(row)

    def zoomed(self, notches: float, position: QPointF) -> None:
        """All 256 rates are trained anew within the range in view."""
        if chart := self.frame.rate_map:
            ends = np.log(self.studio.moment.view.rates or chart.rates[[0, -1]])
            about = ends[0] + np.ptp(ends) * (position.x() - self.area.left()) / self.area.width()
            ends = about + (ends - about) * 0.75 ** np.clip(notches, -4, 4)
            low, high = np.exp(ends).clip(RATE.low, RATE.high).tolist()
            if high > low * _NARROWEST:
                self.studio.look(rates=(low, high))

    def zoom(self, notches: float) -> None:
        """About the current rate."""
        x = self.pixel_of(self.frame.stage.settings.rate, 1).x()
        self.zoomed(notches, QPointF(min(max(x, self.area.left()), self.area.right()), 0))

    def dragged(self, event: QMouseEvent) -> None:
        if (chart := self.frame.rate_map) and self.area.contains(event.position()):
            column, row = self._cell_at(chart, event.position())
            self.studio.pause()
            self.studio.commit(
                edits.load_rate(
                    self.studio.moment, float(chart.rates[column]), int(chart.steps[row])
                )
            )
