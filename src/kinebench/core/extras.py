"""The heavy optional parts, which are installed by name."""

import sys
from functools import cache
from importlib.util import find_spec

from kinebench.core.errors import InputError

_MODULES = {
    "arduino": ("greenlet", "tree_sitter_cpp", "wasmtime", "ziglang"),
    "cluster": ("distributed",),
    "gym": ("gymnasium",),
}


@cache
def require(extra: str) -> None:
    if not all(map(find_spec, _MODULES[extra])):
        # Either sees that Kinebench is installed, so it fetches only what the extra adds.
        pip, uv = f"{sys.executable} -m pip install", f"uv pip install --python {sys.executable}"
        command = f'{pip if find_spec("pip") else uv} "kinebench[{extra}]"'
        raise InputError(f"This needs Kinebench's {extra} extra. Run: {command}")
