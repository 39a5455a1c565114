"""The draft's ball ring and floor sensors, with their questions."""

from collections.abc import Mapping, Sequence

import numpy as np

from kinebench.arduino.wiring.basics import SIDES, wire_switch
from kinebench.arduino.wiring.draft import NAMED, PROBED, UNPLACED, Part, WiringDraft, degrees
from kinebench.arduino.wiring.drivers import Floats
from kinebench.arduino.wiring.findings import Findings
from kinebench.arduino.wiring.layout import Layout, wrap
from kinebench.arduino.wiring.pin_lists import BALL_PINS, spelled
from kinebench.arduino.wiring.places import Places
from kinebench.arduino.wiring.questions import NONE, TURNS, Interview, Settings
from kinebench.arduino.wiring.start_up import all_banks, switch_key
from kinebench.arduino.wiring.survey import (
    APART,
    FEWEST_IN_RING,
    FLOOR,
    OTHER_LEVEL,
    Bank,
    Input,
    Survey,
    line_levels,
)
from kinebench.arduino.wiring.switches import LINE, Switch
from kinebench.soccer.sensors.floor import MAX_FLOOR_SENSORS
from kinebench.soccer.spec.board.parts import MAX_SENSORS

_FLOOR_FIT = 30  # degrees; a sketch often flees in only four or eight directions
LEVELS = {"low": "LOW, or a small number", "high": "HIGH, or a large number"}
_SIGNALS = {
    "pulses": "no, straight to the pins",
    "levels": "yes, so each pin stays steady while it sees the ball",
}
_VIEWS = {
    "wide": "several see the ball at once",
    "narrow": "each is in a slot, so one or two see it",
}
# The first is as on the stand, and lies below any threshold.
_CARPETS = {"little": "next to nothing", "quarter": "about a quarter"}
_BANKS = {FLOOR: "line sensors", "other": "something else"}
_APART = {APART: "switches or other things: ask about each pin"}


class Sensors:
    def __init__(self, draft: WiringDraft, found: Findings, interview: Interview) -> None:
        self._draft, self._found, self._interview = draft, found, interview
        self._boards, self._chase = found.boards, found.chase

    def add(self, ring: Bank | None, places: Places) -> None:
        banks, layout = all_banks(self._boards), places.layout if places.is_fit else None
        if ring:
            is_probed = self._chase and ring == self._chase.ring
            evidence = NAMED if not is_probed else PROBED if places.are_sure else UNPLACED
            self._add_ring(ring, places.layout.bearings, evidence)
        if floors := [x for x in banks if x != ring and self._is_floor(x)] + self._lone_lines():
            self._add_floor([x for x in floors if x.board == floors[0].board], layout)
        if self._chase:
            self._hold_rest(self._chase.levels)

    def _lone_lines(self) -> list[Bank]:
        """The lone inputs that the user has called line sensors."""
        answers, banks = self._interview.answers, []
        for n, board in enumerate(self._boards):
            pins = [x for x in board.lone_inputs() if answers.get(switch_key(board, x)) == LINE]
            banks += [board.line_bank(n, pins)] if pins else []
        return banks

    def _hold_rest(self, levels: Mapping[Bank, str]) -> None:
        """Inputs that got no sensor stay as they were on the stand. Loose, they may mean yes."""
        for bank, level in levels.items():
            board, drafted = self._boards[bank.board], self._draft.boards[bank.board]
            for pin in [] if bank.has_converters else bank.pins:
                if not drafted.has_sensor_on(board.label(pin)):
                    wire_switch(board, drafted, pin, Switch(OTHER_LEVEL[level]))

    def ask_ring(self) -> Bank | None:
        """The user's own list is as good as a choice."""
        banks = all_banks(self._boards)
        chase, answer = self._chase, self._interview.answers.get(BALL_PINS)
        rings = {
            spelled(self._boards[x.board], ([pin] for pin in x.pins)): x
            for x in sorted(banks, key=lambda x: (x.role != "ball", x.role == "floor"))
            if len(x.inputs) >= FEWEST_IN_RING
        }
        is_known = bool(chase and (not chase.ring or (len(rings) == 1 and chase.is_plain)))
        # Only lone inputs are left to list, and a seeker or a camera is the likelier eye.
        has_sight = "camera" in self._draft.robot or any(
            x.table == "ir_seeker" for board in self._draft.boards for x in board.parts
        )
        can_list = any(len(x.inputs()) >= FEWEST_IN_RING for x in self._boards)
        if not rings and not answer and (has_sight or not can_list):
            return None
        listed = [x for x in banks if x.pins[0] in self._boards[x.board].ball_pins]
        rings |= {answer: listed[0]} if answer and listed else {}
        likely = (
            key
            for key, x in rings.items()
            if (x == chase.ring if chase else x.role == "ball" or not (x.role or x.bits))
        )
        choices = {key: self._boards[x.board].describe(x.pins) for key, x in rings.items()}
        text = (
            "Which pins have the ball's sensors? You may list your own, going round from the "
            f"front, as in {BALL_PINS}=22,23,24,25."
        )
        choices[NONE] = "none of these"
        chosen = self._interview.ask(
            BALL_PINS,
            text,
            choices,
            next(likely, NONE),
            needs_experiments=True,
            takes_lists=True,
            is_known=is_known,
        )
        return rings.get(chosen)

    def _is_floor(self, bank: Bank) -> bool:
        board = self._boards[bank.board]
        is_known = bank in self._found.floors
        is_likely = is_known or bank.role == FLOOR or (bank.is_analog and not bank.role)
        key, text = f"pins{board.label(bank.pins[0])}", f"What is on {board.describe(bank.pins)}?"
        chosen = self._interview.ask(
            board.key(key),
            text,
            _BANKS | ({} if bank.bits else _APART),
            FLOOR if is_likely else "other",
            needs_experiments=not is_known,
            is_known=is_known,
        )
        return chosen == FLOOR

    def _ask_turn(self, key: str, text: str) -> int:
        return -1 if self._interview.ask(key, text, TURNS) == "clockwise" else 1

    def _ask_floor_angles(self, count: int) -> list[float]:
        if count == 1:
            sides = {side: f"to the {side}" for side in SIDES}
            return [SIDES[self._interview.ask("line_side", "Where is the line sensor?", sides)]]
        text = "Seen from above, which way do the line sensors go round from the front?"
        turn = self._ask_turn("line_direction", text)
        return [turn * 360 * i / count for i in range(count)]

    def _add_ring(self, ring: Bank, bearings: Mapping[int, float], evidence: str) -> None:
        ask, chase = self._interview.ask, self._chase if evidence != NAMED else None
        settings = _ring_settings(self._boards[ring.board], ring, bearings)
        # A vector sum works either way up, so only a ring that works one way alone is known.
        is_known = bool(chase and ring.is_analog and len(chase.ring_levels) == 1)
        level = chase.levels[ring] if chase else "low"
        text = "What does one of the ball's sensors give when it sees the ball?"
        settings["active"] = ask(
            "active", text, LEVELS, level, needs_experiments=True, is_known=is_known
        )
        if ring.is_analog:
            settings["signal"] = "analog"
        elif not ring.is_timed:
            usual = "levels" if chase and not chase.takes_pulses else "pulses"
            text = "Do the ball's sensors go through a filter, such as a capacitor?"
            settings["signal"] = ask("signal", text, _SIGNALS, usual)
        if ask("ring_view", "How widely do the ball's sensors see?", _VIEWS) == "narrow":
            gap = np.median(np.diff(sorted({*bearings.values(), 360})))
            settings["field_of_view"] = degrees(float(np.clip(1.2 * gap, 20, 150)))
        self._draft.boards[ring.board].parts.append(Part("ball_ring", settings, evidence))

    def _add_floor(self, banks: list[Bank], layout: Layout | None) -> None:
        ask, chase = self._interview.ask, self._chase
        board = self._boards[banks[0].board]
        settings, sensors = _floor_settings(board, banks)
        responses = {x: self._found.floors[x] for x in banks if x in self._found.floors}
        fled = {
            sensor: float(course)
            for bank, response in responses.items()
            if layout
            for sensor, course, commands in zip(
                bank.inputs, layout.courses(response.commands), response.commands, strict=True
            )
            if np.abs(commands).max() > 0.05 and sensor in sensors
        }
        # A robot that flees one way from every sensor, such as to its goal, shows no places.
        ways = np.exp(1j * np.radians([*fled.values()]))
        are_shown = bool(fled) and (len(fled) < 4 or abs(ways.mean()) < 0.95)
        if fled:
            level = next(iter(responses.values())).level
            angles = (
                _floor_angles(sensors, fled) if are_shown else self._ask_floor_angles(len(sensors))
            )
        else:
            angles = self._ask_floor_angles(len(sensors))
            level = chase.levels.get(banks[0], "high") if chase else "high"
            rest = board.switches.get(banks[0].pins[0])
            level = OTHER_LEVEL.get(rest.kind, level) if rest else level
        robot: Settings = {"angles": [*map(degrees, angles)]}
        text = "How much of their range do the line sensors show on the green carpet? "
        text += "You may give what analogRead gives there and on a line, as in carpet=120,700."
        carpet = ask("carpet", text, _CARPETS, takes_lists=True) if banks[0].is_analog else ""
        if carpet == "little":
            robot |= {"carpet": 0.03, "noise": 0.002}
        if carpet and carpet not in _CARPETS:
            green, white = line_levels(carpet, board.full_scale)
            level = "high" if white > green else "low"
            shares = [round(x if white > green else 1 - x, 4) for x in (green, white)]
            robot |= {"carpet": shares[0], "line": shares[1], "noise": 0.002}
        else:
            text = "What does a line sensor give on a white line?"
            level = ask("line_active", text, LEVELS, level, is_known=bool(fled))
        self._draft.robot["floor_sensors"] = robot
        evidence = PROBED if are_shown else UNPLACED if fled else NAMED
        part = Part("floor", settings | {"active": level}, evidence)
        self._draft.boards[banks[0].board].parts.append(part)


def _ring_settings(board: Survey, ring: Bank, bearings: Mapping[int, float]) -> Settings:
    """`bearings` are by the index of the input. The table is the plainest that says them."""
    angles = {ring.inputs[i]: angle for i, angle in bearings.items()}
    pins = [*dict.fromkeys(x.pin for x in angles)][: MAX_SENSORS >> ring.bits]
    if not ring.bits:
        first = min(range(len(pins)), key=lambda i: abs(angles[Input(pins[i])]))
        pins = pins[first:] + pins[:first]
    settings: Settings = {"pins": [*map(board.label, pins)]} | _chip(board, ring)
    settings |= {"select": [*map(board.label, ring.selects[0])]} if ring.selects[0] else {}
    slots = [angles.get(Input(pin, x)) for pin in pins for x in range(1 << ring.bits)]
    while len(slots) > 1 and slots[-1] is None:
        slots.pop()
    count = len(pins) << ring.bits
    for turn in (1, -1):
        errors = [turn * 360 * i / count - x for i, x in enumerate(slots) if x is not None]
        if np.abs(wrap(np.array(errors))).max(initial=0) < 0.1:
            return settings | ({"clockwise": True} if turn < 0 else {})
    return settings | {"angles": [degrees(x or 0) for x in slots]}


def _floor_settings(board: Survey, banks: Sequence[Bank]) -> tuple[Settings, list[Input]]:
    """The table, and its sensors in order. Pins that are wired unlike the first are left out."""
    first, bits = banks[0], banks[0].bits
    alike = (x for x in banks if x.has_converters == first.has_converters)
    wired = [(x, y) for bank in alike for x, y in zip(bank.pins, bank.selects, strict=True)]
    wired = [x for x in wired if len(x[1]) == len(first.selects[0])][: MAX_FLOOR_SENSORS >> bits]
    settings: Settings = {"pins": [board.label(pin) for pin, _ in wired]} | _chip(board, first)
    if len({select for _, select in wired}) > 1:
        settings["select"] = [board.label(x) for _, select in wired for x in select]
        settings["own_select"] = True
    elif first.selects[0]:
        settings["select"] = [*map(board.label, first.selects[0])]
    return settings, [Input(pin, x) for pin, _ in wired for x in range(1 << bits)]


def _chip(board: Survey, bank: Bank) -> Settings:
    if not bank.has_converters:
        return {}
    soft_spi = [*map(board.label, board.converters().soft_spi)]
    return {"chip": "mcp3008"} | ({"soft_spi": soft_spi} if soft_spi else {})


def _floor_angles(sensors: Sequence[Input], fled: Mapping[Input, float]) -> list[float]:
    """A sensor lies opposite to the course on which the robot flees from it."""
    known = [i for i, each in enumerate(sensors) if each in fled]
    measured: Floats = np.array([fled[sensors[i]] + 180 for i in known])
    count = len(sensors)
    rings = [
        turn * (np.arange(count) - x / 2) * 360 / count
        for turn in (1, -1)
        for x in range(2 * count)
    ]
    errors = [np.abs(wrap(ring[known] - measured)).mean() for ring in rings]
    if min(errors) < _FLOOR_FIT and len(known) == count:
        return [*rings[int(np.argmin(np.round(errors, 1)))]]
    best = rings[int(np.argmin(errors))]
    return [
        5.0 * round((fled[x] + 180) / 5) if x in fled else best[i] for i, x in enumerate(sensors)
    ]
