"""Trials that a worker plays in a row come out as they do alone."""

import json
from pathlib import Path

from kinebench.core.files.inputs import Files
from kinebench.core.files.snapshot import Snapshot
from kinebench.studies.execution.batches import play_batch
from kinebench.studies.trial_results import TrialResults
from kinebench.studies.trials import Setup, Trials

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
    messy, orbit = Trials(Setup("entry", "messy.py", 0.5)), Trials(Setup("entry", seconds=25))
    plays = [messy.play(0), orbit.play(0), *map(messy.play, range(1, 5))]
    snapshot, keep = Snapshot(Files()), TrialResults("soccer", ("final_x_m", "mean_m1"))
    alone = [play_batch(snapshot, keep, [play]).results[0] for play in plays]
    capsys.readouterr()
    assert play_batch(snapshot, keep, plays).results == alone
    assert ["error" in json.loads(each)[0] for each in alone] == [0, 0, 1, 0, 1, 0]
    assert capsys.readouterr().err == "hello\n" * 6  # the one that ended its worker played twice
