"""A struct's layout against NumPy's, with padding that the product's own need not have."""

from typing import Annotated

from kinebench.core.jit.structs import Array, Struct, allocate, record


class Inner(Struct):
    count: int
    flag: bool


class Outer(Struct):
    flag: bool
    inners: Annotated[Array[Inner], 2]
    other_flag: bool
    grid: Annotated[Array[float], (2, 3)]


def test_python_and_numpy_see_the_same_fields_despite_padding():
    memory = allocate(Outer)
    outer = record(Outer, memory)
    outer.inners[1].count, outer.other_flag, outer.grid[1][0] = 7, True, 0.5
    assert memory["inners"]["count"].tolist() == [[0, 7]]
    assert (memory["flag"][0], memory["other_flag"][0]) == (False, True)
    assert memory["grid"].tolist() == [[[0, 0, 0], [0.5, 0, 0]]]
