"""The loss as the run goes on."""

import math

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF
from PySide6.QtGui import QMouseEvent

from logit_gui.core.messages import Message
from logit_gui.core.pins import STEP
from logit_gui.core.points import Floats, Ints
from logit_gui.studio.frame import (
    ALL,
    BATCH,
    HELD_MISTAKES,
    HELD_OUT,
    MISTAKES,
    OBJECTIVE,
    Frame,
    Shot,
)
from logit_gui.studio.refusals import counts_mistakes, mixes_losses
from logit_gui.ui.base.canvas import Canvas, Shape
from logit_gui.ui.base.colours import blend, tint
from logit_gui.ui.base.formatting import fixed, loss_title, number, threshold_note
from logit_gui.ui.base.scales import Scale, round_up, step_span, usual_loss
from logit_gui.ui.base.theme import Theme
from logit_gui.ui.base.translation import tr
from logit_gui.ui.plotting import annotations, line_key, series
from logit_gui.ui.plotting.layer import Layer
from logit_gui.ui.plotting.panel import Option
from logit_gui.ui.plotting.pins import Places
from logit_gui.ui.plotting.plot import Plot

_SMALLEST, _LARGEST = 1e-12, 1e290
_MOST_DOTS = 400
_NAMES = {HELD_OUT: "held out", HELD_MISTAKES: "held out", OBJECTIVE: "objective"}


def _unit(frame: Frame) -> str:
    """Runs with different batch sizes are compared by the points that they have seen."""
    ends = (run.stages[end] for run in frame.moment.lesson.runs for end in (0, -1))
    uneven = len({stage.settings.batch for stage in ends}) > 1
    return "points" if frame.racing and uneven and frame.view.unit == "steps" else frame.view.unit


def _columns(frame: Frame) -> tuple[int, ...]:
    """What is drawn of the run in focus. The other runs have only the first."""
    held = bool(frame.stage.settings.holdout)
    if counts_mistakes(frame.moment):
        return (MISTAKES, HELD_MISTAKES)[: 1 + held]
    penalised = frame.moment.lesson.run.penalised
    return (ALL, HELD_OUT)[: 1 + held] + (OBJECTIVE,) * (penalised and not frame.view.excess)


def _optimum(frame: Frame) -> float | None:
    best = frame.survey and frame.survey.best
    return best.loss if best and ALL in _columns(frame) else None


def _shift(frame: Frame) -> float:
    return (_optimum(frame) or 0.0) if frame.view.excess else 0.0


def _now(shot: Shot, column: int) -> float:
    if column == OBJECTIVE:
        return shot.objective
    if column >= MISTAKES:
        return shot.mistakes[column - MISTAKES]
    return shot.held_loss if column == HELD_OUT else shot.loss


def _series(frame: Frame, shot: Shot, column: int) -> tuple[Ints, Floats]:
    """Steps and values, with the playhead's own among them."""
    steps, values = shot.curve.steps, shot.curve.values[:, column]
    if column != BATCH:
        place = np.searchsorted(steps, shot.step, side="right")
        steps = np.concatenate([steps[:place], [shot.step], steps[place:]])
        values = np.concatenate([values[:place], [_now(shot, column)], values[place:]])
    if (unknown := np.isnan(values)).any():
        steps, values = steps[~unknown], values[~unknown]
    return steps, values - shift if (shift := _shift(frame)) else values


def _shows_batches(frame: Frame) -> bool:
    return ALL in _columns(frame) and not frame.racing and not _shift(frame)


def _title(frame: Frame) -> str:
    if MISTAKES in _columns(frame):
        note = threshold_note(frame.view.threshold)
        return tr("share of mistakes") + (note and f" ({note})")
    if _shift(frame):
        return tr("loss − optimum")
    title = loss_title(frame.stage)
    return f"{title} = −ℓ / n" if frame.view.notation != "loss" and title == tr("loss") else title


def _note(frame: Frame) -> str:
    """Why something is not shown."""
    lesson = frame.moment.lesson
    if mixes_losses(lesson):
        if len({run.loss for run in lesson.runs}) > 1:
            return tr("Different losses cannot be compared, but their mistakes can.")
        return tr("A loss with class weights cannot be compared to one without.")
    if frame.view.mistakes or not frame.view.optimum:
        return ""
    if frame.survey and frame.survey.terrain.obstacle == "too-large":
        return tr("This model is too large for its optimum to be found.")
    return tr(reason) if (reason := frame.stage.loss.no_optimum) else ""


def _floor(frame: Frame) -> float | None:
    """The optimum's loss, where it is drawn as a line."""
    return _optimum(frame) if frame.view.optimum and not _shift(frame) else None


def _floor_since(frame: Frame) -> int:
    """The step from which the points and penalties have been as they are now."""
    run, now = frame.moment.lesson.run, frame.stage
    since = now.step
    for stage in reversed(run.stages[: run.index_at(now.step)]):
        penalties = [(each.settings.l2, each.settings.l1) for each in (stage, now)]
        if stage.points is not now.points or penalties[0] != penalties[1]:
            break
        since = stage.step
    return since


def _colour(theme: Theme, frame: Frame, column: int) -> str:
    """Of the second curves of the run in focus. In a race every hue belongs to a run."""
    if column == OBJECTIVE:
        return theme.outline if frame.racing else theme.caution
    return theme.muted if frame.racing else theme.bad


class LossPanel(Plot):
    spill = QMarginsF(15, 2, 15, 6)  # A wild curve stays clear of the key.
    options = (
        Option(Message("Count epochs"), "unit", "epochs", "steps"),
        Option(Message("Logarithmic steps"), "log_steps"),
        Option(
            Message("Logarithmic loss"), "log_loss", applies=lambda frame: ALL in _columns(frame)
        ),
        Option(
            Message("Loss minus optimum"),
            "excess",
            applies=lambda frame: ALL in _columns(frame) and not frame.stage.loss.no_optimum,
        ),
        Option(
            Message("Share of mistakes"),
            "mistakes",
            applies=lambda frame: not mixes_losses(frame.moment.lesson),
        ),
    )

    def scales(self, frame: Frame) -> tuple[Scale, Scale]:
        """Both ends are round numbers, which change seldom and only ever outwards."""
        view, unit, run = frame.view, _unit(frame), frame.moment.lesson.run
        title = {"steps": tr("step"), "epochs": tr("epoch"), "points": tr("points seen")}[unit]
        last = float(run.along(np.array([step_span(frame.moment)]), unit)[0])
        shots = frame.shots if view.log_steps else (frame.shot,)
        first = min(float(shot.run.along(np.array([1]), unit)[0]) for shot in shots) or 1.0
        across = Scale(first if view.log_steps else 0, max(last, 2 * first), title, view.log_steps)
        columns, title = _columns(frame), _title(frame)
        extremes = np.array([shot.curve.extremes(columns) for shot in frame.shots])
        usual = 0.46 if MISTAKES in columns else usual_loss(run.loss)
        extremes = np.where(np.isnan(extremes), usual, extremes.clip(max=_LARGEST))
        if not frame.playing:  # Between checkpoints the loss can be beyond them all.
            focus, now = frame.moment.lesson.focus, _now(frame.shot, columns[0])
            extremes[focus, 1] = np.fmax(extremes[focus, 1], min(now, _LARGEST))
        lows, highs = extremes.T - _shift(frame)
        if MISTAKES in columns:
            return across, Scale(0, min(math.ceil(max(highs.max(), usual) * 5) / 5, 1), title)
        if view.log_loss or _shift(frame):
            low = min(lows.min(), np.inf if _shift(frame) else _optimum(frame) or np.inf)
            low = 1 / round_up(1.05 / max(low, _SMALLEST))
            return across, Scale(low, round_up(max(highs.max() * 1.02, 2 * low)), title, log=True)
        # One wild run in a race must not flatten the others.
        high = min(highs.max(), max(highs[frame.moment.lesson.focus], 2.75 * usual))
        ladder = (1, 1.5, 2, 3, 5, 8) if run.loss.outputs == 1 else (1.2, 1.5, 2, 2.5, 3, 5, 8)
        return across, Scale(0, round_up(max(high, usual) * 1.03, ladder), title)

    def header(self, frame: Frame) -> float:
        entries = len(frame.shots) + 1 if frame.racing else 2
        return line_key.height(self, entries + 2 * (OBJECTIVE in _columns(frame)))

    def draw(self, layer: Layer, frame: Frame) -> None:
        theme, shot, (main, *others) = layer.theme, frame.shot, _columns(frame)
        if (floor := _floor(frame)) is not None:
            x, y = self._spot(frame, _floor_since(frame), floor)
            colour = annotations.optimum_colour(theme, frame)
            layer.curve("optimum", (x, layer.across.high), y, colour, 1.6, dashed=True)
        if edits := shot.run.stages[1:]:
            y = layer.up.value(3 * layer.u / layer.area.height())
            xs = self._x(frame, shot, np.array(shot.run.starts[1:]))
            by_hand = np.array([stage.weights is not None for stage in edits])
            layer.markers("edits", xs[~by_hand], y, *annotations.edit_marker(theme, False, 8))
            layer.markers("by hand", xs[by_hand], y, *annotations.edit_marker(theme, True, 8))
        if _shows_batches(frame):
            self._draw_batch_losses(layer, frame)
        for column in others:
            self._draw_series(layer, frame, shot, column, _colour(theme, frame, column))
        for each in annotations.focus_last(frame):
            self._draw_series(layer, frame, each, main, annotations.run_colour(theme, each))
        if math.isnan(now := _now(shot, main)):
            return
        x, y = self._spot(frame, shot.step, now - _shift(frame))
        layer.upright("playhead", x, tint(theme.ink, 0.45), layer.hair)
        shape: Shape = "triangle" if now - _shift(frame) > y else "circle"  # It is off the scale.
        layer.markers("now", x, y, shape, 10, annotations.run_colour(theme, shot), theme.paper)
        if hovered := self._hovered_step(frame):
            place = self._spot(frame, *hovered)
            layer.markers("hovered", *place, "circle", 9, theme.ink, theme.paper)

    def _spot(self, frame: Frame, step: int, loss: float) -> tuple[float, float]:
        """Kept within the axes."""
        x = float(self._x(frame, frame.shot, np.array([step]))[0])
        return min(x, self.across.high), min(max(loss, self.up.low), self.up.high)

    def _x(self, frame: Frame, shot: Shot, steps: Ints) -> Floats:
        return np.maximum(shot.run.along(steps, _unit(frame)), self.across.low)

    def _draw_series(
        self, layer: Layer, frame: Frame, shot: Shot, column: int, colour: str
    ) -> None:
        steps, values = _series(frame, shot, column)
        margin = 6 * layer.u / layer.area.height()
        xs = self._x(frame, shot, steps)
        ys = values.clip(layer.up.value(-margin), layer.up.value(1 + margin))
        now, runs = int(np.searchsorted(steps, shot.step, side="right")), len(frame.shots)
        name = _NAMES.get(column, "loss")
        if shot is frame.shot and column != HELD_OUT:
            layer.places = Places(STEP, steps, xs, ys)
        if now < len(steps):
            future, pale = slice(max(now - 1, 0), None), blend(layer.theme.paper, colour, 0.35)
            series.draw(layer, f"later {name}", xs[future], ys[future], pale, 1.6, runs)
        width = 2.4 if shot is frame.shot else 1.7
        series.draw(layer, name, xs[:now], ys[:now], colour, width, runs)

    def _draw_batch_losses(self, layer: Layer, frame: Frame) -> None:
        steps, values = _series(frame, frame.shot, BATCH)
        past = steps < frame.shot.step
        xs, ys = self._x(frame, frame.shot, steps[past]), values[past]
        columns = (layer.x(xs) * (_MOST_DOTS / layer.area.width())).astype(np.intp)
        kept = (np.diff(columns, prepend=-1) != 0) & (ys >= layer.up.low) & (ys <= layer.up.high)
        layer.markers("batches", xs[kept], ys[kept], "circle", 3.5, tint(layer.theme.runs[0], 0.3))

    def paint(self, canvas: Canvas, frame: Frame) -> None:
        u, room = canvas.u, canvas.area.width() - 16 * canvas.u
        if note := _note(frame):
            x, y, muted = canvas.right - 8 * u, canvas.top + 12 * u, canvas.theme.muted
            canvas.text(x, y, note, muted, 12, 1, room=room, backed=True, whole=True)
        if jumps := [stage.step for stage in frame.shot.run.stages if stage.weights is not None]:
            x, text = canvas.at(*self._spot(frame, jumps[-1], 0))[0], tr("set by hand")
            side = float(x + canvas.width_of(text, 12) + 20 * u > canvas.right)
            x += (12 - 24 * side) * u
            canvas.text(x, canvas.bottom - 11 * u, text, size=12, anchor=side, backed=True)
        if (loss := self._hovered_point(frame)) is not None:
            x, y = canvas.at(*self._spot(frame, frame.shot.step, loss))
            canvas.markers(x, y, *annotations.ring_style(canvas.theme, 2, canvas.theme.ink))
            canvas.tip(x, y, [tr("this point: {value}", value=fixed(loss))])
        if hovered := self._hovered_step(frame):
            step, loss = hovered
            lines = [tr("step {step:,}", step=step), f"{self.up.title} {number(loss, 4)}"]
            canvas.tip(*canvas.at(*self._spot(frame, step, loss)), lines)
        # An export takes no keys.
        if not frame.moment.reach and frame.may_train and self.isEnabled():
            canvas.hint(
                tr("Press Space to train.") if len(frame.points) else tr("The loss will fall here.")
            )

    def margins_show(self, frame: Frame) -> object:
        return frame.setup, _floor(frame)

    def paint_margins(self, canvas: Canvas, frame: Frame) -> None:
        if not frame.stage.size:
            return
        theme, stage = canvas.theme, frame.stage
        if frame.racing:
            entries = line_key.of_race(theme, frame)
        else:
            whole = tr("training") if stage.settings.holdout else tr("all points")
            entries = [(whole, annotations.run_colour(theme, frame.shot), "solid")]
            if not stage.full_batch and _shows_batches(frame):
                entries.append((tr("batch"), tint(theme.runs[0], 0.5), "dots"))
        for column in _columns(frame)[1:]:
            name = tr("objective (loss + penalty)") if column == OBJECTIVE else tr("held out")
            entries.append((name, _colour(theme, frame, column), "solid"))
        if (floor := _floor(frame)) is not None:
            text = tr("optimum {value}", value=fixed(floor, 4))
            entries.append((text, annotations.optimum_colour(theme, frame), "dashed"))
        line_key.paint(canvas, entries)

    def _hovered_point(self, frame: Frame) -> float | None:
        """Its loss."""
        if (index := frame.hover.point) is None or math.isnan(frame.shot.loss):
            return None
        if _shift(frame) or MISTAKES in _columns(frame):
            return None
        point = frame.points.take(np.array([index]))
        return float(frame.stage.objective.value(frame.shot.model.score(point.x), point.y)[0])

    def _hovered_step(self, frame: Frame) -> tuple[int, float] | None:
        """With its loss."""
        if frame.hover.step is None or math.isnan(frame.shot.loss):
            return None
        steps, values = _series(frame, frame.shot, _columns(frame)[0])
        if not len(steps):
            return None
        row = max(0, int(np.searchsorted(steps, frame.hover.step, side="right")) - 1)
        return int(steps[row]), float(values[row])

    def _step_at(self, position: QPointF) -> int:
        run, span = self.frame.moment.lesson.run, step_span(self.frame.moment)
        knots = np.array([*(start for start in run.starts if start < span), span])
        return round(
            float(np.interp(self.value_at(position)[0], run.along(knots, _unit(self.frame)), knots))
        )

    def hovered(self, position: QPointF) -> None:
        steps, step = self.frame.shot.curve.steps, self._step_at(position)
        inside = len(steps) and step <= self.frame.moment.reach
        self.studio.hover(step=int(steps[np.abs(steps - step).argmin()]) if inside else None)

    def dragged(self, event: QMouseEvent) -> None:
        self.studio.hover()
        self.studio.seek(self._step_at(event.position()))
