"""What a picture's pixels cannot tell.

Drawn text cannot be read back, so these tests listen to the canvas. Others inject a fault, lower a
limit, or measure the memory of the drawing alone.
"""

import math
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread

import kinebench
from kinebench.core.scene import Chart, Series
from kinebench.export import save, video
from kinebench.export.canvas import Canvas, Font
from kinebench.export.captions import clock
from kinebench.export.mcap_file import read_mcap
from kinebench.export.picture import write_picture
from kinebench.export.video import write_gif, write_mp4
from tests.export.toy import (
    View,
    crossing,
    export,
    frames_of,
    picture,
    plotted,
    teleporting,
    toy,
    write,
)

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("folder")]


@pytest.fixture
def written(monkeypatch):
    """Every text that is drawn."""
    texts, write = [], Canvas.write

    def spy(canvas, x, y, text, *args, **kwargs):
        texts.append(text)
        return write(canvas, x, y, text, *args, **kwargs)

    monkeypatch.setattr(Canvas, "write", spy)
    return texts


def test_the_clock_suits_the_length_of_the_run():
    assert [clock(65.25, longest, 2) for longest in (90, 600, 3600)] == [
        "65.25 s",
        "1:05",
        "0:01:05",
    ]


def test_text_is_plain_whatever_is_in_it():
    font = Font(10, "#000000")
    assert font.width_of(r"$\alpha$") > 4 * font.width_of("α")
    assert font.width_of("$\\nonsense_{$ Мяч 足球 \ud800\0\n") > 0
    assert font.width_of("") == font.width_of(" ") == 0
    assert 50 < font.width_of(font.shortened("long " * 1000, 100)) <= 100


def test_a_picture_has_the_title_the_results_a_scale_and_the_error(written):
    run = teleporting()
    run.table, run.summary = [("Goals", "17")], {"error": "No ball\n  code"}
    picture(run)
    assert {"A toy", "Goals", "17", "20 cm", "The run stopped early. No ball"} <= set(written)


def test_a_close_up_says_so(written):
    picture(toy([0, 1], [3, 3.5], [1, 1], half=10))
    assert "Close-up" in written


@pytest.mark.parametrize("name", ["run.gif", "run.mp4"])
def test_a_video_in_real_time_has_counters_and_a_clock_and_no_factor(written, name):
    export(crossing(seconds=0.2), name)
    assert {"Goals", "0", "0.0 s", "0.2 s"} <= set(written)
    assert not any(text.startswith("×") for text in written)


def test_a_long_run_is_sped_up_and_says_so(monkeypatch, written):
    monkeypatch.setattr(video, "_GIF", replace(video._GIF, longest_s=1))
    frames = frames_of(crossing(seconds=4))
    assert len(frames) == 21
    assert View(frames[10]).ball() == pytest.approx((0, 0), abs=0.01)
    assert "×4" in written


def test_a_plotted_run_too_quick_to_watch_is_slowed_down_and_says_so(written):
    frames = frames_of(plotted(crossing(seconds=2e-8)))
    assert len(frames) == 41
    assert View(frames[20]).ball() == pytest.approx((0, 0), abs=0.01)
    assert "×1e-08" in written


def test_only_a_scene_that_is_plotted_whole_has_its_charts_in_the_picture(written):
    run = plotted(crossing(seconds=4))
    run.events, run.scene["is_plotted_whole"] = [(1.0, "untrusted")], False
    picture(run)
    assert "Place, m" not in written
    picture(plotted(run))
    assert {"Place, m", "Across", "Time, s", "−0.5", "Not trusted after 1 s"} <= set(written)


@pytest.mark.parametrize("xs", [[0], [3, 3], [math.nan] * 2, [-1e308, math.inf], [0, 1e-320]])
def test_a_chart_is_drawn_whatever_its_values(written, xs):
    run = read_mcap(write(plotted(toy(range(len(xs)), [0] * len(xs), [0] * len(xs)))))
    chart = Chart("Odd", "", (Series("z", "z"), Series("Absent", "w")))
    scene, trace = replace(run.scene, charts=(chart,)), run.trace | {"z": np.array(xs, float)}
    write_picture(replace(run, scene=scene, trace=trace), Path("run.png"))
    assert {"Odd", "z", "Time, s"} <= set(written)


def test_the_double_pendulums_picture_has_its_plots(written):
    kinebench.run("double-pendulum").save("run.png")
    assert {"Coordinates, rad", "Phase plane", "Energy, J", "A", "B", "−1 m"} <= set(written)
    assert any(text.startswith("Not trusted after") for text in written)


def test_an_hour_of_trail_leaves_the_floor_in_sight_and_takes_little_memory(tmp_path):
    times = np.arange(180_001) * 0.02
    x, y = 0.9 * np.sin(times), 0.4 * np.sin(times * math.sqrt(2))
    trace = {"time_s": times, "x": x, "y": y, "goals": np.zeros(len(times))}
    run = replace(read_mcap(write(crossing())), trace=trace)
    tracemalloc.start()
    write_picture(run, tmp_path / "run.png")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    view = View(imread(tmp_path / "run.png") * 255)
    floor = view.pixels[view.floor]
    assert (floor[..., 2] > 0).mean() > 0.5
    assert (floor[..., 1] > 70).mean() > 0.85
    assert peak < 40e6


@pytest.mark.parametrize(("encode", "name"), [(write_gif, "run.gif"), (write_mp4, "run.mp4")])
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_an_os_error(encode, name):
    Path(name).symlink_to("/dev/full")
    with pytest.raises(OSError, match=r"^ffmpeg failed: No space left on device$"):
        encode(read_mcap(write(crossing(seconds=0.2))), Path(name))


@pytest.mark.parametrize("name", ["run.gif", "run.mp4"])
def test_a_video_tells_its_progress_and_leaves_no_file_when_stopped(tmp_path, name):
    shares = []

    def stop_halfway(share):
        shares.append(share)
        if share >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        save(read_mcap(write(crossing(seconds=0.4))), tmp_path / name, stop_halfway)
    assert shares == pytest.approx(shares[0] * np.arange(1, len(shares) + 1))
    assert shares[-1] < 0.6
    assert [path.name for path in tmp_path.iterdir()] == ["toy.mcap"]
