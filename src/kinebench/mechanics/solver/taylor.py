"""A step of the Taylor method: as long as the last terms allow, checked by its residual."""

import math

from kinebench.core.jit.kernels import kernel
from kinebench.mechanics.solver.state import BRIDGE, MAX_ORDER, Integration, polynomial, project

_LAST_TERMS = 0.2  # of the tolerance, as those that are left out fall off slowly in a long step
# Below this, the residual shows the rounding of the equations and not the step's error.
_RESIDUAL_FLOOR = 1e-13
_BRIDGE_FLOOR = 1e-6  # beside a singular pose, that rounding is far larger
_RESIDUAL_ALLOWANCE = 16.0
# While a system waits at zero for a push, all its motion may be the rounding of that push.
_WAITING_SIZE = 1e-4


def order_for(tolerance: float) -> int:
    """The order at which the work for a unit of time is least.

    Jorba and Zou (2005) count only the series. A step's other work makes two more orders pay.
    """
    return min(max(6, math.ceil(3 - math.log(tolerance) / 2)), MAX_ORDER)


@kernel
def weighted_size(run: Integration, k: int) -> float:
    size = 0.0
    for i in range(run.state_count):
        size += abs(run.series[k, i]) * run.weights[i]
    return size


@kernel
def taylor_reach(run: Integration) -> tuple[int, float]:
    """The order to use, and the step at which each of its last three terms is small enough.

    Two would do for most systems, but from rest the terms can vanish in pairs.
    """
    order = run.order
    last = weighted_size(run, order)
    while order > 0 and not last < math.inf:  # close to a singular point, the highest overflow
        order -= 1
        last = weighted_size(run, order)
    step = power = math.inf
    allowed = _LAST_TERMS * run.tolerance
    for k in range(max(order - 2, 1), order + 1):
        size = last if k == order else weighted_size(run, k)
        if size * power > allowed:  # seldom after the first, which spares two roots
            power = allowed / size
            step = math.exp(math.log(power) * (1 / k))
        power *= step
    return order, step


@kernel
def try_taylor(run: Integration, step: float) -> None:
    """Move the inputs to the step's end, and keep the polynomial's slopes there."""
    for i in range(run.state_count):
        run.inputs[1 + i], run.stages[0].slopes[i] = polynomial(run, i, step)
    project(run)


@kernel
def check_taylor(run: Integration, step: float) -> bool:
    """True if the equations at the step's end agree with the polynomial.

    The next step needs the series at that point anyway, so the check costs almost nothing.
    """
    slopes, residual = run.stages[0].slopes, 0.0
    for i in range(run.state_count):
        residual += abs(run.series[1, i] - slopes[i]) * run.weights[i]
    if run.is_from_zero:
        residual *= min(run.unit / _WAITING_SIZE, 1.0)
    floor = _BRIDGE_FLOOR if run.step_kind == BRIDGE else _RESIDUAL_FLOOR
    is_good = residual * step <= _RESIDUAL_ALLOWANCE * max(run.tolerance, floor)
    run.wanted_step = step * (4.0 if is_good else 0.5)
    return is_good
