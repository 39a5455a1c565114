"""A camera that finds the ball and the goals by their colours."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any

from kinebench.core.config.settings import (
    Section,
    choice,
    flag,
    number,
    optional_quantity,
    quantity,
    section,
    setting,
)
from kinebench.core.config.values import ListOf, Number, Quantity
from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.core.units import ANGLE, LENGTH, TIME
from kinebench.soccer.physics.model import BALL, FIRST_ROBOT
from kinebench.soccer.physics.scalars import length, next_tick, wrap_degrees
from kinebench.soccer.physics.state import Body
from kinebench.soccer.sensors.ball_ring import is_hidden
from kinebench.soccer.sensors.noise import Noise, normal, seed_noise
from kinebench.soccer.sensors.sensor import (
    Chassis,
    ReadingKind,
    Sensor,
    SensorRun,
    Surroundings,
    Use,
    reading,
)


class CameraUnit(Struct):
    half_view: float  # degrees
    spread: float  # degrees
    distance_spread: float  # a share
    frame_time: float
    due_at: float
    attacks: float  # +1 or −1: the end of x
    noise: Noise
    distance_noise: Noise


class CameraReadings(Struct):
    camera_ball: float = reading(
        ReadingKind.BEARING, "Degrees to the ball, or None while it is not in view.", "deg"
    )
    camera_goal: float = reading(
        ReadingKind.BEARING, "The same for the middle of the goal that the robot attacks.", "deg"
    )
    camera_own_goal: float = reading(ReadingKind.BEARING, "The same for its own goal.", "deg")
    camera_distances: Annotated[Array[float], 3] = reading(
        ReadingKind.DISTANCE,
        "Metres to the ball, the goal and the robot's own goal. Each is None while not in view.",
        "m",
        Use.PROGRAM | Use.DEVICE,
    )
    blob_bearings: Annotated[Array[float], 3] = reading(
        ReadingKind.NUMBER, "Degrees to each, all round, for a camera that pans.", "deg", Use.BOARD
    )
    blob_distances: Annotated[Array[float], 3] = reading(
        ReadingKind.NUMBER, "Metres with no error, which size a frame's blobs.", "m", Use.BOARD
    )


def _colour(help: str) -> Any:
    return setting(ListOf(Number(-128, 127), 3, 3), None, help)


@dataclass(frozen=True, kw_only=True)
class Colours(Section):
    """What a camera's script sees, as [L, A, B]. One that is unset is fitted to its thresholds."""

    ball: tuple[float, ...] | None = _colour("The ball's colour")
    yellow_goal: tuple[float, ...] | None = _colour("The yellow goal's")
    blue_goal: tuple[float, ...] | None = _colour("The blue goal's")
    carpet: tuple[float, ...] | None = _colour("The carpet's")


@dataclass(frozen=True, kw_only=True)
class Camera(Sensor[CameraUnit, CameraReadings]):
    """A camera, which gives s.camera_ball, s.camera_goal and s.camera_own_goal."""

    field_of_view: float = quantity(
        ANGLE, "360 deg", "1 deg", "360 deg", "About straight ahead; 360° with a mirror"
    )
    noise: float = quantity(ANGLE, "1 deg", "0 deg", "180 deg", "Standard deviation of the bearing")
    distance_noise: float = number(0.05, 0, 1, "Standard deviation of a distance, as a share of it")
    frame_time: float = quantity(TIME, "20 ms", "0 ms", "2 s", "Between two frames")
    # The rest shape the picture that a script gets.
    goal_colour: str = choice(
        ("yellow", "blue"), "For a script: the colour of the goal that it attacks"
    )
    height: float | None = optional_quantity(
        LENGTH,
        "15 cm",
        "1 cm",
        "2 m",
        "For a script: if unset, 7 cm for a lens and 16 cm for a mirror",
    )
    offset: float = quantity(
        LENGTH, "0 cm", "-1 m", "1 m", "For a script: from the robot's centre, the way it faces"
    )
    tilt: float = quantity(
        ANGLE, "0 deg", "-90 deg", "90 deg", "For a script: how far a lens looks down"
    )
    rotation: float = quantity(
        ANGLE, "0 deg", "-360 deg", "360 deg", "Turns the picture counter-clockwise"
    )
    hmirror: bool = flag(False, "Swaps the picture's left and right")
    mirror_centre: tuple[float, ...] = setting(
        ListOf(Number(-2000, 2000), 0, 2),
        [],
        "[x, y] in the picture's pixels; if empty, the middle",
    )
    mirror_distances: tuple[float, ...] = setting(
        ListOf(Quantity(LENGTH, "50 cm", "1 cm", "100 m"), 0, 64),
        [],
        "For a script: points on the floor that give the mirror's curve",
    )
    mirror_radii: tuple[float, ...] = setting(
        ListOf(Number(1, 2000), 0, 64),
        [],
        "For a script: each one's pixels from the mirror's centre",
    )
    edge_noise: float = number(0.3, 0, 20, "For a script: standard deviation of an edge, in pixels")
    colours: Colours = section(Colours)

    @property
    def has_mirror(self) -> bool:
        return self.field_of_view > math.pi + 1e-9

    @property
    def view_height(self) -> float:
        return self.height or (0.16 if self.has_mirror else 0.07)

    def faults(self, robot_radius: float) -> Iterator[tuple[str, str]]:
        """Each with the key that it is about."""
        if len(self.mirror_centre) == 1:
            yield "mirror_centre", "has one value. Give x and y, such as [160, 120]."
        distances, radii = self.mirror_distances, self.mirror_radii
        if len(distances) != len(radii):
            yield (
                "mirror_radii",
                f"has {len(radii)} values for {len(distances)} distances. Give one for each.",
            )
        for name, values in (("mirror_distances", distances), ("mirror_radii", radii)):
            if any(a >= b for a, b in pairwise(values)):
                yield name, "must rise from each value to the next. Start with the nearest point."
        if not self.has_mirror and (self.mirror_centre or radii):
            yield "field_of_view", 'is that of a lens, but a mirror is described. Give "360 deg".'
        if abs(self.offset) > robot_radius:
            yield "offset", "puts the camera outside the robot. Give at most half its diameter."

    def install(self, unit: CameraUnit, chassis: Chassis, run: SensorRun) -> None:
        unit.frame_time, unit.attacks = self.frame_time, 1.0
        unit.half_view, unit.spread = math.degrees(self.field_of_view) / 2, math.degrees(self.noise)
        seed_noise(unit.noise, f"{run.seed} camera")
        unit.distance_spread = self.distance_noise
        seed_noise(unit.distance_noise, f"{run.seed} camera distances")

    @staticmethod
    @kernel
    def read(unit: CameraUnit, readings: CameraReadings, world: Surroundings, robot: int) -> None:
        state, distances = world.state, readings.blob_distances
        if state.time < unit.due_at - 1e-9:
            return
        unit.due_at = next_tick(state.time, unit.frame_time)
        body, ball = state.bodies[FIRST_ROBOT + robot], state.bodies[BALL]
        goal_x = unit.attacks * world.markings.half_length
        around = readings.blob_bearings
        readings.camera_ball, around[0], distances[0] = find_blob(unit, body, ball.x, ball.y)
        readings.camera_goal, around[1], distances[1] = find_blob(unit, body, goal_x, 0.0)
        readings.camera_own_goal, around[2], distances[2] = find_blob(unit, body, -goal_x, 0.0)
        if is_hidden(world.model, state, FIRST_ROBOT + robot):  # no robot hides a whole goal
            readings.camera_ball = around[0] = math.nan
        bearings = readings.camera_ball, readings.camera_goal, readings.camera_own_goal
        for i in range(3):
            error = max(unit.distance_spread * normal(unit.distance_noise), -1.0)
            is_seen = not math.isnan(bearings[i])
            readings.camera_distances[i] = distances[i] * (1.0 + error) if is_seen else math.nan

    def put_down(self, unit: CameraUnit, body: Body, time: float, is_kickoff: bool) -> None:
        unit.due_at = 0.0
        if is_kickoff:
            unit.attacks = math.copysign(1.0, math.cos(body.heading))


@kernel
def find_blob(unit: CameraUnit, body: Body, x: float, y: float) -> tuple[float, float, float]:
    """The bearing if it is in view, the bearing in any case, and the distance."""
    dx, dy = x - body.x, y - body.y
    bearing = wrap_degrees(math.degrees(math.atan2(dy, dx) - body.heading))
    seen = wrap_degrees(bearing + unit.spread * normal(unit.noise))
    return seen if abs(bearing) <= unit.half_view + 1e-9 else math.nan, seen, length(dx, dy)
