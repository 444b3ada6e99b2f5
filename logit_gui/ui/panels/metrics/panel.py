"""The Metrics panel: its three pages, and their controls."""

from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from logit_gui.core.messages import Message
from logit_gui.studio.frame import Frame, Scores
from logit_gui.ui.base.canvas import Canvas
from logit_gui.ui.base.formatting import number, run_names, threshold_note
from logit_gui.ui.base.session import Session
from logit_gui.ui.base.translation import tr
from logit_gui.ui.controls import inputs, widgets
from logit_gui.ui.panels.metrics import curves, scores
from logit_gui.ui.panels.metrics.coefficient_page import CoefficientPage
from logit_gui.ui.panels.metrics.coefficients import CoefficientTable, why_no_table
from logit_gui.ui.panels.metrics.layout import fitting, part
from logit_gui.ui.plotting.panel import Option, Page


class MetricsPanel(Page):
    options = (Option(Message("Score the held-out points"), "score_held_out"),)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.slider: inputs.Slider | None = None
        self.charts: list[curves.Chart] = []
        self.table: CoefficientTable | None = None
        self._table_of = lru_cache(maxsize=1)(CoefficientTable)
        self._page: CoefficientPage | None = None
        self._laid_out: object = None
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def controls(self) -> QWidget:
        look = self.studio.look
        pages = {
            "scores": (tr("Scores"), tr("How well the model classifies at this step.")),
            "curves": (tr("Curves"), tr("The ROC curve and the precision-recall curve.")),
            "coefficients": (
                tr("Coefficients"),
                tr("The optimum's weights, and how certain they are."),
            ),
        }
        tip = tr("Predict class 1 from this probability up. Moving it moves the boundary.")
        self.slider = inputs.Slider(
            self.session, tr("Threshold"), tip, 1, 99, lambda v: look(threshold=v / 100)
        )
        self._value = widgets.Line(chars=5)
        self._threshold = widgets.row(tr("Threshold"), self.slider, self._value)
        tip = tr("Each other class is set against this one.")
        self.base = inputs.Picker(tr("Base class"), tip, lambda k: look(base_class=k))
        self.base.setMaximumWidth(130)
        self._base = widgets.row(tr("Base class"), self.base)
        tip = tr("Copy the table with all its digits, for a spreadsheet.")
        self.copy = widgets.text_button(tr("Copy"), tip, self._copy)
        switch = widgets.Switch(self.session, "metrics", pages)
        return widgets.row(switch, None, self._threshold, self._base, self.copy)

    def _copy(self) -> None:
        if self.table:
            QGuiApplication.clipboard().setText(self.table.as_text())
            self.session.say(tr("Copied the coefficient table."))

    def show_frame(self, frame: Frame) -> None:
        super().show_frame(frame)
        view, names, survey = frame.view, frame.names, frame.survey
        self.table, base = None, view.base_class if view.base_class < len(names.classes) else 0
        if view.metrics == "coefficients" and survey and survey.best:
            self.table = self._table_of(survey, names, base, self.notation.bias)
        self._lay_out()
        if self.slider:
            self._threshold.setVisible(
                view.metrics != "coefficients" and bool(frame.stage.loss.cut)
            )
            self.slider.show_value(round(view.threshold * 100))
            self._value.setText(number(view.threshold, 3))
            self._base.setVisible(bool(self.table) and len(names.classes) > 2)
            self.base.offer(dict(enumerate(names.classes)), base)
            self.copy.setVisible(bool(self.table))

    def depends_on(self, frame: Frame) -> object:
        live = frame.scores if frame.view.metrics != "coefficients" else frame.stage.size
        return live, frame.survey, frame.view, frame.moment.lesson

    @property
    def area(self) -> QRectF:
        """An export has no scroll bar."""
        return QRectF(self.viewport().rect() if self.isEnabled() else self.rect())

    def _lay_out(self) -> None:
        look, table = self.session.look, self.table
        if (wanted := (table, look, self.area, self.isEnabled())) != self._laid_out:
            self._laid_out = wanted
            self._page = page = (
                CoefficientPage(table, look, self.area, self.isEnabled()) if table else None
            )
            self.verticalScrollBar().setPageStep(page.rows if page else 1)
            self.verticalScrollBar().setMaximum(len(table) - page.rows if table and page else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paint(self, canvas: Canvas, frame: Frame) -> None:
        self.charts = []
        if not frame.stage.size:
            canvas.hint(tr("Place some points to see how well they are classified."))
        elif self._page:
            self._page.paint(canvas, self.verticalScrollBar().value())
        elif frame.view.metrics == "coefficients":
            page = part(canvas, canvas.area, min(fitting(canvas.area, 440, 120), 1.3 * canvas.u))
            page.hint(why_no_table(frame.survey, frame.names))
        elif frame.scores:
            self._paint_scores(canvas, frame, frame.scores)

    def _paint_scores(self, canvas: Canvas, frame: Frame, found: Scores) -> None:
        metrics, lesson = found.shown(frame.view), frame.moment.lesson
        whose = tr("Held-out points") if metrics is found.held_out else tr("Training points")
        notes = (
            run_names(frame.moment)[lesson.focus] if frame.racing else "",
            whose if found.held_out else tr("All points"),
            threshold_note(frame.view.threshold) if frame.stage.loss.cut else "",
            scores.why_undefined(metrics),
        )
        line = part(canvas, canvas.area, min(fitting(canvas.area, 380, 200), 1.5 * canvas.u))
        u, note = line.u, "   ".join(filter(None, notes))
        room = line.area.width() - 16 * u
        line.text(8 * u, line.bottom - 9 * u, note, line.theme.muted, 12, room=room, whole=True)
        page, two = part(canvas, line.area.adjusted(2, 2, -2, -18 * u), u), len(metrics.matrix) == 2
        if frame.view.metrics == "curves":
            if classes := (metrics,) if two else found.classes:
                self.charts = curves.paint_page(page, frame, classes)
        elif two:
            self.charts = [scores.paint_two_classes(page, frame, metrics)]
        else:
            scores.paint_many_classes(page, frame, metrics)

    def dragged(self, event: QMouseEvent) -> None:
        """Dragging along a curve sets the threshold."""
        loss = self.frame.stage.loss
        for chart in self.charts if loss.cut else ():
            if (cut := chart.cut_near(event.position())) is not None:
                threshold = float(loss.probability(cut)) if loss.to_probability else cut
                self.studio.look(threshold=round(min(max(threshold, 0.001), 0.999), 3))

    def wheeled(self, notches: float, event: QWheelEvent) -> None:
        self.zoom(3 * notches)

    def zoom(self, notches: float) -> None:
        """The wheel and the keys scroll the table."""
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() - self.whole(notches))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if pages := {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key())):
            self.zoom(pages * max(1, self.verticalScrollBar().pageStep() - 1))
        else:
            event.ignore()
