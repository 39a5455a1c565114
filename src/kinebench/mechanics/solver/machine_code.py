"""A mechanism's own machine code, which is kept for later runs."""

from kinebench.core.files.cache import Store, cache_folder, digest, trim
from kinebench.core.jit.machine_code import MachineCode, assemble, host_digest
from kinebench.mechanics.solver.instructions import DECLARATIONS

_STORE = Store("mechanisms")
_MOST_BYTES = 10_000_000  # some hundreds of mechanisms; trimming looks at every file


class NativeFunction:
    """Its address is valid for as long as this object lives."""

    def __init__(self, name: str, lines: list[str]) -> None:
        text = "\n".join([*DECLARATIONS, *lines])
        key = digest(text.encode(), host_digest())
        if (code := _STORE.fetch(key)) is None:
            _STORE.keep(key, code := assemble(text))
            trim(cache_folder(_STORE.folder), _MOST_BYTES)
        self._code = MachineCode(code)
        self.address = self._code.address(name)
