"""What a series and a round robin have in common: games that were played, and their files."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from kinebench.core.files.snapshot import Snapshot
from kinebench.soccer.match.game import BLUE, YELLOW, Game
from kinebench.studies.findings import Findings

_MAX_DAMAGES_SHOWN = 10


@dataclass(frozen=True)
class Pairing:
    """A game to be played, between sides with these names."""

    blue: str
    yellow: str
    game: Game
    seed: int


@dataclass(frozen=True)
class Played:
    pairing: Pairing
    summary: dict[str, Any]

    @property
    def score(self) -> tuple[int, int]:
        return self.summary[BLUE], self.summary[YELLOW]

    def count(self, rule: str, side: str = "") -> int:
        return sum(x["rule"] == rule and x["who"].startswith(side) for x in self.summary["events"])


@dataclass(frozen=True)
class PlayedGames:
    """The games that were finished, and the means to play one again for its recording."""

    played: list[Played]
    snapshot: Snapshot
    cores: int = 1
    stopped_by: BaseException | None = None


class Games(Findings):
    writers: ClassVar = {".html": "matches.reports:page", ".csv": "matches.reports:sheet"}

    def __init__(self, games_played: PlayedGames) -> None:
        self.games_played, self.played, self.snapshot = (
            games_played,
            games_played.played,
            games_played.snapshot,
        )
        errors = (each.summary["error"] for each in self.played if "error" in each.summary)
        self._end(games_played.stopped_by, next(errors, None))

    @property
    def warnings(self) -> list[str]:
        found = (self._named(x, text) for x in self.played for text in x.summary["warnings"])
        return [*dict.fromkeys(found), *self._damages()]

    @abstractmethod
    def replayed(self) -> Sequence[Played]:
        """The games that a report shows."""

    def _damages(self) -> list[str]:
        """Each robot's first failure. All of them are among the games' events."""
        counts: Counter[str] = Counter()
        first: dict[str, str] = {}
        for each in self.played:
            for event in each.summary["events"]:
                if event["rule"] == "damaged":
                    who = self._named(each, event["who"])
                    counts[who] += 1
                    first.setdefault(who, f"first with seed {each.pairing.seed}: {event['text']}")
        return [
            f"{who} was damaged {'once' if n == 1 else f'{n} times'}, {first[who]}"
            for who, n in counts.most_common(_MAX_DAMAGES_SHOWN)
        ]

    def _named(self, played: Played, text: str) -> str:
        """A text that starts with a robot, such as blue1, with its side's own name in it."""
        for colour in (BLUE, YELLOW):
            if text.startswith(colour) and (name := getattr(played.pairing, colour)) != colour:
                return f"{name}'s robot {text.removeprefix(colour)}"
        return text
