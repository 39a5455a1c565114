"""What a worker does while it waits for its first job."""

from kinebench.soccer.programs.python.environment import replace_functions


def prepare_worker() -> None:
    replace_functions()
    from kinebench.soccer.play.trial import warm_up

    warm_up()
