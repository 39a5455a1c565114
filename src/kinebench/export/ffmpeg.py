"""Streams frames to ffmpeg, and makes sure that it wrote them all."""

import re
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import imageio_ffmpeg
import numpy as np
from numpy.typing import NDArray


def encode(
    frames: Iterable[NDArray[np.uint8]],
    size: tuple[int, int],
    rate: int,
    options: Sequence[str],
    path: Path,
) -> None:
    """Write RGBA frames. A failure of ffmpeg's is an OSError.

    imageio-ffmpeg's own writer never looks at the exit status, so a full disk would pass unseen.
    """
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-y", "-xerror", "-loglevel", "error"]
    command += ["-f", "rawvideo", "-pixel_format", "rgba"]
    command += ["-video_size", f"{size[0]}x{size[1]}", "-framerate", str(rate), "-i", "pipe:0"]
    # The prefix keeps a name with a dash or a colon from being read as an option or a protocol.
    command += [*options, f"file:{path}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdin
        with suppress(OSError):  # ffmpeg has ended, and its messages say why
            process.stdin.writelines(frame.data for frame in frames)
        complaint = process.communicate()[1].decode(errors="replace").strip()
    if complaint or process.returncode:
        # The cause ends the first line: "[mp4 @ 0x5e] Error writing: No space left on device".
        cause = re.split(r": |\] ", complaint.partition("\n")[0])[-1].strip(" .\r")
        raise OSError(f"ffmpeg failed: {cause or f'exit status {process.returncode}'}")
