"""What a study takes from a robot's trace."""

import math
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

import kinebench
from kinebench.core.rig import rig_named

NAN = math.nan


def results(program, names, seconds=1, **settings):
    Path("program.py").write_text(f"def control(s, memory, api):\n{program}\n", encoding="utf-8")
    options = {"controller": "program.py", "seconds": seconds, "set": settings}
    found = kinebench.compare(trials=1, score=f"highest {' + '.join(names)}", **options)
    means = [found.summary["rows"][0][name]["mean"] for name in names]
    return means, kinebench.run(trial=0, **options)


def of_rows(column, values, times=None, **others):
    times = np.arange(len(values)) if times is None else times
    columns = {"time_s": times, column: values, **others, "own_goals": np.zeros(len(times))}
    outcome = SimpleNamespace(trace={name: np.array(x, dtype=float) for name, x in columns.items()})
    return rig_named("soccer").statistics(outcome, [("mean", column)])[column]


@pytest.mark.parametrize("control_step", ["20 ms", "300 ms"])
def test_a_steady_command_is_its_own_least_and_mean(folder, control_step):
    names = ["min_m1", "max_m1", "mean_m1", "rms_m1", "mean_time_s"]
    found, run = results("  return [40, 40, 40]", names, control_step=control_step)
    assert found == approx([run.trace["m1"][-1]] * 4 + [0.5])
    assert found[0] > 0


def test_a_plotted_signal_counts_for_the_time_that_it_held(folder):
    """The last step is a quarter as long as the others."""
    program = (
        "  api.plot('late', 10 * (s.time > 0.7))\n"
        "  api.plot('yaw', 7 if s.time < 0.1 else None)\n"
        "  api.plot('slip_mps', 99)\n"
        "  return [0, 0, 0]"
    )
    names = ["mean_late", "final_yaw", "mean_slip_mps"]
    found, _ = results(program, names, seconds=0.9, control_step="400 ms")
    assert found == approx([10 / 9, 7, 0], abs=1e-6)


def test_a_heading_is_followed_past_180_degrees():
    found = of_rows("heading_deg", [170, 178, -174, -178, 174])
    assert (found.min, found.max, found.mean, found.final) == approx((170, 186, 179.5, 174))


def test_a_direction_that_goes_all_round_has_the_mean_of_its_arrows():
    found = of_rows("ball_angle_deg", [90] * 50 + [180, -90, 0] + [90] * 50)
    assert (found.min, found.max, found.mean) == approx((-180, 180, 90))


def test_a_gap_has_no_weight_and_a_lost_ball_no_final_bearing():
    found = of_rows("ball_angle_deg", [NAN, 10, 30, NAN, NAN])
    assert found == approx((None, 10, 30, 20, 500**0.5))
    assert of_rows("ball_angle_deg", [NAN, NAN]) == (None,) * 5


def test_a_robot_has_no_speed_while_it_is_off_the_field():
    found = of_rows("blue1_vx_mps", [1, 1, 0, 0, 1], blue1_x_m=[0, 1, NAN, NAN, 0])
    assert (found.min, found.mean) == (1, 1)
