"""Where Kinebench keeps what it can make again."""

import os
import tempfile
from functools import cache
from pathlib import Path

from kinebench.core.drafts import scratch_folder


def cache_folder(name: str) -> Path:
    """A folder that can be written to: a temporary one, if the user's cache cannot."""
    import platformdirs

    root = os.environ.get("KINEBENCH_CACHE") or platformdirs.user_cache_dir("kinebench", False)
    folder = Path(root, name).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return _temporary(name)
    return folder


@cache
def _temporary(name: str) -> Path:
    """One for each name."""
    return scratch_folder()
