"""`api.mix`: from a wanted body velocity to commands, by the kinematics of wheels with no load."""

import math
from collections.abc import Callable
from typing import Annotated, Any

from numpy.typing import NDArray

from kinebench.core.jit.kernels import compiled
from kinebench.core.jit.structs import Array, Struct, allocate, as_bytes, record
from kinebench.soccer.physics.model import MAX_WHEELS
from kinebench.soccer.spec.robot import Robot

Mix = Callable[[float, float, float], list[float]]

# Rounding leaves sin 180° a little off zero. That must not lift a motor out of its dead zone.
NOTHING = 1e-9


class Mixer(Struct):
    count: int
    reach: float  # the largest command that the motor can follow
    dead_zone: float
    per_omega: float
    per_vx: Annotated[Array[float], MAX_WHEELS]
    per_vy: Annotated[Array[float], MAX_WHEELS]
    commands: Annotated[Array[float], MAX_WHEELS]


def mixer_for(robot: Robot) -> NDArray[Any]:
    memory, motor = allocate(Mixer), robot.motor
    mixer = record(Mixer, memory)
    rim_speed = motor.full_command_speed * robot.wheels.diameter / 2  # in the air, at command 1
    mixer.count, mixer.dead_zone = robot.wheel_count, motor.effective_dead_zone
    mixer.reach = min(1.0, motor.no_load_speed / motor.full_command_speed)
    mixer.per_omega = robot.wheel_distance / rim_speed
    for i, angle in enumerate(robot.wheels.angles):
        mixer.per_vx[i] = -math.sin(angle) / rim_speed
        mixer.per_vy[i] = math.cos(angle) / rim_speed
    return memory


def make_mix(memory: NDArray[Any]) -> Mix:
    compute, mixer = compiled_mix(), as_bytes(memory)
    commands: Callable[[], Any] = memory["commands"][0, : memory["count"][0]].data.tolist

    def mix(vx: float = 0.0, vy: float = 0.0, omega: float = 0.0) -> list[float]:
        """Commands for a velocity: m/s forward, m/s to the left, rad/s counter-clockwise."""
        try:
            compute(mixer, vx, vy, omega)
        except TypeError:
            raise TypeError(f"api.mix takes three numbers, not {(vx, vy, omega)!r:.80}") from None
        return commands()  # type: ignore[no-any-return]

    mix.__qualname__ = "api.mix"
    return mix


def compiled_mix() -> Callable[..., Any]:
    return compiled(mix_commands, Mixer, float, float, float)


def mix_commands(mixers: Array[Mixer], vx: float, vy: float, omega: float) -> None:
    mixer = mixers[0]
    largest = mixer.reach
    for i in range(mixer.count):
        mixer.commands[i] = mixer.per_vx[i] * vx + mixer.per_vy[i] * vy + mixer.per_omega * omega
        largest = max(largest, abs(mixer.commands[i]))
    for i in range(mixer.count):
        effort = mixer.commands[i] / largest * mixer.reach
        lifted = effort + mixer.dead_zone * (math.copysign(1.0, effort) - effort)
        mixer.commands[i] = 0.0 if abs(effort) < NOTHING else lifted
