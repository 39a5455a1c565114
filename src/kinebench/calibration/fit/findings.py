"""What a fit found: as figures, and as rows for a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from kinebench.calibration.experiment import SignalGroup
from kinebench.calibration.fit.estimates import FittedValue
from kinebench.calibration.fit.residuals import Residuals, root_mean_squares
from kinebench.core.rig import Spec


@dataclass(frozen=True, repr=False)
class FitFindings:
    """`summary` is what `kinebench fit --json` prints, and `spec` is ready for `kinebench.run`."""

    spec: Spec
    logs: Sequence[Path]
    checks: Sequence[Path]
    estimates: Sequence[FittedValue]
    residuals: Sequence[Residuals]
    window: float
    remarks: Sequence[str]
    failure: str | None

    @property
    def title(self) -> str:
        names = ", ".join(each.name for each in self.logs)
        return f"{self.spec.name} {'did not fit' if self.failure else 'fitted to'} {names}"

    @property
    def verdict(self) -> str:
        if self.failure:
            return self.failure
        poor = [each.unknown.key for each in self.estimates if each.poorly_determined]
        return f"Poorly determined: {', '.join(poor)}." if poor else "Each value is pinned down."

    @cached_property
    def summary(self) -> dict[str, Any]:
        values = {
            each.unknown.key: {
                "value": each.value,
                "low": each.low,
                "high": each.high,
                "poorly_determined": each.poorly_determined or bool(self.failure),
                "advice": each.advice,
                "before": each.unknown.guess,
            }
            for each in self.estimates
        }
        summary: dict[str, Any] = {"converged": not self.failure, "values": values}
        for prefix, is_check in (("", False), ("check_", True)):
            if errors := self.errors(is_check):
                lead, (before, after) = next(iter(errors.items()))
                summary |= {
                    f"{prefix}rms": after,
                    f"{prefix}rms_before": before,
                    f"{prefix}rms_unit": lead.unit,
                    f"{prefix}rms_by_measure": {x.name: pair[1] for x, pair in errors.items()},
                }
        summary |= {"window_s": self.window, "verdict": self.verdict, "remarks": list(self.remarks)}
        return summary | ({"error": self.failure} if self.failure else {})

    def errors(self, is_check: bool) -> dict[SignalGroup, tuple[float, float]]:
        """The root mean square, before and after."""
        chosen = [each for each in self.residuals if each.is_check == is_check]
        before, after = root_mean_squares(chosen, is_before=True), root_mean_squares(chosen)
        return {measure: (before[measure], after[measure]) for measure in after}

    def rows(self) -> list[tuple[str, str]]:
        rows = []
        for each in self.estimates:
            guess = each.unknown.show(each.unknown.guess)
            text = f"{each.shown()}  (95 %: {each.interval()}; was {guess})"
            rows.append((each.unknown.key, f"ended at {each.shown()}" if self.failure else text))
            if each.advice and not self.failure:
                rows.append(("", f"Poorly determined. {each.advice}"))
        for label, is_check in (("Error in", False), ("Check:", True)):
            for measure, pair in self.errors(is_check).items():
                before, after = (measure.show(each) for each in pair)
                rows.append((f"{label} {measure.name}", f"{after} RMS  (was {before})"))
        if any(each.experiment.has_set_windows for each in self.residuals):
            rows.append(("Windows", f"{self.window:.3g} s, each from a fitted start"))
        return rows

    def __repr__(self) -> str:
        rows = (f"  {label}: {text}" if label else f"    {text}" for label, text in self.rows())
        return "\n".join([self.title, *rows, self.verdict, *self.remarks])
