"""A full game of two against two, beside MuJoCo: `python -m benchmarks.match`.

Both play the catalogue's striker and keeper on the Infrared field, at the same steps. MuJoCo plays
a stretch of the game, and its time is scaled up. See `peer.game` for what it leaves out.
"""

import runpy
import sys
from functools import partial
from types import SimpleNamespace

import kinebench
from benchmarks.common import best_times, print_table
from benchmarks.peer import INFRARED, PeerGame, Wheels
from kinebench.core.config import catalog
from kinebench.soccer.programs.mixer import make_mix, mixer_for

GAME_S = 1200
STRETCHES_S: dict[Wheels, int] = {"capsule": 120, "rollers": 10}
ROUNDS = 3


class PeerJob:
    """Also keeps the least time that a round has spent within MuJoCo itself."""

    def __init__(self, wheels: Wheels) -> None:
        programs, spec = catalog.entries("programs"), kinebench.load("infrared")
        sys.path.append(str(programs["striker"].parent))  # for what they import
        side = [runpy.run_path(str(programs[name]))["control"] for name in ("striker", "keeper")]
        api = SimpleNamespace(speed=spec.speed, mix=make_mix(mixer_for(spec.robot)))
        self._run = partial(PeerGame(INFRARED, wheels).run, side + side, api, STRETCHES_S[wheels])
        self.scale = GAME_S / STRETCHES_S[wheels]
        self.engine_s = float("inf")

    def __call__(self) -> None:
        self.engine_s = min(self.engine_s, self._run().engine_s)


def main() -> None:
    play = partial(kinebench.match, "sparring", "sparring", on="infrared", jobs=1)
    play(seconds=1)  # starts the worker
    peers = {
        "MuJoCo, capsule wheels": PeerJob("capsule"),
        "MuJoCo, 16 rollers a wheel": PeerJob("rollers"),
    }
    times = best_times({"Kinebench": partial(play, seconds=GAME_S), **peers}, ROUNDS)
    ours = times["Kinebench"]
    games = {"Kinebench": ours}
    for name, peer in peers.items():
        games[name] = times[name] * peer.scale
        games[f"{name}: its steps alone"] = peer.engine_s * peer.scale
    print_table(
        ["Engine, on one core", "Seconds for 20 minutes", "Times Kinebench's"],
        ([name, f"{t:.1f}", f"{t / ours:.1f}"] for name, t in games.items()),
    )


if __name__ == "__main__":
    main()
