"""Taking a robot off the field by hand, and putting it down."""

from kinebench.core.jit.kernels import kernel
from kinebench.soccer.physics.model import HISTORY, Model
from kinebench.soccer.physics.state import State


@kernel
def remove_robot(model: Model, state: State, index: int) -> None:
    """The robot stops where it is, and touches nothing until it is placed."""
    design, robot = model.robots[index], state.robots[index]
    body = state.bodies[design.body]
    body.is_off = True
    body.vx = body.vy = body.omega = body.unsettled = 0.0
    for i in range(design.wheel_count):
        wheel = robot.wheels[i]
        wheel.speed = wheel.slip = wheel.axle_speed = wheel.effort = wheel.duty = 0.0
        wheel.grip = wheel.rolling = wheel.roller = 0.0
        for step in range(HISTORY):
            robot.past_commands[step, i] = 0.0
    robot.current = 0.0
    state.pair_count = 0
    state.clearance = 0.0


@kernel
def place_robot(model: Model, state: State, index: int, x: float, y: float, heading: float) -> None:
    """The robot stands at rest, with no command still on its way to a motor."""
    remove_robot(model, state, index)
    body = state.bodies[model.robots[index].body]
    body.is_off = False
    body.x, body.y, body.heading = x, y, heading
