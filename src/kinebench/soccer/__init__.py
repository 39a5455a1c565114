"""The soccer rig: a RoboCupJunior robot's program against motors, wheels, carpet and a ball."""

# For a worker to call while it waits. It is text, so that naming it imports nothing.
WARM_UP = "kinebench.soccer.play.worker_start:prepare_worker"
