"""The heavy optional parts, which are installed by name."""

import json
from contextlib import suppress
from functools import cache
from importlib.util import find_spec

from kinebench.core.errors import InputError

_MODULES = {
    "arduino": ("filelock", "tree_sitter_cpp", "wasmtime", "ziglang"),
    "cluster": ("distributed",),
    "gym": ("gymnasium",),
}


@cache
def require(extra: str) -> None:
    if not all(map(find_spec, _MODULES[extra])):
        raise InputError(f"This needs Kinebench's {extra} extra. {_how_to_install(extra)}")


def _how_to_install(extra: str) -> str:
    """From where this copy came. Its name alone would ask the package index."""
    from importlib.metadata import PackageNotFoundError, distribution

    origin = {}
    with suppress(PackageNotFoundError):
        origin = json.loads(distribution("kinebench").read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    elif "archive_info" in origin:
        url = origin["url"]
    else:
        editable = "-e " * origin.get("dir_info", {}).get("editable", False)
        return f'In Kinebench\'s folder, run: pip install {editable}".[{extra}]"'
    return f'Run: pip install "kinebench[{extra}] @ {url}"'
