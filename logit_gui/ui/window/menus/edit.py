"""The Edit and Samples menus: what changes the points."""

from functools import partial

import numpy as np

from logit_gui.core.points import MAX_CLASSES
from logit_gui.files.bundled import SAMPLE_TITLES
from logit_gui.studio.editing import model_edits
from logit_gui.studio.projection import projection_of
from logit_gui.ui.base.formatting import class_name
from logit_gui.ui.base.session import Session
from logit_gui.ui.base.translation import tr
from logit_gui.ui.panels.data.choices import has_choice_of_features
from logit_gui.ui.window.menus.by_hand import fill_by_hand
from logit_gui.ui.window.menus.menu import Commanded, Menu, Std


def fill_edit(menu: Menu, window: Commanded) -> None:
    session, studio = window.session, window.session.studio

    def copy_figure() -> None:
        from logit_gui.ui.export import dialog  # On first use, for a quick start.

        dialog.copy_figure(session)

    undo = studio.undo_stack
    menu.add("undo", tr("Undo"), studio.undo, Std.Undo, enabled=lambda: undo.past)
    menu.add("redo", tr("Redo"), studio.redo, Std.Redo, "Ctrl+Y", enabled=lambda: undo.future)
    menu.separate()
    menu.add("paste", tr("Paste a table"), window.documents.paste, Std.Paste)
    menu.add("copy-figure", tr("Copy the figure"), copy_figure, Std.Copy)
    menu.add("copy-python", tr("Copy as Python"), window.documents.copy_as_python, "Ctrl+Shift+C")
    menu.add(
        "copy-exercise",
        tr("Copy as a Python exercise"),
        partial(window.documents.copy_as_python, exercise=True),
        tip=tr("The same script with the gradient left blank, and a check that gives hints."),
    )
    menu.separate()
    _fill_classes(menu.nested(tr("Classes")), session)
    menu.add(
        "features",
        tr("Switch features…"),
        lambda: window.workspace.panel_area.choices.offer_features(),
        "Shift+F",
        enabled=lambda: has_choice_of_features(studio.moment),
    )
    menu.separate()
    tools = menu.nested(tr("Tools"))
    for tool, text, key, tip in (
        ("point", tr("Point"), "P", tr("Click to place a point, or drag one to move it.")),
        ("brush", tr("Brush"), "B", tr("Drag to spray many points.")),
        ("erase", tr("Erase"), "E", tr("Drag over points to remove them.")),
        ("pan", tr("Pan"), "H", tr("Drag to move the plane. Shift+drag does so with any tool.")),
    ):
        tools.add(
            tool,
            text,
            partial(setattr, session, "tool", tool),
            key,
            tip=tip,
            checked=lambda tool=tool: session.tool == tool,
            enabled=lambda: not window.presenting,  # A clicker's "blank screen" button sends B.
        )
    menu.add(
        "keyboard",
        tr("Place points with the keyboard"),
        lambda: window.workspace.data_panel.toggle_key_cursor(),
        "K",
    )
    menu.add(
        "snap",
        tr("Snap to the grid"),
        lambda: setattr(session, "snap", not session.snap),
        "#",
        tip=tr("Place and move points where grid lines cross."),
        checked=lambda: session.snap,
    )
    menu.add(
        "swap-classes",
        tr("Swap the classes"),
        window.documents.importer.swap_classes,
        tip=tr("Class 1 becomes class 0."),
        enabled=lambda: studio.moment.stage.points.classes == 2 and len(studio.moment.stage.points),
    )
    menu.add(
        "clear",
        tr("Clear the points"),
        lambda: studio.edit(studio.moment.stage.points.take(np.arange(0))),
        tip=tr("Remove every point. It can be undone."),
        enabled=lambda: len(studio.moment.stage.points),
    )
    menu.separate()
    fill_by_hand(menu, window)


def _fill_classes(menu: Menu, session: Session) -> None:
    studio = session.studio

    def classes() -> int:
        return studio.moment.stage.points.classes

    def add() -> None:
        studio.commit(model_edits.add_class(studio.moment))
        session.label = classes() - 1

    def remove() -> None:
        label, moment = session.label_for(), studio.moment
        studio.commit(model_edits.remove_class(moment, label))
        if count := len(moment.stage.points) - len(studio.moment.stage.points):
            name = class_name(moment.lesson.names, label)
            session.say(
                tr(
                    "Removed {name} and its {count:,} points. Undo brings them back.",
                    name=name,
                    count=count,
                )
            )

    def can_choose(label: int) -> bool:
        stage, columns = studio.moment.stage, studio.moment.view.columns
        by_height = projection_of(stage.points, stage.terms, columns).height_picks_label
        return label < classes() and not by_height

    for label in (1, 0, *range(2, MAX_CLASSES)):
        menu.add(
            f"class-{label}",
            tr("Class {label}", label=label),
            partial(setattr, session, "label", label),
            str(label),
            tip=tr(
                "A left click places this class, and a right click class {other}.",
                other=int(not label),
            ),
            checked=lambda label=label: session.label_for() == label,
            enabled=partial(can_choose, label),
        )
    menu.add(
        "add-class",
        tr("Add a class"),
        add,
        "Shift+A",
        tip=tr("Three or more classes are told apart by softmax. The run starts again."),
        enabled=lambda: classes() < MAX_CLASSES,
    )
    menu.add(
        "remove-class",
        tr("Remove the chosen class"),
        remove,
        tip=tr("Its points go with it, and the run starts again. It can be undone."),
        enabled=lambda: classes() > 2,
    )


def fill_samples(menu: Menu, window: Commanded) -> None:
    tip = tr("Ready-made points, with size and noise controls.")
    menu.add(
        "samples",
        tr("Gallery…"),
        lambda: window.workspace.show_gallery(),
        "G",
        tip=tip,
        short=tr("Samples"),
    )
    for name, title in SAMPLE_TITLES.items():
        if name in ("separable", "hours"):
            menu.separate()
        menu.add(f"sample-{name}", tr(title), partial(window.sampler.load, name))
