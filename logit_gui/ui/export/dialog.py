"""Exporting from the window: a dialog with a live preview, and the clipboard."""

import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QRegularExpression, QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage, QPixmap, QRegularExpressionValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QLineEdit,
    QWidget,
)

from logit_gui.core.lesson import Document, Moment
from logit_gui.core.messages import InputError
from logit_gui.core.settings import MAX_STEP
from logit_gui.ui.base.session import Session
from logit_gui.ui.base.theme import THEMES, Look
from logit_gui.ui.base.translation import language_in_use, tr
from logit_gui.ui.controls import dialogs, inputs, widgets
from logit_gui.ui.controls.tasks import Tasks
from logit_gui.ui.export.figure import Figure, as_png
from logit_gui.ui.export.process import Writer, export_in_own_process
from logit_gui.ui.export.rendering import ANIMATIONS, FIGURES, Export, last_step, render
from logit_gui.ui.panels.registry import TITLES

_FIGURE_SIZE, _ANIMATION_SIZE = (1920, 1080), (1280, 720)
_PREVIEW = QSize(512, 288)


class _Gradual(QTimer):
    """Does a job a piece at a time, and lets the window paint between the pieces."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=8)
        self._pieces: Generator[None, None, None] | None = None
        self.timeout.connect(self._go_on)

    def begin(self, pieces: Generator[None, None, None]) -> None:
        self.end()
        self._pieces = pieces
        self.start()

    def _go_on(self) -> None:
        if self._pieces is None or next(self._pieces, self) is self:
            self.end()

    def end(self) -> None:
        self.stop()
        if self._pieces:
            self._pieces.close()


def copy_figure(session: Session) -> None:
    """From the frame on screen, so there is nothing to compute."""
    session.studio.require_points()
    frame = session.studio.frame()

    def pieces() -> Generator[None, None, None]:
        with (
            closing(Session(Document(frame.moment), Look(session.look.theme))) as off_screen,
            closing(Figure(off_screen, frame.view.in_order, _FIGURE_SIZE)) as figure,
        ):
            image = yield from figure.gradually(frame)
        # Or Qt would encode it on this thread, as soon as a clipboard manager asks.
        with ThreadPoolExecutor(1) as pool:
            png = pool.submit(as_png, image)
            while not png.done():
                yield
        # Clipboard data that is made in Python crashes the interpreter when it exits.
        QGuiApplication.clipboard().setImage(image)
        if copied := QGuiApplication.clipboard().mimeData():
            copied.setData("image/png", png.result())
        session.say(tr("Copied the figure. Paste it into a slide or a document."))

    if not (copying := session.findChild(_Gradual)):
        copying = _Gradual(session)
        session.closed.connect(copying.end)
    copying.begin(pieces())


def hand_out(
    window: QWidget, session: Session, tasks: Tasks, suggest: Callable[[str], Path], kind: str
) -> None:
    """Every scene, as ".pdf" or ".html". Paper is light, and the page looks as the window does."""
    from logit_gui.ui.export.handout import Handout  # Ctrl+C need not wait for it to load.

    theme = THEMES["light"] if kind == ".pdf" else session.look.theme
    scenes = session.studio.document.scenes

    def save(path: Path) -> None:
        with session.guard():
            handout = Handout(path, scenes, path.stem, theme, language_in_use())
            _start(session.say, tasks, handout.write, path)

    kinds = f"{kind[1:].upper()} (*{kind})"
    dialogs.ask_path(window, tr("Hand out the lesson"), kinds, save, suggest(kind))


def _start(say: Callable[[str], None], tasks: Tasks, write: Writer, path: Path) -> None:
    tasks.run(
        tr("Exporting…"),
        lambda reporter: export_in_own_process(write, path, reporter.progress),
        lambda _: say(tr("Wrote {name}.", name=path.name)),
    )


class ExportDialog(QDialog):
    """Exports the moment at which it was opened, even if the run plays on behind it."""

    def __init__(
        self,
        window: QWidget,
        session: Session,
        tasks: Tasks,
        suggest: Callable[[str], Path],
        animated: bool,
    ) -> None:
        """`suggest` gives a path for a suffix."""
        super().__init__(window)
        self.setWindowTitle(tr("Export an animation") if animated else tr("Export a figure"))
        self._say, self._tasks, self._suggest = session.say, tasks, suggest
        self._window, self._animated, self._moment = window, animated, session.studio.moment
        self._session = Session(Document(self._moment), Look(session.look.theme))
        self._previewing = _Gradual(self)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setAccessibleName(tr("Preview"))
        self.preview.setFixedSize(_PREVIEW)
        self.note = widgets.label(wrap=True)
        self.note.setFixedHeight(2 * window.fontMetrics().height() + 4)
        self.note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.boxes: dict[str, QCheckBox] = {}
        self.fields: dict[str, QLineEdit] = {}
        form = self._form()
        buttons, roles = QDialogButtonBox(), QDialogButtonBox.ButtonRole
        self.save_button = buttons.addButton(tr("Save as…"), roles.AcceptRole)
        buttons.addButton(tr("Cancel"), roles.RejectRole)
        buttons.accepted.connect(self._ask_path)
        buttons.rejected.connect(self.reject)
        layout = QGridLayout(self)
        layout.setContentsMargins(16, 16, 16, 12)
        layout.setColumnMinimumWidth(1, _PREVIEW.width() + 16)
        layout.addLayout(form, 0, 0)
        layout.addWidget(self.preview, 0, 1, Qt.AlignmentFlag.AlignRight)
        layout.addWidget(self.note, 1, 0, 1, 2)
        layout.addWidget(buttons, 2, 0, 1, 2)
        self.finished.connect(self._finish)
        session.closed.connect(self.reject)
        self._refresh()

    def _form(self) -> QFormLayout:
        form, panels = QFormLayout(horizontalSpacing=12, verticalSpacing=8), QGridLayout()
        panels.setSpacing(6)
        for index, (name, title) in enumerate(TITLES.items()):
            self.boxes[name] = box = QCheckBox(tr(title))
            box.setChecked(name in self._moment.view.panels)
            widgets.describe(box, tr(title), tr("Include this panel."))
            box.toggled.connect(self._refresh)
            panels.addWidget(box, *divmod(index, 2))
        form.addRow(tr("Panels"), panels)

        kinds = ANIMATIONS if self._animated else tuple(FIGURES)
        tip = (
            tr("A GIF loops by itself. An MP4 is smaller, and can be paused.")
            if self._animated
            else tr("PNG goes anywhere. SVG and PDF stay sharp at any size.")
        )
        self.kind = inputs.Picker(tr("Format"), tip, lambda _: self._refresh())
        self.kind.offer({kind: kind[1:].upper() for kind in kinds}, kinds[0])
        form.addRow(tr("Format"), self.kind)
        tip = tr("Light suits paper, and dark suits dark slides.")
        self.theme = inputs.Picker(tr("Theme"), tip, lambda _: self._refresh())
        themes = {THEMES["light"]: tr("Light"), THEMES["dark"]: tr("Dark")}
        self.theme.offer(themes, self._session.look.theme)
        form.addRow(tr("Theme"), self.theme)

        width, height = _ANIMATION_SIZE if self._animated else _FIGURE_SIZE
        tip = tr("In pixels. Type and lines grow with the picture.")
        across = self._field("width", width, tr("Width"), tip)
        up = self._field("height", height, tr("Height"), tip)
        form.addRow(tr("Size"), widgets.row(across, "×", up))
        if self._animated:
            tip = tr("The animation runs between these two steps.")
            first = self._field("first", 0, tr("First step"), tip)
            last = self._field("last", last_step(self._moment), tr("Last step"), tip)
            form.addRow(tr("Steps"), widgets.row(first, "–", last))
            tip = tr("Most go to the start and to the steps after an edit, where most happens.")
            form.addRow(tr("Frames"), self._field("frames", Export.frames, tr("Frames"), tip))
        return form

    def _field(self, name: str, value: int, title: str, tip: str) -> QWidget:
        self.fields[name] = field = QLineEdit(str(value))
        field.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,16}"), field))
        field.setFixedWidth(field.fontMetrics().horizontalAdvance("0") * 11)
        widgets.describe(field, title, tip)
        field.textEdited.connect(self._refresh)
        return field

    def _chosen(self, path: Path) -> tuple[Moment, Export]:
        typed = {name: int(field.text() or 0) for name, field in self.fields.items()}
        in_order = dict.fromkeys((*self._moment.view.in_order, *TITLES))
        panels = tuple(name for name in in_order if self.boxes[name].isChecked())
        moment, export = self._moment, Export(path, panels, (typed["width"], typed["height"]))
        if self._animated:
            export = replace(export, frames=typed["frames"], first_step=typed["first"])
            export.require_steps(typed["last"])
            moment = moment.at(min(typed["last"], MAX_STEP))
        return export.moment_from(moment), export

    def _refresh(self) -> None:
        try:
            moment, export = self._chosen(Path(f"preview{self.kind.value()}"))
        except InputError as error:
            self.note.setText(tr(error.message))
            self.save_button.setEnabled(False)
            return
        self.note.clear()
        self.save_button.setEnabled(True)
        self._previewing.begin(self._preview(moment, export))

    def _preview(self, moment: Moment, export: Export) -> Generator[None, None, None]:
        """Drawn now and then while it is computed, and once more when it is whole."""
        studio = self._session.studio
        self._session.look = Look(self.theme.value())
        studio.panels = frozenset(export.panels)
        studio.load(Document(moment))
        # At twice the size shown, as small type scales down better than it draws.
        size = QSize(*export.size).scaled(_PREVIEW * 2, Qt.AspectRatioMode.KeepAspectRatio)
        figure = Figure(
            self._session, export.panels, (size.width(), size.height()), export.animated
        )
        with closing(figure):
            while studio.busy:
                due = time.perf_counter() + 0.3
                while studio.busy and time.perf_counter() < due:
                    studio.tick(time.perf_counter())
                    yield
                self._show_preview((yield from figure.gradually(studio.frame())))

    def _show_preview(self, image: QImage) -> None:
        density = self.devicePixelRatioF()
        image = image.scaled(
            _PREVIEW * density,
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        image.setDevicePixelRatio(density)
        self.preview.setPixmap(QPixmap.fromImage(image))

    def _ask_path(self) -> None:
        kind = self.kind.value()
        suggested = self._suggest(kind)
        kinds = f"{self.kind.currentText()} (*{kind})"
        # If it closed together with the file dialog, the keyboard would go to no window.
        self.hide()
        asking = dialogs.ask_path(self._window, self.windowTitle(), kinds, self._save, suggested)
        asking.rejected.connect(self.open)

    def _save(self, path: Path) -> None:
        theme, language = self.theme.value(), language_in_use()
        try:
            moment, export = self._chosen(path)
        except InputError as error:
            self.note.setText(tr(error.message))
            self.open()
            return
        _start(self._say, self._tasks, partial(render, moment, export, theme, language), path)
        self.accept()

    def _finish(self) -> None:
        self._previewing.end()
        self._session.close()
        self.deleteLater()
