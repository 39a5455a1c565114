"""`ulab`, MicroPython's small NumPy, from NumPy itself."""

from typing import Any

import numpy as np

_SHARED = """
    all any arange arctan2 argmax argmin argsort around ceil clip concatenate convolve cos cross
    degrees diag diff dot e empty exp eye flip floor frombuffer full inf int8 int16 interp isfinite
    isinf linspace log log10 log2 max maximum mean median min minimum nan ndarray nonzero ones pi
    polyfit polyval radians roll sin size sort sqrt std sum tan trace uint8 uint16 vectorize where
    zeros
"""


def _array(values: Any, dtype: Any = float) -> Any:
    """Whole numbers become floats, unless a type is given."""
    return np.array(values).astype(dtype)


NUMPY = {name: getattr(np, name) for name in _SHARED.split()} | {
    "array": _array,
    "float": float,
    "bool": bool,
    "acos": np.arccos,
    "asin": np.arcsin,
    "atan": np.arctan,
}
# ulab's `eig` is for symmetric matrices, and gives real numbers.
LINALG = {"dot": np.dot, "eig": np.linalg.eigh} | {
    name: getattr(np.linalg, name) for name in ("cholesky", "det", "inv", "norm", "qr")
}
