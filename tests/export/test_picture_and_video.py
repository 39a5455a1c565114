"""Pictures and videos of a made-up rig and of mechanisms, decoded and compared with the trace."""

import math
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from pytest import approx

import kinebench
from tests.export.toy import (
    BALL,
    TRAIL,
    View,
    crossing,
    decode,
    export,
    frames_of,
    picture,
    plotted,
    teleporting,
    toy,
)
from tests.support import McapFile

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("folder")]


def test_an_angle_goes_the_short_way_round_and_a_place_takes_its_gain():
    """The ball is on an arm of 0.4 m. A GIF has a frame every 0.05 s."""
    run = toy([0, 0.2], [170, -170], [0.1, -0.1])
    ball = run.scene["actors"]["shapes"][0] | {"points": [(0.4, 0)]}
    arm = {"shapes": [ball], "angle": {"column": "x"}, "x": {"column": "y", "gain": 2}}
    run.scene |= {"actors": arm, "trails": []}
    angle = math.radians(175)
    expected = (0.1 + 0.4 * math.cos(angle), 0.4 * math.sin(angle))
    assert View(frames_of(run)[1]).ball() == approx(expected, abs=0.005)


def test_a_jump_is_not_interpolated():
    run = toy([0, 0.1, 0.3, 0.4], [-0.8, -0.4, 0.4, 0.8], [0] * 4, events=[(0.3, "goal")])
    places = [View(frame).ball()[0] for frame in frames_of(run)[[1, 5, 6, 7]]]
    assert places == approx([-0.6, -0.4, 0.4, 0.6], abs=0.005)


def test_a_value_holds_until_the_row_that_has_none():
    views = map(View, frames_of(toy([0, 0.1, 0.2], [0.5, math.nan, 0.7], [0, 0, 0])))
    places = [view.ball()[0] if view.mask(BALL).any() else None for view in views]
    assert places == approx([0.5, 0.5, None, None, 0.7], abs=0.005)


def test_a_picture_shows_both_poses_and_a_fading_broken_trail():
    view = picture(teleporting())
    assert view.ball() == approx((0.8, 0), abs=0.002)
    assert 50 < view.at(-0.8, 0.03)[0] < 150  # a ghost of the ball's red
    assert 0 < view.at(-0.7, 0)[2] < view.at(0.7, 0)[2]
    assert view.at(0, 0) == (0, 128, 0)


def test_a_picture_of_one_row_is_the_same_under_any_matplotlibrc():
    run = toy([0], [0.3], [-0.2])
    plain = picture(run)
    assert plain.ball() == approx((0.3, -0.2), abs=0.002)
    odd = {"text.usetex": True, "font.family": "serif", "font.size": 30, "image.origin": "lower"}
    odd |= {"path.sketch": (5, 50, 2), "lines.antialiased": False, "savefig.bbox": "tight"}
    with matplotlib.rc_context(odd):
        before = dict(matplotlib.rcParams.copy())
        assert np.array_equal(picture(run).pixels, plain.pixels)
        assert dict(matplotlib.rcParams.copy()) == before


def test_a_speck_in_a_large_scene_is_ringed():
    view = picture(toy([0, 1], [-9, 9], [0, 0], half=10))
    assert view.mask(TRAIL)[view.floor].any(axis=1).sum() > 50


def test_a_small_run_in_a_large_scene_is_shown_close_up():
    view = picture(toy([0, 1], [3, 3.5], [1, 1], half=10))
    assert view.mask(BALL).any(axis=0).sum() > 50


@pytest.mark.parametrize(("name", "rate"), [("run.gif", 20), ("run.mp4", 25)])
def test_a_video_plays_in_real_time(name, rate):
    frames, about = decode(export(crossing(), name))
    assert len(frames) == rate + 1
    assert f"Duration: 00:00:{1 + 1 / rate:05.2f}" in about
    for number in (0, 7, rate):
        share = 2 * number / rate - 1
        assert View(frames[number]).ball() == approx((0.8 * share, 0.3 * share), abs=0.01)


def test_a_video_hides_a_node_with_no_value_and_forgets_an_old_trail():
    frames = frames_of(toy([0, 0.5, 0.6, 3], [-0.8, 0.8, math.nan, math.nan], [0] * 4))
    early, late = map(View, frames[[10, -1]])
    assert early.mask(BALL).any()
    assert early.at(0.6, 0)[2] > 100
    assert not late.mask(BALL).any()
    assert late.at(0.6, 0)[2] < 10


def test_an_mp4_of_one_row_plays_everywhere_under_any_name():
    path = export(toy([0], [0], [0]), "-мой прогон %d.mp4")
    frames, about = decode(path)
    assert len(frames) == 1
    assert "h264" in about
    assert "yuv420p" in about
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_pictures_and_videos_follow_the_frames_and_not_the_trace():
    run = toy([0, 1], [0, 0], [0, 0])
    run.frames = crossing().trace
    assert picture(run).ball() == approx((0.8, 0.3), abs=0.002)
    assert View(frames_of(run)[0]).ball() == approx((-0.8, -0.3), abs=0.01)


def test_a_time_plot_marks_where_trust_ends_and_a_phase_plot_does_not():
    run = crossing(seconds=4)
    run.events = [(1.0, "untrusted")]
    assert not picture(plotted(run, against="y")).mask("#c62828").any()
    view = picture(plotted(run))
    curve = np.flatnonzero(view.mask("#ff00ff").any(axis=0))
    mark = view.mask("#c62828").sum(axis=0).argmax()
    assert (mark - curve[0]) / (curve[-1] - curve[0]) == approx(0.25, abs=0.005)


def test_a_blow_up_is_framed_on_what_led_to_it():
    Path("runaway.toml").write_text('lagrangian = "x_dot^2/2 + x^4"\ncoordinates.x.start = 1')
    with pytest.raises(kinebench.RunError) as caught:
        kinebench.run("runaway.toml")
    for name in ("run.mcap", "run.png", "run.gif"):
        caught.value.result.save(name)
    assert McapFile("run.mcap").scene["bounds"][2] < 100


def test_a_bead_is_drawn_on_its_hoop():
    kinebench.run("bead-on-hoop").save("run.mcap")
    hoop = McapFile("run.mcap").scene["backdrop"]["shapes"][-1]["points"]
    assert np.hypot(*np.transpose(hoop)) == approx(0.5)
    assert np.ptp(hoop, axis=0) == approx([1, 1])
