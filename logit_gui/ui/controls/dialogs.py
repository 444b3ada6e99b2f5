"""Small dialogs. None runs an event loop of its own, so training goes on behind them."""

import html
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QMessageBox,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from logit_gui.ui.base.translation import tr

_DECORATIONS = QSize(16, 48)
"""What a title bar and borders may take. The desktop tells only once a window is shown."""


def room_on_screen(window: QWidget) -> QSize:
    """The largest that a window can be, and still be seen whole."""
    return window.screen().availableSize() - _DECORATIONS


def ok_and_cancel(dialog: QDialog) -> QDialogButtonBox:
    kinds = QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel, dialog)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


def _show(dialog: QDialog) -> None:
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def ask_path(
    parent: QWidget,
    title: str,
    kinds: str,
    then: Callable[[Path], object],
    save_as: Path | None = None,
) -> QFileDialog:
    dialog = QFileDialog(parent, title, filter=kinds)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(save_as.suffix)
        dialog.selectFile(str(save_as))
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    _show(dialog)
    return dialog


def ask_text(parent: QWidget, title: str, text: str, then: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(title)
    dialog.setTextValue(text)
    dialog.accepted.connect(lambda: then(dialog.textValue()))
    _show(dialog)


def ask(parent: QWidget, question: str, choices: Mapping[str, Callable[[], object]]) -> None:
    """Before work is lost. Enter and Esc both cancel."""
    cancel = QMessageBox.StandardButton.Cancel
    box = QMessageBox(QMessageBox.Icon.Warning, "logit-gui", question, cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(cancel)
    for text, do in choices.items():
        button = box.addButton(text, QMessageBox.ButtonRole.ActionRole)
        box.finished.connect(lambda _, b=button, do=do: box.clickedButton() is b and do())
    _show(box)


def _page(parent: QWidget, title: str, markup: str, height: int) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    text = QTextBrowser(openLinks=False)
    text.setAccessibleName(title)
    text.setHtml(markup)
    close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close, dialog)
    close.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(text)
    layout.addWidget(close)
    dialog.resize(QSize(620, height).boundedTo(room_on_screen(parent)))
    _show(dialog)


def show_keys(parent: QWidget, actions: Iterable[QAction]) -> None:
    rows = [
        (tr("Left click"), tr("Place a point of the chosen class")),
        (tr("Right click"), tr("Place a point of the other class")),
        (tr("Drag"), tr("Move a point")),
        (tr("Drag the line or its knobs"), tr("Move, turn or sharpen it")),
        (tr("L, then arrows"), tr("Move the line; with Shift, turn and sharpen it")),
        (tr("Click a number in the equation"), tr("Type that weight")),
        (tr("Drag the case, or click its card"), tr("Move it, or type its features")),
        (tr("Wheel"), tr("Zoom about the pointer")),
        (tr("Shift+drag, or middle drag"), tr("Pan")),
        *((a.data(), a.text().replace("&", "")) for a in actions if a.data()),
    ]
    cells = "".join(
        f"<tr><td><b>{html.escape(k)}</b></td><td>{html.escape(v)}</td></tr>" for k, v in rows
    )
    _page(parent, tr("Keys and mouse"), f'<table cellpadding="3" width="100%">{cells}</table>', 600)


def show_about(parent: QWidget) -> None:
    lines = (
        tr("See logistic regression learn. The app never uses the network."),
        tr(
            "Penguins: Palmer Station LTER, collected by Kristen Gorman; "
            "published by Horst, Hill and Gorman under CC0."
        ),
        tr(
            "Iris: measured by Edgar Anderson and published by Ronald Fisher in 1936; "
            "as corrected in scikit-learn."
        ),
        tr("Digits: E. Alpaydin and C. Kaynak, UCI Machine Learning Repository, under CC BY 4.0."),
        tr("Hours of study: the worked example in Wikipedia's article on logistic regression."),
    )
    body = "".join(f"<p>{html.escape(line)}</p>" for line in lines)
    _page(parent, tr("About logit-gui"), f"<h2>logit-gui {version('logit-gui')}</h2>{body}", 340)
