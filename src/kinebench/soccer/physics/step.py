"""One physics step: half a move, all forces as impulses, and the other half (Moreau's scheme).

A delayed command may reach its motor partway through a step. A wheel that slips under the whole
torque may well grip under the step's mean, so such a step is cut there into substeps.
"""

from kinebench.core.jit.kernels import kernel, linked_kernel
from kinebench.soccer.physics.ball import roll_ball
from kinebench.soccer.physics.contacts import (
    find_contacts,
    guess_contacts,
    solve_contacts,
    undo_overlaps,
)
from kinebench.soccer.physics.dribbler import skid_ball, spin_ball
from kinebench.soccer.physics.flight import move_bodies
from kinebench.soccer.physics.model import Model
from kinebench.soccer.physics.motors import (
    command_arrives,
    command_jolts,
    drive_motors,
    scale_motors,
    send_commands,
)
from kinebench.soccer.physics.pairs import RESTING_SPEED
from kinebench.soccer.physics.scalars import clamp
from kinebench.soccer.physics.state import State
from kinebench.soccer.physics.wedge import lean_on_wedge
from kinebench.soccer.physics.wheels import finish_wheels, prepare_wheels, solve_wheels

# The sweeps go on until they change a robot's speed by less than this, in m/s. With a fixed number
# of them, their order would show as a slight pull to one side.
_TOLERANCE = 1e-5
_MAX_SWEEPS = 60


@linked_kernel
def step(model: Model, state: State) -> None:
    send_commands(model, state)
    start = last_span = 0.0
    while True:
        end = begin_substep(model, state, start) if start < 1.0 else start
        span = (end - start) * model.dt
        # This move is the second half of the last substep's and the first half of this one's.
        move_bodies(model, state, 0.5 * (last_span + span))
        if span == 0.0:
            break
        is_driven = spin_ball(model, state)
        roll_ball(model, state)
        find_contacts(model, state, RESTING_SPEED)
        skid_ball(model, state, is_driven)
        lean_on_wedge(model, state)
        undo_overlaps(model, state)
        guess_contacts(model, state)
        drive_wheels(model, state, start, end)
        solve_impulses(model, state)
        finish_wheels(model, state)
        start, last_span = end, span
    state.steps += 1
    state.time = state.steps / model.steps_per_second


@kernel
def begin_substep(model: Model, state: State, start: float) -> float:
    """Gives its end: when a command next jolts a wheel, or else 1. Both are shares of the step."""
    end = 1.0
    for i in range(model.robot_count):
        design, robot = model.robots[i], state.robots[i]
        arrives = start < design.arrival < end and command_arrives(design, robot, state.steps)
        if arrives and command_jolts(design, robot, state.steps, state.span):
            end = design.arrival
    set_span(model, state, (end - start) * model.dt)
    return end


@kernel
def set_span(model: Model, state: State, span: float) -> None:
    """Scale the last impulses, which are the solver's first guess, to the substep's length."""
    if span == state.span:
        return
    ratio = span / state.span if state.span > 0.0 else 0.0
    state.span = span
    for i in range(state.pair_count):
        state.pairs[i].impulse *= ratio
    for i in range(model.robot_count):
        design, robot = model.robots[i], state.robots[i]
        scale_motors(design, robot, span)
        for n in range(design.wheel_count):
            robot.wheels[n].grip *= ratio
            robot.wheels[n].rolling *= ratio
            robot.wheels[n].roller *= ratio


@kernel
def drive_wheels(model: Model, state: State, start: float, end: float) -> None:
    for i in range(model.robot_count):
        design, robot = model.robots[i], state.robots[i]
        body = state.bodies[design.body]
        if not body.is_off:
            early = clamp((design.arrival - start) / (end - start), 0.0, 1.0)
            drive_motors(design, robot, state.steps, early, state.span)
            prepare_wheels(model, design, robot, body, state.span)
            body.unsettled = _TOLERANCE


@kernel
def solve_impulses(model: Model, state: State) -> None:
    """Each sweep corrects the wheels of the unsettled robots and then the contacts."""
    for _ in range(_MAX_SWEEPS):
        for i in range(model.robot_count):
            design = model.robots[i]
            mass, body = model.bodies[design.body], state.bodies[design.body]
            if body.unsettled >= _TOLERANCE:
                correction = solve_wheels(mass, design, state.robots[i], body, state.span)
                body.unsettled = correction * mass.inverse_mass
        if state.block.count > 0:
            solve_contacts(model, state)
        most = 0.0
        for i in range(model.robot_count):
            most = max(most, state.bodies[model.robots[i].body].unsettled)
        if most < _TOLERANCE:
            return
