"""A recording as a file, in the format that the file's name asks for."""

import pkgutil
from collections.abc import Callable, Iterable
from pathlib import Path

from kinebench.core.files.atomic import replacing, require_writable
from kinebench.core.files.outputs import require_replaceable
from kinebench.core.recording import Recording
from kinebench.export.privacy import shareable

# Each takes a recording and a path. They are named as text so that only the one in use is imported.
_WRITERS = {
    ".mcap": "mcap_file:write_mcap",
    ".csv": "csv_file:write_csv",
    ".html": "replay:write_replay",
    ".png": "picture:write_picture",
    ".gif": "video:write_gif",
    ".mp4": "video:write_mp4",
}
_SLOW = (".gif", ".mp4")  # these also take `on_progress`


def require_output(path: Path) -> None:
    require_writable(path, _WRITERS)


def save(
    recording: Recording,
    path: Path,
    on_progress: Callable[[float], None] | None = None,
    inputs: Iterable[Path] = (),
) -> None:
    """While a video is drawn, `on_progress` gets the share that is done. What it raises ends it."""
    require_replaceable(path, inputs, suffixes=_WRITERS)
    suffix = path.suffix.lower()
    write = pkgutil.resolve_name(f"{__name__}.{_WRITERS[suffix]}")
    with replacing(path) as temporary:
        write(shareable(recording), temporary, *([on_progress] if suffix in _SLOW else []))
