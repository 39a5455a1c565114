"""Trials that a worker plays in a row come out as they do alone."""

from operator import attrgetter
from pathlib import Path

import numpy as np

import kinebench
from kinebench.core.files.inputs import Files
from kinebench.core.rig import rig_named

# Each trial leaves a mess for the next. Seed 1 raises, and 3 ends its worker.
MESSY = """import os, random, sys
MOOD = random.random()
GO = float(open("go" + ".txt").read())
os.chdir("..")
print("hello")
sys.stdout.close()
def control(s, memory, api):
    if s.time > 0.1:
        assert MOOD != random.Random(1).random()
        if MOOD == random.Random(3).random():
            os._exit(1)
    return [GO, 0, -MOOD]
"""


def test_a_batch_gives_what_its_trials_give_alone(folder, capsys):
    Path("messy.py").write_text(MESSY)
    Path("go.txt").write_text("0.5")
    messy = kinebench.load(set={"controller": "messy.py", "duration": "0.5 s"})
    orbit = kinebench.load(set={"duration": "25 s"})
    plays = [(messy, 0), (orbit, 0), *((messy, seed) for seed in range(1, 5))]
    rig, files = rig_named("soccer"), Files()
    alone = [rig.play(*play, files) for play in plays]
    capsys.readouterr()
    together = rig.play_all(plays, attrgetter("summary", "trace"), files)
    np.testing.assert_equal(together, [(each.summary, each.trace) for each in alone])
    assert ["error" in each.summary for each in alone] == [0, 0, 1, 0, 1, 0]
    assert capsys.readouterr().err == "hello\n" * 6  # the one that ended its worker played twice
