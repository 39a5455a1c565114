"""Which file each #include means."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from kinebench.arduino.compiler.folders import HEADERS, TABS, Disk, SketchLibrary
from kinebench.arduino.compiler.project import SketchProject
from kinebench.arduino.compiler.text import code_of
from kinebench.soccer.programs.typography import straightened

FIRMWARE = Path(__file__).parent.parent / "firmware"
# The real ones of these libraries run here too, so ours serve only where the user has no copy.
_FALLBACKS = FIRMWARE / "fallbacks"
OUR_FOLDERS = (FIRMWARE / "core", FIRMWARE / "libraries", _FALLBACKS)

_MAX_LEVELS_UP = 3
_INCLUDE = re.compile(r'(?:#[ \t]*include|__has_include[ \t]*\()[ \t]*("[^"\n]+"|<[^>\n]+>)')
_STANDARD = re.compile(
    r"(assert|complex|ctype|errno|float|inttypes|limits|math|std(arg|bool|def|int|io|lib)"
    r"|strings?|time)\.h"
)


@dataclass(frozen=True)
class Include:
    written: str  # with its quotes or brackets
    start: int
    is_test: bool  # it stands in __has_include

    @property
    def name(self) -> str:
        return re.sub(r"[\\/]+", "/", self.written[1:-1].strip())

    @property
    def last_name(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def is_far(self) -> bool:
        """Whether it leads out of its folder, perhaps on its author's computer."""
        return bool(re.search(r"^/|^\w:|\.\./", self.name))


@lru_cache(maxsize=512)
def includes_in(text: str) -> list[Include]:
    code, found = code_of(text), _INCLUDE.finditer(straightened(text))
    return [Include(x[1], x.start(1), x[0][0] != "#") for x in found if code[x.start()] != " "]


def our_header(name: str) -> str | None:
    """How the core, a stand-in or the C library spells a header that it has."""
    folded = name.casefold()
    return folded if _STANDARD.fullmatch(folded) else _our_headers().get(folded)


@cache
def stand_ins() -> frozenset[str]:
    """The names of the library headers whose real code may need the chip, and that we replace."""
    headers = (x for folder in OUR_FOLDERS if folder != _FALLBACKS for x in folder.glob("*.h"))
    return frozenset(x.name for x in headers if not x.name.islower() or x.name.startswith("i2c_"))


@cache
def _our_headers() -> dict[str, str]:
    names = [
        x.relative_to(folder).as_posix() for folder in OUR_FOLDERS for x in folder.rglob("*.h")
    ]
    return {name.casefold(): name for name in names}


@dataclass
class Resolver:
    project: SketchProject
    disk: Disk
    find_sketchbook: Callable[[], Path | None]
    installed: list[SketchLibrary] = field(default_factory=list)  # the sketchbook's, once needed
    _in_use: list[SketchLibrary] = field(default_factory=list)  # those included by their own name

    def resolve(self, include: Include, within: Path) -> Path | None:
        """The user's file that it means. None if the header is Kinebench's, or is missing."""
        name, is_quoted = include.name, include.written.startswith('"')
        ours = our_header(name)
        if ours and (_FALLBACKS / ours).is_file():
            ours = None
        if ours == "Arduino.h" or (not is_quoted and _STANDARD.fullmatch(name)):
            return None
        for any_case in (False, True):
            for folder in self._folders(name, within, with_downloads=not ours):
                if (path := self.disk.find(folder, name, any_case=any_case)) and path != within:
                    return path
            if ours == name and not (is_quoted and _STANDARD.fullmatch(name)):
                return None
        if ours:
            return None
        if name == within.name and not our_header(name):
            return within  # a header that includes itself, which its guard makes harmless
        return self._by_last_name(include) if include.is_far else self._in_sketchbook(name)

    def library_of(self, path: Path) -> SketchLibrary | None:
        holders = [
            each
            for each in self.project.libraries + self.installed
            if each.folder in (path.parents if each.is_deep else [path.parent])
        ]
        return max(holders, key=lambda each: len(each.folder.parts), default=None)

    def _folders(self, name: str, within: Path, *, with_downloads: bool) -> Iterator[Path]:
        yield within.parent
        if own := self.library_of(within):
            yield from [*self.disk.include_folders(own), own.folder / "utility"]
        yield from self.project.include_folders
        libraries = [x for x in self.project.libraries if with_downloads or not x.is_download]
        yield from self._library_folders(libraries, name)
        # The parts of a library that we lack may be named like one that we have, as Ultrasonic.h.
        yield from self._library_folders(self._in_use, name) if name in stand_ins() else ()

    def _library_folders(self, libraries: list[SketchLibrary], name: str) -> Iterator[Path]:
        stem = Path(name).stem.casefold()
        for each in sorted(
            libraries, key=lambda x: (x.is_download, x.folder.name.casefold() != stem)
        ):
            yield from self.disk.include_folders(each)

    def _in_sketchbook(self, name: str) -> Path | None:
        """A name without a suffix is the C++ library's, which a port of that must not replace."""
        if not name.lower().endswith(HEADERS) or not (home := self.find_sketchbook()):
            return None
        self.installed = [SketchLibrary(x, True, True) for x in self.disk.subfolders(home)]
        folders = [*self._library_folders(self.installed, name)]
        found = (self.disk.find(x, name, any_case=case) for case in (False, True) for x in folders)
        path = next(filter(None, found), None)
        library = self.library_of(path) if path else None
        if library and library not in self._in_use and library.folder.name == Path(name).stem:
            self._in_use.append(library)
        return path

    def _by_last_name(self, include: Include) -> Path | None:
        """A path on its author's computer ends as the file's does here, from a folder above.

        Failing that, it means the project's header of that name, if there is exactly one.
        """
        parts = include.name.split("/")
        for above in self.project.root.parents[:_MAX_LEVELS_UP]:
            tails = ("/".join(parts[i:]) for i in range(1, len(parts) - 1))
            found = (self.disk.find(above, x, any_case=True) for x in tails if ".." not in x)
            if (path := next(filter(None, found), None)) and path.suffix.lower() in HEADERS:
                return path
        headers = self.disk.files(self.project.root, HEADERS, deep=True)
        matches = [path for path in headers if path.name.casefold() == include.last_name.casefold()]
        return matches[0] if len(matches) == 1 else None


def library_holding(name: str, folders: Sequence[Path], disk: Disk) -> Path | None:
    """Which of a team's folders is the library with this header. One named after it comes first."""
    is_header = name.lower().endswith(HEADERS) and ".." not in name
    holders = [x for x in folders if is_header and disk.find(x, name, any_case=True)]
    named = [x for x in holders if Path(name).stem.lower() in x.as_posix().lower()]
    # Another sketch's folder comes last. A port of the C library is no library.
    others = [x for x in holders if not disk.files(x, ("main.cpp", "main.c"))]
    others.sort(key=lambda x: bool(disk.files(x, TABS)))
    folder = next(iter(named or ([] if our_header(name) else others)), None)
    return folder.parent if folder and folder.name == "src" else folder
