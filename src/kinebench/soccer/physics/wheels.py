"""Omni wheels on carpet, as impulses with limits.

The floor passes under the wheel at the angle α with u = −sin α·vx + cos α·vy + L·ω. Each wheel has
three impulses. Each is whatever would stop its own sliding, up to its limit:

    grip      rΩ − u → 0              up to μ N dt
    rolling   u → 0                   up to c_r N dt
    roller    speed along axle → 0    up to c_s N (1 − p cos ψ) dt

So a wheel rolls without creep until it slips, and a resistance can stop a robot but not reverse it.

The impulses act along the wheels as they stand at the middle of a substep. But the speeds are those
of its end, so the sliding is taken along the wheels as they stand then.
"""

import math

from kinebench.core.jit.kernels import kernel
from kinebench.soccer.physics.model import BodyModel, Model, RobotModel, WheelModel
from kinebench.soccer.physics.scalars import clamp
from kinebench.soccer.physics.state import Body, RobotState, State, Wheel


@kernel
def prepare_wheels(
    model: Model, design: RobotModel, robot: RobotState, body: Body, dt: float
) -> None:
    """Turn the wheels into field axes, and apply the last substep's impulses as a first guess."""
    mass = model.bodies[design.body]
    cos, sin, turn = math.cos(body.heading), math.sin(body.heading), 0.5 * dt * body.omega
    for i in range(design.wheel_count):
        shape, wheel = design.wheels[i], robot.wheels[i]
        axle_x = cos * shape.cos - sin * shape.sin
        axle_y = sin * shape.cos + cos * shape.sin
        wheel.drive_x, wheel.drive_y = -axle_y, axle_x
        wheel.end_x, wheel.end_y = -axle_y - turn * axle_x, axle_x - turn * axle_y
        pile = axle_x * model.pile_x + axle_y * model.pile_y
        wheel.most_grip, wheel.most_rolling = shape.grip * dt, shape.rolling * dt
        least, most = -shape.roller * dt * (1.0 - pile), shape.roller * dt * (1.0 + pile)
        # A roller that was at its limit most likely stays there, as the limit turns with the pile.
        wheel.roller = most if wheel.roller == wheel.most_roller != 0.0 else wheel.roller
        wheel.roller = least if wheel.roller == wheel.least_roller != 0.0 else wheel.roller
        wheel.least_roller, wheel.most_roller = least, most
        lightness = shape.body_mass * shape.radius**2 * wheel.inverse_inertia
        wheel.grip_mass = shape.body_mass / (1.0 + lightness)

        wheel.speed -= wheel.grip * shape.radius * wheel.inverse_inertia
        push_along(mass, shape, wheel, body, wheel.grip + wheel.rolling)
        push_across(mass, wheel, body, wheel.roller)


@kernel
def solve_wheels(
    mass: BodyModel, design: RobotModel, robot: RobotState, body: Body, dt: float
) -> float:
    """Correct each impulse once. Gives the sum of the corrections."""
    correction = 0.0
    for i in range(design.wheel_count):
        shape, wheel = design.wheels[i], robot.wheels[i]
        if shape.motor.is_servo:
            follow_target(design, robot, i, body, dt)
        correction += solve_grip(mass, shape, wheel, body)
        correction += solve_rolling(mass, shape, wheel, body)
        correction += solve_roller(mass, wheel, body)
    return correction


@kernel
def follow_target(design: RobotModel, robot: RobotState, index: int, body: Body, dt: float) -> None:
    """Pick the effort that leaves the wheel at its target speed once the grip has acted.

    The motor gives the impulse J·ΔΩ + r·grip, which its torque limit bounds.
    """
    shape, wheel = design.wheels[index], robot.wheels[index]
    slip = shape.radius * wheel.target_speed - floor_speed(shape, wheel, body)
    grip = clamp(wheel.grip + slip * shape.body_mass, -wheel.most_grip, wheel.most_grip)
    load = (grip - wheel.grip) * shape.radius * wheel.inverse_inertia
    effort = wheel.effort + (wheel.target_speed - wheel.speed + load) / wheel.effort_gain

    given = design.wheel_inertia * (wheel.speed - wheel.start_speed) + shape.radius * wheel.grip
    most, gain = shape.motor.torque_limit * dt, design.wheel_inertia * wheel.effort_gain
    effort = clamp(
        effort, wheel.effort - (most + given) / gain, wheel.effort + (most - given) / gain
    )
    effort = clamp(effort, -robot.supply, robot.supply)
    wheel.speed += (effort - wheel.effort) * wheel.effort_gain
    wheel.effort = effort


@kernel
def solve_grip(mass: BodyModel, shape: WheelModel, wheel: Wheel, body: Body) -> float:
    slip = shape.radius * wheel.speed - floor_speed(shape, wheel, body)
    needed = wheel.grip + slip * wheel.grip_mass
    impulse = friction(needed, wheel.slip * wheel.grip_mass, -wheel.most_grip, wheel.most_grip)
    change, wheel.grip, wheel.slips = impulse - wheel.grip, impulse, impulse != needed
    wheel.speed -= change * (shape.radius * wheel.inverse_inertia)
    push_along(mass, shape, wheel, body, change)
    return abs(change)


@kernel
def solve_rolling(mass: BodyModel, shape: WheelModel, wheel: Wheel, body: Body) -> float:
    needed = wheel.rolling - floor_speed(shape, wheel, body) * shape.body_mass
    impulse = clamp(needed, -wheel.most_rolling, wheel.most_rolling)
    # Mostly at its limit already. The early way out lets the processor run ahead.
    if impulse == wheel.rolling:
        return 0.0
    change, wheel.rolling = impulse - wheel.rolling, impulse
    push_along(mass, shape, wheel, body, change)
    return abs(change)


@kernel
def solve_roller(mass: BodyModel, wheel: Wheel, body: Body) -> float:
    needed = wheel.roller - axle_speed(wheel, body) * mass.mass
    if clamp(needed, wheel.least_roller, wheel.most_roller) == wheel.roller:
        return 0.0
    impulse = friction(needed, -wheel.axle_speed * mass.mass, wheel.least_roller, wheel.most_roller)
    # As the robot stops, the other resistances look like a reversal, and must not make one.
    impulse = impulse if impulse * needed > 0.0 else 0.0
    change, wheel.roller = impulse - wheel.roller, impulse
    push_across(mass, wheel, body, change)
    return abs(change)


@kernel
def friction(needed: float, at_start: float, least: float, most: float) -> float:
    """The impulse `needed` to leave no sliding, within its limits.

    Of that, `at_start` stops the sliding that the substep began with, and the rest holds the other
    forces. If those reverse the sliding, the friction stays at its old limit until the sliding is
    zero, and is at its other limit only from then on.
    """
    if at_start == 0.0:
        return clamp(needed, least, most)
    others = needed - at_start
    if at_start > 0.0 and others < least and needed < most:
        return least + (most - least) * at_start / (most - others)
    if at_start < 0.0 and others > most and needed > least:
        return most + (least - most) * at_start / (least - others)
    return clamp(needed, least, most)


@kernel
def finish_wheels(model: Model, state: State) -> None:
    for i in range(model.robot_count):
        design, body = model.robots[i], state.bodies[model.robots[i].body]
        for n in range(0 if body.is_off else design.wheel_count):
            shape, wheel = design.wheels[n], state.robots[i].wheels[n]
            wheel.angle += 0.5 * (wheel.start_speed + wheel.speed) * state.span
            slip = shape.radius * wheel.speed - floor_speed(shape, wheel, body)
            wheel.slip = slip if wheel.slips else 0.0
            wheel.axle_speed = axle_speed(wheel, body)


@kernel
def floor_speed(shape: WheelModel, wheel: Wheel, body: Body) -> float:
    return wheel.end_x * body.vx + wheel.end_y * body.vy + shape.distance * body.omega


@kernel
def axle_speed(wheel: Wheel, body: Body) -> float:
    return wheel.end_y * body.vx - wheel.end_x * body.vy


@kernel
def push_along(mass: BodyModel, shape: WheelModel, wheel: Wheel, body: Body, push: float) -> None:
    body.vx += push * (mass.inverse_mass * wheel.drive_x)
    body.vy += push * (mass.inverse_mass * wheel.drive_y)
    body.omega += push * (mass.inverse_inertia * shape.distance)


@kernel
def push_across(mass: BodyModel, wheel: Wheel, body: Body, push: float) -> None:
    body.vx += push * (mass.inverse_mass * wheel.drive_y)
    body.vy -= push * (mass.inverse_mass * wheel.drive_x)
