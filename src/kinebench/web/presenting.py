"""A project, its problems and a run's rows, in the shape in which the page takes them."""

import os
import re
import struct
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from kinebench.core import catalog
from kinebench.core.document import parse_document
from kinebench.core.errors import InputError
from kinebench.soccer.programs.source import shown_path
from kinebench.web import form
from kinebench.web.project import Project


def pack(message: dict[str, Any], values: NDArray[np.float64] | None = None) -> bytes:
    """The length of the JSON, the JSON, and then any values as 32-bit floats."""
    header = orjson.dumps(message)
    header += b" " * (-len(header) % 4)
    with np.errstate(over="ignore"):
        body = b"" if values is None else values.astype("<f4").tobytes()
    return struct.pack("<I", len(header)) + header + body


def project_state(project: Project) -> dict[str, Any]:
    bench, sheets = project.bench, project.desk.sheets
    own = bench.state()
    values = form.values_of(bench.settings)
    with suppress(InputError, KeyError):
        document = parse_document(sheets[project.name].text, Path(project.name))
        for key, value in values.items():
            value["is_own"] = document.has(tuple(key.split(".")))
    return own | {
        "rig": bench.rig,
        "name": project.name,
        "files": [
            {
                "name": name,
                "text": sheets[name].text,
                "is_edited": sheets[name].is_edited,
                "on_disk": sheets[name].on_disk,
                "clashes": sheets[name].theirs is not None,
            }
            for name in project.shown
        ],
        "problem": project.problem and located(project.problem, project),
        "warnings": [located(each, project) for each in own["warnings"]],
        "values": values,
        "code_key": bench.code_key,
    }


def located(message: str, project: Project) -> dict[str, object]:
    """A message without its leading place, and that place as one of the project's files.

    A compiler gives several, each on a line of its own with its code indented below.
    """
    first, *others = (_placed(each, project) for each in re.split(r"\n(?=\S.*:\d+: )", message))
    return first | {"others": others} if others else first


def _placed(message: str, project: Project) -> dict[str, object]:
    for name in project.shown:
        path = project.desk.path_of(name)
        spellings = "|".join(re.escape(str(each)) for each in (path, shown_path(path)))
        if place := re.match(rf"(?:{spellings})(?::(\d+))?: ", message):
            text = project.desk.shortened(message[place.end() :])
            return {"text": text, "file": name, "line": int(place[1]) if place[1] else None}
    return {"text": message.replace(f"{catalog.ROOT / 'programs'}{os.sep}", "")}
