"""What a fit needs to know of a rig."""

import dataclasses
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from kinebench.calibration.experiment import Experiment
from kinebench.calibration.logs import Column, Log
from kinebench.calibration.unknowns import Unknown
from kinebench.core.config.document import Key
from kinebench.core.errors import InputError
from kinebench.core.rig import Spec, rig_for

STARTS_ARE_FITTED = "Start states are always fitted, for each part of a log. Leave it out."


@dataclasses.dataclass(frozen=True)
class FitTarget(ABC):
    spec: Spec
    nudge: ClassVar[float]  # a share of a value that is small, yet well above the solver's error

    @abstractmethod
    def unknowns(self) -> dict[str, Unknown]:
        """Every value that can be freed, by key."""

    def differences(self) -> list[Unknown]:
        """How n motors depart from their mean strength: n − 1 shares, along orthonormal axes."""
        return []

    @abstractmethod
    def why_fixed(self, key: str) -> str:
        """Why a key is not among the unknowns. It is empty for a word that is no key at all."""

    @abstractmethod
    def columns(self, free: Sequence[Unknown] = ()) -> dict[str, Column]:
        """The columns that can bear on these values, or else all that a log may have."""

    @abstractmethod
    def with_values(self, values: Mapping[Key, float]) -> Spec: ...

    @abstractmethod
    def from_log(self, log: Log, free: Sequence[Unknown], remarks: list[str]) -> list[Experiment]:
        """The experiments in a log. What is left out is added to `remarks`."""

    def as_lifted(self, log: Log) -> Log:
        raise InputError(f"{log.name} is named as lifted, but only a robot has wheels to lift.")

    def from_form(self, path: Path) -> Sequence[Experiment]:
        """An experiment for each kind of entry."""
        raise InputError(f"{path} is no log. A form of times and distances is for soccer only.")

    @abstractmethod
    def windows(self, experiments: Sequence[Experiment], longest: float | None) -> list[float]:
        """The windows' lengths, rising. A wrong guess is still near the truth within the first."""

    @abstractmethod
    def remedy(self, unknown: Unknown, experiments: Sequence[Experiment]) -> str:
        """The measurement that would pin this value down."""


def fit_target_for(spec: Spec) -> FitTarget:
    target: FitTarget = pkgutil.resolve_name(rig_for(spec).fit_target)(spec)
    return target
