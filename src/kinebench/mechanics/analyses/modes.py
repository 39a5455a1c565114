"""Normal modes: the small, free oscillations about a stable equilibrium."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kinebench.core.errors import InputError
from kinebench.mechanics.analyses.analysis import Analysis, Progress
from kinebench.mechanics.analyses.drive import is_driven
from kinebench.mechanics.analyses.equilibrium import Linearised
from kinebench.mechanics.analyses.modes_picture import MOST_SHOWN, draw_modes
from kinebench.mechanics.analyses.resting_contacts import about_contacts
from kinebench.mechanics.model.contacts import ContactKind, contacts_of
from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.motion.placement import Vector

Shapes = NDArray[Any]  # a row for each mode; complex where the coordinates are out of phase


def modes(mechanism: Mechanism, progress: Progress, *, jobs: int | None = None) -> Analysis:
    names = mechanism.system.coordinate_names
    contacts = contacts_of(mechanism.system)
    linear, mechanism = about_contacts(mechanism, progress)
    frequencies, shapes = _solve(linear, mechanism.name)
    is_gyroscopic = np.iscomplexobj(shapes)
    amplitudes = np.abs(shapes) if is_gyroscopic else shapes
    phases: Vector = np.angle(shapes, deg=True) if is_gyroscopic else np.zeros(shapes.shape)

    summary: dict[str, Any] = {
        "frequencies_rad_s": frequencies.tolist(),
        "shapes": [dict(zip(names, row, strict=True)) for row in amplitudes.tolist()],
        "equilibrium": dict(zip(names, linear.place.tolist(), strict=True)),
    }
    columns = {"mode": np.arange(1, len(shapes) + 1), "frequency_rad_s": frequencies}
    columns |= {f"{x}_amplitude": each for x, each in zip(names, amplitudes.T, strict=True)}
    if is_gyroscopic:
        summary["phases_deg"] = [dict(zip(names, row, strict=True)) for row in phases.tolist()]
        columns |= {f"{x}_phase_deg": each for x, each in zip(names, phases.T, strict=True)}

    place = ", ".join(f"{name} = {x:.6g}" for name, x in summary["equilibrium"].items())
    results = [("Equilibrium", place)]
    for i, frequency in enumerate(frequencies):
        pace = f"period {math.tau / frequency:.6g} s" if frequency else "no restoring force"
        parts = (
            f"{name} {size:.5g}" + (f" at {phase:.0f}°" if round(phase) else "")
            for name, size, phase in zip(names, amplitudes[i], phases[i], strict=True)
        )
        results.append((f"Mode {i + 1}", f"{frequency:.6g} rad/s, {pace}; {', '.join(parts)}"))
    is_damped = np.abs(linear.drag + linear.drag.T).max() > 1e-9 * np.abs(linear.drag).max()
    left_out = ["damping"] * bool(is_damped) + ["the driving force"] * is_driven(mechanism)
    left_out += ["dry friction"] * any(each.kind >= ContactKind.FRICTION for each in contacts)
    if left_out:
        results.append(("Left out", " and ".join(left_out)))

    caption = f"About {place if len(place) < 70 else 'the stable equilibrium'}."
    if len(shapes) > MOST_SHOWN:
        caption += f" The slowest {MOST_SHOWN} of {len(shapes)}."
    draw = partial(draw_modes, mechanism, linear.place, frequencies, shapes)
    return Analysis(f"Normal modes of {mechanism.name}", caption, summary, results, columns, draw)


def _solve(linear: Linearised, name: str) -> tuple[Vector, Shapes]:
    stiffness, count = linear.stiffness, len(linear.mass)
    if np.abs(stiffness - stiffness.T).max() > 1e-8 * np.abs(stiffness).max() + linear.negligible:
        raise InputError(
            f"{name} has no normal modes, as its forces come from no potential. Try lyapunov."
        )
    inertias = np.linalg.eigvalsh(linear.mass)
    if inertias[0] <= 1e-15 * inertias[-1]:
        raise InputError(
            f"{name} has a motion with no inertia at its equilibrium. Choose other coordinates."
        )
    # In these coordinates the mass matrix is 1, and then the stiffness is diagonal too.
    unit = np.linalg.inv(np.linalg.cholesky(linear.mass)).T
    squares, axes = np.linalg.eigh(unit.T @ stiffness @ unit)
    squares[: np.sum(np.linalg.eigvalsh(stiffness) <= linear.negligible)] = 0.0
    basis, frequencies = unit @ axes, np.sqrt(np.maximum(squares, 0.0))
    gyroscopic = basis.T @ (linear.drag - linear.drag.T) @ basis / 2
    if np.abs(gyroscopic).max() > 1e-10 * frequencies.max():
        # The state (ω·x, x′) follows an antisymmetric matrix, whose eigenvalues are ±i·frequency.
        springs = np.diag(frequencies)
        values, vectors = np.linalg.eigh(
            -1j * np.block([[0 * springs, springs], [-springs, -gyroscopic]])
        )
        moves = values[count:] > 1e-10 * values[-1]
        frequencies = np.where(moves, values[count:], 0.0)
        basis = basis @ np.where(moves, vectors[count:, count:], np.eye(count))
    return frequencies, np.array([_normalised(each) for each in (linear.directions @ basis).T])


def _normalised(shape: Shapes) -> Shapes:
    """The first coordinate that takes a real part in the mode has amplitude 1."""
    sizes = np.abs(shape)
    leading = shape[np.argmax(sizes >= 0.1 * sizes.max())]
    return np.where(sizes > 1e-10 * sizes.max(), shape / leading, 0.0)
