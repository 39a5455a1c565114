"""What is compiled once on a computer: the standard library, and each model's board."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path

from kinebench.arduino.compiler.toolchain import STORE
from kinebench.core.files.cache import locked
from kinebench.core.files.scratch import scratch
from kinebench.core.processors import core_count
from kinebench.core.progress import compiling


@dataclass(frozen=True)
class Product:
    """An object file or an archive."""

    name: str  # in the cache, so it differs whenever the code would
    part_of: str  # what the user is told is being compiled
    make: Callable[[Path], bytes] = field(compare=False)


def code_of(products: Sequence[Product]) -> dict[Product, bytes]:
    """Those that the cache lacks are made on all cores, and are begun in this order."""
    kept = {each: code for each in products if (code := STORE.fetch(each.name))}
    missing = [each for each in products if each not in kept]
    return kept | _made(missing) if missing else kept


def _made(products: list[Product]) -> dict[Product, bytes]:
    with ExitStack() as stack:
        with compiling(products[0].part_of, once=True):
            stack.enter_context(locked("sketches"))
        folder = stack.enter_context(scratch())  # one for all, so that Zig parses its library once
        pool = ThreadPoolExecutor(core_count())
        stack.callback(pool.shutdown, cancel_futures=True)
        jobs = {x: pool.submit(STORE.kept, x.name, partial(x.make, folder)) for x in products}
        for whole, parts in groupby(products, lambda each: each.part_of):
            awaited = [jobs[each] for each in parts]
            with compiling(whole, once=True) as advance:
                for done, job in enumerate(as_completed(awaited), start=1):
                    job.result()
                    advance(done / len(awaited))
        return {each: job.result() for each, job in jobs.items()}
