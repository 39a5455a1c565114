"""A refusal, a failure or a warning as data, which the page words and shows at its control."""

from contextlib import suppress
from dataclasses import dataclass, replace

from kinebench.core.errors import InputError, place
from kinebench.core.rig import PARAMS
from kinebench.web.files.open_files import OpenFiles


@dataclass(frozen=True)
class Refusal:
    text: str
    kind: str = ""  # the page adds its own advice for it
    option: str = ""  # the part of a form that gave the input
    key: str = ""  # the setting, or the row of that part
    file: str | None = None  # one of the open files
    line: int | None = None
    others: tuple["Refusal", ...] = ()  # a compiler gives several


def refusal_of(error: InputError, files: OpenFiles) -> Refusal:
    others = tuple(refusal_of(each.as_refusal(), files) for each in error.others)
    refusal = Refusal(files.shortened(error.text), error.kind, key=error.key, others=others)
    if not error.source:
        return refusal
    if error.source.isidentifier():  # a form names a constant by itself
        return replace(refusal, option=error.source, text=refusal.text.removeprefix(PARAMS))
    with suppress(InputError):
        if (name := files.name_of(files.folder / error.source)) in files.by_name:
            return replace(refusal, file=name, line=error.line)
    return replace(
        refusal, text=files.shortened(f"{place(error.source, error.line)}: {error.text}")
    )
