"""A study's findings in plain words, a sentence at a time."""

import math
from collections.abc import Mapping, Sequence

from kinebench.studies.intervals import Interval
from kinebench.studies.robustness import fewest_trials
from kinebench.studies.samples import SCORE, Difference, Sample
from kinebench.studies.scoring import Score

MAX_NAMED = 3
# To be seen four times in five, a difference must be this many half-widths of its interval.
_POWER = 1.43
_HOPELESS_TRIALS = 100_000


def on_ranking(
    ranked: Sequence[Sample], differences: Sequence[Difference], score: Score | None
) -> list[str]:
    leader = ranked[0]
    if score is None:
        return ["A mechanism has no noise, so each was solved once."] * leader.trials.is_exact
    if leader.interval(SCORE).mean is None:
        return ["No trial gave a score."]
    if not differences:
        return [f"{leader.name} has a score of {leader.interval(SCORE)}."]
    if leader.trials.is_exact:
        return [f"{leader.name} has the best score, {leader.interval(SCORE)}."]
    rivals = [each for each in differences if not each.is_clear]
    if not rivals:
        closest = differences[0]
        lead = f"{leader.name} is better than {closest.second.name}, by {_gain(closest)}."
        return [f"{leader.name} is the best."] * (len(differences) > 1) + [lead]
    rival = rivals[0]
    sentences = [f"Cannot tell yet whether {leader.name} or {rival.second.name} is better."]
    sentences += _on_doubt(rival)
    if others := [each.second for each in rivals[1:]]:
        sentences.append(f"Also still in the running: {_listed(others)}.")
    if beaten := [each.second for each in differences if each.is_clear]:
        sentences.append(f"Clearly worse than {leader.name}: {_listed(beaten)}.")
    return sentences


def on_tuning(gain: Difference, is_gain: bool) -> list[str]:
    before, after = gain.second.interval(SCORE), gain.first.interval(SCORE)
    if after.mean is None:
        return ["No trial gave a score."]
    if before.mean is None:
        return ["Only the tuned values gave a score."]
    if is_gain:
        return [f"The tuned values are better, by {_gain(gain)}."]
    if gain.is_clear:
        return ["No real gain was found.", "The old values are better, so keep them."]
    sentences = ["No real gain was found."]
    if gain.trials_apart:
        return [*sentences, f"The change of {_gain(gain)} may be luck.", *_on_few(gain)]
    return [*sentences, "They scored the same in every trial."]


def on_failures(samples: Sequence[Sample], score: Score | None) -> list[str]:
    failing = [each for each in samples if each.errors]
    if not failing or failing[0].trials.is_exact:
        return [f"The solution failed for {_listed(failing)}."] * bool(failing)
    sentences = [
        f"{each.name} failed in {len(each.errors)} of {each.count} trials."
        for each in failing[:MAX_NAMED]
    ]
    if rest := failing[MAX_NAMED:]:
        sentences.append(f"Trials also failed for {_listed(rest)}.")
    return sentences + ["A failed trial takes the worst score of the study."] * bool(score)


def on_trust(samples: Sequence[Sample]) -> list[str]:
    doubted = [x for x in samples if (x.column("trusted_until_s") < x.column("simulated_s")).any()]
    if not doubted:
        return []
    return [f"The motion is not trusted to its end, so doubt the results of {_listed(doubted)}."]


def on_sensitivity(effects: Mapping[Sample, Sequence[tuple[str, Interval]]]) -> list[str]:
    sentences, unmoved = [], []
    for sample, found in effects.items():
        if sample.count < (fewest := fewest_trials(len(found))):
            return [f"It takes at least {fewest} trials to tell which conditions matter."]
        clear = [(key, effect) for key, effect in found if effect.excludes_zero]
        for key, effect in clear[:1]:
            sentences.append(f"{sample.name} is most sensitive to {key}.")
            sentences.append(f"Over {sample.trials.ranges[key]} its score changes by {effect}.")
        unmoved += [] if clear else [sample]
    doubt = [f"No drawn condition has a clear effect yet on {_listed(unmoved)}."]
    return sentences[: 2 * MAX_NAMED] + doubt * bool(unmoved)


def _on_doubt(difference: Difference) -> list[str]:
    if not difference.trials_apart:
        return ["They scored the same in every trial."]
    gain = _gain(difference)
    sentences = [f"The difference is {gain}.", *_on_few(difference)]
    if gain.mean and gain.low is not None and gain.high is not None:
        needed = gain.count * max((_POWER * (gain.high - gain.low) / 2 / gain.mean) ** 2, 2)
        if needed < _HOPELESS_TRIALS:
            unit = 10 ** math.floor(math.log10(needed))
            sentences.append(
                f"If it is real, about {unit * math.ceil(needed / unit)} trials would show it."
            )
    return sentences


def _on_few(unclear: Difference) -> list[str]:
    """Why an interval that is clear of 0 settles nothing."""
    few = f"Only {unclear.trials_apart} of the trials differ, which is too few to rule out luck."
    return [few] * unclear.interval().excludes_zero


def _gain(difference: Difference) -> Interval:
    """Positive where the first is better."""
    gap = difference.interval()
    if difference.score.sign > 0:
        return gap
    mean, low, high = (None if x is None else -x for x in (gap.mean, gap.high, gap.low))
    return Interval(mean, low, high, gap.count)


def _listed(samples: Sequence[Sample]) -> str:
    names = "; ".join(each.name for each in samples[:MAX_NAMED])
    return f"{names} (+{len(samples) - MAX_NAMED})" if len(samples) > MAX_NAMED else names
