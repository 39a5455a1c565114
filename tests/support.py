"""Shorthand that several test files share."""

import csv
import io
import json
import math
import random
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from mcap.reader import make_reader

import kinebench
from kinebench.cli.app import run_app

G = 9.81

# Room to drive, with the ball out of the way.
OPEN_FLOOR = {
    "field.length": "40 m",
    "field.width": "40 m",
    "robot.x": 0,
    "ball.x": "-19 m",
    "ball.y": "19 m",
}
NO_RESISTANCE = {"carpet.rolling_resistance": 0, "carpet.side_resistance": 0}
# The robot of the closed forms: m = 1.2 kg, r = 25 mm, J = 2e-4 kg·m², 0.2 N·m and 600 rpm.
IDEAL = {
    **OPEN_FLOOR,
    **NO_RESISTANCE,
    "carpet.grip": 5,
    "carpet.pile_strength": 0,
    "robot.motor.rotor_inertia": "1.90625e-4 kg*m^2",
    "robot.motor.dead_zone": 0,
    "robot.motor.delay": 0,
}
PERFECT_SENSORS = {
    "robot.ball_sensor": {"noise": 0, "dropout": 0},
    "robot.gyro": {"noise": 0, "angle_noise": 0, "bias": 0},
}


def drive(commands, seconds, *layers, seed=0):
    """Run fixed commands, or a function `control`, under the given layers of settings."""
    control = commands if callable(commands) else lambda s, memory, api: commands
    merged = {key: value for layer in layers for key, value in layer.items()}
    return kinebench.run(controller=control, seconds=seconds, seed=seed, set=merged)


def at(result, column, time):
    return float(np.interp(time, result.trace["time_s"], result.trace[column]))


def speed(trace, prefix=""):
    return np.hypot(trace[f"{prefix}vx_mps"], trace[f"{prefix}vy_mps"])


def random_starts(count, seed=0):
    rng = random.Random(seed)
    while count:
        robot, ball = [(rng.uniform(-0.7, 0.7), rng.uniform(-0.45, 0.45)) for _ in range(2)]
        if math.dist(robot, ball) > 0.2:
            count -= 1
            keys = ("robot.x", "robot.y", "ball.x", "ball.y")
            yield {key: f"{value} m" for key, value in zip(keys, robot + ball, strict=True)}


def command(*arguments, **options):
    """Run `kinebench` as a user would."""
    line = [sys.executable, "-m", "kinebench", *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, encoding="utf-8", timeout=120, **options)
    assert "Traceback" not in done.stderr
    return done


def command_here(*arguments, stdout=None):
    """Like `command`, but in this process, which saves a second or more."""
    line, out, err, status = list(map(str, arguments)), io.StringIO(), io.StringIO(), 0
    with (
        patch("sys.argv", ["kinebench", *line]),
        redirect_stdout(stdout or out),
        redirect_stderr(err),
    ):
        try:
            run_app(line)
        except SystemExit as ending:
            status = ending.code or 0
    return subprocess.CompletedProcess(line, status, out.getvalue(), err.getvalue())


def json_of(*arguments):
    """What a command that succeeds prints with `--json`."""
    done = command_here(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@cache
def catalogue(shelf):
    """The entries that `kinebench list SHELF --json` gives, by name."""
    return {entry["name"]: entry for entry in json_of("list", shelf)[shelf]}


class McapFile:
    """A recording, as the `mcap` library reads it. docs/reference/files.md gives the format."""

    def __init__(self, path):
        self._reader = make_reader(io.BytesIO(Path(path).read_bytes()), validate_crcs=True)
        metadata = {each.name: each.metadata for each in self._reader.iter_metadata()}
        self.setup, results = metadata["kinebench"], metadata["kinebench.results"]
        self.seed, self.scenario = int(self.setup["seed"]), self.setup["scenario"]
        self.sources, self.scene = (json.loads(self.setup[key]) for key in ("sources", "scene"))
        self.summary, self.table = json.loads(results["summary"]), json.loads(results["table"])

    def messages(self, topic):
        return [json.loads(each.data) for _, _, each in self._reader.iter_messages([topic])]

    @property
    def trace(self):
        rows, names = self.messages("/trace"), json.loads(self.setup["columns"])
        return {name: np.array([row.get(name, np.nan) for row in rows]) for name in names}

    @property
    def events(self):
        return self.messages("/events")


def csv_columns(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file)
    values = np.array([[float(cell or "nan") for cell in row] for row in rows])
    return dict(zip(names, values.T, strict=True))


@contextmanager
def disk_full_after(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    # Python would keep the start of a .pyc as if it were whole.
    with patch.object(sys, "dont_write_bytecode", True):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
