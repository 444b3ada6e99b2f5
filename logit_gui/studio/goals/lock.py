"""Your turn: what a scene's goal allows. Every attempt is built anew from the scene itself, so
nothing that is locked can find its way into one."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from logit_gui.core.goal import UNLOCKABLE, Goal
from logit_gui.core.lesson import Document, Moment, Scene
from logit_gui.core.messages import InputError, Message, Progress
from logit_gui.core.points import Floats, Points
from logit_gui.core.settings import MAX_STEP, SPECS, Settings
from logit_gui.core.training.rule import WEIGHTS
from logit_gui.studio.editing import edits

_KEYS = {"start": "weights", "still": "weights"}
"""The settings that are unlocked under another name."""


def differences(old: Settings, new: Settings) -> dict[str, Any]:
    return {name: value for name, value in vars(new).items() if value != getattr(old, name)}


def lock_on(what: Message) -> InputError:
    return InputError("{what}: locked in this task. Press Unlock to explore.", what=what)


@dataclass(frozen=True, eq=False)
class GoalLock:
    goal: Goal
    start: Moment

    @classmethod
    def of(cls, document: Document) -> "GoalLock | None":
        """The current scene's, unless what is on screen could not have come about under it."""
        scene = document.current_scene
        lock = cls(scene.goal, scene.moment) if scene and scene.goal else None
        return lock if lock and lock.admits(document.moment) else None

    def is_set_by(self, scene: Scene | None) -> bool:
        if scene is None:
            return False
        return (scene.goal, replace(scene.moment, pins=self.start.pins)) == (self.goal, self.start)

    @property
    def last_step(self) -> int:
        return min(self.start.step + self.goal.steps, MAX_STEP)

    def allows(self, name: str) -> bool:
        return _KEYS.get(name, name) in self.goal.unlocked

    def require(self, name: str) -> None:
        if not self.allows(name):
            raise lock_on(UNLOCKABLE.get(_KEYS.get(name, name)) or SPECS[name].label)

    def require_steps(self, step: int) -> None:
        if step < self.last_step:
            return
        if not self.goal.steps:
            raise InputError("This task takes no training steps. Press Unlock to explore.")
        raise InputError(
            "The task ends at step {step:,}. Make a change to try again.", step=self.last_step
        )

    def admits(self, moment: Moment) -> bool:
        start, stage = self.start, moment.lesson.run.stage_at(self.start.step)
        try:
            if moment.view.threshold != start.view.threshold:
                self.require("threshold")
            same = moment.lesson == start.lesson or (
                moment.lesson == self._built(stage.points, stage.settings, stage.weights).lesson
            )
        except InputError:
            return False
        return same and moment.step <= self.last_step

    def attempt(self, now: Moment, proposed: Moment) -> Moment:
        """The attempt in hand with one more change, or the reason why that is not allowed."""
        lessons, old, new = (now.lesson, proposed.lesson), now.stage, proposed.stage
        if len({(len(lesson.runs), lesson.focus) for lesson in lessons}) > 1:
            raise lock_on(Message("Races"))
        changes = differences(old.settings, new.settings)
        allowed = {name: value for name, value in changes.items() if name in self.goal.unlocked}
        # Some settings bring others with them, as Newton's method does its batch size.
        implied = edits.edit(now, **allowed).stage.settings
        for name in differences(implied, new.settings):
            self.require(name)
        kept = now.lesson.run.stage_at(self.start.step)
        placed = new.weights if new.weights not in (None, old.weights) else None
        points = kept.points if new.points is old.points else new.points
        by_hand = placed or (None if "start" in changes else kept.weights)
        built = self._built(points, kept.settings.changed(**changes), by_hand)
        # Under What if, and after a click on the rate map, the playhead is part of the answer.
        stays = now.view.what_if or proposed.step not in (0, now.step)
        step, reach = (proposed.step, proposed.reach) if stays else (built.step, built.step)
        step, reach = (min(max(each, self.start.step), self.last_step) for each in (step, reach))
        return replace(proposed, lesson=built.lesson, step=step, reach=reach)

    def _built(
        self, points: Points, settings: Settings, weights: tuple[float, ...] | None
    ) -> Moment:
        given, unlocked = self.start.stage, self.goal.unlocked
        self._check_points(points)
        changes = {name: value for name, value in vars(settings).items() if name in unlocked}
        if "weights" in unlocked and settings.start != given.settings.start:
            changes["start"] = settings.start
        built = edits.edit(self.start, points, **changes)
        if weights and weights != given.weights:
            self.require("weights")
            if len(weights) == built.lesson.run.weights:
                built = edits.set_weights(built, weights)
        return built

    def _check_points(self, points: Points) -> None:
        given = self.start.stage.points
        if points is given:
            return
        if not self.goal.points:
            raise lock_on(Message("The points"))
        own = points.take(np.arange(min(len(given), len(points))))
        parts = ("x", "y", "ids", "classes", "levels")
        if not all(np.array_equal(getattr(own, part), getattr(given, part)) for part in parts):
            raise lock_on(Message("The scene's own points"))
        if len(points) - len(given) > self.goal.points:
            raise InputError(
                "You have placed all the points that this task allows ({count}). "
                "Drag one, or undo.",
                count=self.goal.points,
            )


def weights_at(moment: Moment, progress: Progress) -> Floats:
    """In the data's own units. Worker thread."""
    from logit_gui.core.training.history import History

    history = History.of(moment.lesson.run).through(moment.step, progress)
    return history.run.scaling.to_data(history.state_at(moment.step)[WEIGHTS])
