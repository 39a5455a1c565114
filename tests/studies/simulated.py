"""Studies of made-up trials, whose truth is known. A rig of their own plays them."""

import csv
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import kinebench
from kinebench.core.rig import Rig, Tunable, rig_named
from kinebench.rigs import RIGS, RigEntry

FAILED = object()


@dataclass(frozen=True)
class Tables:
    by_name: dict = field(repr=False)
    controller: str = "A"
    name: str = "entry"
    rig: str = "tables"
    warnings: tuple = ()


class TableRig(Rig):
    """A trial's results are a row of its controller's table. They are judged as soccer's are."""

    noun, constants_table, subject, is_noisy = "a table", "params", "controller", True
    measures = rig_named("soccer").measures

    def load(self, source, options, files):
        named = [each.table["controller"] for each in options if "controller" in each.table]
        return replace(source, controller=named[-1]) if named else source

    def play(self, spec, seed, files):
        row = {name: values[seed] for name, values in spec.by_name[spec.controller].items()}
        numbers = {name: x if x in (None, FAILED) else float(x) for name, x in row.items()}
        trace = {name.partition("_")[2]: x for name, x in numbers.items()}
        return SimpleNamespace(summary={"simulated_s": 30} | numbers, trace=trace, failure=None)

    def statistics(self, outcome, wanted):
        def of(column):
            names = (x.partition("_") for x in outcome.summary if x.endswith(f"_{column}"))
            return {kind: outcome.summary[f"{kind}_{column}"] for kind, _, _ in names}

        return {column: SimpleNamespace(**of(column)) for _, column in wanted}

    def trial_notes(self, outcome):
        return {"error": "It failed."} if FAILED in outcome.summary.values() else {}

    def subject_name(self, spec):
        return spec.controller

    def needs_this_process(self, spec):
        return True

    def documents(self, spec):
        return []

    def setting_names(self, spec):
        return []

    def has_constant(self, spec, name, files):
        return True

    def tunable(self, spec, key, files):
        return Tunable()


RIG = TableRig()


def study_of(score, *tables, **options):
    """Each table gives a list of values for each result. FAILED fails that trial."""
    by_name = dict(zip("ABCDEFGH", tables, strict=False))
    [count] = {len(values) for table in tables for values in table.values()}
    with patch.dict(RIGS, tables=RigEntry(f"{__name__}:RIG", "tables")):
        return kinebench.compare(
            Tables(by_name), controller=[*by_name], trials=count, score=score, jobs=1, **options
        )


def compared(*goals):
    return study_of("goals", *({"goals": each} for each in goals))


def lines_of(found):
    """A study's table, as the csv module reads it."""
    found.save("table.csv")
    with Path("table.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
