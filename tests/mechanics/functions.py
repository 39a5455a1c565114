"""The functions of the manual, what they mean, and random expressions that use them."""

import math

import numpy as np
from hypothesis import strategies as st

FUNCTIONS = {
    **{f"{x}(U)": getattr(math, x) for x in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"{x}(U)": getattr(math, x) for x in ("asin", "acos", "atan", "asinh", "atanh")},
    **{f"{x}(U)": getattr(math, x) for x in ("exp", "log", "sqrt")},
    "cot(U) + sec(U) - csc(U)": lambda u: (math.cos(u) - 1) / math.sin(u) + 1 / math.cos(u),
    "coth(U) + sech(U) - csch(U)": lambda u: (math.cosh(u) - 1) / math.sinh(u) + 1 / math.cosh(u),
    "acot(U) + asec(1/U) + acsc(2/U)": lambda u: math.atan(1 / u) + math.acos(u) + math.asin(u / 2),
    "acoth(1/U) + asech(U) + acsch(U)": lambda u: (
        math.atanh(u) + math.acosh(1 / u) + math.asinh(1 / u)
    ),
    "acosh(1 + U)": lambda u: math.acosh(1 + u),
    "atan2(U, 0.5 - U) + atan2(1, U)": lambda u: math.atan2(u, 0.5 - u) + math.atan2(1, u),
    "abs(U - 0.5) + sign(U - 0.6)": lambda u: abs(u - 0.5) + np.sign(u - 0.6),
    "min(U, 0.6) + max(U^2, 0.3)": lambda u: min(u, 0.6) + max(u * u, 0.3),
    "U^U + U^-1.5 + 2^U": lambda u: u**u + u**-1.5 + 2**u,
}

NAMES = [
    *("sin", "cos", "tan", "cot", "sec", "csc"),
    *("sinh", "cosh", "tanh", "coth", "sech", "csch"),
    *("asin", "acos", "atan", "acot", "asec", "acsc"),
    *("asinh", "acosh", "atanh", "acoth", "asech", "acsch"),
    *("arcsin", "arccos", "arctan", "arcsinh", "arccosh", "arctanh"),
    *("tg", "ctg", "arctg", "sh", "ch"),
    *("exp", "log", "ln", "log10", "sqrt"),
    *("abs", "sign", "sgn", "atan2", "min", "max"),
]
TAKE_TWO = ("atan2", "min", "max")

ATOMS = st.sampled_from(["x", "x'", "t", "m", "0", "1", "2", "-1", "0.5", "pi", "1e200", "99"])
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.builds("({}){}({})".format, inner, st.sampled_from("+-*/^"), inner),
        st.builds("{}({})".format, st.sampled_from(sorted(NAMES)), inner),
        st.builds("{}({}, {})".format, st.sampled_from(TAKE_TWO), inner, inner),
    ),
    max_leaves=6,
)
SCRAPS = st.lists(
    st.sampled_from([*"xmθ'.()^*/-,²⁻√½190e° ", "cm", "sin", "exp"]), max_size=12
).map("".join)
TEXTS = EXPRESSIONS | SCRAPS | st.text(max_size=8)
