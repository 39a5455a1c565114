"""Recordings of a made-up rig, written by the `mcap` library, and readers of their pictures."""

import json
import math
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import imageio_ffmpeg
import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from mcap.writer import Writer

from tests.support import command_here

FLOOR, BALL, TRAIL = "#008000", "#ff8000", "#0000ff"


def toy(times, xs, ys, *, events=(), half=1.0):
    """A ball on a floor that is 2 × `half` long and half as wide. An event is (time, kind)."""
    corners = ((-half, -half / 2), (half, -half / 2), (half, half / 2), (-half, half / 2))
    ball = {"kind": "circle", "points": [(0, 0)], "size": 0.05, "fill": BALL}
    scene = {
        "bounds": (*corners[0], *corners[2]),
        "backdrop": {"shapes": [{"kind": "polygon", "points": corners, "fill": FLOOR}]},
        "trails": [{"label": "Ball", "x": "x", "y": "y", "colour": TRAIL, "jumps_at": ["goal"]}],
        "actors": {"shapes": [ball], "x": {"column": "x"}, "y": {"column": "y"}},
        "counters": [{"label": "Goals", "column": "goals"}],
    }
    trace = {"time_s": times, "x": xs, "y": ys, "goals": [0] * len(times)}
    return SimpleNamespace(
        format=1,
        title="A toy",
        scene=scene,
        trace=trace,
        frames={},
        events=events,
        summary={},
        table=[],
    )


def crossing(seconds=1.0):
    return toy([0, seconds], [-0.8, 0.8], [-0.3, 0.3])


def teleporting():
    return toy([0, 1, 2, 3], [-0.8, -0.4, 0.4, 0.8], [0, 0, 0, 0], events=[(2.0, "goal")])


def plotted(run, *, against="time_s"):
    series = {"label": "Across", "column": "x", "colour": "#ff00ff", "against": against}
    run.scene["charts"] = [{"title": "Place", "unit": "m", "series": [series]}]
    run.scene["is_plotted_whole"] = True
    return run


def write(run, path="toy.mcap"):
    """As docs/reference/files.md describes a recording."""
    texts = {
        "format": str(run.format),
        "rig": "toy",
        "title": run.title,
        "seed": "0",
        "scenario": "",
    }
    setup = {
        "sources": {},
        "columns": [*run.trace],
        "frame_columns": [*run.frames],
        "scene": run.scene,
    }
    results = {
        "summary": {"simulated_s": run.trace["time_s"][-1], **run.summary},
        "table": run.table,
    }
    topics = {
        "/trace": _rows(run.trace),
        "/frames": _rows(run.frames),
        "/events": [{"time_s": time, "kind": kind} for time, kind in run.events],
    }
    with Path(path).open("wb") as file:
        writer = Writer(file)
        writer.start()
        writer.add_metadata("kinebench", texts | {key: json.dumps(x) for key, x in setup.items()})
        for topic, messages in topics.items():
            channel = writer.register_channel(topic, "json", schema_id=0)
            for message in messages:
                stamp = round(message["time_s"] * 1e9)
                writer.add_message(channel, stamp, json.dumps(message).encode(), stamp)
        writer.add_metadata("kinebench.results", {key: json.dumps(x) for key, x in results.items()})
        writer.finish()
    return Path(path)


def _rows(columns):
    rows = (zip(columns, row, strict=True) for row in zip(*columns.values(), strict=True))
    return [{name: x for name, x in row if not math.isnan(x)} for row in rows]


def export(run, name):
    done = command_here("export", write(run), f"--out={name}")
    assert done.returncode == 0, done.stderr
    return Path(name)


def picture(run):
    return View(imread(export(run, "run.png")) * 255)


def frames_of(run):
    return decode(export(run, "run.gif"))[0]


class View:
    """An image, read in the scene's metres by finding the floor in it."""

    def __init__(self, pixels):
        self.pixels = pixels[..., :3].astype(np.int16)
        floor = self.mask(FLOOR)
        rows, columns = np.flatnonzero(floor.any(axis=1)), np.flatnonzero(floor.any(axis=0))
        self.centre = (columns[0] + columns[-1]) / 2, (rows[0] + rows[-1]) / 2
        self.scale = (columns[-1] - columns[0] + 1) / 2
        self.floor = slice(rows[0], rows[-1]), slice(columns[0], columns[-1])

    def mask(self, colour):
        red, green, blue = (
            abs(self.pixels[..., i] - round(255 * share)) < 25
            for i, share in enumerate(to_rgb(colour))
        )
        return red & green & blue

    def ball(self):
        rows, columns = np.nonzero(self.mask(BALL))
        x, y = self.centre
        return (columns.mean() - x) / self.scale, (y - rows.mean()) / self.scale

    def at(self, x, y):
        column, row = self.centre[0] + x * self.scale, self.centre[1] - y * self.scale
        return tuple(self.pixels[round(row), round(column)])


def decode(path):
    """The frames, and what ffmpeg says of the file."""
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", f"file:{path}"]
    command += ["-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    done = subprocess.run(command, capture_output=True, check=True)
    about = done.stderr.decode(errors="replace")
    width, height = map(int, re.search(r", (\d+)x(\d+)", about).groups())
    return np.frombuffer(done.stdout, np.uint8).reshape(-1, height, width, 3), about
