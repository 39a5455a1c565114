"""Each contact's modes, and what holds in them."""

from collections.abc import Callable, Iterator

import sympy as sp

from kinebench.mechanics.model.algebra import rate_of
from kinebench.mechanics.model.contacts import IS_HELD, Contact, ContactKind, contacts_of
from kinebench.mechanics.model.functions import Expr
from kinebench.mechanics.model.lagrange import derive
from kinebench.mechanics.model.spec import System, symbol
from kinebench.mechanics.printers.formula import (
    AT_LEAST,
    AT_MOST,
    COMMA,
    EQUALS,
    LABEL,
    NEGATIVE,
    Bracket,
    Call,
    Formula,
    Line,
    Name,
    Number,
    is_sum,
    listed,
    row,
)

Written = Callable[[Expr], Formula]
_ZERO = Number("0")


def mode_lines(system: System, written: Written) -> Iterator[Line]:
    for contact in contacts_of(system):
        if contact.kind == ContactKind.WALL:
            yield from _of_wall(contact, system, written)
        elif contact.kind == ContactKind.STEP:
            yield from _of_step(contact, system, written)
        elif contact.kind == ContactKind.FRICTION:
            yield from _of_friction(contact, written)


def _mode(label: str, *parts: Formula) -> Formula:
    return row(Name(label), LABEL, *parts)


def _factor(formula: Formula) -> Formula:
    return Bracket(formula) if is_sum(formula) else formula


def _of_wall(wall: Contact, system: System, written: Written) -> Iterator[Line]:
    assert wall.constraint is not None
    gap, multiplier = written(*wall.motions), written(derive(system).multipliers[wall.constraint])
    yield Line(_mode("open", multiplier, EQUALS, _ZERO, COMMA, gap), _ZERO, AT_LEAST)
    yield Line(_mode("closed", gap, EQUALS, _ZERO, COMMA, multiplier), _ZERO, AT_LEAST)
    yield _rebound("impact", wall, system, written)


def _rebound(label: str, contact: Contact, system: System, written: Written) -> Line:
    """The rate on the right side is that from before the jump."""
    rate = rate_of(contact.motions[0], system.coordinate_names)
    factors = [rate] if contact.restitution == 0 else [1 + contact.restitution, rate]
    jump = row(NEGATIVE, *(_factor(written(each)) for each in factors))
    return Line(_mode(label, Call("jump", written(rate))), jump)


def _of_step(step: Contact, system: System, written: Written) -> Iterator[Line]:
    [inside], impulse = step.motions, symbol("Lambda")
    yield Line(_mode("step", written(inside)), _ZERO)
    for name, slope in zip(system.coordinate_names, step.directions[0], strict=True):
        kick = written(slope * impulse)
        if step.keeps_momentum:
            yield Line(_mode("crossed", Call("jump", Name("p", name))), kick)
    if step.keeps_energy and any(step.directions[0]):
        work = written(-impulse * rate_of(inside, ()))
        yield Line(_mode("crossed", Call("jump", Name("H"))), work)
        yield _rebound("reflected", step, system, written)


def _of_friction(friction: Contact, written: Written) -> Iterator[Line]:
    """F is the force that the sign, or the slip's direction, multiplies in the equations."""
    slips = [written(each) for each in friction.motions]
    slip = slips[0] if len(slips) == 1 else Bracket(listed(slips))
    size = Bracket(Name("F"), "||")
    limits = (friction.strength.xreplace({IS_HELD: each}) for each in (sp.S.One, sp.S.Zero))
    static, kinetic = (
        Bracket(written(-each if each.could_extract_minus_sign() else each), "||")
        for each in limits
    )
    yield Line(_mode("stuck", slip, EQUALS, _ZERO, COMMA, size), static, AT_MOST)
    yield Line(_mode("sliding", size), kinetic)
