"""What the compilers made, kept under a hash of all that went into it."""

from kinebench.core.files.cache import Store, digest

__all__ = ["digest", "fetch", "keep", "kept", "trim"]

_STORE = Store("sketches")
fetch, keep, kept, trim = _STORE.fetch, _STORE.keep, _STORE.kept, _STORE.trim
