"""`kinebench run`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from kinebench.cli import options
from kinebench.cli.output import (
    FAILED,
    RUN_FORMATS,
    Force,
    Json,
    out_option,
    print_results,
    save_recording,
)
from kinebench.core.files.outputs import GuardedFiles
from kinebench.core.rig import rig_for
from kinebench.core.terminal import warn
from kinebench.export import require_output
from kinebench.targets import later_warnings


def run(
    target: options.Target = "entry",
    controller: options.Controller = None,
    seconds: options.Seconds = None,
    seed: options.Seed = 0,
    set_: options.Set = None,
    param: options.Param = None,
    watch: options.Watch = None,
    trial: options.Trial = None,
    draw: options.Draw = None,
    robust: options.Robust = False,
    uncertain: options.Uncertain = False,
    opponent: options.Opponent = None,
    out: Annotated[list[Path] | None, out_option(RUN_FORMATS)] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Play one trial or solve a mechanism, and print its results."""
    params = options.named_values("--param", param)
    for path in out or []:
        require_output(path)
    files = GuardedFiles(out or [], force=force)
    setup = options.setup(
        target, controller, seconds, seed, set_, params, draw, robust, uncertain, opponent, files
    )
    spec, seed = replace(setup, watch=watch).play(trial)
    warn(spec.warnings)
    outcome = rig_for(spec).play(spec, seed, files)
    warn(later_warnings(spec, outcome))
    all_saved, summary = not out or save_recording(outcome.recording, out), outcome.summary
    print_results(
        *rig_for(spec).results(outcome), summary if as_json else None, summary.get("error")
    )
    if not all_saved or outcome.failure:
        raise typer.Exit(FAILED)
