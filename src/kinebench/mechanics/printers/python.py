"""A Python file that defines `rhs(t, y)`, as SciPy's `solve_ivp` takes it."""

import keyword

from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.printers.listing import Syntax, listing_of

_OWN_NAMES = "np rhs t y mass_matrix forces solved START DURATION"
_INVERSES = ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")
_PYTHON = Syntax(
    reserved={*keyword.kwlist, *_OWN_NAMES.split()},
    prefix="np.",
    functions={"Absolute": "abs", "Sign": "sign", "Greater": "maximum", "Lesser": "minimum"}
    | {f"a{name}": f"arc{name}" for name in _INVERSES},
    power="**",
)


def as_python(mechanism: Mechanism) -> str:
    listing = listing_of(mechanism, _PYTHON)
    slopes = ", ".join(f"{rate}, solved[{i}]" for i, rate in enumerate(listing.rates))
    lines = [
        f'"""The equations of motion of {listing.title}, derived by Kinebench. In SI units.',
        "",
        "scipy.integrate.solve_ivp(rhs, (0, DURATION), START, rtol=1e-8, atol=1e-10)",
        '"""',
        "",
        "import numpy as np",
        "",
        *(f"{name} = {value}" for name, value in listing.constants),
        f"START = {[float(each) for each in mechanism.start]}",
        f"DURATION = {float(mechanism.solver.duration)}",
        "",
        "",
        "def rhs(t, y):",
        f"    {', '.join(listing.state)} = y",
        *(f"    {name} = {value}" for name, value in listing.shared),
        f"    # {listing.explanation}",
        "    mass_matrix = [",
        *(f"        [{', '.join(row)}]," for row in listing.matrix),
        "    ]",
        "    forces = [",
        *(f"        {each}," for each in listing.vector),
        "    ]",
        "    solved = np.linalg.solve(mass_matrix, forces)",
        f"    return np.array([{slopes}])",
    ]
    return "\n".join(lines) + "\n"
