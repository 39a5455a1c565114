"""The memory of the search. Its limits are lowered, as it takes hundreds of candidates to fill."""

from kinebench.studies.choices import Range
from kinebench.studies.tune import sampler


def test_a_long_search_forgets_its_middling_candidates_and_never_the_best(monkeypatch):
    for name, count in {"_MEMORY": 40, "_BEST": 5, "_LAST": 15}.items():
        monkeypatch.setattr(sampler, name, count)
    search, misses = sampler.Sampler({"x": Range(0, 1)}, {}, seed=0), []
    for _ in range(25):
        misses += [abs(each["x"] - 0.3) for each in search.ask(4)]
        search.tell([-each for each in misses[-4:]])
        assert len(search._study.trials) < 40
    assert max(each.value for each in search._study.trials) == -min(misses)
