"""One window's live state, with its edits, undo and scenes. GUI thread."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from logit_gui.core.lesson import Document, Moment
from logit_gui.core.pins import Pin, carried
from logit_gui.core.points import Points
from logit_gui.core.training.rule import has_diverged
from logit_gui.core.view import View
from logit_gui.studio.editing import edits
from logit_gui.studio.editing.origin import Origin, point_sets
from logit_gui.studio.editing.undo import Entry, Undo
from logit_gui.studio.frame import Hover, Phase
from logit_gui.studio.goals.lock import GoalLock
from logit_gui.studio.viewer import Viewer


class Studio(Viewer):
    """Adds to a `Viewer` all that changes the document, or puts another in its place."""

    def __init__(self, document: Document, wake: Callable[[], None] = lambda: None) -> None:
        super().__init__(document, wake)
        self.origin = Origin(document)
        self.set_aside: Callable[[Callable[[], None]], None] = lambda then: then()
        """Keeps the document, whose work is about to leave the screen, and then lets it go."""
        self.undo_stack = Undo()
        self._gesture: object = None

    @property
    def modified(self) -> bool:
        return self.origin.differs_from(self.document)

    def commit(self, change: Document | Moment, gesture: object = None) -> None:
        """Changes in a row with the same `gesture` make one undo entry."""
        if change is self.moment:
            return
        document = replace(self.document, moment=change) if isinstance(change, Moment) else change
        document = replace(document, moment=self._permitted(document.moment))

        def apply() -> None:
            self.undo_stack.remember(Entry(self.document, self.origin), gesture or self._gesture)
            self._played, self._past_convergence = None, False
            self._follow_scene(document)
            self._show(document)
            self.playing &= self.moment.stage.size > 0

        # An edit in the past replaces the future, and with it the points that were drawn later.
        last = self.moment.lesson.run.stages[-1].points
        if last is self.moment.stage.points or not len(last):
            apply()
        else:
            self._keeping({last}, Entry(document, self.origin), apply)

    def _permitted(self, moment: Moment) -> Moment:
        """Every edit passes here: under a goal it becomes a new attempt, or is refused."""
        now = self.moment
        if moment.lesson is now.lesson:
            return moment
        moment = self.lock.attempt(now, moment) if self.lock else moment
        return replace(moment, pins=carried(moment.pins, now.stage, moment.stage))

    def _follow_scene(self, document: Document) -> None:
        """A lock ends with the goal that set it, as when a teacher rewrites that."""
        if self.lock and not self.lock.is_set_by(document.current_scene):
            self.lock = None

    def pin(self, pin: Pin, pinned: bool = True) -> None:
        self.commit(edits.pin(self.document, pin, pinned))

    def load(
        self,
        document: Document,
        origin: Origin | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Other points altogether, which bring their own view. An origin makes it a new document.

        `then` follows once it is on screen, which waits if the present work cannot be kept.
        """
        entry = Entry(document, origin or self.origin, with_view=True)

        def apply() -> None:
            self.undo_stack.remember(Entry(self.document, self.origin, with_view=True), None)
            self._arrive(entry)
            then()

        self._keeping(point_sets(self.moment), entry, apply)

    def load_points(
        self,
        moment: Moment,
        ready_made: bool,
        saved: Document | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """A sample or a table, of which a file may hold `saved`. Scenes stay, so that one lesson
        can show several. Without scenes it is a new document, which Save must find a name for."""
        origin = self.origin if self.document.scenes else Origin(saved or Document.blank())
        if ready_made:
            origin.ready_made.add(moment.stage.points)
        old, new = self.moment.lesson.names, moment.lesson.names
        query = (
            moment.view.query if (old.features, old.levels) == (new.features, new.levels) else ()
        )
        fresh = {name: getattr(View(), name) for name in ("threshold", "base_class", "sorted_by")}
        moment = replace(moment, view=replace(moment.view, query=query, **fresh))
        self.load(replace(self.document, moment=moment, scene=None), origin, then)

    def _keeping(self, points: set[Points], following: Entry, then: Callable[[], None]) -> None:
        """Before these points leave the screen, set aside any work that only Undo would hold."""
        origin, document = self.origin, self.document
        points = points - point_sets(following.document.moment)
        if following.origin is origin:
            origin.replaced |= points
        lesson_leaves = following.origin is not origin and (document.scenes or origin.path)
        only_an_attempt = self.lock and document.scenes is origin.saved.scenes
        unsaved = lesson_leaves and self.modified and not only_an_attempt
        if unsaved or (points and origin.lacks(points, document)):
            self.set_aside(then)
        else:
            then()

    def _arrive(self, entry: Entry) -> None:
        self.pause()
        self.end_gesture()
        if entry.with_view:
            self.pipeline.forget()
            self._hover, self._phase, self._past_convergence = Hover(), Phase.PICK, False
            self.lock, self.answered = GoalLock.of(entry.document), False
        elif self.lock:
            self.lock = GoalLock.of(entry.document)
        self.origin = entry.origin
        self._show(entry.document)

    def edit(self, points: Points | None = None, **changes: Any) -> None:
        self.commit(edits.edit(self.moment, points, self._diverged, **changes))
        self._dragging_points |= points is not None and self._gesture is not None

    def set_weights(self, weights: Iterable[float], gesture: object = None) -> None:
        """By hand, in the data's own units. Training pauses, and goes on from there."""
        self.require_points()
        self.pause()
        self.commit(edits.set_weights(self.moment, weights, self._diverged), gesture)

    @property
    def _diverged(self) -> bool:
        """No edit brings weights back from beyond 1e100, so it starts the run again."""
        return has_diverged(self.pipeline.shot(self.moment.lesson).trained)

    def begin_gesture(self) -> None:
        """Until `end_gesture`, changes make one undo entry."""
        self._gesture = object()

    def end_gesture(self) -> None:
        self._gesture, self._dragging_points = None, False

    def mark_saved(
        self, origin: Origin, document: Document, path: Path, digest: bytes | None
    ) -> None:
        origin.saved, origin.path, origin.digest = document, path, digest
        self._show(self.document)

    def reword(self, document: Document) -> None:
        """The same document in other words, which is no change to undo."""
        self.lock = self.lock and GoalLock.of(document)
        self._show(document)

    def undo(self, backwards: bool = True) -> None:
        def apply() -> None:
            self._arrive(self.undo_stack.move(Entry(self.document, self.origin), backwards))

        entries = self.undo_stack.past if backwards else self.undo_stack.future
        if entries and entries[-1].with_view:
            self._keeping(point_sets(self.moment), entries[-1], apply)
        else:
            apply()

    def redo(self) -> None:
        self.undo(backwards=False)

    def enter_scene(self, index: int) -> None:
        """The scene itself is immutable, so playing around in it cannot spoil it."""
        if 0 <= index < len(self.document.scenes):
            scene = self.document.scenes[index]
            entered = replace(self.document, moment=scene.moment, scene=index)
            self.load(entered, then=self.play_scene)

    def play_scene(self) -> None:
        scene = self.document.current_scene
        if scene and self.moment.stage.size and (self.answered or not scene.waits):
            until = min(scene.play_to or 0, self._last_step)
            if until > self.moment.step:
                self.play(until)

    def turn_scene(self, by: int) -> None:
        """Forwards, a scene first gives the answer that it holds back."""
        current = self.document.scene
        if by > 0 and self.holding_back:
            self.answered = True
            self._show(self.document)
            self.play_scene()
        else:
            self.enter_scene(0 if current is None else current + by)

    def unlock(self) -> None:
        """The goal then no longer counts, until its scene is entered again."""
        self.lock = None
        self._show(self.document)

    def focus_on(self, index: int) -> None:
        if index != self.moment.lesson.focus:
            self._played = None
            self._move(self._permitted(edits.focus_on(self.moment, index)))

    def focus_on_next(self) -> None:
        self.focus_on((self.moment.lesson.focus + 1) % len(self.moment.lesson.runs))
