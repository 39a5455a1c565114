"""Where a study's plots put their marks. A PNG does not tell, so these read Matplotlib's figure."""

import math

import pytest

import kinebench
from kinebench.studies import plots


@pytest.mark.parametrize(("vx", "marks"), [("2 m/s", [0, 0]), ("-2 m/s", [0, 2]), (0, [2, 0])])
def test_the_map_tells_an_own_goal_from_none(vx, marks):
    shot = {"ball.x": 0, "ball.y": 0, "ball.vx": vx, "robot.y": "45 cm"}
    found = kinebench.compare(controller=lambda *_: [0, 0, 0], set=shot, trials=2, seconds=1)
    lines = {
        x.get_label(): len(x.get_xdata()) for x in plots.field_map(found.samples).axes[0].lines
    }
    assert [lines["No goal"], lines["Own goal"]] == marks


def test_an_open_end_is_drawn_as_an_arrow_beyond_every_number():
    study = {"controller": ["orbit", "chase"], "trials": 12, "seconds": 20}
    found = kinebench.compare("entry", score="goals/own_goals", **study)
    intervals = [each.interval("score") for each in found.ranked]
    open_rows = [i for i, each in enumerate(intervals) if each.high == math.inf]
    marks = plots.results_plot(found).axes[0].texts
    assert open_rows and [(x.get_text(), x.xy[1]) for x in marks] == [("∞", i) for i in open_rows]
    assert marks[0].xy[0] > max(x.high for x in intervals if x.high < math.inf)
