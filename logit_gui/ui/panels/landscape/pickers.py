"""The row of controls above the landscape."""

from logit_gui.core.view import View
from logit_gui.studio.frame import Frame
from logit_gui.ui.base.formatting import class_name, term_weight_names
from logit_gui.ui.base.session import Session
from logit_gui.ui.base.translation import tr
from logit_gui.ui.controls import inputs, widgets

_QUICK_WORK = 10_000


def refining(frame: Frame) -> bool:
    """Whether the landscape is a draft, and will be for long enough to say so."""
    land, work = frame.landscape, frame.stage.size * frame.stage.loss.outputs
    return land is not None and land.done < 1 and work > _QUICK_WORK


class Pickers:
    """For each axis its term and, with more than two classes, its class."""

    def __init__(self, session: Session) -> None:
        self._studio = studio = session.studio
        self._shown: object = None
        self._axes, self._outputs, self._large = View().axes, 1, False
        tips = (
            tr("The weight along the horizontal axis."),
            tr("The class whose weight runs along the horizontal axis."),
            tr("The weight along the vertical axis."),
            tr("The class whose weight runs along the vertical axis."),
        )
        self.each = [inputs.Picker(tip, tip, self._pick) for tip in tips]
        for picker in self.each:
            picker.setMinimumWidth(50)
        self._hint = widgets.Line("hint")
        self.solid = widgets.text_button(
            tr("3-D"),
            tr("Show the landscape as a surface. Drag, or press Alt and an arrow, to turn it."),
            lambda: studio.look(landscape_3d=not studio.moment.view.landscape_3d),
        )
        self.solid.setCheckable(True)

        def cancel() -> None:
            studio.pipeline.keep_landscape_draft()
            session.show_again()

        self.cancel = widgets.text_button(
            tr("Cancel"), tr("Stop mapping, and keep what is done."), cancel
        )
        self.row = widgets.row(
            *self.each[:2], "×", *self.each[2:], self._hint, self.cancel, self.solid
        )

    def _pick(self, _chosen: object) -> None:
        values = [picker.value() for picker in self.each]
        first, second = (values[j] * self._outputs + values[j + 1] for j in (0, 2))
        axes = self._axes[::-1] if first == second else (first, second)
        self._studio.look(axes=axes, axes_picked=self._large and axes == View().axes)

    def show_frame(self, frame: Frame) -> None:
        self.cancel.setVisible(refining(frame))
        run, names = frame.moment.lesson.run, frame.names
        axes, solid = frame.landscape.axes if frame.landscape else (0, 1), frame.view.landscape_3d
        starts = tr("Drag to set the start.") if frame.may_set_weights else ""
        self._hint.setText(tr("Drag to turn it.") if solid else starts)
        if (
            shown := (run.terms, names, frame.view.notation, run.loss.outputs, axes, solid)
        ) == self._shown:
            return
        self._shown, self._axes, self._outputs = shown, axes, run.loss.outputs
        self._large = run.weights > 3
        self.solid.setChecked(solid)
        terms = term_weight_names(frame.moment, brief=True)
        classes = [class_name(names, label) for label in range(self._outputs)]
        for place, picker in enumerate(self.each):
            texts = (terms, classes)[place % 2]
            picker.setVisible(len(texts) > 1)
            picker.offer(dict(enumerate(texts)), divmod(axes[place // 2], self._outputs)[place % 2])
