"""How a sketch with tasks, or with a second core, is linked. See runtime/sandbox.py."""

import re
from collections.abc import Iterable

from kinebench.soccer.spec.board.models import BoardModel

MAX_TASKS = 32  # as in firmware/board/tasks/scheduler.h
# The tasks' stacks lie under the first one, so an overflow never reaches the board's variables.
TASK_STACK_BYTES = 128 * 1024
_WITH_TASKS = ("esp32", "rp2040")
_STARTS_TASK = re.compile(rb"xTaskCreatePinnedToCore|xTimerCreate|_Z6setup1v|_Z5loop1v")


def flags_for_tasks(objects: Iterable[bytes], model: BoardModel, stack_bytes: int) -> list[str]:
    """None for other sketches, which keep a memory of their own."""
    if model.family not in _WITH_TASKS or not any(map(_STARTS_TASK.search, objects)):
        return []
    return [
        *("--import-memory", "--shared-memory"),
        "--no-check-features",  # the code needs no atomics, as only one task runs at a time
        *(f"--export={x}" for x in ("kb_run_task", "kb_handover_address", "__stack_pointer")),
        f"-zstack-size={stack_bytes + (MAX_TASKS - 1) * TASK_STACK_BYTES}",
    ]
