"""Loading a Python program and the files beside it afresh for each trial."""

import ast
import importlib.machinery
import importlib.util
import json
import random
import re
import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType

import numpy as np

from kinebench.core.errors import InputError
from kinebench.core.files import read_text
from kinebench.soccer.programs.choice import ControlFunction
from kinebench.soccer.programs.source import (
    MAX_BYTES,
    MAX_FILES,
    Source,
    constant_assignments,
    parse,
    shown_path,
)

_MAIN = "__program__"
_RETURN_LINE = "__return_line__"
# An import that does not start its line, or anything else that looks modules up by name.
_LATE_IMPORT = re.compile(
    r"(^[ \t]+|[:;][ \t]*)(import|from)\b|__import__|\b(importlib|sys|pickle|joblib|exec|eval)\b",
    re.MULTILINE,
)
_in_force: list["Modules | None"] = [None]


class Modules(MetaPathFinder, Loader):
    """Imports a program's own files from their text, with constants overridden.

    Programs that share a process take turns at `sys.modules` and `sys.path`, so that files of
    the same name stay apart.
    """

    def __init__(self, source: Source, params: Mapping[str, float]) -> None:
        self._source = source
        self._params = params
        self._modules: list[str] = []
        self._loaded: list[tuple[ModuleType, str, Path]] = []
        self._return_line: list[tuple[str, int] | None] = [None]
        # A team's own `parser.py` or `select.py` must win over a module that is loaded already.
        beside = {path.stem for path in source.files if path.parent == self._folder}
        self._local = beside - {source.main.stem}
        self._own: dict[str, ModuleType] = {}
        self._hidden: dict[str, ModuleType] = {}
        self._path: list[str] = []
        self._outer_path: list[str] = []

    @property
    def returned_at(self) -> tuple[str, int] | None:
        """The file and line at which `control` last returned."""
        return self._return_line[0]

    @property
    def may_import_later(self) -> bool:
        """If not, it need not take over for each call, which costs as much as a short one."""
        texts = [text for _, text, _ in self._loaded]
        is_all_seen = len(texts) == len(self._modules)
        return not is_all_seen or any(map(_LATE_IMPORT.search, texts))

    def take_over(self) -> None:
        """Make this program's files the ones that an import finds, in place of another's."""
        if _in_force[0] is self:
            return
        if _in_force[0]:
            _in_force[0]._step_aside()
        _in_force[0], modules = self, sys.modules
        self._hidden = {name: modules.pop(name) for name in self._local if name in modules}
        modules.update(self._own)
        self._outer_path, sys.path = sys.path, self._path
        sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), self)

    def close(self) -> None:
        self.take_over()
        self._note_reached_modules()
        self._step_aside()
        for module, _, _ in self._loaded:
            vars(module).clear()  # as at Python's exit, this closes the files that it left open

    def load(self, seed: int) -> ControlFunction:
        self.take_over()
        folder = str(self._folder)
        sys.path = [folder, *self._outer_path]
        # Its folder may have changed since the last trial.
        for each in [x for x in sys.path_importer_cache if x.startswith(folder)]:
            del sys.path_importer_cache[each]
        random.seed(seed)
        np.random.seed(seed % 2**32)
        spec = ModuleSpec(_MAIN, self, origin=str(self._source.main))
        spec.has_location = True
        module = sys.modules[_MAIN] = importlib.util.module_from_spec(spec)
        self.exec_module(module)
        self._note_reached_modules()
        control: ControlFunction | None = getattr(module, "control", None)
        if not callable(control):
            raise InputError(
                f"{shown_path(self._source.main)} has no function named control. "
                "Add: def control(s, memory, api):"
            )
        return control

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is not None and name.partition(".")[0] not in self._modules:
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path or [str(self._folder)])
        if spec is None:
            return None
        if spec.origin and spec.origin.endswith(".py"):
            spec.loader = self
            return spec
        self._modules.append(name)  # a plain folder, which Python's own finder takes from here
        return None

    def exec_module(self, module: ModuleType) -> None:
        self._modules.append(module.__name__)
        path = Path(str(module.__file__))
        text = self._source.files.get(path) or read_text(path, MAX_BYTES)
        setattr(module, _RETURN_LINE, self._return_line)
        exec(_compile(text, path, json.dumps(self._params)), vars(module))
        self._loaded.append((module, text, path))

    def retune(self, values: Mapping[str, float]) -> None:
        """Change constants while the program runs, and work out again those derived from them."""
        self._params = {**self._params, **values}
        changed: dict[str, object] = dict(values)
        for module, text, path in self._loaded:  # each comes after those that it imports
            scope = vars(module)
            scope.update({name: value for name, value in changed.items() if name in scope})
            for name, node in constant_assignments(parse(text, path)):
                reads = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
                if name not in self._params and reads & changed.keys():
                    code = compile(ast.Expression(node), str(path), "eval")
                    changed[name] = scope[name] = eval(code, scope)

    def _step_aside(self) -> None:
        modules = sys.modules
        self._own = {name: modules.pop(name) for name in self._modules if name in modules}
        modules.update(self._hidden)
        self._path, sys.path = sys.path, self._outer_path
        sys.meta_path.remove(self)
        _in_force[0] = None

    def _note_reached_modules(self) -> None:
        usual = [str(self._folder), *self._outer_path]
        self._modules += _modules_within([Path(x).resolve() for x in sys.path if x not in usual])

    @property
    def _folder(self) -> Path:
        return self._source.main.parent


def _modules_within(folders: Sequence[Path]) -> list[str]:
    """Those that a program reached by adding to `sys.path`. Installed packages stay loaded."""
    if not folders:
        return []
    files = {name: getattr(module, "__file__", None) or "" for name, module in sys.modules.items()}
    installed = (sys.prefix, sys.base_prefix, str(Path(__file__).parents[2]))
    return [
        name
        for name, file in files.items()
        if file.endswith(".py")
        and not file.startswith(installed)
        and any(Path(file).resolve().is_relative_to(folder) for folder in folders)
    ]


@lru_cache(maxsize=MAX_FILES)
def _compile(text: str, path: Path, params: str) -> CodeType:
    """`params` is JSON, which as a key also tells 1 from 1.0."""
    tree, values = parse(text, path), json.loads(params)
    overrides = {node: values[name] for name, node in constant_assignments(tree) if name in values}
    _Rewriter(str(path), overrides).visit(tree)
    return compile(tree, str(path), "exec")


class _Rewriter(ast.NodeTransformer):
    """Puts in overridden constants, so that what is derived from them follows.

    It also makes `control` note each line that it returns from. The frame is gone by the time that
    its value turns out to be nonsense.
    """

    def __init__(self, file: str, overrides: Mapping[ast.expr, float]) -> None:
        self._file = file
        self._overrides = overrides
        self._in_control = False

    def visit(self, node: ast.AST) -> ast.AST | list[ast.AST]:
        if isinstance(node, ast.expr) and node in self._overrides:
            return ast.copy_location(ast.Constant(self._overrides[node]), node)
        if isinstance(node, ast.Return) and self._in_control:
            return [self._note(node.lineno), node]
        if isinstance(node, ast.FunctionDef):
            outer, self._in_control = self._in_control, node.name == "control"
            self.generic_visit(node)
            if self._in_control:
                node.body.append(self._note(node.end_lineno or node.lineno))
            self._in_control = outer
            return node
        return (
            node if isinstance(node, ast.expr) and not self._overrides else self.generic_visit(node)
        )

    def _note(self, line: int) -> ast.stmt:
        statement = ast.parse(f"{_RETURN_LINE}[0] = {self._file!r}, {line}").body[0]
        return ast.increment_lineno(statement, line - 1)
