"""Beside the data panel's title: which features the model has, and which the panel shows."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from logit_gui.core.lesson import Moment
from logit_gui.core.model.model import Model
from logit_gui.core.points import Names
from logit_gui.studio.editing import model_edits
from logit_gui.studio.frame import Frame
from logit_gui.studio.projection import can_split, data_view, data_views, projection_for
from logit_gui.ui.base.formatting import feature_name, number
from logit_gui.ui.base.session import Session
from logit_gui.ui.base.translation import tr
from logit_gui.ui.controls import inputs, widgets

_MOST_ROWS, _MOST_WEIGHED = 14, 60
_NO_COLUMN = -1


def has_choice_of_features(moment: Moment) -> bool:
    """Not on the drawn plane, and not among an image's pixels, unless some are switched off."""
    names = moment.lesson.names
    table = len(names.features) > 1 and names.features != Names().features and not names.picture
    return table or bool(moment.stage.settings.omit)


class FeatureList(QTreeWidget):
    """Stays open while features are switched, so that the others' weights are seen to change."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self._session, frame = session, session.studio.frame()
        self._names = names = frame.names
        self.setWindowFlag(Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setAccessibleName(tr("Features"))
        self._weighed = frame.points.classes == 2 and len(names.features) <= _MOST_WEIGHED
        headings = [tr("Feature"), tr("weight now"), tr("at the optimum")]
        self.setHeaderLabels(headings[: 3 if self._weighed else 1])
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.items = [
            QTreeWidgetItem(self, [feature_name(names, j)]) for j in range(len(names.features))
        ]
        for item in self.items:  # The whole row switches, and only the next frame ticks the box.
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        self.itemClicked.connect(self._switch)
        self._show_frame(frame)
        session.framed.connect(self._show_frame)
        height = self.sizeHintForRow(0) * min(len(self.items), _MOST_ROWS)
        self.resize(420 if self._weighed else 260, height + self.header().sizeHint().height() + 10)

    def _switch(self, item: QTreeWidgetItem) -> None:
        studio = self._session.studio
        with self._session.guard():
            studio.commit(model_edits.switch_feature(studio.moment, self.indexOfTopLevelItem(item)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._switch(self.currentItem() or self.items[0])
        elif event.key() == Qt.Key.Key_Escape:
            self.close()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        """A scroll area keeps its frame's clicks from the code that closes a popup."""
        pressed = event.type() == QEvent.Type.MouseButtonPress
        if (
            pressed
            and isinstance(event, QMouseEvent)
            and not self.rect().contains(event.position().toPoint())
        ):
            return self.close()
        return super().event(event)

    def _show_frame(self, frame: Frame) -> None:
        if frame.names != self._names:
            self.close()
            return
        best = frame.survey and frame.survey.best
        models = (frame.shot.model, best.model.about(None) if best else None)
        for column, item in enumerate(self.items):
            used = column not in frame.stage.settings.omit
            item.setCheckState(0, Qt.CheckState.Checked if used else Qt.CheckState.Unchecked)
            for place, model in enumerate(models if self._weighed else (), 1):
                item.setText(place, _weights(model, column) if model else "")


def _weights(model: Model, column: int) -> str:
    """Of the feature's own terms, in the data's units."""
    own = (j for j, term in enumerate(model.terms, 1) if term.factors == (column,))
    return ", ".join("+" * bool(model.weights[j] > 0) + number(model.weights[j]) for j in own)


class Choices(QWidget):
    """Each control appears only where it has something to offer."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self._columns: tuple[int, ...] = ()
        tip = tr("Switch features in and out of the model. It can be undone.")
        self.features = widgets.text_button(tr("Features"), tip, self.offer_features)
        self.view = inputs.Picker(
            tr("View"),
            tr("How to show many features."),
            lambda name: session.studio.look(data=name),
        )
        self.axes = [
            inputs.Picker(name, tip, partial(self._choose, axis))
            for axis, (name, tip) in enumerate(
                (
                    (tr("Across"), tr("The feature that runs across.")),
                    (tr("Up"), tr("The feature that runs up, or whose levels each get a curve.")),
                )
            )
        ]
        layout = widgets.marginless(QHBoxLayout(self), 4)
        for control in (self.features, self.view, *self.axes):
            layout.addWidget(control)
        for picker in (self.view, *self.axes):
            picker.setMinimumWidth(50)
            picker.setMaximumWidth(190)
        session.framed.connect(self._show_frame)
        self._show_frame(session.studio.frame())

    def offer_features(self) -> None:
        popup = FeatureList(self._session, self)
        popup.move(widgets.below(self))
        popup.show()
        popup.setFocus()

    def _choose(self, axis: int, column: int) -> None:
        columns = [picker.value() for picker in self.axes]
        if columns[0] == columns[1]:  # Picking the other axis's feature swaps the two.
            columns[1 - axis] = self._columns[axis]
        levels = self._session.studio.moment.stage.terms.levels
        if (
            axis == 0 and levels[column] and not levels[columns[1]]
        ):  # A number would take its place.
            columns[1] = _NO_COLUMN
        self._session.studio.look(columns=tuple(j for j in columns if j != _NO_COLUMN))
        self._shown = None
        self._show_frame(self._session.studio.frame())

    def _show_frame(self, frame: Frame) -> None:
        names, terms, view = frame.names, frame.shot.run.terms, frame.view
        if (shown := (names, terms, frame.points, view.columns, view.data)) == self._shown:
            return
        self._shown, offered, chosen = shown, data_views(frame), data_view(frame)
        used, total = len(terms.features), len(names.features)
        self.features.setVisible(has_choice_of_features(frame.moment))
        self.features.setText(tr("Features: {used:,} of {total:,}", used=used, total=total) + " ▾")
        titles = {"images": tr("Images"), "slice": tr("Slice"), "score": tr("Along the score")}
        self.view.offer({name: titles[name] for name in offered}, chosen)
        self.view.setVisible(len(offered) > 1)
        free = chosen == "slice" and (used > 2 or used - len(terms.numbers) == 2 or view.columns)
        for picker in self.axes:
            picker.setVisible(bool(free) and used > 1)
        if free:
            self._offer_axes(frame)

    def _offer_axes(self, frame: Frame) -> None:
        names, terms, projection = (
            frame.names,
            frame.shot.run.terms,
            projection_for(frame),
        )
        self._columns = (*projection.features, _NO_COLUMN)[:2]
        across = {j: f"→ {feature_name(names, j)}" for j in terms.features}
        up = {
            j: f"↑ {feature_name(names, j)}"
            if j in terms.numbers
            else tr("by {name}", name=feature_name(names, j))
            for j in terms.features
            if j in terms.numbers or can_split(frame.points, j)
        }
        self.axes[0].offer(across, self._columns[0])
        self.axes[1].offer(up | {_NO_COLUMN: f"↑ {tr('prediction')}"}, self._columns[1])
