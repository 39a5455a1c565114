"""Constants that change while a JavaScript program runs.

The page does that at a moment of its own. Here it falls between two known calls, which takes a
`RobotIO` made by hand.
"""

from pathlib import Path

import pytest

import kinebench
from kinebench.core.files.inputs import Files
from kinebench.core.jit.structs import allocate
from kinebench.core.worker.row_buffer import RowBuffer, TraceSink
from kinebench.soccer.play.trial import Trial
from kinebench.soccer.programs.javascript.program import Script
from kinebench.soccer.programs.javascript.source import read_script
from kinebench.soccer.world.rules import EVENT_KINDS


def in_this_process(text, **settings):
    Path("bot.js").write_text(text)
    scenario = kinebench.load(set={"controller": "bot.js", **settings})
    robot_io = Trial(
        scenario, 0, TraceSink(allocate(RowBuffer), scenario.rows, EVENT_KINDS)
    ).robot_io
    script = Script(read_script(scenario.controller, Files()), scenario)
    return script, script.start(robot_io, 0), robot_io


@pytest.mark.parametrize("form", ["{}", "function control(s, memory) {{ {} }}"])
def test_retuning_reaches_derived_constants_and_keeps_the_memory(folder, form):
    body = form.format("memory.n = (memory.n ?? 0) + 1; return [A, HALF + FIXED, memory.n / 10]")
    text = f"const A = 0.2, HALF = A / 2, FIXED = A\n{body}"
    script, act, robot_io = in_this_process(text, params={"FIXED": 0.5})
    act()
    script.retune({"A": -0.6})
    act()
    assert robot_io.commands.tolist() == pytest.approx([-0.6, 0.2, 0.2])
