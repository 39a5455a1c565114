"""`derive`: the steps read simply and are true, and the code that it writes runs."""

import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import kinebench
from kinebench.core.config import catalog
from kinebench.mechanics.model.functions import FUNCTIONS, TAKE_TWO
from kinebench.mechanics.printers import mathml
from kinebench.mechanics.printers.formula import row
from kinebench.mechanics.printers.latex import as_latex
from kinebench.mechanics.printers.matlab import as_matlab
from kinebench.mechanics.printers.python import as_python
from kinebench.mechanics.printers.steps import lab_steps
from kinebench.mechanics.printers.text import as_text, line_as_text
from tests.support import command

ABOVE_ONE = ("asec", "acsc", "acosh", "arccosh", "acoth")
EVERY_FUNCTION = " + ".join(
    f"{name}({2 * (name in ABOVE_ONE)} + x{', 0.51' * (name in TAKE_TWO)})" for name in FUNCTIONS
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
WITH_CONTACT = ["bouncing-ball", "bowling-ball", "newtons-cradle", "sliding-ladder", "stick-slip"]
SMOOTH = [name for name in catalog.entries("mechanisms") if name not in WITH_CONTACT]
UNCONSTRAINED = [
    "double-pendulum",
    "cart-and-pole",
    "kapitza-pendulum",
    "awkward-names",
    "functions",
]
EVERY_KIND = [*UNCONSTRAINED, "triple-pendulum", "constrained", "four-bar-linkage", "stick-slip"]


@pytest.fixture
def mechanism(request, folder):
    if request.param not in OWN:
        return kinebench.load(request.param)
    (folder / "own.toml").write_text(OWN[request.param], "utf-8")
    return kinebench.load("own.toml")


def each_of(names):
    return pytest.mark.parametrize("mechanism", names, indirect=True)


def python_of(mechanism):
    names = {}
    exec(as_python(mechanism), names)
    return names


def lines_of(mechanism):
    return {step.title: list(map(line_as_text, step.lines)) for step in lab_steps(mechanism)}


def test_the_double_pendulum_reads_as_in_a_textbook():
    steps = lines_of(kinebench.load("double-pendulum"))
    assert len(steps) == 5
    assert steps["Energies"][:2] == [
        "T = m l² (θ′² + φ′²/2 + θ′ φ′ cos(θ − φ))",
        "V = −m g l (2 cos(θ) + cos(φ))",
    ]
    assert steps["Euler–Lagrange equations"] == [
        "2 θ″ + φ″ cos(θ − φ) = −φ′² sin(θ − φ) − (2 g/l) sin(θ)",
        "θ″ cos(θ − φ) + φ″ = θ′² sin(θ − φ) − (g/l) sin(φ)",
    ]


@each_of(["rolling"])
def test_a_sum_of_parameters_stays_whole(mechanism):
    steps = lines_of(mechanism)
    assert steps["Energies"][:2] == ["T = (3/4) m (R − a)² θ′²", "V = −m g (R − a) cos(θ)"]
    assert steps["Euler–Lagrange equations"] == ["3 θ″ = −(2 g/(R − a)) sin(θ)"]


@each_of(
    [
        "double-pendulum",
        "cart-and-pole",
        "kapitza-pendulum",
        "elastic-pendulum",
        "functions",
        "brackets",
    ]
)
def test_the_printed_equations_hold(mechanism):
    state = np.linspace(0.4, 1.7, len(mechanism.start))
    slopes = python_of(mechanism)["rhs"](0.3, state)
    names = {**vars(np), "max": max, "min": min, "abs": abs, "t": 0.3, **mechanism.parameters}
    names |= {"sec": lambda x: 1 / np.cos(x), "acot": lambda x: np.arctan(1 / x)}
    names |= {"atan2": np.arctan2}
    for name, value, slope in zip(mechanism.system.state_names, state, slopes, strict=True):
        names |= {name: value, f"{name}_dot": slope}
    text = as_text(mechanism, is_ascii=True).split("equations\n")[1].replace("\n       ", " ")
    text = re.sub(r"d\((\S+)\)/dt", r"\1'", text).replace("'", "_dot").replace("^", "**")
    sides = re.findall(r"(.+) = (.+)", re.sub(r"\|(.+?)\|", r"abs(\1)", text))
    assert len(sides) == 3 * len(state) // 2
    for left, right in sides:
        assert eval(left, names) == pytest.approx(eval(right, names), rel=1e-11)


@each_of(["constrained"])
def test_a_constraint_shows_its_multiplier(mechanism):
    steps = lines_of(mechanism)
    assert steps["Energies"][2].startswith("Lagrangian = T − V")  # L is the rod's length
    assert steps["Euler–Lagrange equations"] == [
        "m x″ = 2 λ x",
        "m y″ = −m g + 2 λ y",
        "x² + y² − L² = 0",
    ]


@each_of(["triple-pendulum"])
def test_a_large_system_is_not_inverted(mechanism):
    assert "M q″ = f" in lines_of(mechanism)["First-order system"]


def leaves(tree):
    tag, attributes, *children = tree
    assert re.fullmatch("math|mrow|mi|mn|mo|mspace|mfrac|msqrt|msub|msup|msubsup", tag)
    assert all(isinstance(each, str) for each in attributes.values())
    return "".join(each if isinstance(each, str) else leaves(each) for each in children)


@each_of(EVERY_KIND)
def test_mathml_is_core_and_comes_in_short_pieces(mechanism, monkeypatch):
    lines = [line for step in lab_steps(mechanism) for line in step.lines]
    in_pieces = json.loads(json.dumps([mathml.as_trees(line) for line in lines]))
    monkeypatch.setattr(
        mathml, "pieces_of", lambda line: [row(line.left, line.relation, line.right)]
    )
    for line, trees in zip(lines, in_pieces, strict=True):
        pieces, [whole] = list(map(leaves, trees)), mathml.as_trees(line)
        assert whole[0] == "math"
        assert max(map(len, pieces)) < 70
        assert re.sub("[()/]", "", "".join(pieces)) == re.sub("[()/]", "", leaves(whole))


@each_of([*SMOOTH, "rocket", "awkward-names", "functions", "every-function"])
def test_the_python_function_gives_the_same_motion_as_a_run(mechanism):
    names = python_of(mechanism)
    solution = solve_ivp(names["rhs"], (0, 0.5), names["START"], "DOP853", rtol=1e-10, atol=1e-12)
    trace = kinebench.run(mechanism, seconds=0.5, set={"method": "dormand-prince"}).trace
    final = [trace[name][-1] for name in mechanism.system.state_names]
    assert solution.y[:, -1] == pytest.approx(final, abs=1e-5)


@pytest.mark.skipif(not shutil.which("octave"), reason="GNU Octave is not installed")
@each_of(["awkward-names", "every-function", "four-bar-linkage"])
def test_the_matlab_function_agrees_with_the_python_one(mechanism, folder):
    (folder / "rhs.m").write_text(as_matlab(mechanism), "ascii")
    state = [each + 0.1 for each in mechanism.start]
    line = ["octave", "--no-gui", "--norc", "--eval", f"printf('%.17g ', rhs(0.3, {state}))"]
    printed = subprocess.run(line, capture_output=True, text=True, check=True, timeout=60).stdout
    expected = python_of(mechanism)["rhs"](0.3, state)
    assert list(map(float, printed.split())) == pytest.approx(expected)


@each_of(["greek"])
def test_latex_spells_greek_capitals(mechanism):
    assert {r"\Sigma", r"\Pi_{1}"} <= set(re.findall(r"\\[A-Z][\w{}]+", as_latex(mechanism)))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@each_of(["awkward-names"])
def test_the_latex_document_compiles(mechanism, folder):
    (folder / "steps.tex").write_text(as_latex(mechanism), "ascii")
    line = ["pdflatex", "-interaction=batchmode", "-draftmode", "steps.tex"]
    subprocess.run(line, capture_output=True, check=True, timeout=60)


@each_of(WITH_CONTACT)
def test_a_function_that_would_miss_a_contact_is_refused(mechanism):
    for export in (as_python, as_matlab):
        with pytest.raises(kinebench.InputError, match="cannot be written as rhs"):
            export(mechanism)


def test_contacts_show_their_modes():
    text = command("derive", "bouncing-ball").stdout
    for line in (
        "m x″ = −μ λ₁ sign(x′) − λ₂",
        "closed: y = 0, λ₁ ≥ 0",
        "impact: jump(y′) = −(e + 1) y′",
        "stuck: x′ = 0, |F| ≤ |μ λ₁|",
    ):
        assert line in text
    mechanism = kinebench.load("bouncing-ball")
    assert as_latex(mechanism).isascii()
    assert "closed: y = 0, lambda1 >= 0" in as_text(mechanism, is_ascii=True)


def test_an_ascii_console_gets_plain_text():
    done = command("derive", "double-pendulum", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "V = -m*g*l*(2*cos(theta) + cos(phi))" in done.stdout
    assert "?" not in done.stdout


def test_the_format_follows_the_name_of_the_file(folder):
    done = command("derive", "double-pendulum", "--param", "g=9.81", "--out", "rhs.m", "--json")
    summary = json.loads(done.stdout)
    assert summary["state"] == ["theta", "theta_dot", "phi", "phi_dot"]
    assert summary["text"] == (folder / "rhs.m").read_text()
    assert "  g = 9.81;" in summary["text"]
    assert command("derive", "double-pendulum", "--out", "steps.pdf").returncode == 2
