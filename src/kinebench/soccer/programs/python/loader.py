"""The importer that loads a Python program and the team's other files afresh for each trial."""

import ast
import importlib.util
import json
import re
import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from kinebench.core.files.installed import is_installed
from kinebench.core.files.text import read_text
from kinebench.soccer.programs.python.environment import Environment
from kinebench.soccer.programs.python.source import MAX_FILES, constant_assignments, parse
from kinebench.soccer.programs.source import MAX_BYTES, Source

_MAIN = "__program__"
_RETURN_LINE = "__return_line__"
# An import that does not start its line, or anything else that looks modules up by name.
_LATE_IMPORT = re.compile(
    r"(^[ \t]+|[:;][ \t]*)(import|from)\b|__import__|\b(importlib|sys|pickle|joblib|exec|eval)\b",
    re.MULTILINE,
)
_active: list["Modules | None"] = [None]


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
        self.scopes: list[dict[str, object]] = []  # the globals of the team's files, main first
        self._return_line: list[tuple[str, int] | None] = [None]
        # A team's own `parser.py` or `select.py` must win over a module that is loaded already.
        beside = {path.stem for path in source.files if path.parent == self._folder}
        self._local = beside - {source.main.stem}
        self._stowed: dict[str, ModuleType] = {}
        self._hidden: dict[str, ModuleType] = {}
        self._path: list[str] = []
        self._outer_path: list[str] = []
        self._globals: dict[str, object] = {}

    @property
    def returned_at(self) -> tuple[str, int] | None:
        """The file and line at which `control` last returned."""
        return self._return_line[0]

    @property
    def may_import_later(self) -> bool:
        """If it cannot, `activate` is left out before each call, as it costs as much as one."""
        texts = [text for _, text, _ in self._loaded]
        is_all_seen = len(texts) == len(self._modules)
        return not is_all_seen or any(map(_LATE_IMPORT.search, texts))

    def activate(self) -> None:
        """Make this program's files the ones that an import finds, in place of another's."""
        if _active[0] is self:
            return
        if _active[0]:
            _active[0]._deactivate()
        _active[0], modules = self, sys.modules
        self._hidden = {name: modules.pop(name) for name in self._local if name in modules}
        modules.update(self._stowed)
        self._outer_path, sys.path = sys.path, self._path
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def close(self) -> None:
        self.activate()
        self._deactivate()
        for module, _, _ in self._loaded:
            vars(module).clear()  # as at Python's exit, this closes the files that it left open

    def load(self, environment: Environment) -> ModuleType:
        """Run the main file."""
        self._globals = environment.module_globals()
        self.activate()
        sys.path = [str(self._folder), *self._outer_path]
        spec = ModuleSpec(_MAIN, self, origin=str(self._source.main))
        spec.has_location = True
        module = sys.modules[_MAIN] = importlib.util.module_from_spec(spec)
        self.exec_module(module)
        return module

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """This works as Python's own finder, but sees the user's folders as the program does."""
        if path is not None and name.partition(".")[0] not in self._modules:
            return None
        portions = []  # of a package with no __init__.py, which any other module comes before
        for entry in path or sys.path:
            folder = Path(entry).absolute()
            place = folder / name.rpartition(".")[2]
            is_own = bool(path) or folder == self._folder or not is_installed(str(folder))
            for file in (place / "__init__.py", Path(f"{place}.py")) if is_own else ():
                if file in self._source.files or file.is_file():
                    inside = [str(place)] if file.parent == place else None
                    return importlib.util.spec_from_file_location(
                        name, file, loader=self, submodule_search_locations=inside
                    )
            if is_own:  # the folder may have changed, or been another under a relative name
                sys.path_importer_cache.pop(entry, None)
            if (other := PathFinder.find_spec(name, [entry])) and other.loader:
                if is_own and folder.is_dir() and not Path(str(other.origin)).is_file():
                    # It was made after the study began.
                    raise ModuleNotFoundError(f"No module named {name!r}", name=name)
                return None
            if is_own and (any(place in x.parents for x in self._source.files) or place.is_dir()):
                portions.append(str(place))
        if not portions:
            return None
        self._modules.append(name)
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = portions
        return spec

    def exec_module(self, module: ModuleType) -> None:
        name, path = module.__name__, Path(str(module.__file__))
        self._modules.append(name)
        vars(module).update(self._globals)
        text, top = self._source.files.get(path), self._folder / name.partition(".")[0]
        if text is None and not path.with_suffix("").is_relative_to(top):
            # It was reached through the search path, so its constants are not the program's.
            exec(SourceFileLoader(name, str(path)).get_code(name) or "", vars(module))
            return
        text = read_text(path, MAX_BYTES) if text is None else text
        setattr(module, _RETURN_LINE, self._return_line)
        self.scopes.append(vars(module))
        exec(_compile(text, path, json.dumps(self._params)), vars(module))
        self._loaded.append((module, text, path))

    def get_resource_reader(self, name: str) -> object:
        """`importlib.resources` calls this."""
        return SourceFileLoader(name, str(sys.modules[name].__file__)).get_resource_reader(name)

    def get_data(self, path: str) -> bytes:
        """`pkgutil.get_data` calls this."""
        return Path(path).read_bytes()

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

    def _deactivate(self) -> None:
        modules = sys.modules
        self._stowed = {name: modules.pop(name) for name in self._modules if name in modules}
        modules.update(self._hidden)
        self._path, sys.path = sys.path, self._outer_path
        sys.meta_path.remove(self)
        _active[0] = None

    @property
    def _folder(self) -> Path:
        return self._source.main.parent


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
