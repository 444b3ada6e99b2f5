"""Where a document came from, and so what of it would be lost."""

from dataclasses import dataclass
from pathlib import Path

from logit_gui.core.lesson import Document
from logit_gui.core.points import Points


@dataclass(eq=False)
class Origin:
    """One for each document that is opened. Its undo entries share it, and saving updates it."""

    saved: Document
    path: Path | None = None
    """The lesson file that Save writes to."""
    ready_made: Points | None = None
    """The sample or table last loaded, which can be had again."""

    def differs_from(self, document: Document) -> bool:
        """Whether there is work that no file holds. Playing and looking around are not work."""
        saved, runs = self.saved, document.moment.lesson.runs
        lessons = [saved.moment.lesson, *(scene.moment.lesson for scene in saved.scenes)]
        return document.scenes is not saved.scenes or all(runs != each.runs for each in lessons)

    def lacks_points_of(self, document: Document) -> bool:
        """Whether the points on screen were edited, and no scene or file holds them."""
        moments = [self.saved.moment, *(scene.moment for scene in document.scenes)]
        held = {stage.points for moment in moments for stage in moment.lesson.run.stages}
        shown = {stage.points for stage in document.moment.lesson.run.stages if len(stage.points)}
        return bool(shown - held - {self.ready_made})
