"""The loss over two of the weights, flat or as a surface, with each run's path across it."""

import math

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from logit_gui.core.messages import Message
from logit_gui.core.points import Floats, Mask
from logit_gui.core.view import widened
from logit_gui.studio.frame import Bowl, Frame, Landscape
from logit_gui.ui.base.canvas import Canvas
from logit_gui.ui.base.colours import blend, tint
from logit_gui.ui.base.formatting import number, run_names, weight_name
from logit_gui.ui.base.scales import Scale
from logit_gui.ui.base.session import Session
from logit_gui.ui.base.translation import tr
from logit_gui.ui.panels.landscape import captions, overview
from logit_gui.ui.panels.landscape.height_map import HeightMap, HeightSurface, shades
from logit_gui.ui.panels.landscape.paths import STRENGTHS, Path
from logit_gui.ui.panels.landscape.pickers import Pickers, refining
from logit_gui.ui.plotting import annotations
from logit_gui.ui.plotting.items import Marker
from logit_gui.ui.plotting.layer import Layer
from logit_gui.ui.plotting.panel import Option
from logit_gui.ui.plotting.plot import Plot
from logit_gui.ui.plotting.relief import Relief
from logit_gui.ui.plotting.turning import BLANK, Turnable

_GENTLE = 0.02
"""The slope below which the arrow would be all head, and only hide the run."""


def _bowl(frame: Frame, land: Landscape) -> Bowl | None:
    wanted = frame.view.bowl and frame.stage.settings.rule.second_order
    return frame.bowl if wanted and frame.bowl and frame.bowl.axes == land.axes else None


class _StartSetter(Plot):
    _pressed_on: tuple[Landscape, tuple[Scale, Scale]] | None = None
    """The picture holds still under a drag, though the new start would reframe it."""

    def pressed(self, event: QMouseEvent) -> None:
        land = self.frame.landscape
        self._pressed_on = (land, (self.across, self.up)) if land else None
        self.dragged(event)

    def dragged(self, event: QMouseEvent) -> None:
        if self._pressed_on and self.area.contains(event.position()):
            # The other weights go to the slice, so that the run starts on the ground clicked.
            land = self._pressed_on[0]
            start = land.anchor.copy()
            start[list(land.axes)] = self.value_at(event.position())
            start = land.run.scaling.to_data(start)
            self.studio.edit(start=tuple(float(f"{w:.5g}") for w in start))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._pressed_on = None
        self.show_frame(self.frame)


class LandscapePanel(Turnable, _StartSetter):
    spill = QMarginsF()
    angle_field = "landscape_angle"
    options = (
        Option(Message("3-D"), "landscape_3d"),
        Option(
            Message("Show Newton's bowl"),
            "bowl",
            applies=lambda frame: frame.stage.settings.rule.second_order,
        ),
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pickers: Pickers | None = None
        self._ground: HeightMap | None = None
        self._relief: Relief | None = None
        self._surface: tuple[object, HeightSurface] | None = None
        self._paths: list[Path] = []

    def controls(self) -> QWidget:
        self.pickers = Pickers(self.session)
        return self.pickers.row

    def solid(self, frame: Frame) -> bool:
        return frame.view.landscape_3d and frame.landscape is not None

    def _land(self, frame: Frame) -> Landscape | None:
        return frame.landscape and (self._pressed_on[0] if self._pressed_on else frame.landscape)

    def _titles(self, frame: Frame, land: Landscape) -> list[str]:
        names = [weight_name(frame.moment, j, brief=True) for j in land.axes]
        scaled = land.run.stages[0].settings.scale
        return [tr("{name}, scaled", name=name) for name in names] if scaled else names

    def show_frame(self, frame: Frame) -> None:
        super().show_frame(frame)
        if self.pickers:
            self.pickers.show_frame(frame)

    def scales(self, frame: Frame) -> tuple[Scale, Scale] | None:
        """A unit is as long on both axes, so that a round valley looks round."""
        if (land := self._land(frame)) is None:
            return None
        if self.solid(frame):
            return BLANK, BLANK
        if self._pressed_on:
            return self._pressed_on[1]
        room, titles = self.room(), self._titles(frame, land)
        left, right, bottom, top = widened(land.frame, room.width() / room.height())
        return Scale(left, right, titles[0]), Scale(bottom, top, titles[1])

    def header(self, frame: Frame) -> float:
        return 22

    def draw(self, layer: Layer, frame: Frame) -> None:
        if (land := self._land(frame)) is None:
            return
        if not self._ground or self._ground.land is not land:
            self._ground = HeightMap(land)
        theme, self._relief = layer.theme, None
        if self.solid(frame):
            self._draw_surface(layer, frame, self._ground)
        else:
            codes, box, lines = self._ground.flat
            layer.image("ground", codes, shades(theme), box, smooth=True)
            layer.curve("contours", *lines, tint(theme.muted, 0.45), layer.hair)
        shown = self._ground.floor if self._relief else layer.box
        paths = (Path.of(land, shot, shown) for shot in frame.shots if shot.history)
        # The wildest lies lowest, where it hides no other.
        self._paths = sorted(paths, key=lambda path: -path.length)
        if bowl := _bowl(frame, land):
            self._draw_bowl(layer, frame, bowl)
        for path in self._paths:
            self._draw_path(layer, path, path.shot is frame.shot)
        self._draw_ends(layer, frame, land)

    def _draw_surface(self, layer: Layer, frame: Frame, ground: HeightMap) -> None:
        angle, titles = frame.view.landscape_angle, self._titles(frame, ground.land)
        given = ground, angle, titles, layer.area, layer.look, layer.resolution, layer.exporting
        if not self._surface or self._surface[0] != given:
            self._surface = given, HeightSurface(layer, ground, angle, titles)
        surface = self._surface[1]
        self._relief = surface.relief
        surface.draw(see_through=bool(_bowl(frame, ground.land)))

    def _line(self, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
        return self._relief.draped(xs, ys) if self._relief else (xs, ys)

    def _spots(self, xs: Floats, ys: Floats) -> tuple[Floats, Floats, Mask]:
        """On the layer, and whether the surface hides each. Those off the floor go out of view."""
        if not self._relief:
            return xs, ys, np.zeros(len(xs), dtype=bool)
        across, up, hidden = self._relief.place(xs, ys)
        return np.nan_to_num(across, nan=-1), up, hidden

    def _draw_path(self, layer: Layer, path: Path, in_focus: bool) -> None:
        colour, paper = annotations.run_colour(layer.theme, path.shot), layer.theme.paper
        width = 4 if in_focus else 3
        if in_focus and not self._relief and path.faint.any():
            xs, ys = path.lines(path.faint)
            layer.curve("old path", xs, ys, tint(colour, 0.22), layer.hair)
        xs, ys, hidden = self._spots(*path.dots())
        layer.markers("dots", xs[~hidden], ys[~hidden], "circle", 4.5, tint(colour, 0.4))
        for strength, lines in zip(STRENGTHS, path.by_age(), strict=True):
            shade, own = blend(paper, colour, strength), width * (0.55 + 0.45 * strength)
            layer.curve("path", *self._line(*lines), shade, own, noisy=True)
        if path.jumps.any():
            layer.curve("jump", *self._line(*path.lines(path.jumps)), layer.theme.ink, 2, True)

    def _draw_ends(self, layer: Layer, frame: Frame, land: Landscape) -> None:
        """Where the surface hides one, it shows through faintly."""
        theme = layer.theme

        def mark(name: str, place: Floats, *styles: Marker) -> None:
            xs, ys, hidden = self._spots(*place[:, None])
            for style in styles:
                if hidden[0]:
                    fill, rim = (c and tint(c, 0.35) for c in (style.fill, style.rim))
                    style = style._replace(fill=fill, rim=rim)
                layer.markers(name, xs, ys, *style)

        for start in {tuple(path.places[0]) for path in self._paths}:
            mark("start", np.array(start), Marker("circle", 10, theme.paper, theme.ink, 2))
        for path in sorted(self._paths, key=lambda path: path.shot is frame.shot):
            colour = annotations.run_colour(theme, path.shot)
            mark("now", path.places[-1], Marker("circle", 15, colour, theme.paper, 2))
        if land.optimum is not None:
            place = land.optimum[list(land.axes)]
            mark("optimum's rim", place, Marker("cross", 10, None, theme.paper, 5.5))
            mark("optimum", place, Marker("cross", 10, None, theme.ink, 2.6))

    def _draw_bowl(self, layer: Layer, frame: Frame, bowl: Bowl) -> None:
        """Its contours, of which the outermost runs through the weights, and its bottom."""
        colour, relief = layer.theme.caution, self._relief
        turns = np.append(np.linspace(0, 2 * np.pi, 97), np.nan)
        shares = np.array([1 / 3, 2 / 3, 1])
        xs, ys, zs = bowl.at(*(each.ravel() for each in np.meshgrid(turns, shares)))
        bottom = bowl.at(np.zeros(1), np.zeros(1))
        if relief:
            ribs = np.meshgrid(np.append(np.linspace(0, 1, 13), np.nan), turns[:-2:12])[::-1]
            xs, ys, zs = np.hstack([np.array([xs, ys, zs]), bowl.at(*(e.ravel() for e in ribs))])
            layer.curve(
                "bowl, hidden", *relief.place(xs, ys, zs)[:2], tint(colour, 0.4), layer.hair
            )
            layer.curve("bowl", *relief.visible(xs, ys, zs), colour, 1.8, noisy=True)
            x, y, _ = relief.place(*bottom)
            x = np.nan_to_num(x, nan=-1)
        else:
            layer.fill("bowl's inside", xs[-98:-1], ys[-98:-1], tint(layer.theme.amber, 0.14))
            layer.curve("bowl", xs, ys, colour, 2, noisy=True)
            x, y, _ = bottom
        layer.markers("bowl's bottom", x, y, "circle", 11, layer.theme.paper, colour, 3)

    def paint(self, canvas: Canvas, frame: Frame) -> None:
        if (land := self._land(frame)) is None:
            canvas.hint(
                tr("Measuring the landscape…")
                if frame.stage.size
                else tr("Place some points to see the loss as a landscape.")
            )
            return
        u, text = canvas.u, captions.caption(frame, land)
        room = canvas.area.width() + 16 * u
        canvas.text(canvas.left, canvas.top - 12 * u, text, canvas.theme.muted, 12, room=room)
        if refining(frame):
            bar = QRectF(canvas.left, canvas.top, canvas.area.width() * land.done**0.5, 3 * u)
            canvas.box(bar, canvas.theme.accent, radius=1)
        if self._relief and self._surface:
            self._surface[1].axes.paint(canvas)
        else:
            with canvas.clipped():
                self._paint_arrow(canvas, frame, land)
        # The key takes the upper corner that the runs leave free, and the overview the opposite.
        on_left = not self._relief and overview.rises_rightwards(land, frame.shot)
        if not self._relief:
            overview.paint(canvas, self._paths, self.layer.box, on_left=not on_left)
        self._paint_names(canvas, frame, land, on_left)
        if self.pointer and not (frame.playing or self._relief) and self._ground:
            x, y = self.value_at(self.pointer)
            height, titles = (
                self._ground.height_at(*np.array([[x], [y]])),
                self._titles(frame, land),
            )
            lines = [f"{title} = {number(v)}" for title, v in zip(titles, (x, y), strict=True)]
            if land.box[0] <= x <= land.box[1] and land.box[2] <= y <= land.box[3]:
                lines.append(f"{captions.height_name(land)} ≈ {number(height[0], 2)}")
            canvas.tip(self.pointer.x(), self.pointer.y(), lines)

    def _paint_names(self, canvas: Canvas, frame: Frame, land: Landscape, on_left: bool) -> None:
        """A key in the corner. A run that is out of view says so, and is pointed to."""
        names, u = run_names(frame.moment), canvas.u
        entries = []
        for shot, name in zip(frame.shots, names, strict=True):
            place = shot.run.weights_as(land.run, shot.trained, land.axes)
            xs, ys, _ = self._spots(*place[:, None])
            colour = annotations.run_colour(canvas.theme, shot)
            if not canvas.area.contains(QPointF(*canvas.at(xs[0], ys[0]))):
                entries.append((tr("{name}: out of view", name=name), colour))
                if not self._relief:
                    self._paint_pointer(canvas, place, colour)
            elif frame.racing and len(names) * 19 * u < 0.7 * canvas.area.height():
                entries.append((name, colour))
        if frame.view.bowl and frame.stage.settings.rule.second_order:
            text = tr("Newton's bowl") if _bowl(frame, land) else tr("no bowl here")
            entries.append((text, canvas.theme.caution))
        x, room = canvas.right + (14 if self._relief else -8) * u, canvas.area.width() / 2
        x, anchor = (canvas.left + 8 * u, 0) if on_left else (x, 1)
        for row, (text, colour) in enumerate(entries):
            y = canvas.top + (13 + 19 * row) * u
            canvas.text(x, y, text, colour, 13, anchor, bold=True, room=room, backed=True)

    def _paint_pointer(self, canvas: Canvas, place: Floats, colour: str) -> None:
        left, right, bottom, top = self.layer.box
        dx, dy = place - ((left + right) / 2, (bottom + top) / 2)
        dx, dy = dx / math.hypot(dx, dy), -dy / math.hypot(dx, dy)
        area, length = canvas.area, 34 * canvas.u
        way = 0.5 / max(abs(dx) / area.width(), abs(dy) / area.height()) - length - 3
        x, y = area.center().x() + dx * way, area.center().y() + dy * way
        canvas.arrow(x, y, dx * length, dy * length, colour, 4)

    def _paint_arrow(self, canvas: Canvas, frame: Frame, land: Landscape) -> None:
        """Newton's next step, or downhill from the run in focus: longer where it is steeper."""
        if bowl := _bowl(frame, land):
            to = bowl.start + frame.stage.settings.rate * (bowl.bottom - bowl.start)
            (x, y), (to_x, to_y) = canvas.at(*bowl.start), canvas.at(*to)
            canvas.arrow(x, y, to_x - x, to_y - y, canvas.theme.caution, 2.6)
        elif frame.gradient is not None:
            along, up = -frame.gradient[list(land.axes)]
            if (steepness := math.hypot(along, up)) > _GENTLE:
                length = 70 * canvas.u * min(1, math.sqrt(steepness * 2)) / steepness
                x, y = canvas.at(
                    *frame.shot.run.weights_as(land.run, frame.shot.trained, land.axes)
                )
                canvas.arrow(x, y, along * length, -up * length, canvas.theme.ink, 2.2)

    def zoomed(self, notches: float, position: QPointF) -> None:
        zoom = self.studio.moment.view.landscape_zoom + self.whole(notches)
        self.studio.look(landscape_zoom=max(-12, min(zoom, 12)))
