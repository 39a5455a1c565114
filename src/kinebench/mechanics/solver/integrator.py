"""The solver as Python uses it. Each thread needs its own, and they run in parallel."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kinebench.core.errors import InputError
from kinebench.core.jit.kernels import address_of_linked, compiled
from kinebench.core.jit.structs import allocate, offset_of, record
from kinebench.mechanics.model.contacts import ContactKind
from kinebench.mechanics.solver import loop
from kinebench.mechanics.solver.contact_modes import begin_contacts, change_modes
from kinebench.mechanics.solver.contact_state import MODE_SIZE, Change
from kinebench.mechanics.solver.contact_watch import watch_contacts
from kinebench.mechanics.solver.dense_output import Steps
from kinebench.mechanics.solver.dormand_prince import check_dormand_prince, try_dormand_prince
from kinebench.mechanics.solver.model import Model
from kinebench.mechanics.solver.radau import plan_implicit_step
from kinebench.mechanics.solver.routine import Routine
from kinebench.mechanics.solver.singular_poses import plan_bridge, plan_bridge_of_top
from kinebench.mechanics.solver.state import (
    BUSY,
    CHATTERING,
    DONE,
    LANES,
    MAX_IMPLICIT_STATES,
    MAX_WATCHED,
    NONE,
    STOPPED,
    TOO_MANY_WATCHED,
    Integration,
    Motion,
)
from kinebench.mechanics.solver.taylor import order_for

MAX_STEPS = 20_000_000
MAX_KEPT_CHANGES = 10_000
# In operations of the graph: some hundredths of a second, and what a step costs beside its series.
_FORECAST_AFTER, _CHECKS_WORK = 10_000_000, 50
_STALL_STEPS, _STALLED_SHARE = 200_000, 1e-4  # so many steps add so little to the time
_SHARED_BYTES = offset_of(Integration, "implicit")  # the rest is only scratch

_NO_LOG = np.empty(0)

Floats = NDArray[np.float64]
Motions = NDArray[np.void]  # with the fields of `Motion`
Changes = NDArray[np.void]  # with the fields of `Change`


_PART = "the mechanics solver"
_linked = partial(address_of_linked, part="a further part of the mechanics solver")


def compiled_advance() -> Callable[..., Any]:
    return compiled(loop.advance, Integration, Motion, *[np.ndarray] * 3, nogil=True, part=_PART)


class _Lanes:
    """The records that the kernel works on, and the machine code that they point to."""

    def __init__(
        self,
        model: Model,
        tolerance: float,
        method: str,
        most_steps: int,
        count: int,
    ) -> None:
        self.model, self._most_steps = model, most_steps
        self.size = len(model.slopes) + len(model.modes)
        self._advance, order = compiled_advance(), order_for(tolerance)
        if len(model.watched) > MAX_WATCHED:
            raise InputError(f"The equations and the stop condition have {TOO_MANY_WATCHED}")
        self._runs = np.zeros(count, Integration.dtype)
        self._run = run = record(Integration, self._runs)
        self.routines: list[Routine] = []
        run.series_routine = self._use(model.series_routine(order, count))
        if model.projected:
            run.projection_routine = self._use(model.values_routine("projection"))
        run.first_inputs = self._runs["inputs"].ctypes.data
        run.first_series = self._runs["series"].ctypes.data
        run.state_count, run.size = len(model.slopes), self.size
        run.row_count = run.state_count + len(model.watched)
        run.kink_count, run.event_count = len(model.kinks), len(model.events)
        run.stop_count, run.stops_at_jumps = model.stop_count, model.stops_at_jumps
        run.guard_count = len(model.guards)
        run.first_guard = run.row_count - len(model.guards) - len(model.determinant)
        if model.watched:
            run.shorten_step_code = _linked(loop.shorten_step)
        if model.kinks or model.events or model.contacts:
            run.pass_crossing_code = _linked(loop.pass_crossing)
        if model.is_damped and run.state_count <= MAX_IMPLICIT_STATES:
            run.implicit_step_code = _linked(plan_implicit_step)
        if run.implicit_step_code or method != "taylor":
            run.slopes_routine = self._use(model.values_routine("slopes"))
        if method != "taylor":
            run.try_dormand_prince_code = _linked(try_dormand_prince)
            run.check_dormand_prince_code = _linked(check_dormand_prince)
        if model.determinant:
            run.bridge_code = _linked(plan_bridge_of_top if model.spins else plan_bridge)
        for spin in model.spins:
            run.is_spin[2 * spin.index + 1] = run.is_spin[2 * spin.carrier + 1] = True
        run.order, run.tolerance, run.uses_dormand_prince = order, tolerance, method != "taylor"
        run.needs_series = method == "taylor" or bool(model.watched)
        for i, is_angle in enumerate(model.is_angle):
            run.is_angle[2 * i] = is_angle
        for i, guard in enumerate(model.guards):
            run.guard_floors[i], run.guard_shares[i] = guard.floor, guard.share
        if model.contacts:
            run.measures_routine = self._use(model.values_routine("measures"))
            run.begin_contacts_code = _linked(begin_contacts)
            run.watch_contacts_code = _linked(watch_contacts)
            run.change_modes_code = _linked(change_modes)
            self._describe_contacts()
        self._scratch = np.empty(max(each.scratch_size for each in self.routines))
        run.scratch = self._scratch.ctypes.data

    def compile(self) -> None:
        """For work that is known to be long."""
        for routine in self.routines:
            routine.compile()

    def _use(self, routine: Routine) -> int:
        self.routines.append(routine)
        return routine.address

    def _describe_contacts(self) -> None:
        model, run, contacts = self.model, self._run, self._run.contacts
        contacts.count, contacts.coordinate_count = len(model.contacts), len(model.mass)
        contacts.momenta_input = 1 + self.size + len(model.kinks) + len(model.parameters)
        walls = {
            x.constraint: i for i, x in enumerate(model.contacts) if x.kind == ContactKind.WALL
        }
        for i, contact in enumerate(model.contacts):
            each = contacts.each[i]
            each.kind, each.row, each.width = contact.kind, contacts.row_count, len(contact.motions)
            each.mode = 1 + run.state_count + MODE_SIZE * i
            each.series = run.first_guard - 2 * (len(model.contacts) - i)
            each.wall = walls.get(contact.constraint, NONE)
            each.keeps_momentum, each.keeps_energy = contact.keeps_momentum, contact.keeps_energy
            contacts.row_count += each.width

    def _reset(self, parameters: Mapping[str, float], horizon: float) -> None:
        run = self._run
        self._set_lane(run, parameters, horizon, 1.0)
        run.most_steps = self._most_steps
        run.status, run.motion, run.steps, run.taken = DONE, NONE, 0, 0

    def _set_lane(
        self, run: Integration, parameters: Mapping[str, float], horizon: float, time_unit: float
    ) -> None:
        for i, node in enumerate(self.model.parameters, 1 + self.size + len(self.model.kinks)):
            run.inputs[i] = parameters[node.detail]
        run.horizon, run.time_unit = horizon * time_unit, time_unit
        run.shortest_guarded = 1e-11 * abs(run.horizon)


class Integrator(_Lanes):
    """One motion, which can be followed bit by bit. One that `is_live` never stops to compile."""

    def __init__(
        self,
        model: Model,
        tolerance: float,
        method: str = "taylor",
        most_steps: int = MAX_STEPS,
        *,
        is_live: bool = False,
    ) -> None:
        super().__init__(model, tolerance, method, most_steps, 1)
        self._is_live = is_live
        self.status, self._motions = DONE, allocate(Motion)
        self._run.contacts.keeps_changes = True
        self.stride = 1  # `on_steps` gets one in so many steps
        self._motion, self._state = record(Motion, self._motions), self._motions["state"][0]

    def stop_at_touches(self) -> None:
        """Let an event count where it comes to zero and turns back, too."""
        self._run.touch_share = min(max(100 * self._run.tolerance, 1e-12), 1e-5)

    def start(
        self, state: ArrayLike, parameters: Mapping[str, float], horizon: float, time: float = 0.0
    ) -> None:
        """Begin anew from a state at a time. No step will go past the time `horizon`."""
        values = np.asarray(state)
        self._motion.time, self._state[: len(values)], self._state[len(values) :] = time, values, 0
        self._start_time, self._mark = time, (0, time)
        self._changes: list[Changes] = []
        self.change_count = self._untaken = 0
        self._counted = 0  # the steps that the routines know of
        self._reset(parameters, horizon)

    def states_at(
        self, times: Sequence[float] | Floats, on_steps: Callable[[Steps], object] | None = None
    ) -> Floats:
        """A row for each of the rising `times`, which go on from those of the last call.

        There are fewer rows if an event, a failure or Ctrl-C comes first. `status` says which, and
        `time` and `state` where. `on_steps` gets the steps that are taken, some thousands at once.
        """
        wanted = np.minimum(np.asarray(times, dtype=float), self._run.horizon)
        states, run = np.empty((len(wanted), self.size)), self._run
        run.delivered, run.status = 0, BUSY if run.taken else DONE
        try:
            while not self._take_steps(wanted, states, on_steps):
                if self._is_out_of_reach(wanted[-1]):
                    run.most_steps = 0
                if self._has_stalled(wanted[-1]):
                    run.fault = CHATTERING
            self.status = run.status
        except KeyboardInterrupt:
            self.status = STOPPED
        return states[: run.delivered]

    def _take_steps(
        self, times: Floats, states: Floats, on_steps: Callable[[Steps], object] | None
    ) -> bool:
        """One call of the kernel. True when it is done."""
        run, log = self._run, _NO_LOG
        run.logged, run.logged_terms, run.log_stride = 0, 0, self.stride
        modes_start = 2 + run.state_count * (1 + run.order)
        width = modes_start + len(self.model.modes)
        if on_steps:
            run.logged_terms, log = 1 + run.order, np.empty(loop.STEPS_PER_CALL * width)
        is_done: bool = self._advance(self._runs, self._motions, times, states.ravel(), log)
        if not self._is_live:
            for routine in self.routines:
                routine.count(run.steps - self._counted)
            self._counted = run.steps
        if count := run.contacts.change_count:
            if self._untaken < MAX_KEPT_CHANGES:
                self._changes.append(self._runs["contacts"]["changes"][0, :count].copy())
            self.change_count, self._untaken = self.change_count + count, self._untaken + count
            run.contacts.change_count = 0
        if on_steps and run.logged:
            rows = log[: run.logged].reshape(-1, width)
            terms = rows[:, 2:modes_start].reshape(len(rows), run.state_count, -1)
            on_steps(Steps(rows[:, 0], rows[:, 1], terms, rows[:, modes_start:]))
        return is_done

    def take_changes(self) -> Changes:
        """The contacts' impacts and changes of mode since the last call, up to a limit."""
        parts, self._changes, self._untaken = self._changes, [], 0
        return np.concatenate(parts)[:MAX_KEPT_CHANGES] if parts else np.zeros(0, Change.dtype)

    def _is_out_of_reach(self, time: float) -> bool:
        """The pace so far is a forecast, unless an event may come or the energy may change."""
        run, began, model = self._run, self._start_time, self.model
        work = run.steps * (len(model.graph.nodes) + _CHECKS_WORK)
        keeps_energy = self.size == len(model.states)
        if model.events or not keeps_energy or work < _FORECAST_AFTER:
            return False
        return run.steps * (time - began) > run.most_steps * (run.inputs[0] - began)

    def _has_stalled(self, time: float) -> bool:
        """Switches that follow each other ever faster have all but stopped the clock."""
        run, (steps, then) = self._run, self._mark
        if run.steps < steps + _STALL_STEPS or not (self.model.kinks or self.model.contacts):
            return False
        now = run.inputs[0]
        self._mark = run.steps, now
        is_far = (time - now) * _STALL_STEPS > (now - then) * run.most_steps
        return is_far and now - then < _STALLED_SHARE * (now - self._start_time)

    def pass_event(self) -> tuple[int, float]:
        """After the status EVENT: its index and its sign from now on. The run may then go on."""
        run = self._run
        index, run.event = run.event, NONE
        return index, run.signs[run.kink_count + index]

    @property
    def time(self) -> float:
        """Where the last step ended, which is beyond the last row unless the run has stopped."""
        return self._motion.time

    @property
    def state(self) -> Floats:
        return np.array(self._state[: self.size])

    @property
    def creep(self) -> Floats:
        """How far rounding may move each coordinate that a contact holds still."""
        contacts, seconds = self._run.contacts, self.time - self._start_time
        units: Floats = np.array(contacts.measures.acceleration_units[: len(self.model.mass)])
        return units * (1e-15 * contacts.peak_load * seconds * seconds)

    @property
    def steps(self) -> int:
        return self._run.steps


class Batch(_Lanes):
    """Many motions from the time 0, several at once. Each is the same in any company."""

    def __init__(self, model: Model, tolerance: float) -> None:
        super().__init__(model, tolerance, "taylor", MAX_STEPS, LANES)
        self.compile()

    def solve(
        self,
        starts: Floats,
        parameters: Mapping[str, float],
        times: Sequence[float] | Floats,
        report: Callable[[float], object] = lambda share: None,
    ) -> tuple[Floats, Motions]:
        """Each start's rows for the rising `times`, and where each one ended.

        Rows after an event or a failure have no values. `report` is told the share begun.
        """
        self._reset_all(parameters, times[-1])
        return self._solved(starts, times, lambda: report(self._run.taken / len(starts)))

    def solve_variants(
        self,
        starts: Floats,
        parameters: Sequence[Mapping[str, float]],
        time_units: Sequence[float],
        times: Floats,
        report: Callable[[float], object],
    ) -> tuple[Floats, Motions]:
        """As `solve`, for one start in each lane, with its own parameters and unit of `times`."""
        self._reset_all(parameters[0], times[-1])
        for lane, (values, unit) in enumerate(zip(parameters, time_units, strict=True)):
            self._set_lane(record(Integration, self._runs[lane:]), values, times[-1], unit)
        return self._solved(starts, times, lambda: report(self._run.inputs[0] / self._run.horizon))

    def _reset_all(self, parameters: Mapping[str, float], horizon: float) -> None:
        self._reset(parameters, horizon)
        lanes = self._runs.view(np.uint8).reshape(LANES, -1)[:, :_SHARED_BYTES]
        lanes[1:] = lanes[0]

    def _solved(
        self, starts: Floats, times: Sequence[float] | Floats, on_pause: Callable[[], object]
    ) -> tuple[Floats, Motions]:
        ends = np.zeros(len(starts), Motion.dtype)
        ends["state"][:, : starts.shape[1]] = starts
        states = np.full((len(starts), len(times), self.size), np.nan)
        wanted = np.array(times, dtype=float)
        while not self._advance(self._runs, ends, wanted, states.ravel(), _NO_LOG):
            on_pause()
        return states, ends
