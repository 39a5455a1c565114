"""A project, its problems and a run's rows, in the shape in which the page takes them."""

import struct
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from kinebench.core.config.document import parse_document
from kinebench.core.errors import InputError
from kinebench.web import form
from kinebench.web.open_files import OpenFile
from kinebench.web.project import Project
from kinebench.web.refusals import refusal_of

_MAX_LETTERS = 1_000_000


def pack(message: dict[str, Any], values: NDArray[np.float64] | None = None) -> bytes:
    """The length of the JSON, the JSON, and then any values as 32-bit floats."""
    header = orjson.dumps(message)
    header += b" " * (-len(header) % 4)
    with np.errstate(over="ignore"):
        body = b"" if values is None else values.astype("<f4").tobytes()
    return struct.pack("<I", len(header)) + header + body


def project_state(project: Project) -> dict[str, Any]:
    bench, files = project.bench, project.files
    own = bench.state()
    values = form.values_of(bench.settings)
    with suppress(InputError, KeyError):
        document = parse_document(files.by_name[project.name].text, Path(project.name))
        for key, value in values.items():
            value["is_own"] = document.has(tuple(key.split(".")))
    return own | {
        "rig": bench.rig,
        "name": project.name,
        "files": [
            {
                "name": name,
                "text": file.text,
                "origin": file.origin,
                "is_used": name in project.used,
                "is_edited": file.is_edited,
                "on_disk": file.on_disk,
                "clashes": file.theirs is not None,
            }
            for name, file in _shown_files(project).items()
        ],
        "problem": project.problem and refusal_of(project.problem, files),
        "warnings": [refusal_of(each, files) for each in own["warnings"]],
        "values": values,
        "code_key": bench.code_key,
        "settings_key": bench.settings_key,
    }


def _shown_files(project: Project) -> dict[str, OpenFile]:
    """Each edit sends the page all of these texts, which a sketch's libraries could make slow."""
    by_name = project.files.by_name
    sizes = accumulate(len(by_name[name].text) for name in project.program)
    left_out = {x for x, size in zip(project.program, sizes, strict=True) if size > _MAX_LETTERS}
    edited = [name for name, file in by_name.items() if file.is_edited or name == project.reverted]
    return {x: by_name[x] for x in (*(x for x in project.used if x not in left_out), *edited)}
