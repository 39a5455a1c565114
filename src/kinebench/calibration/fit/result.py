"""A fit's result: as figures, as rows for a person, and as files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from kinebench.calibration.experiment import Measure
from kinebench.calibration.fit.estimates import Estimate
from kinebench.calibration.fit.residuals import Comparison, root_mean_squares
from kinebench.core.config.document import Document
from kinebench.core.errors import InputError
from kinebench.core.files.atomic import require_writable, write_bytes
from kinebench.core.files.inputs import Files
from kinebench.core.files.outputs import marked, require_replaceable
from kinebench.core.rig import Spec
from kinebench.targets import FileName

_FORMATS = (".toml", ".png", ".html")


@dataclass(frozen=True)
class Origin:
    """A target as the user named it, with their options."""

    target: Path | Spec
    options: Sequence[Document] = ()
    files: Files = field(default_factory=Files)

    def require_output(self, path: Path, logs: Sequence[Path], force: bool) -> None:
        require_writable(path, _FORMATS)
        documents = getattr(self.target, "documents", ())
        inputs = [*logs, *self.files.paths, *(Path(each.name) for each in documents if each.text)]
        require_replaceable(path, inputs, force=force)


@dataclass(frozen=True, repr=False)
class Fit:
    """`summary` is what `kinebench fit --json` prints, and `spec` is ready for `kinebench.run`."""

    spec: Spec
    origin: Origin
    logs: Sequence[Path]
    checks: Sequence[Path]
    estimates: Sequence[Estimate]
    comparisons: Sequence[Comparison]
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

    def errors(self, is_check: bool) -> dict[Measure, tuple[float, float]]:
        """The root mean square, before and after."""
        chosen = [each for each in self.comparisons if each.is_check == is_check]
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
        if any(each.experiment.has_set_windows for each in self.comparisons):
            rows.append(("Windows", f"{self.window:.3g} s, each from a fitted start"))
        return rows

    def text(self, path: Path) -> str:
        """The target's file with the fitted values, for saving at `path`."""
        from kinebench.target_writer import rewritten

        if self.failure:
            raise InputError(f"{path} was not written, as the fit did not converge.")
        values = {
            ".".join(x.unknown.path): (x.unknown.written(x.value), x.mark()) for x in self.estimates
        }
        heading = f"{self.title}. Each fitted value has its 95 % interval."
        origin = self.origin
        return rewritten(origin.target, origin.options, values, heading, path, origin.files)

    def png(self) -> bytes:
        from kinebench.calibration.fit.plots import picture_of

        return picture_of(self)

    def html(self) -> bytes:
        from kinebench.calibration.fit.plots import report_of

        return report_of(self)

    def save(self, path: FileName, *, force: bool = False) -> None:
        """Write a .toml, .png or .html file, as the name ends.

        Without `force`, it replaces no input of the fit and no file of the user's own.
        """
        path = Path(path)
        self.origin.require_output(path, [*self.logs, *self.checks], force)
        makers = {".toml": lambda: self.text(path).encode(), ".png": self.png, ".html": self.html}
        write_bytes(path, marked(path, makers[path.suffix.lower()]()))

    def __repr__(self) -> str:
        rows = (f"  {label}: {text}" if label else f"    {text}" for label, text in self.rows())
        return "\n".join([self.title, *rows, self.verdict, *self.remarks])
