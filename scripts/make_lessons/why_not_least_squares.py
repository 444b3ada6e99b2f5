"""Log loss against its rivals."""

from logit_gui.core.goal import Goal, Target
from logit_gui.core.lesson import Scene
from logit_gui.core.points import Points
from logit_gui.core.samples import SAMPLES

from .parts import on_point, only, scene, training


def scenes() -> list[Scene]:
    low, high = (1, 1.5, 2, 2.5, 3, 3.5, 4, 5), (4.5, 5.5, 6, 6.5, 7)
    near = Points.of([[x] for x in (*low, *high)], [0] * len(low) + [1] * len(high))
    points = near.added([30], 1)
    far_point = [on_point(points, [30], "the far point")]
    line = {"loss": "least-squares", "scale": True, "rate": 0.15}
    mixed, apart = SAMPLES["overlapping"].draw(40), SAMPLES["separable"].draw(20)
    backwards = training(mixed, start=(0, -8, -4), rate=0.3)
    rivals = [{"loss": "log"}, {"loss": "squared"}]
    return [
        scene(
            "Why not fit a straight line?",
            "Least squares fits a line to the labels, and predicts class 1 where it is above 0.5. "
            "That is from x = 4.6, with 2 mistakes.",
            training(near, **line),
            notes="It seems to work. But the line leaves the range of a probability at both ends.",
            play_to=50,
            **only("data"),
        ),
        scene(
            "Add one easy point",
            "A new point of class 1 lies far out on its own side. Should the boundary move?",
            training(points, **line, start=(-0.45, 0.207)),
            answer="It should not, but it moves to 7.8, and makes 5 mistakes.",
            notes="Least squares punishes the point for being too right, "
            "and tilts the line to please it.",
            pins=far_point,
            play_to=50,
            waits=True,
            **only("data"),
        ),
        scene(
            "Log loss leaves it alone",
            "The sigmoid is already near 1 at the far point, so that point hardly pulls. "
            "With it or without it, the boundary is at 4.8.",
            training(points, optimizer="newton"),
            notes="A point pulls in proportion to its error p − y.",
            pins=far_point,
            step=12,
            **only("data"),
        ),
        scene(
            "Then square the sigmoid's error?",
            r"Race $\frac{1}{2}(p-y)^2$ against log loss, from weights that are confidently wrong. "
            "Which recovers first?",
            backwards.raced(0, rivals),
            answer="Log loss ends with 5 mistakes. Squared error still makes 35 of 40.",
            notes="The two losses are in different units, so the plot compares their mistakes.",
            play_to=50,
            waits=True,
            **only("loss"),
        ),
        scene(
            "A flat loss gives no push",
            "Far on the wrong side, squared error is flat, so its gradient is almost 0. "
            "Log loss keeps its slope there.",
            backwards.raced(0, rivals, focus=1),
            notes="Most points of the stalled run sit at the left end. "
            "Ask which other curves keep a slope.",
            margins=True,
            **only("sigmoid"),
        ),
        scene(
            "The perceptron stops too soon",
            "The perceptron learns only from mistakes. It stops at the first line that makes none, "
            "however close, and gives no probability.",
            training(apart, loss="perceptron", batch=1, start=(0, 1, -2)),
            notes="Log loss would go on, and move the line away from the nearest points.",
            pins=[on_point(apart, (-0.4, -1.98), "only just right")],
            play_to=50,
        ),
        scene(
            "Fool least squares",
            "Add a point on its own class's side that turns the boundary. Then press Space.",
            training(apart, **line),
            notes="Solution: a point of class 1 at (8, −1). "
            "One at (2, 2), among its own kind, does nothing. Press E to place it.",
            goal=Goal(
                (Target("turn", low=15), Target("accuracy", low=1.0)), 50, points=1, at_end=True
            ),
            step=100,
            box=(-8.0, 9.0, -3.0, 4.0),
            **only("data"),
        ),
    ]
