"""Playing a scene through for the web page: at which rates, and what is said of each frame."""

import math
from dataclasses import dataclass

from logit_gui.core.lesson import Scene
from logit_gui.core.messages import Progress
from logit_gui.studio.frame import Frame
from logit_gui.studio.goals.standing import Standing
from logit_gui.studio.playback import handout_steps
from logit_gui.studio.studio import Studio
from logit_gui.ui.base.formatting import diagnosis_text
from logit_gui.ui.base.goal_text import amount, subject
from logit_gui.ui.base.translation import tr
from logit_gui.ui.export.offscreen import computed
from logit_gui.ui.panels.maths.narration import narrate

_JUDGED_STEPS = 120
"""An attempt of up to so many steps is judged at every one."""
_SEARCHED_RATES = 60


def sentence(frame: Frame) -> str:
    """The status line's, without its prompts."""
    if frame.phase is not None and frame.worked:
        return narrate(frame)
    return diagnosis_text(frame) if frame.moment.step else ""


@dataclass(frozen=True)
class Outcome:
    met_at: float = math.inf
    certain: bool = False
    """Whether every step that counts was judged."""


class Player:
    """Moves a studio through one scene."""

    def __init__(self, scene: Scene, studio: Studio, progress: Progress) -> None:
        self._scene, self._studio, self._progress = scene, studio, progress
        self.first, self.last = handout_steps.span(scene)

    def begin(self, rate: float | None) -> None:
        scene, studio = self._scene, self._studio
        studio.lock = None  # Or the change would be taken for a student's, and checked as one.
        moment = (
            handout_steps.opening(scene) if rate is None else handout_steps.at_rate(scene, rate)
        )
        studio.commit(moment)
        studio.lock = handout_steps.lock_of(scene)

    def frame_at(self, step: int) -> Frame:
        """A run that diverges stops earlier."""
        if step != self._studio.moment.step:
            self._studio.seek(step)
        return computed(self._studio, self._progress)

    def standing(self) -> Standing | None:
        return self._studio.standing()

    def outcome(self) -> Outcome:
        """Of the attempt in hand."""
        goal = self._scene.goal
        if not goal or "rate" not in goal.unlocked:
            return Outcome()
        every = not goal.at_end and self.last - self.first <= _JUDGED_STEPS
        for step in range(self.first if every else self.last, self.last + 1):
            reached, now = self.frame_at(step).moment.step, self.standing()
            if now and now.met:
                return Outcome(reached, every or goal.at_end)
            if reached < step:
                break
        return Outcome(math.inf, every or goal.at_end)

    def rates(self, most: int) -> list[float]:
        """For the slider: the scene's own, round ones about them, and one that meets its goal."""
        from logit_gui.core.sweep import telling_rates

        own, frame = handout_steps.own_rates(self._scene), self.frame_at(self._scene.moment.step)
        if frame.rate_map:
            low, high = frame.rate_map.rates[[0, -1]]
        else:
            assert frame.survey
            low, high = telling_rates(frame.survey.terrain, frame.stage)[[0, -1]]
            low, high = min(low, *own), max(high, *own)
        rates = own | set(handout_steps.round_rates(low, high, most))
        if self._scene.goal:
            tried = [*sorted(rates), *handout_steps.round_rates(low, high, _SEARCHED_RATES)]
            rates |= {next(filter(self._meets_goal, dict.fromkeys(tried)), min(own))}
        return sorted(rates)

    def _meets_goal(self, rate: float) -> bool:
        """At the last step, which is quick to tell."""
        self.begin(rate)
        self.frame_at(self.last)
        return bool((now := self.standing()) and now.met)

    def verdict(self, frame: Frame, outcome: Outcome) -> tuple[str, bool]:
        """On the frame in hand, and whether the goal has been met by then."""
        goal, now, step = self._scene.goal, self.standing(), frame.moment.step
        if not (goal and now and "rate" in goal.unlocked):
            return "", False
        met_at = min(outcome.met_at, step if now.met else math.inf)
        if met_at <= step:
            return "✓ " + tr("This rate meets the goal at step {step:,}.", step=met_at), True
        values = " · ".join(
            f"{subject(target, self._scene.moment)} {amount(target, value)}"
            for target, value in zip(goal.targets, now.values, strict=True)
        )
        if now.over and outcome.certain:
            return tr("This rate misses the goal: {values}.", values=values), False
        return tr("At this step: {values}.", values=values), False
