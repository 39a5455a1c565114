"""How many jobs can run at once."""

import os


def core_count() -> int:
    """The cores that this process may use. Python 3.13 has this as `os.process_cpu_count`."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
