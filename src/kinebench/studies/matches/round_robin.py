"""Every side against every other, and the table that comes of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from kinebench.studies.findings import Table
from kinebench.studies.matches.played import Games, Played, PlayedGames

_POINTS_FOR_A_WIN = 3


@dataclass
class Standing:
    name: str
    points: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    goals_for: int = 0
    goals_against: int = 0

    def add(self, scored: int, conceded: int) -> None:
        self.won += scored > conceded
        self.drawn += scored == conceded
        self.lost += scored < conceded
        self.goals_for += scored
        self.goals_against += conceded
        self.points = _POINTS_FOR_A_WIN * self.won + self.drawn

    @property
    def merit(self) -> tuple[int, int, int]:
        return self.points, self.goals_for - self.goals_against, self.goals_for


class RoundRobin(Games):
    def __init__(
        self, games_played: PlayedGames, club: str, names: Iterable[str], refusals: dict[str, str]
    ) -> None:
        super().__init__(games_played)
        self._club, self._names, self._refusals = club, list(names), refusals

    @cached_property
    def standings(self) -> list[Standing]:
        """Sides rank by points, then by goal difference, then by goals scored."""
        table = {name: Standing(name) for name in self._names}
        for each in self.played:
            table[each.pairing.blue].add(*each.score)
            table[each.pairing.yellow].add(*each.score[::-1])
        return sorted(table.values(), key=lambda standing: standing.merit, reverse=True)

    @property
    def title(self) -> str:
        return f"Round robin of {self._club} on {self.played[0].pairing.game.pitch.name}"

    @property
    def sentences(self) -> list[str]:
        top = self.standings[0]
        leaders = [each.name for each in self.standings if each.merit == top.merit]
        lead = "comes first" if len(leaders) == 1 else "share first place"
        return [f"{' and '.join(leaders)} {lead}, with {top.points} points."]

    @property
    def warnings(self) -> list[str]:
        return [*(f"{name} sits out: {x}" for name, x in self._refusals.items()), *super().warnings]

    @property
    def summary(self) -> dict[str, Any]:
        return {
            "table": [asdict(each) for each in self.standings],
            "sat_out": self._refusals,
            **self._common_summary(),
            "games": [
                {"sides": {"blue": x.pairing.blue, "yellow": x.pairing.yellow}, **x.summary}
                for x in self.played
            ],
        }

    def tables(self) -> list[Table]:
        standings = self.standings
        names = [f"{self._place(each)}. {each.name}" for each in standings]
        rows = [
            [
                name,
                *map(str, (x.points, x.won, x.drawn, x.lost)),
                f"{x.goals_for}:{x.goals_against}",
            ]
            for name, x in zip(names, standings, strict=True)
        ]
        results = [
            [name, *(self._goals_between(one.name, other.name) for other in standings)]
            for name, one in zip(names, standings, strict=True)
        ]
        return [
            Table("Table", ["", "Points", "Won", "Drawn", "Lost", "Goals"], rows),
            Table("Goals against each other", ["", *(x.name for x in standings)], results),
        ]

    def replayed(self) -> Sequence[Played]:
        """The first game of each pair."""
        first_seed = self.played[0].pairing.seed
        return [each for each in self.played if each.pairing.seed == first_seed]

    def _place(self, standing: Standing) -> int:
        return 1 + sum(each.merit > standing.merit for each in self.standings)

    def _goals_between(self, one: str, other: str) -> str:
        goals = self._goals
        return f"{goals[one, other]}:{goals[other, one]}" if (one, other) in goals else "–"

    @cached_property
    def _goals(self) -> Counter[tuple[str, str]]:
        """The goals that the first side scored against the second."""
        goals = Counter[tuple[str, str]]()
        for each in self.played:
            goals[each.pairing.blue, each.pairing.yellow] += each.score[0]
            goals[each.pairing.yellow, each.pairing.blue] += each.score[1]
        return goals
