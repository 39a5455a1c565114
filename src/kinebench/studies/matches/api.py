"""`kinebench.match`"""

from collections.abc import Callable, Mapping, Sequence

from kinebench.core.errors import RunError
from kinebench.core.files.inputs import Files
from kinebench.core.rig import Spec
from kinebench.core.terminal import warn
from kinebench.soccer.spec.controller import ControlFunction
from kinebench.studies.execution.executor import Execution, Progress
from kinebench.studies.matches.round_robin import RoundRobin
from kinebench.studies.matches.schedule import arrange
from kinebench.studies.matches.series import GameSeries
from kinebench.targets import FileName, checked_seed, option_documents

Robot = FileName | Spec | ControlFunction


def match(
    blue: Robot | Sequence[Robot],
    yellow: Robot | Sequence[Robot] | None = None,
    *,
    on: FileName | Spec | None = None,
    games: int = 1,
    seconds: float | None = None,
    seed: int = 0,
    set: Mapping[str, object] | None = None,
    params: Mapping[str, float] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> GameSeries | RoundRobin:
    """Play refereed games between two sides, or a round robin of the programs in one folder.

        found = kinebench.match(control, "striker", games=20, seconds=60)

    A side is a program, a scenario, a team file or a list of robots. What comes back has
    `verdict`, `summary` (as `--json`) and `save(path)`, and for a single game `trace`.
    """
    options = option_documents(set=set, seconds=seconds, params=params)
    execution = Execution(jobs, cluster, progress)
    found = arrange(
        blue, yellow, on, options, games, checked_seed("seed", seed), execution, Files()
    )
    warn(found.warnings)
    if found.stopped_by:
        raise found.stopped_by
    if found.failure:
        raise RunError(str(found.failure), found)
    return found
