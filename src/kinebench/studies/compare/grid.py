"""Playing every combination of programs and settings on the same trials."""

import dataclasses
import itertools
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from kinebench.core.config.values import checked_count
from kinebench.core.errors import InputError
from kinebench.core.files.snapshot import Snapshot
from kinebench.core.rig import rig_for
from kinebench.studies.choices import as_text, read_values
from kinebench.studies.compare.comparison import Combination, Comparison
from kinebench.studies.execution.executor import Execution, Executor
from kinebench.studies.samples import Sample
from kinebench.studies.statistics.score import Score
from kinebench.studies.trial_results import TrialResults
from kinebench.studies.trials import TRIALS_FOR_A_SEED, Setup, Trials, mapping

USUAL_TRIALS = 100
MAX_TRIALS = TRIALS_FOR_A_SEED // 2  # those after them are for the search of `tune`
MAX_COMBINATIONS = 1000
MAX_PLAYS = 2_000_000


def compare(
    setup: Setup,
    controllers: Sequence[object],
    vary: object,
    trials: int | None,
    score: str | None,
    execution: Execution,
) -> Comparison:
    """If it is stopped part-way, it gives the trials that every combination has finished."""
    setup = dataclasses.replace(setup, files=(snapshot := Snapshot(setup.files)))
    asked = USUAL_TRIALS if trials is None else trials
    count = checked_count(setup.label("trials"), asked, 1, MAX_TRIALS)
    setups = [dataclasses.replace(setup, controller=each) for each in controllers] or [setup]
    choices = _choices(setup.label("vary"), vary, len(setups), count)
    spec = setups[0].load()
    rig = rig_for(spec)
    text, is_exact = rig.usual_score if score is None else score, not (rig.is_noisy or setup.draw)
    scorer = None if text is None else Score(setup.label("score"), text, rig, is_exact)
    combinations = _combinations(setups, choices, scorer)
    samples = [each.sample for each in combinations]
    count = 1 if is_exact else count

    extras = [*(scorer.names if scorer else ()), *rig.usual_results(spec)]
    specs = [each.trials.playable for each in samples]
    keep = TrialResults(spec.rig, tuple(dict.fromkeys(extras)))
    executor, stopped_by = Executor(specs, keep, count * len(samples), execution, snapshot), None
    try:
        with executor:
            play_in_step(executor, samples, count)
    except (KeyboardInterrupt, OSError) as error:
        if not samples[-1].count:
            raise
        stopped_by = error
    for sample in samples:
        sample.cut_to(samples[-1].count)
    return Comparison(combinations, scorer, snapshot, stopped_by)


def play_in_step(executor: Executor, samples: Sequence[Sample], count: int) -> None:
    """The samples take turns, so that wherever a study stops all have nearly the same trials."""
    plays = (each.trials.play(trial) for trial in range(count) for each in samples)
    results = executor.results(plays, count * len(samples))
    for sample, kept in zip(itertools.cycle(samples), results):
        sample.add(kept)


def varied_twice(label: str, key: str) -> InputError:
    return InputError(f"{key} is varied twice. Give all its values at once.", source=label, key=key)


def _choices(label: str, vary: object, programs: int, trials: int) -> dict[str, list[object]]:
    choices = {key: read_values(label, key, raw) for key, raw in mapping(label, vary).items()}
    count = programs * math.prod(map(len, choices.values()))
    if count > MAX_COMBINATIONS or count * trials > MAX_PLAYS:
        raise InputError(
            f"{count:,} combinations of {trials:,} trials are over the limit of "
            f"{MAX_COMBINATIONS:,} combinations and {MAX_PLAYS:,} trials in all. Ask for fewer."
        )
    return choices


def _combinations(
    setups: list[Setup], choices: dict[str, list[object]], score: Score | None
) -> list[Combination]:
    combinations = []
    for setup, program in zip(setups, _program_names(setups), strict=True):
        spec = setup.load()
        keys = [setup.full_key(spec, key) for key in choices]
        for n, key in enumerate(choices):
            if keys[n] in keys[:n]:
                raise varied_twice(setup.label("vary"), key)
        for chosen in itertools.product(*choices.values()):
            values = dict(zip(choices, chosen, strict=True))
            changes = dict(zip(keys, chosen, strict=True))
            own = Trials(setup.changed(changes, "vary") if changes else setup, keys)
            words = [program] if len(setups) > 1 or not values else []
            words += [f"{key}={as_text(value)}" for key, value in values.items()]
            combinations.append(Combination(program, values, Sample(" ".join(words), own, score)))
    return combinations


def _program_names(setups: list[Setup]) -> list[str]:
    """Files of one name are told apart by their folders, and the rest by a number."""
    short = [rig_for(spec).subject_name(spec) for spec in map(Setup.load, setups)]
    names, seen = [], Counter[str]()
    for name, setup in zip(short, setups, strict=True):
        if short.count(name) > 1 and (path := Path(str(setup.controller))).name == name:
            name = path.as_posix()
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
