"""The files that one tab has open, with their unsaved edits, kept in step with the disk.

A shipped example can be open, but is never edited: `copies.py` makes the user's own from it.
"""

import itertools
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic, sleep

from kinebench.core.config import catalog
from kinebench.core.config.toml_editor import without_outdated_notes
from kinebench.core.errors import InputError
from kinebench.core.files.atomic import write_bytes
from kinebench.core.files.text import encode_like, read_text
from kinebench.soccer.programs.languages import is_single_file
from kinebench.soccer.programs.source import MAX_BYTES
from kinebench.web.files.editor_files import EditorFiles, real_path, saved_text
from kinebench.web.files.merge import merge

EXAMPLE = "example:"
FIRST_EXAMPLE = f"{EXAMPLE}scenarios/entry.toml"
_INSTALLED = re.compile(re.escape(str(catalog.ROOT.parent)) + r"[/\\](\w+[/\\])*")

# To save, many editors remove or empty a file and then fill it. So a file that is gone or has
# shrunk counts only once it has stayed so for this long.
_SETTLING_S = 1.0


def is_example(name: str) -> bool:
    return name.startswith(EXAMPLE)


def example_name(path: Path) -> str:
    return EXAMPLE + path.relative_to(catalog.ROOT).as_posix()


@dataclass
class OpenFile:
    text: str
    base: str  # what the edits started from: the file's text, or that of a new file's template
    on_disk: bool = True
    theirs: str | None = None  # what another editor saved, while that clashes with the edits
    origin: str = ""  # the file that it was copied from, until it is first saved

    @property
    def is_edited(self) -> bool:
        return self.text != self.base

    @property
    def is_unsaved(self) -> bool:
        return self.is_edited or not self.on_disk

    @property
    def saved(self) -> str:
        """What the file held when it was last read."""
        return self.base if self.theirs is None else self.theirs

    def take_in(self, saved: str) -> None:
        if (merged := merge(self.base, self.text, saved)) is None:
            self.theirs = saved
        else:
            self.text, self.base, self.theirs = merged, saved, None

    def take_typing(self, seen: str, text: str) -> None:
        """The user has changed `seen` into `text`, while the file may have changed too."""
        if (merged := merge(seen, text, self.text)) is not None:
            self.text = merged
            return
        # Go back to the base that `seen` had, as if the typing had come before the file changed.
        saved, base = self.saved, merge(self.text, seen, self.base)
        self.text, self.base = text, seen if base is None else base
        self.take_in(saved)


class OpenFiles:
    """A file's name is its path within the folder, or `example:` and its path in the catalogue."""

    def __init__(self, folder: Path, by_name: dict[str, OpenFile]) -> None:
        self.folder = folder
        self.by_name = by_name
        self.in_other_tabs: Callable[[], set[str]] = set  # the names of their files
        self.vanished: set[str] = set()  # these were on the disk when they were opened
        self._shrunk: dict[str, tuple[str | None, float]] = {}  # to what, and since when

    def view(self) -> EditorFiles:
        texts = {}
        for name, file in self.by_name.items():
            with suppress(InputError):  # it may have become a link that leads elsewhere
                texts[self.path_of(name)] = file.text
        return EditorFiles((self.folder, catalog.ROOT), texts)

    def path_of(self, name: str) -> Path:
        root = catalog.ROOT if is_example(name) else self.folder
        return real_path(root / name.removeprefix(EXAMPLE), [root])

    def name_of(self, path: Path) -> str:
        if (path := real_path(path, [self.folder, catalog.ROOT])).is_relative_to(catalog.ROOT):
            return example_name(path)
        return path.relative_to(self.folder).as_posix()

    def shortened(self, message: str) -> str:
        """With the user's files named from the folder, and Kinebench's by their own names."""
        return _INSTALLED.sub("", message).replace(f"{self.folder}{os.sep}", "")

    def is_taken(self, name: str) -> bool:
        return name in self.by_name or self.path_of(name).exists()

    def require_free(self, name: str) -> None:
        if self.is_taken(name):
            raise InputError(f"{name} exists already. Choose another name.")

    def free_name(self, name: str, *, is_folder: bool = False) -> str:
        """`name`, or else the same with a number, that no file has yet in this tab or another."""
        suffix, elsewhere = "" if is_folder else Path(name).suffix, self.in_other_tabs()
        numbered = (f"{name.removesuffix(suffix)}-{n}{suffix}" for n in itertools.count(2))
        names = itertools.chain([name], numbered)
        return next(x for x in names if not self.is_taken(x) and x not in elsewhere)

    def open(self, name: str) -> OpenFile:
        if name not in self.by_name:
            text = read_text(self.path_of(name), MAX_BYTES)
            self.by_name[name] = OpenFile(text, text)
        return self.by_name[name]

    def revert(self, name: str) -> None:
        file = self.open(name)
        file.text, file.base, file.theirs = file.saved, file.saved, None

    def edit(self, name: str, seen: str, text: str) -> None:
        assert not is_example(name)
        if not self.path_of(name).exists():
            self.by_name.setdefault(name, OpenFile(seen, seen, on_disk=False))
        self.open(name).take_typing(seen, text)

    def rename_new_files(self) -> dict[str, str]:
        """Give free names to the files that began in the page and were never saved."""
        new = (x for x, file in self.by_name.items() if not file.on_disk)
        names = {}
        for old in [x for x in new if self.by_name[x].origin or x.endswith(".toml")]:
            names[old] = self.free_name(old)
            self.by_name[names[old]] = self.by_name.pop(old)
            mention = re.compile(rf"""(?<=["'/]){re.escape(Path(old).name)}(?=["'])""")
            for file in (x for name, x in self.by_name.items() if name.endswith(".toml")):
                file.text = Path(names[old]).name.join(mention.split(file.text))
        return names

    def follow_disk(self) -> bool:
        """Take in what other editors have saved. True if a file has changed."""
        return any([self._follow(name) for name in self.by_name])  # noqa: C419

    def catch_up(self, name: str) -> None:
        """Follow a file with no trust in time stamps, and wait for a save that may be under way."""
        self._follow(name, trusts_stamp=False)
        if name in self._shrunk:
            sleep(_SETTLING_S)
            self._follow(name, trusts_stamp=False, is_patient=False)

    def save(self, name: str) -> None:
        self.catch_up(name)
        file = self.by_name[name]
        if file.theirs is not None:
            raise InputError(f"{name} was also changed elsewhere. First choose which one to keep.")
        self.write(name, file, like=name)

    def write(self, name: str, file: OpenFile, *, like: str) -> None:
        """Put `file` on the disk as `name`, in the encoding and line ends of the file `like`."""
        path, model = self.path_of(name), self.path_of(like)
        text = without_outdated_notes(file.base, file.text) if path.suffix == ".toml" else file.text
        try:
            data = encode_like(text, model.read_bytes() if model.is_file() else b"")
        except UnicodeEncodeError as error:
            if name == like:  # in another encoding, a misread letter would stay wrong for good
                fault = f"The encoding of {name} has no {error.object[error.start]}."
                raise InputError(f"{fault} Take it out, or use Save as to get UTF-8.") from None
            data = text.encode()
        self.put(name, data)
        self.by_name[name] = OpenFile(text, text)

    def put(self, name: str, data: bytes) -> None:
        self.path_of(name).parent.mkdir(parents=True, exist_ok=True)
        write_bytes(self.path_of(name), data)

    def add(self, name: str, data: bytes) -> str:
        """Write a file under a free name, which it gives, unless `name` holds the same already."""
        if not self.holds(name, data):
            self.put(name := self.free_name(name), data)
        return name

    def holds(self, name: str, data: bytes) -> bool:
        path = self.path_of(name)
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data

    def delete(self, name: str) -> None:
        """For a file that Kinebench has written itself. Folders that it leaves empty go too."""
        self.by_name.pop(name, None)
        with suppress(OSError):
            self.path_of(name).unlink(missing_ok=True)
            for folder in Path(name).parents[:-1]:
                (self.folder / folder).rmdir()

    def settle(self, name: str, *, keep_mine: bool) -> str:
        """End a clash. The other version is saved beside the file, under the name that is given."""
        file, path = self.open(name), Path(name)
        if file.theirs is None:
            raise InputError(f"{name} has only one version now.")
        # Where a program is a folder, all its code is built, so the spare must not look like code.
        is_alone = path.suffix.lower() == ".toml" or is_single_file(path)
        spare = path.with_stem(f"{path.stem}-other").as_posix() if is_alone else f"{name}.other"
        spare = self.add(spare, (file.theirs if keep_mine else file.text).encode())
        file.text = file.text if keep_mine else file.theirs
        file.base, file.theirs = file.theirs, None
        return spare

    def _follow(self, name: str, *, trusts_stamp: bool = True, is_patient: bool = True) -> bool:
        file, shrunk, saved = self.by_name[name], self._shrunk.pop(name, None), None
        with suppress(InputError):
            saved = saved_text(self.path_of(name), trusts_stamp=trusts_stamp)
        if saved == (file.saved if file.on_disk else None):
            return False
        if is_patient and (saved is None or len(saved) < len(file.saved)):
            since = shrunk[1] if shrunk and shrunk[0] == saved else monotonic()
            if monotonic() - since < _SETTLING_S:
                self._shrunk[name] = saved, since
                return False
        file.on_disk = saved is not None
        if saved is None:
            self.vanished.add(name)
        else:
            file.take_in(saved)
        return True


def plain_name(typed: str) -> str:
    name = typed.strip()
    if not name.strip(".") or not name.isprintable() or set(name) & set('/\\:*?"<>|'):
        raise InputError('A name cannot be empty, or have any of / \\ : * ? " < > | in it.')
    return name
