"""A live run's reports, which the page gets at a pace that a test cannot choose."""

import pytest

import kinebench
from kinebench.core.live import Orders
from kinebench.mechanics.live import LiveMotion
from tests.mechanics.systems import DROP, written

pytestmark = pytest.mark.usefixtures("folder")
BALL = {"constraints": ["y >= 0"], "y": (1, 0)}


@pytest.mark.parametrize("stride", [0.01, 0.7])
def test_a_live_run_tells_each_event_once_and_when_it_has_come(stride):
    mechanism, reports = kinebench.load(written(DROP, 2, restitution=0.5, **BALL)), []
    live = LiveMotion(mechanism, 2, reports.append)
    while not reports[-1].is_last:
        live.order(Orders(live.time + stride))
    assert all(event.time_s <= each.end for each in reports for event in each.events)
    told = [(event.time_s, event.kind) for each in reports for event in each.events]
    assert told == [(x["time_s"], x["kind"]) for x in kinebench.run(mechanism).summary["events"]]
