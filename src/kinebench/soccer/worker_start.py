"""What a worker does while it waits for its first job."""

from kinebench.soccer.programs.environment import replace_functions


def prepare_worker() -> None:
    replace_functions()
    from kinebench.soccer.trial import warm_up

    warm_up()
