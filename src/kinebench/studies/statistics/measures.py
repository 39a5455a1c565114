"""What is known of each result before any trial is played."""

from dataclasses import dataclass

GOOD, BAD = 1, -1
_PREFIXES = ("final", "min", "max", "mean", "rms")


@dataclass(frozen=True)
class Measure:
    label: str
    worth: int = 0  # GOOD, BAD, or 0 where that depends on the aim
    jump: float = 0.0  # of a count: how many events may come at once, where none was seen


# None of these is ever below 0.
MEASURES = {
    "goals": Measure("Goals", GOOD, jump=1),
    "own_goals": Measure("Own goals", BAD, jump=1),
    "first_contact_s": Measure("First contact, s", BAD),
    "contacts": Measure("Contacts", jump=1),
    "kicks": Measure("Kicks", jump=1),
    "wall_hits": Measure("Wall hits", BAD, jump=8),  # a trapped robot hits again and again
    "path_m": Measure("Path, m"),
    "mean_slip_mps": Measure("Slip, m/s", BAD),
    "energy_drift": Measure("Energy drift", BAD),
    "trusted_until_s": Measure("Trusted until, s", GOOD),
    "steps": Measure("Solver steps", BAD),
    "simulated_s": Measure("Time, s"),
}
# In a game's trace, the side under study is blue.
_SAME_AS = {"blue_goals": "goals", "yellow_goals": "own_goals"}


def measure_of(name: str) -> Measure:
    """`final_own_goals` is as bad as `own_goals`."""
    prefix, _, column = name.partition("_")
    base = _SAME_AS.get(column, column) if prefix in _PREFIXES else name
    return MEASURES.get(name) or MEASURES.get(base) or Measure(name)


def label_of(name: str) -> str:
    return MEASURES[name].label if name in MEASURES else name
