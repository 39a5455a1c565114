"""The trace as a table."""

from pathlib import Path

from kinebench.core.files.spreadsheet import number_sheet
from kinebench.core.recording import Recording


def write_csv(recording: Recording, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(number_sheet(recording.trace))
