"""Systems that the catalogue lacks, as a student would type them, against their closed forms."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.special import ellipk

import kinebench
from tests.support import McapFile

TOP = """
lagrangian = "I1/2*(θ'^2 + φ'^2*sin(θ)^2) + I3/2*(ψ' + φ'*cos(θ))^2 - M*g*l*cos(θ)"
duration = 2
output_step = "0.1 ms"
parameters = { I1 = "20 kg*cm^2", I3 = "10 kg cm^2", M = "300 g", g = "9.81 m/s^2", l = "4 cm" }
coordinates = { theta = { start = "30 deg" }, phi = {}, psi = { rate = "1500 rpm" } }
"""
BOWL = """
gravity = "g"
constraints = ["(R - a)*theta = a*phi"]
stop_when = "theta = 0"
parameters = { m = 1, R = "50 cm", a = "5 cm", g = 9.81, I = "1/2*m*a²" }
coordinates = { theta = { start = "60 deg" }, phi = {} }
[points.disc]
x = "(R-a)*sin(theta)"
y = "-(R-a)*cos(theta)"
mass = "m"
inertia = "I"
angle = "-phi"
"""
ATWOOD = """
gravity = "g"
stop_when = "x = 1"
parameters = { m1 = "300 g", m2 = "200 g", M = "100 g", R = "5 cm", l = 3, g = 9.81 }
coordinates.x.start = 0.5
points.left = { x = "-R", y = "-x", mass = "m1" }
points.right = { x = "R", y = "-(l - pi*R - x)", mass = "m2" }
points.pulley = { mass = "M", inertia = "M*R^2/2", angle = "x/R" }
"""


@pytest.fixture
def load(folder):
    def loaded(text):
        (folder / "system.toml").write_text(text, "utf-8")
        return kinebench.load("system.toml")

    return loaded


def test_a_top_let_go_nods_down_to_its_turning_point(load):
    """With u = cos θ, that is where (I₃ω₃)² (u₀ − u) = 2 I₁ M g l (1 − u²)."""
    spin, weight = (1e-3 * 50 * math.pi) ** 2, 2 * 2e-3 * 0.3 * 9.81 * 0.04
    lowest = np.roots([weight, -spin, spin * math.cos(math.pi / 6) - weight]).min()
    theta = kinebench.run(load(TOP)).trace["theta"]
    assert (theta.min(), theta.max()) == approx((math.pi / 6, math.acos(lowest)), abs=1e-8)


def test_a_tops_spin_does_not_flatten_its_nodding_in_the_plots(load, tmp_path):
    kinebench.run(load(TOP), set={"output_step": 0.01}).save(tmp_path / "top.mcap")
    charts = [
        x for x in McapFile(tmp_path / "top.mcap").scene["charts"] if x["title"] == "Coordinates"
    ]
    shown = [[x["column"] for x in each["series"]] for each in charts]
    assert shown == [["theta"], ["phi"], ["psi"]]


def test_a_disc_rolls_in_a_bowl_as_a_pendulum_half_as_long_again(load):
    quarter_period = ellipk(0.25) * math.sqrt(1.5 * 0.45 / 9.81)
    assert kinebench.run(load(BOWL)).summary["simulated_s"] == approx(quarter_period, abs=1e-9)


def test_a_heavy_pulley_slows_atwoods_machine_by_half_its_mass(load):
    acceleration = 9.81 * (0.3 - 0.2) / (0.3 + 0.2 + 0.1 / 2)
    assert kinebench.run(load(ATWOOD)).summary["simulated_s"] == approx(acceleration**-0.5)
