"""Short names that change whenever a result could."""

from functools import cache

from kinebench.core.config import catalog
from kinebench.core.files.cache import digest
from kinebench.core.files.installed import LIBRARY_FOLDERS


def packages_digest() -> str:
    """It changes with the names and versions of the installed packages."""
    return digest(sorted(x.name for each in LIBRARY_FOLDERS for x in each.glob("*.dist-info")))


@cache
def source_digest() -> str:
    """It covers all in this Kinebench that can change a result, and is the same on every system."""
    package, contents = catalog.ROOT.parent, []
    for path in sorted(package.rglob("*.*"), key=lambda path: path.parts):
        inside = path.relative_to(package).parts
        is_litter = "__pycache__" in inside or path.name.startswith(".")
        if inside[0] not in ("web", "player") and not is_litter and path.is_file():
            contents.append(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest(*contents)
