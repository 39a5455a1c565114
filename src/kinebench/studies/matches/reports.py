"""Many games as a report with replays, and as a sheet."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from kinebench.core.recording import Recording
from kinebench.export import report
from kinebench.export.privacy import without_code
from kinebench.soccer.match.game import BLUE, YELLOW
from kinebench.soccer.match.referee import FOULS
from kinebench.studies.matches.played import Games, Played
from kinebench.studies.sheets import csv_of

MAX_REPLAYS = 120
_ROWS_IN_ALL = 500_000  # about 35 MB of replays
_SHORTEST_ROW_S = 0.04
_SHOWN = ("time_s", "_x_m", "_y_m", "_heading_deg", "_goals")


def page(games: Games, _: Path) -> bytes:
    problems = [*[str(games.failure)] * bool(games.failure), *map(without_code, games.warnings)]
    blocks = [report.verdict(games.verdict), *map(report.problem, problems)]
    for table in games.tables():
        blocks += [report.heading(table.title), report.table(table.header, table.rows)]
    chosen = games.replayed()
    shown = chosen[:MAX_REPLAYS]

    def replay(played: Played) -> report.Block:
        game, (blue, yellow) = played.pairing, played.score
        recording = games.replay(game.game, game.seed)
        label = f"{game.blue} {blue}:{yellow} {game.yellow}, seed {game.seed}"
        return report.replay(label, _thinned(recording, _ROWS_IN_ALL // len(shown)))

    with ThreadPoolExecutor(games.games_played.cores) as pool:
        blocks += [report.heading("Replays"), *pool.map(replay, shown)]
    if len(chosen) > len(shown):
        blocks.append(report.note(f"Only the first {len(shown)} of {len(chosen)} are here."))
    return report.report_page(games.title, blocks)


def sheet(games: Games, _: Path) -> bytes:
    counted = [(side, rule) for side in (BLUE, YELLOW) for rule in FOULS]
    header = [BLUE, YELLOW, "seed", "blue_goals", "yellow_goals", "lack_of_progress", "pushing"]
    lines: list[Sequence[object]] = [[*header, *map("_".join, counted)]]
    for each in games.played:
        calls = [each.count(rule) for rule in header[-2:]]
        calls += [each.count(rule, side) for side, rule in counted]
        game = each.pairing
        lines.append([game.blue, game.yellow, game.seed, *each.score, *calls])
    return csv_of(lines)


def _thinned(recording: Recording, most_rows: int) -> Recording:
    """Only what the field shows."""
    time = recording.trace["time_s"]
    by_time = round(_SHORTEST_ROW_S / (time[1] - time[0])) if len(time) > 1 else 1
    stride = max(by_time, math.ceil(len(time) / most_rows), 1)
    rows = np.append(np.arange(0, len(time) - 1, stride), len(time) - 1)
    trace = {name: x[rows] for name, x in recording.trace.items() if name.endswith(_SHOWN)}
    return replace(recording, trace=trace, scene=replace(recording.scene, charts=()))
