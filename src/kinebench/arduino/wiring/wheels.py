"""The draft's motors, with the questions on their pins, signs and encoders."""

from kinebench.arduino.wiring.draft import (
    ANSWERED,
    NAMED,
    PROBED,
    UNPLACED,
    UNSIGNED,
    Part,
    WiringDraft,
    degrees,
)
from kinebench.arduino.wiring.drivers import Driver, listed_drivers, motor_name, named_drivers
from kinebench.arduino.wiring.findings import Findings
from kinebench.arduino.wiring.layout import GOOD_FIT
from kinebench.arduino.wiring.pin_lists import MOTORS, spelled
from kinebench.arduino.wiring.places import Places
from kinebench.arduino.wiring.questions import NONE, TURNS, Interview, Settings

_SIGNS = {"counter-clockwise": 1, "clockwise": -1}
_ENCODERS = {"ab": "the first of its pins", "ba": "the second", NONE: "these are no encoders"}
_COUNTERS = {"ab": "yes, one for each motor", NONE: _ENCODERS[NONE]}
_IDLE_WHEELS = (0, 180)  # a robot with two motors also stands on these


def add_motors(
    draft: WiringDraft, found: Findings, drivers: list[Driver], places: Places, interview: Interview
) -> None:
    chase, angles = found.chase if places.is_fit else None, places.layout.wheels
    # Only a heading that is held, or a close fit, shows which way each motor turns.
    are_signs_shown = bool(chase and (chase.has_heading or places.layout.misfit < GOOD_FIT))
    keys = [f"motor{motor_name(found.boards, x)[0]}" for x in drivers]
    signs = [
        sign if are_signs_shown and key not in interview.answers else
        _ask_sign(found, driver, sign, interview)
        for driver, sign, key in zip(drivers, places.layout.signs, keys, strict=True)
    ]  # fmt: skip
    if not chase:
        evidence = ANSWERED if {MOTORS, *keys} <= interview.answers.keys() else NAMED
    else:
        evidence = UNSIGNED if not are_signs_shown else PROBED if places.are_sure else UNPLACED
    encoders = _ask_encoders(found, drivers, interview)
    order = sorted(range(len(drivers)), key=lambda i: (drivers[i].board, angles[i]))
    for wheel, i in enumerate(order):
        driver = drivers[i]
        board, drafted = found.boards[driver.board], draft.boards[driver.board]
        if wheel and driver.board != drivers[order[wheel - 1]].board:
            drafted.link["first_wheel"] = wheel + 1
        settings: Settings = dict(driver.on_bus or {})
        settings |= {key: board.label(pin) for key, pin in driver.pins.items()}
        settings |= {"inverted": True} if driver.is_inverted else {}
        settings["reversed"] = signs[i] < 0
        if encoders:
            settings["encoder"], draft.robot["encoders"] = [*map(board.label, encoders[i])], {}
        drafted.parts.append(Part("motors", settings, evidence, angles[i]))
    if not drivers:
        draft.notes.append("The draft has no motors, so the robot cannot move.")
    if len(drivers) == 2:
        draft.notes.append("Two more wheels, with no motor, stand in for the robot's castors.")
    if len(drivers) > 1:
        in_order = [*(angles[i] for i in order), *_IDLE_WHEELS * (len(drivers) == 2)]
        draft.robot["wheels"] = {"angles": [*map(degrees, in_order)]}


def ask_drivers(found: Findings, interview: Interview) -> list[Driver]:
    """The user's own list is as good as a choice."""
    answer, boards, chase = interview.answers.get(MOTORS), found.boards, found.chase
    guess = chase.drivers if chase else named_drivers(boards)
    if not answer and (any(x.on_bus for x in guess) or sum(len(x.outputs()) for x in boards) < 2):
        return guess  # there is nothing to list

    def listing(drivers: list[Driver]) -> str:
        pins = [(x.board, [y for key, y in x.pins.items() if key != "enable"]) for x in drivers]
        texts = [spelled(boards[n], [own]) for n, own in pins]
        is_new = [not i or pins[i - 1][0] != n for i, (n, _) in enumerate(pins)]
        return ",".join(
            x if y else x.rpartition(":")[2] for x, y in zip(texts, is_new, strict=True)
        )

    choices = dict[str, list[Driver]]()
    if chase:
        order = sorted(range(len(guess)), key=chase.layouts[0].wheels.__getitem__)
        words = {listing([guess[i] for i in order]): "as the experiments suggest"}
    else:
        choices = {listing(x): x for x in (guess, guess[::-1]) if guess}
        words = dict(zip(choices, ("by their names", "the other way round"), strict=False))
    text = (
        "Which pins run the motors, going left from the front? You may list your own, as in "
        f"{MOTORS}=3+2,5+4,6+7. Each motor's speed pin comes first."
    )
    words[NONE] = "none of these"
    is_known = bool(chase and chase.is_plain)
    chosen = interview.ask(
        MOTORS, text, words, needs_experiments=True, takes_lists=True, is_known=is_known
    )
    if chosen == NONE or chase:
        return [] if chosen == NONE else guess
    return choices.get(chosen) or listed_drivers(boards, interview.answers)


def _ask_sign(found: Findings, driver: Driver, likeliest: int, interview: Interview) -> int:
    key, words = motor_name(found.boards, driver)
    pin = driver.pins.get("dir", driver.pins.get("in1"))
    state = (
        "runs forward" if pin is None else f"has pin {found.boards[driver.board].label(pin)} HIGH"
    )
    text = f"Seen from above, which way does the robot turn if only {words} runs, and {state}?"
    return _SIGNS[interview.ask(f"motor{key}", text, TURNS, [*TURNS][likeliest < 0])]


def _ask_encoders(found: Findings, drivers: list[Driver], interview: Interview) -> list[list[int]]:
    """For each driver. They are taken to be declared in the same order as the motors."""
    if len({x.board for x in drivers}) != 1 or not drivers[0].pins:
        return []
    board = found.boards[drivers[0].board]
    pins = board.encoders()
    each, rest = divmod(len(pins), len(drivers))
    if rest or each not in (1, 2):
        return []
    text, choices = f"Are the motors' encoders on {board.describe(pins)}?", _COUNTERS
    if each == 2:
        text = f"The encoders are on {board.describe(pins)}. "
        text += "When a motor runs forward, which of its encoder's two pins changes first?"
        choices = _ENCODERS
    chosen = interview.ask("encoders", text, choices)
    firsts = [next(iter(x.pins.values())) for x in drivers]
    starts = (each * board.declared(firsts).index(x) for x in firsts)
    pairs = [pins[i : i + each] for i in starts]
    return {"ab": pairs, "ba": [x[::-1] for x in pairs]}.get(chosen, [])
