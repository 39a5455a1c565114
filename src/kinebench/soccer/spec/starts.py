"""Starts that follow from a seed, so that a program is tried from all over the field."""

import dataclasses
import math
import random
from collections.abc import Collection

from kinebench.core.errors import InputError
from kinebench.soccer.spec.scenario import Scenario

START_KEYS = ("robot.x", "robot.y", "ball.x", "ball.y")

# Clear of walls, lines and of each other by this much, so that a trial does not begin with a bump.
_GAP = 0.03
_TOUCHING = 1e-4
_ATTEMPTS = 2000


def with_drawn_start(scenario: Scenario, seed: int, held: Collection[str] = ()) -> Scenario:
    """The robot and the ball anywhere on the field, but for those of START_KEYS that are `held`.

    The heading stays, as a gyro reads 0 in the start pose and programs find the goal by it.
    """
    field, robot, ball = scenario.field, scenario.robot, scenario.ball
    if set(START_KEYS) <= set(held):
        return scenario
    generator = random.Random(f"{seed} start")

    def place(name: str, x: float, y: float, radius: float) -> tuple[float, float] | None:
        """Drawn over the whole field, so that a robot of another size mostly gets the same."""
        drawn_x = round(field.length * (generator.random() - 0.5), 4)
        drawn_y = round(field.width * (generator.random() - 0.5), 4)
        holds_x, holds_y = f"{name}.x" in held, f"{name}.y" in held
        x, y = x if holds_x else drawn_x, y if holds_y else drawn_y
        if holds_x or holds_y:
            return (x, y) if field.room_at(x, y) >= radius - _TOUCHING else None
        to_a_line, room = min(field.length / 2 - abs(x), field.width / 2 - abs(y)), radius + _GAP
        return (x, y) if to_a_line >= room and field.room_at(x, y) >= room else None

    for _ in range(_ATTEMPTS):
        robot_at = place("robot", robot.x, robot.y, robot.radius)
        ball_at = place("ball", ball.x, ball.y, ball.diameter / 2)
        reach = robot.radius + ball.diameter / 2 + _GAP
        if robot_at and ball_at and math.dist(robot_at, ball_at) >= reach:
            return dataclasses.replace(
                scenario,
                robot=dataclasses.replace(robot, x=robot_at[0], y=robot_at[1]),
                ball=dataclasses.replace(ball, x=ball_at[0], y=ball_at[1]),
            )
    raise InputError(
        "The field has no room to draw starts for the robot and the ball. "
        f"Widen it, or set all of {', '.join(START_KEYS)}."
    )
