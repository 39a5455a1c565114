"""Mechanisms that are awkward to print, for the tests."""

from tests.mechanics.functions import NAMES, TAKE_TWO

ABOVE_ONE = ("asec", "acsc", "acosh", "arccosh", "acoth")
EVERY_FUNCTION = " + ".join(
    f"{name}({2 * (name in ABOVE_ONE)} + x{', 0.51' * (name in TAKE_TWO)})" for name in NAMES
)
OWN = {
    "every-function": f"""
        lagrangian = "100*x'^2"
        forces.x = "{EVERY_FUNCTION}"
        coordinates.x.start = 0.5
    """,
    "greek": """
        lagrangian = "x'^2 - Σ*x^2 - Π_1*x"
        parameters = { "Σ" = 1, "Π_1" = 2 }
        coordinates.x.start = 0.5
    """,
    "awkward-names": """
        lagrangian = "I*y'^2/2 + E*end'^2/2 + масса*y'*end'*cos(end - y) - lambda*y^2 - np*end^2"
        dissipation = "gamma*y'^2/2"
        forces = { end = "S*sin(N*t) + sin*massa - solved*rhs*_k" }
        coordinates = { y = { start = 1 }, end = { start = 0.5, rate = 1 } }
        [parameters]
        I = 2
        E = 3
        S = 0.5
        N = 2
        lambda = 1
        gamma = 0.1
        np = 2
        sin = 0.3
        "масса" = 0.4
        massa = 0.7
        solved = 0.2
        rhs = 0.1
        _k = 0.6
    """,
    "functions": """
        lagrangian = "x'^2/2 - abs(2 - x)^3 - max(x, 0)^2 - min(1 - x, 0)^2 - 1/sqrt(1 + x^2)"
        forces = { x = "sign(3 - x)*sec(x/9) + atan2(x, 2) - acot(2 + x^2) + 2^(-t)*pi/1.5e7" }
        coordinates = { x = { start = 1.2 } }
    """,
    "rolling": """
        gravity = "g"
        parameters = { m = 2, g = 9.81, a = 0.1, R = 0.5 }
        coordinates = { theta = { start = 0.6 } }
        [points.A]
        x = "(R - a)*sin(theta)"
        y = "-(R - a)*cos(theta)"
        mass = "m"
        inertia = "m*a^2/2"
        angle = "-(R - a)*theta/a"
    """,
    "brackets": """
        lagrangian = "(a + b)*x'^2 + y'^2*sin(x)^2/(a - b) + y'^2 - 2*(a - b)*x^2 - (a + b)"
        forces = { x = "a - b", y = "sqrt(a + b)*(b - a)*x - (a + 1)^x + x^(a - b)/(a + 1)^1.5" }
        parameters = { a = 2, b = 0.3 }
        coordinates = { x = { start = 0.6 }, y = {} }
    """,
    "corner": """
        lagrangian = "x'^2/2 - abs(x)"
        dissipation = "x'^2/2"
        coordinates.x.start = 0.05
    """,
    "rocket": """
        gravity = 9.81
        forces.y = 300
        coordinates.y.start = 0
        points.A = { x = 0, y = "y", mass = "20 - t", flow = "own" }
    """,
    "constrained": """
        gravity = "g"
        constraints = ["x^2 + y^2 - L^2"]
        parameters = { m = 2, g = 9.81, L = 1 }
        coordinates = { x = { start = 0.6 }, y = { start = -0.8 } }
        points.A = { x = "x", y = "y", mass = "m" }
    """,
}
