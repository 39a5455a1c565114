"""A world as it stands, drawn as the exports draw it."""

import math

import numpy as np
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from kinebench.core.recording import Recording
from kinebench.export.canvas import Canvas
from kinebench.export.painter import STAGE, Painter
from kinebench.export.viewport import Viewport
from kinebench.soccer.physics.model import BALL, FIRST_ROBOT
from kinebench.soccer.physics.state import State
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.view.scene import make_scene

WIDTH, HEIGHT = 608, 400  # video encoders like multiples of 16


def draw(scenario: Scenario, state: State) -> NDArray[np.uint8]:
    robot, ball = state.bodies[FIRST_ROBOT], state.bodies[BALL]
    row = {"time_s": 0.0, "x_m": robot.x, "y_m": robot.y, "ball_x_m": ball.x, "ball_y_m": ball.y}
    row["heading_deg"] = math.degrees(robot.heading)
    scene, trace = make_scene(scenario), {name: np.array([x]) for name, x in row.items()}
    recording = Recording(scenario.rig, "", "", 0, {}, scene, trace, [], {}, [])
    canvas = Canvas(WIDTH, HEIGHT, STAGE)
    whole = Viewport(Bbox.from_extents(*scene.bounds), is_close_up=False, has_specks=False)
    painter = Painter(recording, canvas, whole, Bbox.from_bounds(0, 0, WIDTH, HEIGHT))
    painter.draw_backdrop()
    painter.draw_actors(0.0)
    return canvas.pixels[:, :, :3].copy()
