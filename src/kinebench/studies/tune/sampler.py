"""Optuna's TPE sampler, which proposes the next candidates from the merits of the earlier ones."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from kinebench.studies.choices import Range

_DIGITS = 4
_WIDE = 100  # a range whose ends differ by this factor is searched by its logarithm
# A proposal takes as long as the sampler's memory. When that is full, the best and the last stay.
_MEMORY, _BEST, _LAST = 200, 25, 75


class Sampler:
    """The first candidate has the `present` values that lie in their ranges."""

    def __init__(
        self, spans: dict[str, Range], present: Mapping[str, float | None], seed: int
    ) -> None:
        self._spans, self._seed = spans, seed
        self._study = _new_study(seed)
        self._study.enqueue_trial({key: x for key, x in present.items() if spans[key].holds(x)})
        self._asked: list[Any] = []

    def ask(self, count: int) -> list[dict[str, float]]:
        self._asked = [self._study.ask() for _ in range(count)]
        return [{key: self._suggest(each, key) for key in self._spans} for each in self._asked]

    def tell(self, merits: Sequence[float]) -> None:
        with _quiet():
            for trial, merit in zip(self._asked, merits, strict=True):
                self._study.tell(trial, merit)
        if len(trials := self._study.get_trials(deepcopy=False)) >= _MEMORY:
            older = sorted(trials[:-_LAST], key=lambda each: each.value)
            self._seed += 1
            self._study = _new_study(self._seed)
            self._study.add_trials([*older[-_BEST:], *trials[-_LAST:]])

    def _suggest(self, trial: Any, key: str) -> float:
        span = self._spans[key]
        is_wide = span.low > 0 and span.high >= _WIDE * span.low
        if span.is_whole:
            return int(trial.suggest_int(key, int(span.low), int(span.high), log=is_wide))
        return span.rounded(trial.suggest_float(key, span.low, span.high, log=is_wide), _DIGITS)


def _new_study(seed: int) -> Any:
    import optuna

    # The constant-liar setting keeps the candidates of one batch apart. Optuna 4 warns of it.
    experimental = optuna.exceptions.ExperimentalWarning
    with _quiet(), warnings.catch_warnings(action="ignore", category=experimental):
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32, constant_liar=True)
        return optuna.create_study(direction="maximize", sampler=sampler)


@contextmanager
def _quiet() -> Iterator[None]:
    from optuna import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity(logging.ERROR)
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
