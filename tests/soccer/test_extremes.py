"""Whatever the reader lets through, the physics must survive."""

import re

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import kinebench
from tests.reference import allowed_values
from tests.support import drive

RANGE = re.compile(r"(-?[\d.e-]+(?: [^ ,]+)?) to (-?[\d.e+]+(?: [^ ,]+)?)")
LIMITS = [
    (key, limit)
    for key, allowed in allowed_values().items()
    if (ends := RANGE.fullmatch(allowed))
    for limit in ends.groups()
]


def chase(s, memory, api):
    angle = np.radians(s.ball_angle or 0)
    return api.mix(9 * np.cos(angle), 9 * np.sin(angle), -s.yaw)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(LIMITS), min_size=1, max_size=4), st.sampled_from(["dc", "servo"]))
def test_settings_at_their_limits_give_a_finite_run_inside_the_field(limits, kind):
    values = {**dict(limits), "robot.motor.kind": kind, "duration": "2 s"}
    try:
        spec = kinebench.load(set=values)
    except kinebench.InputError:
        assume(False)
    trace = drive(chase, 2, values).trace
    may_see_nothing = ("ball_angle_deg", "camera_", "range")
    assert all(np.isfinite(x).all() for k, x in trace.items() if not k.startswith(may_see_nothing))
    for prefix in ("", "ball_"):
        assert spec.field.room_at(trace[f"{prefix}x_m"][-1], trace[f"{prefix}y_m"][-1]) > 0
