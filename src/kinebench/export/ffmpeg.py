"""Streams frames to ffmpeg, and makes sure that it wrote them all."""

import re
import signal
import subprocess
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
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
    """Write RGBA frames. A failure of ffmpeg's is an OSError."""
    command = [_program(), "-y", "-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgba"]
    command += ["-video_size", f"{size[0]}x{size[1]}", "-framerate", str(rate), "-i", "pipe:0"]
    # The prefix keeps a name with a dash or a colon from being read as an option or a protocol.
    command += [*options, f"file:{path}"]
    pipe = subprocess.PIPE
    _feed(subprocess.Popen(command, stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe), frames)


def _program() -> str:
    try:
        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError:
        raise OSError("ffmpeg was not found") from None


def _feed(process: subprocess.Popen[bytes], frames: Iterable[NDArray[np.uint8]]) -> None:
    assert process.stdin and process.stderr
    # Its messages are read meanwhile, or a full pipe of them would stall both sides.
    with process, ThreadPoolExecutor(1) as reader:
        messages = reader.submit(process.stderr.read)
        took_all = False
        try:
            # A write fails only when ffmpeg has ended, and its messages say why.
            with suppress(OSError):
                for frame in frames:
                    process.stdin.write(frame.data)
                process.stdin.flush()
                took_all = True
        except BaseException:
            process.kill()
            raise
        finally:
            with suppress(OSError):
                process.stdin.close()
    complaint = messages.result().decode(errors="replace").strip()
    # Older versions report a full disk and then exit with 0.
    if complaint or process.returncode or not took_all:
        raise OSError(f"ffmpeg failed: {_reason(complaint, process.returncode)}")


def _reason(complaint: str, code: int) -> str:
    if not complaint:
        return str(signal.strsignal(-code)) if code < 0 else f"exit code {code}"
    # The end of the first line, as in "[mp4 @ 0x5e] Error writing: No space left on device".
    return re.split(r": |\] ", complaint.partition("\n")[0])[-1].strip(" .\r")[:120]
