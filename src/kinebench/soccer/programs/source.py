"""A Python program's text, read and checked without running any of it."""

import ast
import copy
import os
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from kinebench.core.errors import InputError, place, shorten
from kinebench.core.files.inputs import Files

MAX_BYTES = 1_000_000
MAX_FILES = 200

_FILE_NAME = re.compile(r"[\w./\\: -]{1,200}\.\w{1,8}")
_NEVER_A_NUMBER = ast.List | ast.Tuple | ast.Dict | ast.Set | ast.JoinedStr | ast.ListComp


@dataclass(frozen=True)
class Source:
    main: Path
    files: dict[Path, str]  # the main file, and those beside it that it imports
    constants: tuple[str, ...]

    def all_texts(self) -> dict[Path, str]:
        return self.files

    def by_name(self) -> dict[str, str]:
        """The texts, under names that do not give away the user's folders."""
        folder = self.main.parent
        return {
            path.relative_to(folder).as_posix() if folder in path.parents else path.name: text
            for path, text in self.files.items()
        }


def read_source(main: Path, files: Files) -> Source:
    if main.suffix.lower() != ".py" and main.exists():
        raise InputError(f"{shown_path(main)} is not a program. Name a .py, .js or .ino file.")
    texts: dict[Path, str] = {}
    constants: list[str] = []
    waiting = [main]
    while waiting:
        path = waiting.pop()
        if path in texts:
            continue
        texts[path] = files.text(shown_path(path), MAX_BYTES)
        names, imports = _outline(texts[path], path, main.parent)
        constants += names
        waiting += (each for each in imports if each.is_file())
        if len({*texts, *waiting}) > MAX_FILES:
            raise InputError(f"{shown_path(main)} imports over {MAX_FILES} files beside it.")
    return Source(main, texts, tuple(dict.fromkeys(constants)))


@lru_cache(maxsize=MAX_FILES)
def _outline(text: str, path: Path, folder: Path) -> tuple[list[str], list[Path]]:
    """A file's constants, and the files that its imports would mean if they were there."""
    tree = parse(text, path)
    return [name for name, _ in constant_assignments(tree)], [*_imports(tree, path, folder)]


def named_files(texts: Mapping[Path, str]) -> Iterator[Path]:
    """The files whose names stand in quotes in Python code, which it is likely to open."""
    for program, text in texts.items():
        for name in _file_names(text) if program.suffix.lower() == ".py" else ():
            for path in (program.parent / name, Path.cwd() / name):
                if os.path.isfile(path):  # noqa: PTH113 (it takes any name)
                    yield Path(os.path.normpath(path))


@lru_cache(maxsize=MAX_FILES)
def _file_names(text: str) -> list[str]:
    with suppress(InputError):  # a device's syntax is checked when it is loaded
        nodes = ast.walk(parse(text, Path()))
        values = (node.value for node in nodes if isinstance(node, ast.Constant))
        return [each for each in values if isinstance(each, str) and _FILE_NAME.fullmatch(each)]
    return []


def shown_path(path: Path) -> Path:
    """As short as the user would type it."""
    with suppress(ValueError):
        return path.relative_to(Path.cwd())
    return path


def parse(text: str, path: Path) -> ast.Module:
    # Code pasted from a web page is often indented with no-break spaces.
    text = text.replace("\u00a0", " ")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, str(path))
            compile(tree, str(path), "exec")
    except SyntaxError as error:
        code = source_line(text, error.lineno)
        where = place(shown_path(path), error.lineno)
        raise InputError(f"{where}: {type(error).__name__}: {error.msg}\n    {code}") from None
    except (RecursionError, MemoryError):
        raise InputError(f"{shown_path(path)} is nested too deeply for Python.") from None
    tree.body = [each for statement in tree.body for each in _unchained(statement)]
    return tree


def source_line(text: str, number: int | None) -> str:
    lines = text.split("\n")
    return shorten(lines[number - 1].strip(), 100) if number and number <= len(lines) else ""


def constant_assignments(tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    """Each upper-case name at the top level that may be a number, with its value's node."""
    for statement in _top_level(tree):
        match statement:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                pairs = list(zip(targets, values, strict=True))
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                pairs = [(target, value)]
            case _:
                continue
        for target, value in pairs:
            if isinstance(target, ast.Name) and target.id.isupper() and _may_be_number(value):
                yield target.id, value


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    """Also what stands under an `if` or a `try`, but not in a function or a class."""
    for child in ast.iter_child_nodes(node):
        yield child
        if isinstance(child, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from _top_level(child)


def _unchained(statement: ast.stmt) -> list[ast.stmt]:
    """`KP = KD = 0.1` as two assignments, so that each can be overridden alone."""
    match statement:
        case ast.Assign(targets, ast.Constant() | ast.UnaryOp(_, ast.Constant()) as value):
            return [
                ast.copy_location(ast.Assign([x], copy.copy(value)), statement) for x in targets
            ]
    return [statement]


def _may_be_number(value: ast.expr) -> bool:
    if isinstance(value, ast.Constant):
        return isinstance(value.value, int | float)
    return not isinstance(value, _NEVER_A_NUMBER)


def _imports(tree: ast.Module, path: Path, folder: Path) -> Iterator[Path]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules = [(folder, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level <= len(path.parents):
            root = path.parents[node.level - 1] if node.level else folder
            modules = [(root, f"{node.module or ''}.{alias.name}") for alias in node.names]
        else:
            continue
        for root, dotted in modules:
            for name in filter(None, dotted.replace("*", "").split(".")):
                root /= name
                yield from (root.with_name(f"{name}.py"), root / "__init__.py")
