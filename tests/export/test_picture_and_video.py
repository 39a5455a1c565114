"""Pictures and videos of a made-up rig and of mechanisms, decoded and compared with the trace."""

import math
import re
import subprocess
import tracemalloc
from dataclasses import replace
from pathlib import Path

import imageio_ffmpeg
import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread

import kinebench
from kinebench.core.recording import UNTRUSTED, Event, Recording
from kinebench.core.scene import Chart, Node, Scene, Series, Shape, Signal, Trail
from kinebench.export import save, video
from kinebench.export.canvas import Canvas, Font
from kinebench.export.captions import clock
from kinebench.export.picture import write_picture
from kinebench.export.playback import Playback
from kinebench.export.video import write_gif, write_mp4
from kinebench.mechanics.outcome import run_mechanism

pytestmark = pytest.mark.filterwarnings("error")

FLOOR, BALL, TRAIL = "#008000", "#ff8000", "#0000ff"
VIDEOS = pytest.mark.parametrize(
    ("write", "name", "rate"), [(write_gif, "run.gif", 20), (write_mp4, "run.mp4", 25)]
)


def recording(times, xs, ys, *, events=(), half=1.0):
    """A ball on a floor that is 2 × `half` long and half as wide."""
    corners = ((-half, -half / 2), (half, -half / 2), (half, half / 2), (-half, half / 2))
    scene = Scene(
        bounds=(*corners[0], *corners[2]),
        backdrop=Node((Shape("polygon", corners, fill=FLOOR),)),
        trails=(Trail("Ball", "x", "y", TRAIL, jumps_at=("goal",)),),
        actors=Node((Shape("circle", ((0, 0),), 0.05, BALL),), x=Signal("x"), y=Signal("y")),
        counters=(Series("Goals", "goals"),),
    )
    trace = {"time_s": times, "x": xs, "y": ys, "goals": np.zeros(len(times))}
    trace = {name: np.asarray(values, float) for name, values in trace.items()}
    return Recording("toy", "A toy", "", 0, {}, scene, trace, list(events), {}, [])


def crossing(seconds=1.0):
    return recording([0, seconds], [-0.8, 0.8], [-0.3, 0.3])


def teleporting():
    times, xs, ys = [0, 1, 2, 3], [-0.8, -0.4, 0.4, 0.8], [0, 0, 0, 0]
    return recording(times, xs, ys, events=[Event(2.0, "goal")])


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


def picture(run, folder):
    write_picture(run, folder / "run.png")
    return View(imread(folder / "run.png") * 255)


def decode(path):
    """The frames, and what ffmpeg says of the file."""
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", f"file:{path}"]
    command += ["-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    done = subprocess.run(command, capture_output=True, check=True)
    about = done.stderr.decode(errors="replace")
    width, height = map(int, re.search(r", (\d+)x(\d+)", about).groups())
    return np.frombuffer(done.stdout, np.uint8).reshape(-1, height, width, 3), about


@pytest.fixture
def written(monkeypatch):
    """Every text that is drawn."""
    texts, write = [], Canvas.write

    def spy(canvas, x, y, text, *args, **kwargs):
        texts.append(text)
        return write(canvas, x, y, text, *args, **kwargs)

    monkeypatch.setattr(Canvas, "write", spy)
    return texts


def test_an_angle_goes_the_short_way_round():
    playback = Playback(recording([0, 1], [170, -170], [0, 0]))
    assert playback.value(Signal("x"), 0.25, is_angle=True) == pytest.approx(175)
    assert playback.value(Signal("x", gain=2), 0.25) == pytest.approx(170)


def test_a_jump_is_not_interpolated():
    playback = Playback(teleporting())
    values = [playback.value(Signal("x"), time) for time in (0.5, 1.9, 2, 2.5)]
    assert values == pytest.approx([-0.6, -0.4, 0.4, 0.6])


def test_a_value_holds_until_the_row_that_has_none():
    playback = Playback(recording([0, 1, 2], [5, math.nan, 7], [0, 0, 0]))
    values = [playback.value(Signal("x"), time) for time in (0, 0.5, 1, 1.5, 2)]
    assert values == pytest.approx([5, 5, math.nan, math.nan, 7], nan_ok=True)


def test_the_clock_suits_the_length_of_the_run():
    assert [clock(65.25, longest, 2) for longest in (90, 600, 3600)] == [
        "65.25 s",
        "1:05",
        "0:01:05",
    ]


def test_a_picture_shows_both_poses_and_a_fading_broken_trail(tmp_path, written):
    run = replace(teleporting(), results=[("Goals", "17")], summary={"error": "No ball\n  code"})
    view = picture(run, tmp_path)
    assert view.ball() == pytest.approx((0.8, 0), abs=0.002)
    assert 50 < view.at(-0.8, 0.03)[0] < 150  # a ghost of the ball's red
    assert 0 < view.at(-0.7, 0)[2] < view.at(0.7, 0)[2]
    assert view.at(0, 0) == (0, 128, 0)
    assert {"A toy", "Goals", "17", "20 cm", "The run stopped early. No ball"} <= set(written)


def test_a_picture_of_one_row_is_the_same_under_any_matplotlibrc(tmp_path):
    run = recording([0], [0.3], [-0.2])
    plain = picture(run, tmp_path)
    assert plain.ball() == pytest.approx((0.3, -0.2), abs=0.002)
    odd = {"text.usetex": True, "font.family": "serif", "font.size": 30, "image.origin": "lower"}
    odd |= {"path.sketch": (5, 50, 2), "lines.antialiased": False, "savefig.bbox": "tight"}
    with matplotlib.rc_context(odd):
        before = dict(matplotlib.rcParams.copy())
        assert np.array_equal(picture(run, tmp_path).pixels, plain.pixels)
        assert dict(matplotlib.rcParams.copy()) == before


def test_an_hour_of_trail_leaves_the_floor_in_sight_and_takes_little_memory(tmp_path):
    times = np.arange(180_001) * 0.02
    run = recording(times, 0.9 * np.sin(times), 0.4 * np.sin(times * math.sqrt(2)))
    tracemalloc.start()
    write_picture(run, tmp_path / "run.png")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    view = View(imread(tmp_path / "run.png") * 255)
    floor = view.pixels[view.floor]
    assert (floor[..., 2] > 0).mean() > 0.5
    assert (floor[..., 1] > 70).mean() > 0.85
    assert peak < 40e6


def test_a_small_run_in_a_large_scene_is_shown_close_up(tmp_path, written):
    view = picture(recording([0, 1], [3, 3.5], [1, 1], half=10), tmp_path)
    assert view.mask(BALL).any(axis=0).sum() > 50
    assert "Close-up" in written


def test_a_speck_in_a_large_scene_is_ringed(tmp_path):
    view = picture(recording([0, 1], [-9, 9], [0, 0], half=10), tmp_path)
    assert view.mask(TRAIL)[view.floor].any(axis=1).sum() > 50


def test_text_is_plain_whatever_is_in_it():
    font = Font(10, "#000000")
    assert font.width_of(r"$\alpha$") > 4 * font.width_of("α")
    assert font.width_of("$\\nonsense_{$ Мяч 足球 \ud800\0\n") > 0
    assert font.width_of("") == font.width_of(" ") == 0
    assert 50 < font.width_of(font.shortened("long " * 1000, 100)) <= 100


@VIDEOS
def test_a_video_plays_in_real_time(tmp_path, write, name, rate, written):
    write(crossing(), tmp_path / name)
    frames, about = decode(tmp_path / name)
    assert len(frames) == rate + 1
    assert f"Duration: 00:00:{1 + 1 / rate:05.2f}" in about
    for number in (0, 7, rate):
        share = 2 * number / rate - 1
        assert View(frames[number]).ball() == pytest.approx((0.8 * share, 0.3 * share), abs=0.01)
    assert {"Goals", "0", "0.0 s", "1.0 s"} <= set(written)
    assert not any(text.startswith("×") for text in written)


def test_a_video_hides_a_node_with_no_value_and_forgets_an_old_trail(tmp_path):
    write_gif(recording([0, 0.5, 0.6, 3], [-0.8, 0.8, math.nan, math.nan], [0] * 4), tmp_path / "a")
    early, late = map(View, decode(tmp_path / "a")[0][[10, -1]])
    assert early.mask(BALL).any()
    assert early.at(0.6, 0)[2] > 100
    assert not late.mask(BALL).any()
    assert late.at(0.6, 0)[2] < 10


def test_a_long_run_is_sped_up_and_says_so(tmp_path, monkeypatch, written):
    monkeypatch.setattr(video, "_GIF", replace(video._GIF, longest_s=1))
    write_gif(crossing(seconds=4), tmp_path / "run.gif")
    frames, _ = decode(tmp_path / "run.gif")
    assert len(frames) == 21
    assert View(frames[10]).ball() == pytest.approx((0, 0), abs=0.01)
    assert "×4" in written


def test_an_mp4_of_one_row_plays_everywhere_under_any_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = Path("-мой прогон %d.mp4")
    write_mp4(recording([0], [0], [0]), path)
    frames, about = decode(path)
    assert len(frames) == 1
    assert "h264" in about
    assert "yuv420p" in about
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


@VIDEOS
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_an_os_error(tmp_path, write, name, rate):
    (tmp_path / name).symlink_to("/dev/full")
    with pytest.raises(OSError, match=r"^ffmpeg failed: No space left on device$"):
        write(crossing(seconds=0.2), tmp_path / name)


@pytest.mark.parametrize("name", ["run.gif", "run.mp4"])
def test_a_video_tells_its_progress_and_leaves_no_file_when_stopped(tmp_path, name):
    shares = []

    def stop_halfway(share):
        shares.append(share)
        if share >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        save(crossing(seconds=0.4), tmp_path / name, stop_halfway)
    assert shares == pytest.approx(shares[0] * np.arange(1, len(shares) + 1))
    assert shares[-1] < 0.6
    assert not list(tmp_path.iterdir())


def plotted(run, *, against="time_s"):
    chart = Chart("Place", "m", (Series("Across", "x", "#ff00ff", against),))
    return replace(run, scene=replace(run.scene, charts=(chart,), is_plotted_whole=True))


def mechanism(target):
    return run_mechanism(kinebench.load(target)).recording


def test_pictures_and_videos_follow_the_frames_and_not_the_trace(tmp_path):
    run = replace(recording([0, 1], [0, 0], [0, 0]), frames=crossing().trace)
    assert picture(run, tmp_path).ball() == pytest.approx((0.8, 0.3), abs=0.002)
    write_gif(run, tmp_path / "run.gif")
    assert View(decode(tmp_path / "run.gif")[0][0]).ball() == pytest.approx((-0.8, -0.3), abs=0.01)


def test_only_a_scene_that_is_plotted_whole_has_its_charts_in_the_picture(tmp_path, written):
    run = plotted(crossing())
    picture(replace(run, scene=replace(run.scene, is_plotted_whole=False)), tmp_path)
    assert "Place, m" not in written
    picture(run, tmp_path)
    assert {"Place, m", "Across", "Time, s", "−0.5"} <= set(written)


def test_a_time_plot_marks_where_trust_ends_and_a_phase_plot_does_not(tmp_path, written):
    run = replace(crossing(seconds=4), events=[Event(1.0, UNTRUSTED)])
    assert not picture(plotted(run, against="y"), tmp_path).mask("#c62828").any()
    view = picture(plotted(run), tmp_path)
    curve = np.flatnonzero(view.mask("#ff00ff").any(axis=0))
    mark = view.mask("#c62828").sum(axis=0).argmax()
    assert (mark - curve[0]) / (curve[-1] - curve[0]) == pytest.approx(0.25, abs=0.005)
    assert "Not trusted after 1 s" in written


@pytest.mark.parametrize("xs", [[0], [3, 3], [math.nan] * 2, [-1e308, math.inf], [0, 1e-320]])
def test_a_chart_is_drawn_whatever_its_values(tmp_path, written, xs):
    run = plotted(recording(range(len(xs)), [0] * len(xs), [0] * len(xs)))
    chart = Chart("Odd", "", (Series("z", "z"), Series("Absent", "w")))
    scene, trace = replace(run.scene, charts=(chart,)), run.trace | {"z": np.array(xs, float)}
    write_picture(replace(run, scene=scene, trace=trace), tmp_path / "run.png")
    assert {"Odd", "z", "Time, s"} <= set(written)


def test_a_plotted_run_too_quick_to_watch_is_slowed_down(tmp_path, written):
    write_gif(plotted(crossing(seconds=2e-8)), tmp_path / "run.gif")
    frames, _ = decode(tmp_path / "run.gif")
    assert len(frames) == 41
    assert View(frames[20]).ball() == pytest.approx((0, 0), abs=0.01)
    assert "×1e-08" in written


def test_the_double_pendulums_picture_has_its_plots(tmp_path, written):
    write_picture(mechanism("double-pendulum"), tmp_path / "run.png")
    assert {"Coordinates, rad", "Phase plane", "Energy, J", "A", "B", "−1 m"} <= set(written)
    assert any(text.startswith("Not trusted after") for text in written)


def test_a_blow_up_is_framed_on_what_led_to_it(tmp_path):
    file = tmp_path / "runaway.toml"
    file.write_text(
        'format = 1\nrig = "mechanics"\nlagrangian = "x\'^2/2 + x^4"\ncoordinates.x.start = 1\n'
    )
    run = mechanism(file)
    assert "error" in run.summary
    assert run.scene.bounds[2] < 100
    write_picture(run, tmp_path / "run.png")
    write_gif(run, tmp_path / "run.gif")


def test_a_bead_is_drawn_on_its_hoop():
    hoop = mechanism("bead-on-hoop").scene.backdrop.shapes[-1]
    assert np.hypot(*np.transpose(hoop.points)) == pytest.approx(0.5)
    assert np.ptp(hoop.points, axis=0) == pytest.approx([1, 1])
