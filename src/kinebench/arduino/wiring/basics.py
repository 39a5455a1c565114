"""The wiring that a sketch needs before it can be probed: its chips, switches and links."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kinebench.arduino.runtime.usage import PinUse
from kinebench.arduino.wiring.cameras import (
    PIXY_VIEWS,
    VIEWS,
    Script,
    ask_centre,
    ask_view,
    named_centre,
)
from kinebench.arduino.wiring.chips import bus_motors, chips, statements_with
from kinebench.arduino.wiring.draft import BoardDraft, Part, WiringDraft, degrees
from kinebench.arduino.wiring.questions import NONE, Interview, Settings, numbers_in
from kinebench.arduino.wiring.survey import Survey
from kinebench.arduino.wiring.switches import Switch
from kinebench.soccer.sensors.rangers import MAX_RANGERS

SIDES = {"front": 0, "left": 90, "back": 180, "right": -90}
_SIDE_WORD = re.compile("front|left|back|rear|right")
_ANGLE = re.compile("atan|acos")
_SHARES = {"low": 0.0, "middle": 0.5, "high": 0.8}  # of the supply, at an analogue input
PIXY_VIEW, PIXY_BALL = "pixy_view", "pixy_ball"
_SIGNATURES = "1234567"
_SAVED = {
    "nothing": "nothing, as on a new board",
    "middle": "thresholds: the draft puts in 512 for each",
    "zeros": "offsets or modes: the draft puts in 0 for each",
}
_SAVED_VALUES, _SAVED_COUNT = {"middle": "512", "zeros": "0"}, 48


def stand_draft(boards: Sequence[Survey], interview: Interview) -> WiringDraft:
    """No sensor bank is wired, and no motor on pins. The probe has those."""
    draft = basic_draft(boards, interview)
    for board, drafted in zip(boards, draft.boards, strict=True):
        for pin, switch in board.switches.items():
            wire_switch(board, drafted, pin, switch)
        if "wheels" not in draft.robot and (motors := bus_motors(board)):
            drafted.parts.extend(Part("motors", each, "") for each in motors)
            draft.robot["wheels"] = {"angles": even_angles(max(len(motors), 3))}
    return draft


def basic_draft(boards: Sequence[Survey], interview: Interview) -> WiringDraft:
    taken = {each.link.get("address") for each in boards}
    drafts, robot = [], dict[str, Settings]()
    ranger_angles: list[float] = []
    for board in boards:
        parts, link = [], dict(board.link)
        first = len(ranger_angles)
        for part in chips(board, interview, set() if board.name else taken):
            if part.settings.get("device") == "bno055":
                # Its heading is steady at rest. A jitter between 0° and 360° would spoil a mean.
                robot["gyro"] = {"angle_noise": "0 deg"}
            if part.settings.get("file") == "tcs34725":
                robot["floor_sensors"] = {"angles": ["0 deg"], "distance": "0 mm"}
            if part.table == "camera":
                robot["camera"], signatures = _pixy(board, interview)
                parts.append(replace(part, settings=signatures | part.settings))
            elif part.table != "rangers":
                parts.append(part)
            elif len(ranger_angles) < MAX_RANGERS:
                ranger_angles.append(_direction(board, part, len(ranger_angles), interview))
                parts.append(replace(part, angle=ranger_angles[-1]))
        if first and len(ranger_angles) > first:
            link["first_ranger"] = first + 1
        parts += [_camera(script, end, interview) for script, end in board.cameras]
        if board.cameras:
            robot.setdefault("camera", {})
        names = {board.label(x): board.names[x].text for x in board.usage.pins if x in board.names}
        settings = {"model": board.model.name} | board.given | _saved_values(board, interview)
        drafts.append(BoardDraft(board.name, board.file, settings, parts, link, names))
    if ranger_angles:
        robot["rangers"] = {"angles": [*map(degrees, ranger_angles)]}
    return WiringDraft(drafts, robot)


def wire_switch(board: Survey, draft: BoardDraft, pin: int, switch: Switch) -> None:
    level = switch.kind.rpartition("_")[2]
    if not switch.is_steady:
        for at in switch.times:
            settings: Settings = {"pin": board.label(pin), "active": level, "at": f"{at:.1f} s"}
            settings["hold"] = f"{switch.hold:g} s" if switch.is_pressed else "24 h"
            draft.parts.append(Part("buttons", settings, "pressed once the sketch looks at it"))
        return
    if level.isdigit():
        level = f"{min((int(level) + 0.5) / (board.full_scale + 1), 1) * board.model.volts:.4g} V"
    elif PinUse.ANALOG_READ in board.usage.pins[pin]:
        level = f"{_SHARES[level] * board.model.volts:.2g} V"
    levels = draft.settings.setdefault("pins", {})
    assert isinstance(levels, dict)
    levels[str(board.label(pin))] = level


def switch_kinds(board: Survey, pin: int) -> Iterator[str]:
    """What a lone input may be, likeliest first. The first is how it reads with nothing on it."""
    use = board.usage.pins[pin]
    if PinUse.ANALOG_READ in use:
        yield from ("low", "high", "middle")
    elif PinUse.PULLUP in use:
        yield from ("high", "press_low", "low", "turn_low")
    else:
        yield from ("low", "press_high", "high", "press_low", "turn_high")


def even_angles(count: int, first: float = 0, step: int = 1) -> list[str]:
    return [degrees(first + step * 360 * i / count) for i in range(count)]


def _saved_values(board: Survey, interview: Interview) -> Settings:
    if not board.usage.eeprom:
        return {}
    key, text = board.key("eeprom"), f"What is saved in the EEPROM of {board.title}? "
    text += f"You may give its numbers, which are repeated to fill it, as in {key}=200,40."
    kind = interview.ask(key, text, _SAVED, needs_experiments=True, takes_lists=True)
    if kind == "nothing":
        return {}
    answer = _SAVED_VALUES.get(kind, kind)
    count, mend = len(answer.replace(",", " ").split()), "Give whole numbers, as in 200,40."
    values = [int(x) for x in numbers_in(key, answer, max(count, 1), mend)]
    values *= -(-_SAVED_COUNT // count)
    if all(0 <= x < 256 for x in values) and kind not in _SAVED:
        return {"eeprom": {"0": values * 2}}
    return {"eeprom": {"0": {"int16" if board.model.is_avr else "int32": values}}}


def _pixy(board: Survey, interview: Interview) -> tuple[Settings, Settings]:
    """The robot's camera, and the signature of each thing."""
    has_angles = any("blocks[" in x and _ANGLE.search(x) for x in board.source.files.values())
    text, usual = "Where does the camera look?", "mirror0" if has_angles else "forward"
    camera = ask_view(PIXY_VIEW, text, PIXY_VIEWS, usual, "60 deg", interview)
    if "hmirror" in camera:
        camera |= ask_centre("pixy_centre", named_centre(board.code), interview)
    left, signatures = [*_SIGNATURES], Settings()
    for key, thing in (("ball", "the ball"), ("goal", "the goal that the robot attacks")):
        choices = {x: x for x in left} | {NONE: "none"}
        text = f"Which signature has the camera learnt for {thing}?"
        chosen = interview.ask(f"pixy_{key}", text, choices, needs_experiments=key == "ball")
        signatures[key] = 0 if chosen == NONE else int(left.pop(left.index(chosen)))
    return camera, signatures | {"own_goal": int(left[0])}


def _camera(script: Script, link: Settings, interview: Interview) -> Part:
    text = f"Where does the camera with {script.file} look?"
    camera = ask_view(f"{script.name}.view", text, VIEWS, script.view, "70 deg", interview)
    if "hmirror" in camera:
        camera |= ask_centre(f"{script.name}.centre", script.centre, interview)
    settings: Settings = {"file": script.file, "name": script.name, "kind": script.kind}
    return Part("devices", settings | link | {"camera": camera}, "a camera's script")


def _direction(board: Survey, ranger: Part, index: int, interview: Interview) -> float:
    label = ranger.settings.get("echo", ranger.settings.get("xshut"))
    pins = [x for x in board.usage.pins if board.label(x) == label]
    name = " ".join(word for x in pins if x in board.names for word in board.names[x].words)
    place = board.describe(pins) if pins else ""
    if isinstance(address := ranger.settings.get("address"), int):
        statements = (x.lower() for x in statements_with(board, address))
        name = next((x[0] for y in statements if (x := _SIDE_WORD.search(y))), "")
        place = f"I²C address {address:#04x}"
    elif "serial" in ranger.settings:
        place = f"Serial{ranger.settings['serial']}"
    if "channel" in ranger.settings:
        place = f"channel {ranger.settings['channel']}"
    name = name.replace("rear", "back")
    named = (side for side in SIDES if re.search(rf"{side}|\b(us?)?{side[0]}\b", name))
    where = f" on {place}" if place else ""
    side = interview.ask(
        f"ranger{index + 1}",
        f"Which way does the distance sensor{where} look?",
        {side: f"to the {side}" for side in SIDES},
        next(named, [*SIDES][index % len(SIDES)]),
    )
    return SIDES[side]
