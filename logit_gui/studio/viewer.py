"""A document on screen: its view, its playhead, and the tick that makes frames. GUI thread."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from logit_gui.core.lesson import Document, Moment
from logit_gui.core.messages import InputError
from logit_gui.core.settings import MAX_STEP
from logit_gui.core.view import SLOW_MOTION
from logit_gui.studio.frame import MANY_POINTS, Frame, Hover, Phase
from logit_gui.studio.goals.lock import GoalLock
from logit_gui.studio.goals.standing import Standing, standing, study
from logit_gui.studio.pipeline import Pipeline
from logit_gui.studio.playback.pace import Pace

_PATIENCE = 0.016
"""How long a tick waits for the answer to an edit or a seek, so that it shows in that frame."""


class Viewer:
    """Commands change the document and call `wake`. `tick` then turns it into a frame."""

    def __init__(self, document: Document, wake: Callable[[], None] = lambda: None) -> None:
        self.document = document
        self.pipeline = Pipeline(wake)
        self.playing = False
        self.panels: frozenset[str] | None = None
        """The panels to compute for, if not those of the view."""
        self.lock = GoalLock.of(document)
        """The goal whose lock is in force."""
        self.answered = False
        """Whether the current scene has given the answer that it held back."""
        self._wake = wake
        self._pace = Pace()
        self._phase = Phase.PICK
        self._hover = Hover()
        self._selected: tuple[int, ...] = ()
        self._stop_at: int | None = None
        self._past_convergence = False
        self._dragging_points = False
        self._played: Moment | None = None
        self._changed = True
        self.pipeline.follow(document.moment.lesson)

    @property
    def moment(self) -> Moment:
        return self.document.moment

    def _show(self, document: Document) -> None:
        self.document, self._changed = document, True
        self.pipeline.follow(document.moment.lesson)
        self._wake()

    def _move(self, moment: Moment) -> None:
        self._show(replace(self.document, moment=moment))

    @property
    def holding_back(self) -> bool:
        scene = self.document.current_scene
        return scene is not None and scene.holds_back and not self.answered

    def allows(self, name: str) -> bool:
        """Whether a setting, the "weights" or the "threshold" may be changed."""
        return not self.lock or self.lock.allows(name)

    def standing(self) -> Standing | None:
        return standing(self.lock, self.moment, self.pipeline) if self.lock else None

    @property
    def _last_step(self) -> int:
        return self.lock.last_step if self.lock else MAX_STEP

    # Looking

    def look(self, **changes: Any) -> None:
        view = replace(self.moment.view, **changes)
        if self.lock and view.threshold != self.moment.view.threshold:
            self.lock.require("threshold")
        if view != self.moment.view:
            self._move(replace(self.moment, view=view))

    def hover(self, point: int | None = None, step: int | None = None) -> None:
        if Hover(point, step) != self._hover:
            self._hover = Hover(point, step)
            self._show(self.document)

    def select(self, points: Iterable[int]) -> None:
        if (selected := tuple(map(int, points))) != self._selected:
            self._selected = selected
            self._show(self.document)

    def toggle_mapping(self) -> None:
        """Cancel the rate map, or start a cancelled one again."""
        rate_map = self.pipeline.rate_map
        (rate_map.cancel if rate_map.busy else rate_map.forget)()
        self._show(self.document)

    # The playhead

    def require_points(self) -> None:
        if not len(self.moment.stage.points):
            raise InputError("Place some points first: click on the canvas, or pick a sample.")
        self.moment.stage.require_points()

    def play(self, until: int | None = None) -> None:
        self.require_points()
        if self.lock:
            self.lock.require_steps(self.moment.step)
            until = until or self.lock.last_step
        self._past_convergence = self.pipeline.has_converged(self.moment)
        self.playing, self._stop_at = True, until
        self._pace.reset()
        if self.moment.view.speed == SLOW_MOTION:
            self._pace.due(time.perf_counter(), SLOW_MOTION, 0)
        self._show(self.document)

    def pause(self) -> None:
        self.playing, self._played = False, None
        self._show(self.document)

    def toggle(self) -> None:
        (self.pause if self.playing else self.play)()

    def seek(self, step: int) -> None:
        self.pause()
        self._phase = Phase.PICK
        if self.lock and step > self._last_step:
            self.lock.require_steps(self.moment.step)
        if self.moment.stage.size or step < self.moment.step:
            self._move(self.moment.at(min(max(step, 0), self._last_step)))

    def step(self, by: int) -> None:
        """One step on or back. In slow motion, one phase."""
        if self.moment.view.speed != SLOW_MOTION:
            return self.seek(self.moment.step + by)
        step, phase = divmod(max(0, self.moment.step * len(Phase) + self._phase + by), len(Phase))
        self.seek(step)
        self._phase = Phase(phase)
        return None

    def finish_epoch(self) -> None:
        self.seek(self.moment.lesson.run.next_epoch(self.moment.step))

    def stop_replaying(self) -> None:
        """Give up on a far step, and stay where the replay has got to."""
        step = self.pipeline.shot(self.moment.lesson).step
        self._move(replace(self.moment, step=min(step, self.moment.step), reach=step))

    # From state to picture

    @property
    def busy(self) -> bool:
        return self.playing or self._changed or any(worker.busy for worker in self.pipeline.workers)

    def tick(self, now: float) -> Frame | None:
        """Collect finished jobs and hand out the next. Returns a frame if anything is new."""
        pipeline, trainer = self.pipeline, self.pipeline.trainer
        asked, self._changed = self._changed, False
        try:
            news = self._collect()
            if not trainer.busy:
                worth_waiting = asked and pipeline.answers_soon(self.moment)
                pipeline.train(self._next_moment(now))
                if worth_waiting:
                    news |= self._collect(_PATIENCE)
                    if not self.playing:
                        pipeline.train(self.moment)
        except Exception:
            self.playing = False
            raise
        slow = self.moment.view.speed == SLOW_MOTION
        panels = (self.panels or self.moment.view.panels) | ({"maths"} if slow else set())
        pipeline.study(self.moment, panels, self.playing)
        if self.lock and pipeline.can_study(self.moment):
            study(self.lock, pipeline)
        news, self._changed = news or asked or self._changed, False
        return self.frame() if news else None

    def frame(self) -> Frame:
        slow = self.moment.view.speed == SLOW_MOTION and self.moment.stage.size
        count = len(self.moment.stage.points)
        return self.pipeline.frame(
            self.moment,
            self._hover,
            playing=self.playing,
            phase=self._phase if slow else None,
            selected=tuple(point for point in self._selected if point < count),
            panels=self.panels,
            holding_back=self.holding_back,
            may_train=self._last_step > 0,
            goal=self.lock.goal if self.lock else None,
        )

    def settle(self) -> Frame:
        """Wait until nothing is left to compute. For a paused studio."""
        self.tick(time.perf_counter())
        while self.busy:
            next(worker for worker in self.pipeline.workers if worker.busy).wait()
            self.tick(time.perf_counter())
        return self.frame()

    def close(self) -> None:
        deadline = time.perf_counter() + 2
        for worker in self.pipeline.workers:
            worker.cancel()
        for worker in self.pipeline.workers:
            worker.close(max(0.0, deadline - time.perf_counter()))

    def _next_moment(self, now: float) -> Moment:
        moment = self.moment
        # Each step of a drag keeps its own copy of the points, which many points cannot afford.
        held = self._dragging_points and len(moment.stage.points) > MANY_POINTS
        if not self.playing or held or not self.pipeline.has_reached(moment):
            return moment
        due = self._pace.due(now, moment.view.speed, moment.step - moment.stage.step)
        if due and moment.view.speed == SLOW_MOTION:
            due, phase = divmod(self._phase + 1, len(Phase))
            self._phase, self._changed = Phase(phase), True
        if not due:
            return moment
        step = min(moment.step + due, self._limit())
        self._played = replace(moment, step=step)
        return self._played

    def _limit(self) -> int:
        """Playing on from the step limit goes as far again."""
        span = max(1, self.moment.stage.settings.steps)
        return self._stop_at or min((self.moment.step // span + 1) * span, MAX_STEP)

    def _collect(self, patience: float = 0.0) -> bool:
        trainer = self.pipeline.trainer
        trained = trainer.collect(patience)
        studied = [worker.collect() for worker in self.pipeline.analysts]
        snapshot, moment = trainer.result, self.moment
        if trained and snapshot and snapshot.moment.lesson is moment.lesson:
            if snapshot.moment is self._played:
                self.playing = snapshot.step < self._limit()
                moment = moment.at(max(moment.step, snapshot.step))
            if (end := snapshot.diverged_at) is not None and end <= moment.step:
                self.playing, moment = False, replace(moment, step=end, reach=end)
            self.document = replace(self.document, moment=moment)
        may_stop = self.playing and not (self._past_convergence or self._stop_at)
        arrived = trained and self.playing and (now := self.standing()) and now.met
        if arrived or (may_stop and self.pipeline.has_converged(moment)):
            self.pause()
        return trained or any(studied)
