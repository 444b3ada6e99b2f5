"""What the user can do to a lesson, as functions from one moment or document to the next."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from logit_gui.core import pins
from logit_gui.core.lesson import Document, Moment, Scene
from logit_gui.core.messages import InputError
from logit_gui.core.points import Names, Points, bytes_held
from logit_gui.core.run import Run
from logit_gui.core.settings import Settings

_MOST_BYTES = 300_000_000


def edit(
    moment: Moment, points: Points | None = None, restart: bool = False, **changes: Any
) -> Moment:
    """Apply an edit from the current step, or from step 0 under the what-if switch."""
    lesson, step, now = moment.lesson, moment.step, moment.stage.settings
    if now.changed(**changes) == now and points in (None, moment.stage.points):
        return moment
    if changes.keys() == {"steps"}:
        return _with_limit(moment, changes["steps"])
    if now.changed(**changes).degree > now.degree:
        changes = {"scale": True} | changes  # Raw powers would wreck the run.
    redraw = moment.view.what_if or "start" in changes
    restart = restart or lesson.must_restart(step, changes)
    edited = lesson.edited(step, points, changes, from_start=redraw or restart)
    if points is not None:
        _check_room(edited.run)
    if not edited.run.stage_at(step).size:
        edited, step = edited.folded(step), 0
    elif restart and not redraw:
        step = 0
    return replace(
        moment, lesson=edited, step=step, reach=moment.reach if redraw and step else step
    )


def _check_room(run: Run) -> None:
    """Each edit keeps its own copy of the points, and a lesson file must hold them all."""
    at_most = len(run.stages) * bytes_held([run.stages[-1].points])
    if at_most > _MOST_BYTES and bytes_held(stage.points for stage in run.stages) > _MOST_BYTES:
        raise InputError(
            "This run holds too many edits to its points. Restart it to go on editing."
        )


def _with_limit(moment: Moment, steps: int) -> Moment:
    """The step limit changes no step, so it leaves no mark and keeps the future."""
    runs = tuple(
        replace(
            run,
            stages=tuple(replace(s, settings=s.settings.changed(steps=steps)) for s in run.stages),
        )
        for run in moment.lesson.runs
    )
    return replace(moment, lesson=replace(moment.lesson, runs=runs))


def set_weights(moment: Moment, weights: Iterable[float], from_start: bool = False) -> Moment:
    """At the playhead even under the what-if switch, or the line would not follow the hand."""
    moment = restart(moment) if from_start else moment
    step = moment.step
    reach = moment.reach if moment.view.what_if and not step else step
    return replace(moment, lesson=moment.lesson.with_weights(step, weights), reach=reach)


def _last_by_hand(moment: Moment) -> tuple[float, ...] | None:
    lesson = moment.lesson
    stages = lesson.run.stages[: lesson.run.index_at(moment.step) + 1]
    made = [
        *(stage.weights for stage in reversed(stages)),
        stages[0].settings.start,
        *(stage.settings.start for stage in moment.stages if stage.settings.still),
    ]
    return next((each for each in made if isinstance(each, tuple)), None)


def race_hand(moment: Moment, earlier: Iterable[Moment] = ()) -> Moment:
    """Training from zero, against the last weights that were set by hand. A restart takes those
    off the timeline, so `earlier` moments of the same model are searched too, latest first."""
    lesson = moment.lesson
    alike = (
        each
        for each in (moment, *earlier)
        if (each.stage.terms, each.stage.loss.outputs)
        == (lesson.run.terms, lesson.run.loss.outputs)
    )
    weights = next(filter(None, map(_last_by_hand, alike)), None)
    if weights is None:
        raise InputError(
            "Make a line of your own first: drag the boundary, or press L to draw one."
        )
    return replace(moment, lesson=lesson.against_hand(moment.step, weights), step=0, reach=0)


def restart(moment: Moment) -> Moment:
    return replace(moment, lesson=moment.lesson.folded(moment.step), step=0, reach=0)


def load_rate(moment: Moment, rate: float, step: int) -> Moment:
    """The very run that the rate map shows for this rate."""
    lesson = moment.lesson.edited(moment.step, None, {"rate": rate}, from_start=True)
    return replace(moment, lesson=lesson, step=step, reach=max(step, moment.stage.settings.steps))


def with_sample(moment: Moment, points: Points, names: Names, scale: bool) -> Moment:
    """Other points from step 0, under the same settings and race as far as those fit them."""
    lesson, stages = moment.lesson, moment.stages
    # A line made by hand belongs to the old points.
    kept = [index for index, stage in enumerate(stages) if not stage.settings.still]
    changes: dict[str, Any] = {"still": False}
    if names.features != lesson.names.features:
        changes["omit"] = ()
    if points.classes > 2:
        changes["loss"] = Settings().loss
        if len({stage.settings.loss for stage in stages}) > 1:
            kept = []
    kept = kept or [lesson.focus]

    def run_of(index: int, concessions: dict[str, Any]) -> Run:
        settings = stages[index].settings.changed(**changes | concessions)
        if isinstance(settings.start, tuple):
            settings = settings.changed(start=Settings().start)
        if len(kept) == 1:
            settings = settings.changed(scale=scale or settings.degree > 1)
        return Run.of(points, settings, lesson.runs[index].colour)

    plain = {name: getattr(Settings(), name) for name in ("degree", "optimizer", "rate")}
    for concessions in ({}, {"degree": 1}, plain):
        try:
            runs = tuple(run_of(index, concessions) for index in kept)
            break
        except InputError:  # The model would be too large.
            if concessions is plain:
                raise
    focus = kept.index(lesson.focus) if lesson.focus in kept else 0
    return Moment(
        replace(lesson, runs=runs, focus=focus, names=names), view=moment.view.fitted(points)
    )


def swap_classes(moment: Moment) -> Moment:
    """Class 1 becomes class 0, from step 0 and through every edit. There must be two classes."""
    lesson, names = moment.lesson, moment.lesson.names
    swapped = cache(lambda points: replace(points, y=1 - points.y))
    runs = tuple(
        replace(run, stages=tuple(replace(s, points=swapped(s.points)) for s in run.stages))
        for run in lesson.runs
    )
    # A table's labels stay with their points. Drawn points have none but their class.
    drawn = names == Names.plain(len(names.features))
    names = names if drawn else replace(names, classes=names.classes[::-1])
    return replace(moment, lesson=replace(lesson, runs=runs, names=names))


def race(moment: Moment, entrants: list[dict[str, Any]], focus: int = 0) -> Moment:
    lesson = moment.lesson.raced(moment.step, entrants, focus)
    return replace(moment, lesson=lesson, step=0, reach=0)


def keep_run(moment: Moment) -> Moment:
    return replace(moment, lesson=moment.lesson.with_copy())


def focus_on(moment: Moment, index: int) -> Moment:
    lesson = moment.lesson
    step, reach = lesson.steps_at(moment.step)[index], lesson.steps_at(moment.reach)[index]
    return replace(moment, lesson=replace(lesson, focus=index), step=step, reach=max(step, reach))


def remove_run(moment: Moment, index: int) -> Moment:
    if len(moment.lesson.runs) == 1:
        return moment
    if index == moment.lesson.focus:
        moment = focus_on(moment, index - 1 if index else 1)
    return _released(replace(moment, lesson=moment.lesson.without(index)))


def end_race(moment: Moment) -> Moment:
    alone = replace(moment.lesson, runs=(moment.lesson.run,), focus=0)
    return _released(replace(moment, lesson=alone))


def _released(moment: Moment) -> Moment:
    """A line made by hand that has no rival left becomes the start of an ordinary run."""
    if len(moment.lesson.runs) > 1 or not moment.stage.settings.still:
        return moment
    lesson = moment.lesson.edited(moment.step, None, {"still": False}, from_start=True)
    return replace(moment, lesson=lesson, step=0, reach=0)


def add_scene(document: Document, title: str) -> Document:
    """After the current scene, or at the end."""
    scenes = document.scenes
    index = len(scenes) if document.scene is None else document.scene + 1
    added = (*scenes[:index], Scene(document.moment, title), *scenes[index:])
    return replace(document, scenes=added, scene=index)


def change_scene(document: Document, index: int, **changes: Any) -> Document:
    scenes = list(document.scenes)
    scene = replace(scenes[index], **changes)
    moment = scene.moment
    if moment.step < (end := scene.play_to or 0) < moment.reach:
        # Its axes span what it plays, however far the run had once gone.
        scene = replace(scene, moment=replace(moment, reach=end))
    scenes[index] = scene
    return replace(document, scenes=tuple(scenes))


def pin(document: Document, pin: pins.Pin, pinned: bool) -> Document:
    """On screen, and at once in the current scene if that has the same point or weight."""

    def changed(moment: Moment) -> Moment:
        for own in pins.carried((pin,), document.moment.stage, moment.stage):
            change = pins.with_pin if pinned else pins.without
            moment = replace(moment, pins=change(moment.pins, own))
        return moment

    if (scene := document.current_scene) and document.scene is not None:
        document = change_scene(document, document.scene, moment=changed(scene.moment))
    return replace(document, moment=changed(document.moment))


def move_scene(document: Document, index: int, to: int) -> Document:
    scenes = list(document.scenes)
    to = min(max(to, 0), len(scenes) - 1)
    scenes.insert(to, scenes.pop(index))
    return replace(document, scenes=tuple(scenes), scene=to)


def delete_scene(document: Document, index: int) -> Document:
    return replace(
        document, scenes=document.scenes[:index] + document.scenes[index + 1 :], scene=None
    )
