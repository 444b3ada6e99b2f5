"""What a weight means: odds, log-odds and the odds ratio."""

from logit_gui.core.goal import Goal, Target
from logit_gui.core.lesson import Scene
from logit_gui.core.samples import hours

from .parts import on_point, only, scene, training


def scenes() -> list[Scene]:
    points, names = hours()
    rounded = training(points, names, start=(-4, 1.5))

    room_for_card = (0.0, 8.0, 0.0, 1.0)
    chances = [on_point(points, [x], f"p = {p}") for x, p in ((2, 0.27), (3, 0.62), (4, 0.88))]

    return [
        scene(
            "What is one more hour worth?",
            "20 students studied, and passed or failed. The model is z = 1.5·hours − 4. "
            "Does each hour add the same probability?",
            rounded,
            answer="No. From 2 to 3 hours it adds 0.35, but from 3 to 4 only 0.26.",
            notes="The table is the example in Wikipedia's article. "
            "These weights are its best fit, rounded.",
            pins=chances,
            **only("data"),
        ),
        scene(
            "From probability to odds",
            r"The odds are $p/(1-p)$, the passes for each fail. "
            "At 2, 3 and 4 hours they are 0.37, 1.65 and 7.39. What does an hour do to them?",
            rounded,
            answer="It multiplies them by 4.5, wherever you start.",
            notes="Let the class divide each number by the one before it.",
            query=(4.0,),
            box=room_for_card,
            odds="odds",
            **only("data"),
        ),
        scene(
            "Log-odds lie on a straight line",
            r"Take the log, and multiplying becomes adding: $\log\frac{p}{1-p} = z$. "
            "Each hour adds the weight, 1.5, to these log-odds.",
            rounded,
            notes="The log-odds are also called the logit. "
            "This is the sense in which the model is linear.",
            query=(4.0,),
            box=room_for_card,
            odds="log-odds",
            **only("data"),
        ),
        scene(
            "The odds ratio",
            r"Statistics software prints $e^w$, the odds ratio. "
            "The best weight is 1.5046, so each hour multiplies the odds by 4.50.",
            training(points, names, optimizer="newton"),
            notes="The weight's interval lies above zero, but with so few students it is wide.",
            step=8,
            metrics="coefficients",
            **only("metrics"),
        ),
        scene(
            "Odds are not probabilities",
            "A headline says: “One more hour makes you 4.5 times as likely to pass.” Is it right?",
            rounded,
            answer="No. From 3 to 4 hours, passing becomes only 1.4 times as likely.",
            notes="The two ratios are close only where the outcome is rare.",
            pins=chances[1:],
            **only("data"),
        ),
        scene(
            "Build a model from its odds",
            "Set b and w so that the odds are even at 3 hours, and double every hour.",
            rounded,
            notes="Solution: b = −2.1, w = 0.7, the log of two. A common slip is b = −6, w = 2.",
            goal=Goal(
                (Target("odds-ratio", 1.9, 2.1), Target("probability", 0.48, 0.52, at=(3.0,))),
                unlocked=("weights",),
            ),
            **only("data"),
        ),
    ]
