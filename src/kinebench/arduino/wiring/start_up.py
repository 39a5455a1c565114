"""Getting a robot past its start-up: wire what it asks for, and try its buttons and switches."""

import math
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from kinebench.arduino.runtime.usage import PinUse
from kinebench.arduino.wiring.basics import stand_draft, switch_kinds
from kinebench.arduino.wiring.pin_lists import BALL_PINS, PRESSES, listed
from kinebench.arduino.wiring.probe import MAX_PINS
from kinebench.arduino.wiring.questions import unknown_choice
from kinebench.arduino.wiring.stand import Output, Sample, Stand, on_stand
from kinebench.arduino.wiring.survey import OTHER_LEVEL, Bank, Survey
from kinebench.arduino.wiring.switches import ACTION_WORDS, LINE, SENSED, Switch
from kinebench.arduino.wiring.workshop import Workshop
from kinebench.core.errors import Failure

_TICK_S = 0.15
_QUIET_S = 1.2  # with nothing new for this long, a sketch that drives has shown all
_RECENT_TICKS = 6
_RELEASE_S = 0.7  # after a press ends, a robot that drives only while it lasts has stopped
_LONG_HOLD_S = 2.5  # outlasts a slow debounce
_PRESS_EVERY_S = 1.0
_PATIENCE_S = 5.5  # after a press, such as for a count-down
_BEARINGS = (0, 90, -20, 150, 0, -90, 20, -150)  # half of them within a lens's view
_MAX_ROUNDS = 6
_MAX_SWITCHES = 8
_USUAL_SWITCHES = {"battery": "high", "referee": "high"}


@dataclass(frozen=True)
class StartUp:
    drives: bool  # whether the motors follow what the robot senses
    ready_at: float
    progress: int
    failure: Failure | None
    is_in_setup: bool = False  # whether a board had not left its setup() by the end

    def beats(self, other: "StartUp") -> bool:
        return (self.drives, self.progress) > (other.drives, other.progress)


def explore(boards: Sequence[Survey], workshop: Workshop, patience: float = math.inf) -> StartUp:
    """Run again and again, each time wired to more of what the sketches have asked for."""

    def wiring() -> object:
        return stand_draft(boards, workshop.interview()).text(), [x.converters() for x in boards]

    for board in boards:
        board.answers = workshop.answers
        board.ball_pins = [x for each in listed(BALL_PINS, workshop.answers, board) for x in each]
    for _ in range(_MAX_ROUNDS):
        before, found = wiring(), _shake(boards, workshop, patience)
        for board in boards:
            _set_known_switches(board, found)
        if wiring() == before:
            break
    return found


def wake(boards: Sequence[Survey], workshop: Workshop, patience: float = _PATIENCE_S) -> StartUp:
    """Keep each change of a switch with which the robot gets further, until it drives."""
    best = explore(boards, workshop)
    for _ in range(_MAX_ROUNDS):
        # No switch mends a camera's script.
        if best.drives or (best.failure and best.failure.message.startswith("on the camera")):
            break
        start, kept = best, [dict(board.switches) for board in boards]
        winner = kept
        for tried in other_switches(boards, start, workshop):
            if workshop.is_late:
                break
            set_switches(boards, tried)
            if (found := _shake(boards, workshop, patience)).beats(best):
                best, winner = found, tried
            if best.drives:
                break
        set_switches(boards, winner)
        if best is start:
            break
        best = explore(boards, workshop)
    return best


def other_switches(
    boards: Sequence[Survey], start: StartUp, workshop: Workshop
) -> list[list[dict[int, Switch]]]:
    """Each board's switches with one change: to a button, a group of like inputs, or another."""
    lone = [(n, pin) for n, board in enumerate(boards) for pin in board.lone_inputs()]
    # A row of buttons looks like a bank.
    for bank in all_banks(boards):
        if not (bank.is_analog or bank.role or bank.bits) and len(bank.inputs) < 7:
            lone += [(bank.board, pin) for pin in bank.pins]
    answers = {(n, x): workshop.answers.get(switch_key(boards[n], x)) for n, x in lone}
    stated = {(n, x) for n, board in enumerate(boards) for x in _presses(board)}
    lone = [x for x in lone if answers[x] in (None, *SENSED) and x not in stated]
    kinds = {
        (n, pin): [
            x for x in switch_kinds(boards[n], pin) if x not in ACTION_WORDS or not answers[n, pin]
        ]
        for n, pin in lone
    }
    buttons = [(n, pin) for n, pin in lone if boards[n].role(pin) == "button"]
    others = [x for x in lone if x not in buttons]

    def singly(inputs: list[tuple[int, int]]) -> list[dict[tuple[int, int], str]]:
        few = inputs[:_MAX_SWITCHES]
        return [{x: kinds[x][i]} for i in (1, 2, 3, 4) for x in few if i < len(kinds[x])]

    # Inputs that have the same choices are read in the same way.
    groups = [[x for x in others if kinds[x] == kinds[y]] for y in others] + [others]
    groups += [] if start.drives else [lone]
    groups = [x for i, x in enumerate(groups) if len(x) > 1 and x not in groups[:i]]
    opposites = [{x: OTHER_LEVEL[kinds[x][0]] for x in each} for each in groups]
    others.sort(key=lambda x: "middle" not in kinds[x])
    at = start.ready_at + 0.3

    def changed(change: dict[tuple[int, int], str]) -> list[dict[int, Switch]]:
        switches = [dict(board.switches) for board in boards]
        for (n, pin), kind in change.items():
            switches[n][pin] = Switch(kind, (at,))
        return switches

    # A button is held for longer before it is taken to stay at one level.
    pressed = [changed(x) for x in singly(buttons) if "press" in next(iter(x.values()))]
    held = [_held_longer(x) for x in [changed({}), *pressed]]
    presses = [*pressed, *held, *map(changed, singly(buttons))]
    # Line sensors must change together, while one analogue input can say that it has the ball.
    levels = [changed(x) for pair in zip_longest(opposites, singly(others)) for x in pair if x]
    # A robot that drives is more likely held up by a sensor than by a button.
    first = 0 if start.drives else len(buttons)
    found = [*presses[:first], *levels[:2], *presses[first:], *levels[2:]]
    # A helper or a chip may have made the start-up longer since a press was timed.
    found.insert(len(found) if start.drives else 0, _put_off(changed({}), at))
    return [x for i, x in enumerate(found) if x not in (changed({}), *found[:i])]


def _held_longer(switches: list[dict[int, Switch]]) -> list[dict[int, Switch]]:
    return [
        {pin: x._replace(hold=_LONG_HOLD_S) if _is_one_press(x) else x for pin, x in own.items()}
        for own in switches
    ]


def _is_one_press(switch: Switch) -> bool:
    return switch.is_pressed and len(switch.times) == 1


def _put_off(switches: list[dict[int, Switch]], at: float) -> list[dict[int, Switch]]:
    """The first press comes at this time, for a sketch that was not yet looking."""
    times = (x.times[0] for own in switches for x in own.values() if not x.is_steady)
    delay = at - min(times, default=at)

    def later(switch: Switch) -> Switch:
        return switch._replace(times=tuple(x + delay for x in switch.times))

    return [{pin: x if x.is_steady else later(x) for pin, x in own.items()} for own in switches]


def set_switches(boards: Sequence[Survey], switches: list[dict[int, Switch]]) -> None:
    for board, own in zip(boards, switches, strict=True):
        board.switches = dict(own)


def all_banks(boards: Sequence[Survey]) -> list[Bank]:
    return [bank for n, board in enumerate(boards) for bank in board.banks(n)]


def switch_key(board: Survey, pin: int) -> str:
    return board.key(f"pin{board.label(pin)}")


def _shake(boards: Sequence[Survey], workshop: Workshop, patience: float) -> StartUp:
    """Show the robot the ball and lines at random, and turn it, until its motors answer."""
    presses = [x for each in boards for x in each.switches.values() if not x.is_steady]
    pressed_at = max((x.times[-1] for x in presses), default=0.0)
    released_at = max((x.times[-1] + x.hold + _RELEASE_S for x in presses), default=0.0)
    dice, limit = random.Random(0), workshop.scenario.duration + released_at
    recent: list[Sample] = []
    drives_from = None
    with on_stand(boards, workshop) as stand:
        banks, outputs = all_banks(boards), _outputs(boards)
        stand.rest({bank: bank.usual_level for bank in banks})
        while stand.time < limit and not stand.failure:
            recent = [*recent, stand.response(min(_TICK_S, limit))][-_RECENT_TICKS:]
            if stand.learn(with_traffic=stand.time < stand.settled_at + 3 * _TICK_S):
                banks, outputs = all_banks(boards), _outputs(boards)
            is_driving = _is_driving(np.array(recent), boards, outputs)
            drives_from = (drives_from or stand.time) if is_driving else None
            quiet = stand.time - max(stand.settled_at, drives_from or 0, released_at)
            # A sketch that has read nothing yet is most likely still in a delay of its setup.
            is_waiting = stand.has_read or quiet > _PATIENCE_S
            if quiet > (_QUIET_S if drives_from else patience if is_waiting else limit):
                break
            if workshop.is_late and quiet > _QUIET_S:
                break
            if stand.time > stand.settled_at:
                _stir(stand, banks, dice)
        ready_at = max(stand.settled_at, drives_from or 0, pressed_at)
        drives = drives_from is not None
        return StartUp(drives, ready_at, stand.progress, stand.failure, stand.is_in_setup)


def _stir(stand: Stand, banks: list[Bank], dice: random.Random) -> None:
    usual = {x: x.usual_level for x in banks}
    stand.rest({x: y if dice.random() < 0.7 else OTHER_LEVEL[y] for x, y in usual.items()})
    for bank in dice.sample(banks, min(len(banks), 1)):
        stand.light(*bank.around(dice.randrange(len(bank.inputs)), is_wide=bank.is_timed))
    stand.show_ball(_BEARINGS[round(stand.time / _TICK_S) % len(_BEARINGS)])
    stand.turn_to(dice.uniform(-10, 10))


def _outputs(boards: Sequence[Survey]) -> list[Output]:
    return [Output(n, pin) for n, board in enumerate(boards) for pin in board.free_outputs()]


def _is_driving(recent: Sample, boards: Sequence[Survey], outputs: list[Output]) -> bool:
    changed = np.ptp(recent, axis=0) > 0.01
    speeds = [x for x in outputs if boards[x.board].usage.pins[x.pin] & (PinUse.PWM | PinUse.SERVO)]
    running = sum(recent[:, x.column].max() > 0 for x in speeds)
    moved = sum(changed[x.column] for x in outputs)
    on_bus = changed[len(boards) * MAX_PINS :].sum()
    return bool(on_bus >= 2 or (running >= 2 and moved >= 2) or (moved >= 4 and not speeds))


def _presses(board: Survey) -> list[int]:
    return [pin for group in listed(PRESSES, board.answers, board) for pin in group]


def _set_known_switches(board: Survey, found: StartUp) -> None:
    """Those that the user has named, and those whose names leave little doubt."""
    at, presses = found.ready_at + 0.3, _presses(board)
    if presses and presses[0] in board.inputs():
        for pin in {*presses} - board.switches.keys():
            kind = board.answer(f"pin{board.label(pin)}")
            if not Switch(kind).is_pressed:
                is_pulled_up = PinUse.PULLUP in board.usage.pins.get(pin, PinUse(0))
                kind = "press_low" if is_pulled_up else "press_high"
            times = (at + _PRESS_EVERY_S * i for i, x in enumerate(presses) if x == pin)
            board.switches[pin] = Switch(kind, tuple(times))
    for pin in board.lone_inputs():
        if (kind := _known_kind(board, pin)) and pin not in board.switches:
            board.switches[pin] = Switch(kind, (at,))


def _known_kind(board: Survey, pin: int) -> str:
    answer, is_analog = board.answer(f"pin{board.label(pin)}"), _is_analog(board, pin)
    if answer == LINE and is_analog and (levels := board.line_levels()):
        return str(round(levels[0] * board.full_scale))
    kinds = dict.fromkeys([*switch_kinds(board, pin), *ACTION_WORDS, *SENSED, "referee"])
    if answer and answer not in kinds and not (is_analog and re.fullmatch("[0-9]{1,5}", answer)):
        raise unknown_choice(switch_key(board, pin), answer, kinds)
    kind = "" if answer in SENSED else {"referee": "high"}.get(answer, answer)
    return kind or _USUAL_SWITCHES.get(board.role(pin), "")


def _is_analog(board: Survey, pin: int) -> bool:
    return PinUse.ANALOG_READ in board.usage.pins[pin]
