"""How a soccer scenario is fitted."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from kinebench.calibration.experiment import Experiment
from kinebench.calibration.logs import Column, Log
from kinebench.calibration.soccer import columns
from kinebench.calibration.soccer.form import read_form
from kinebench.calibration.soccer.keys import (
    REMEDIES,
    motor_differences,
    scenario_unknowns,
    subject_of,
    with_settings,
)
from kinebench.calibration.soccer.segments import Segmenter
from kinebench.calibration.target import STARTS_ARE_FITTED, FitTarget
from kinebench.calibration.unknowns import Unknown
from kinebench.core.config.document import Key
from kinebench.core.config.settings import walk
from kinebench.soccer.spec.scenario import Scenario

WINDOW_S = 1.0


class SoccerTarget(FitTarget):
    nudge = 3e-3
    spec: Scenario

    def unknowns(self) -> dict[str, Unknown]:
        return scenario_unknowns(self.spec)

    def differences(self) -> list[Unknown]:
        return motor_differences(self.spec)

    def why_fixed(self, key: str) -> str:
        table, _, name = key.rpartition(".")
        if key in REMEDIES:
            return f"The scenario has no [{table}]. Add it."
        if table in ("robot", "ball") and name in ("x", "y", "heading", "vx", "vy"):
            return STARTS_ARE_FITTED
        if any(key == ".".join(path) for path, _ in walk(Scenario)):
            return f"Set it by hand. A fit takes: {', '.join(self.unknowns())}."
        return ""

    def columns(self, free: Sequence[Unknown] = ()) -> dict[str, Column]:
        if {subject_of(each.path) for each in free} == {"ball"}:
            return columns.ball_columns()
        return columns.scenario_columns(self.spec.robot)

    def with_values(self, values: Mapping[Key, float]) -> Scenario:
        return with_settings(self.spec, values)

    def as_lifted(self, log: Log) -> Log:
        return replace(log, columns=log.columns | {columns.LIFTED: np.ones(len(log.time))})

    def from_form(self, path: Path) -> Sequence[Experiment]:
        return read_form(path, self.spec)

    def windows(self, experiments: Sequence[Experiment], longest: float | None) -> list[float]:
        return [(longest or WINDOW_S) / 2, longest or WINDOW_S]

    def remedy(self, unknown: Unknown, experiments: Sequence[Experiment]) -> str:
        return REMEDIES[".".join(unknown.path)]

    def from_log(self, log: Log, free: Sequence[Unknown], remarks: list[str]) -> list[Experiment]:
        has_ball = any(each.header in log.columns for each in columns.BALL_CHANNELS)
        has_commands = any(name in log.columns for name in columns.command_names(self.spec.robot))
        subjects, segmenter = (
            {subject_of(each.path) for each in free},
            Segmenter(self.spec, log, remarks),
        )
        experiments: list[Experiment] = []
        if has_ball and "ball" in subjects:
            experiments += segmenter.ball_rolls()
        if "robot" in subjects and (has_commands or not has_ball):
            experiments += segmenter.robot_runs()
        if not experiments and "ball" in subjects and not has_ball:
            mend = "If x and y are the ball's, name those columns: x=ball_x and y=ball_y."
            remarks.append(f"{log.name} has no ball_x column. {mend}")
        elif not experiments:
            remarks.append(f"{log.name} shows no motion that the free values bear on.")
        return experiments
