"""Which files make a PlatformIO project, and with which definitions."""

import configparser
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from os.path import normpath, relpath
from pathlib import Path

from kinebench.arduino.compiler.folders import TABS, UNITS, Disk, SketchLibrary
from kinebench.arduino.compiler.project import Reader, SketchProject
from kinebench.arduino.compiler.text import is_sketch
from kinebench.core.errors import InputError, suggest
from kinebench.soccer.programs.source import shown_path
from kinebench.soccer.programs.typography import straightened

SETTINGS = "platformio.ini"
_MAX_VALUE, _MAX_DEPTH = 20_000, 10
_REFERENCE = re.compile(r"\$\{([^.}]+)\.(\w+)\}")


@dataclass
class _Settings:
    path: Path
    sections: dict[str, dict[str, str]]

    def get(self, section: str, key: str, depth: int = 0) -> str:
        """The key's value, with each ${section.key} filled in."""

        def fill(match: re.Match[str]) -> str:
            return self.get(section if match[1] == "this" else match[1], match[2], depth + 1)

        tables = (self.sections[x] for x in self._lineage(section, []))
        value = next((each[key] for each in tables if key in each), "")
        if depth == _MAX_DEPTH or len(value := _REFERENCE.sub(fill, value)) > _MAX_VALUE:
            fault = f"{key} refers to itself, or is too long."
            raise InputError(fault, source=str(shown_path(self.path)))
        return value

    def items(self, section: str, key: str) -> list[str]:
        return [x.strip() for x in re.split(r"[,\n]", self.get(section, key)) if x.strip()]

    def folder(self, written: str) -> Path:
        relative = re.sub(r"^\$\{?PROJECT_DIR\}?/?", "", written.replace("\\", "/"))
        return Path(normpath(self.path.parent / relative))

    def project_folder(self, kind: str) -> Path:
        return self.folder(self.get("platformio", f"{kind}_dir") or kind)

    def _lineage(self, section: str, seen: list[str]) -> Iterator[str]:
        is_first = not seen
        if section in self.sections and section not in seen:
            seen.append(section)
            yield section
            for parent in reversed(re.split(r"[,\n]", self.sections[section].get("extends", ""))):
                yield from self._lineage(parent.strip(), seen)
        if is_first and section.startswith("env:"):
            yield from self._lineage("env", seen)


def settings_for(named: Path) -> Path | None:
    """The platformio.ini that a file or a folder belongs to."""
    if named.name.lower() == SETTINGS:
        return named
    homes = [named, *(x.parent for x in [named, *named.parents[:3]] if x.name == "src")]
    if named.suffix.lower() in UNITS:
        homes += named.parents[:2]
    return next((x / SETTINGS for x in homes if (x / SETTINGS).is_file()), None)


def platformio_project(
    path: Path, named: Path, environment: str, disk: Disk, read: Reader
) -> SketchProject:
    settings = _read_settings(path, read(path))
    names = [x.removeprefix("env:") for x in settings.sections if x.startswith("env:")] or [""]
    if environment and environment not in names:
        mend = suggest(environment, names) if any(names) else "Leave board.environment out."
        raise InputError(f"{shown_path(path)} has no environment {environment}. {mend}")
    projects = {x: _project(settings, x, disk) for x in ([environment] if environment else names)}
    meant = _meant_by(named, path.parent, disk, read)
    names = [x for x, each in projects.items() if not meant or meant & {*each.tabs, *each.units}]
    if not names and len(projects) == len(meant) == 1 and _is_spare(min(meant), settings, read):
        # Teams keep each board's program in src, and rewrite the filter before each upload.
        [(name, only)] = projects.items()
        only.units = [*meant, *(x for x in only.units if not is_sketch(read(x)))]
        only.tabs, names = [], [name]
    if not names:
        raise _left_out(min(meant), settings, environment)
    defaults = settings.items("platformio", "default_envs")
    names = [x for x in names if x in defaults] or names
    choices = [projects[x] for x in names]
    if len({repr((x.tabs, x.units, x.defines, x.include_folders)) for x in choices}) > 1:
        unknown = [f"Its default_envs has {x}, which is none of them. " for x in defaults]
        raise InputError(
            f"{shown_path(path)} has several environments: {', '.join(names)}. "
            f"{'' if projects.keys() & defaults else ''.join(unknown[:1])}"
            f'Choose one under [board], such as environment = "{names[0]}".'
        )
    project = choices[0]
    files = project.tabs + project.units
    if not files:
        mend = "Put one in src, and check build_src_filter."
        raise InputError(f"{shown_path(path)} selects no .cpp or .ino file. {mend}")
    mains = [x for x in files if is_sketch(read(x))]
    project.main = next((x for x in mains if x in meant), (mains or files)[0])
    project.is_main_named = meant.intersection(mains) == {project.main}
    project.tabs.sort(key=lambda tab: tab != project.main)
    return project


def _meant_by(named: Path, root: Path, disk: Disk, read: Reader) -> set[Path]:
    """The files of which one must be built: the named one, or the programs in a named folder."""
    if named in (root, root / "src"):
        return set()
    if named.is_dir():
        files = disk.files(named, TABS + UNITS, deep=True)
        return {x for x in files if is_sketch(read(x))} or {*files}
    if named.suffix.lower() not in TABS + UNITS:
        return set()
    read(named)  # a file that is not there is refused as such
    return {disk.find(root, named.relative_to(root).as_posix(), any_case=True) or named}


def _is_spare(file: Path, settings: _Settings, read: Reader) -> bool:
    is_unit = file.suffix.lower() in UNITS and file.parent == settings.project_folder("src")
    return is_unit and is_sketch(read(file))


def _left_out(file: Path, settings: _Settings, environment: str) -> InputError:
    source, owner = settings.project_folder("src"), str(shown_path(settings.path))
    owner = f"The environment {environment} of {owner}" if environment else owner
    if file.suffix.lower() in TABS and file.parent != source:
        mend = f"PlatformIO builds an .ino only in {shown_path(source)} itself. Move it there."
    else:
        mend = f"Add +<{Path(relpath(file, source)).as_posix()}> to its build_src_filter."
    return InputError(f"{owner} does not build this file. {mend}", source=str(shown_path(file)))


def _read_settings(path: Path, text: str) -> _Settings:
    parser = configparser.ConfigParser(
        inline_comment_prefixes=(";", "#"), interpolation=None, strict=False
    )
    try:
        parser.read_string(straightened(text))
    except configparser.ParsingError as error:
        line = getattr(error, "lineno", None) or error.errors[0][0]
        fault = "cannot be read. Write a [section], or key = value under one."
        raise InputError(fault, source=str(shown_path(path)), line=line) from None
    return _Settings(path, {name: dict(parser[name]) for name in parser.sections()})


def _project(settings: _Settings, name: str, disk: Disk) -> SketchProject:
    section, root = f"env:{name}", settings.path.parent
    source = settings.project_folder("src")
    filters = settings.get(section, "build_src_filter") or settings.get(section, "src_filter")
    files = _filtered(source, filters or "+<*>", disk)
    flags = " ".join(settings.get(section, x) for x in ("build_flags", "build_src_flags"))
    macros, folders = {}, [settings.project_folder("include"), source]
    for letter, value in _options(flags):
        if letter == "I":
            folders.append(settings.folder(value))
        elif match := re.fullmatch(r"([A-Za-z_]\w*)(?:=(.*))?", value):
            macros[match[1]] = "1" if match[2] is None else match[2]
    tabs = [x for x in files if x.suffix.lower() in TABS and x.parent == source]
    units = [x for x in files if x.suffix.lower() in UNITS]
    libraries, board = _libraries(settings, name, disk), settings.get(section, "board")
    project = SketchProject(
        root, root, tabs, units, folders, libraries, macros, [settings.path], board
    )
    shared = {x.partition("=")[0] for _, x in _options(settings.get(section, "build_flags"))}
    project.src_only_defines = frozenset(macros.keys() - shared)
    return project


def _libraries(settings: _Settings, name: str, disk: Disk) -> list[SketchLibrary]:
    section = f"env:{name}"
    extra = [x for each in (section, "platformio") for x in settings.items(each, "lib_extra_dirs")]
    linked = re.findall(r"(?:symlink|file)://(.+)", settings.get(section, "lib_deps"))
    holders = [settings.project_folder("lib"), *map(settings.folder, extra + linked)]
    found = [library for holder in holders for library in disk.libraries(holder)]
    found += disk.libraries(settings.path.parent / ".pio" / "libdeps" / name, is_download=True)
    return [x for x in found if x.folder.name not in settings.items(section, "lib_ignore")]


def _options(flags: str) -> Iterator[tuple[str, str]]:
    """Only -D and -I count, since the other flags are meant for the real chip's compiler."""
    try:
        words = iter(shlex.split(re.sub(r"\\(?=\w)", "/", flags)))
    except ValueError:
        words = iter(flags.split())
    for word in words:
        if word.startswith(("-D", "-I")):
            yield word[1], word[2:] or next(words, "")


def _filtered(source: Path, filters: str, disk: Disk) -> list[Path]:
    chosen: set[Path] = set()
    for sign, pattern in re.findall(r"([+-])<([^>]+)>", filters):
        parts = [x for x in pattern.replace("\\", "/").split("/") if x not in ("", ".")]
        matches = set(_matching(source, parts, disk))
        chosen = chosen | matches if sign == "+" else chosen - matches
    return sorted(chosen, key=lambda path: path.as_posix().casefold())


def _matching(folder: Path, parts: list[str], disk: Disk) -> Iterator[Path]:
    """A pattern that matches a folder takes all that is in it."""
    if not parts:
        yield from disk.files(folder, TABS + UNITS, deep=True)
    elif parts[0] == "..":
        yield from _matching(folder.parent, parts[1:], disk)
    elif parts[0] == "**":
        yield from _matching(folder, parts[1:], disk)
        for inner in disk.subfolders(folder):
            yield from _matching(inner, parts, disk)
    else:
        for name, is_folder in disk.entries(folder).items():
            if not fnmatch(name.casefold(), parts[0].casefold()):
                continue
            if is_folder:
                yield from _matching(folder / name, parts[1:], disk)
            elif len(parts) == 1:
                yield folder / name
