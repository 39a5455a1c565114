import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from kinebench.arduino.compiler.source import read_sketch
from kinebench.arduino.runtime.usage import PinUse, PortUse, Usage
from kinebench.arduino.wiring.assembly import assemble
from kinebench.arduino.wiring.drivers import named_drivers
from kinebench.arduino.wiring.experiments import Chase, is_repeated
from kinebench.arduino.wiring.findings import Findings
from kinebench.arduino.wiring.layout import even_ring, fit_layouts, front_arc
from kinebench.arduino.wiring.start_up import StartUp
from kinebench.arduino.wiring.survey import Survey
from kinebench.arduino.wiring.workshop import Workshop
from kinebench.core.files.inputs import Files
from kinebench.soccer.spec.board.models import board_model
from kinebench.soccer.spec.scenario import Scenario

OUTPUT = PinUse.OUTPUT | PinUse.WRITTEN
USES = [OUTPUT, OUTPUT, PinUse.PWM, PinUse.SERVO, PinUse.READ, PinUse.READ, PinUse.ANALOG_READ]
USES += [PinUse.PULLUP | PinUse.READ, PinUse.PULSE_IN, OUTPUT | PinUse.PULSE_IN, PinUse.ENCODER]
USES += [PinUse.WRITTEN, OUTPUT | PinUse.READ, PinUse.INTERRUPT]
WORDS = [
    "ir",
    "line",
    "kicker",
    "dribbler",
    "led",
    "xshut",
    "enable",
    "pwm",
    "dir",
    "button",
    "notch",
    "comm",
    "battery",
    "enc",
    "x",
]
HEADERS = ["Pixy2.h", "VL53L0X.h", "Adafruit_MCP3008.h", "HTInfraredSeeker.h"]


def any_board(dice, path):
    model = board_model(dice.choice(["uno", "mega", "teensy4", "esp32", "rp2040"]))
    usable = [x for x in range(70) if model.can_drive(x) and model.has_pin(x)]
    uses = dice.sample(USES, dice.randint(1, 6))
    pins = {x: dice.choice(uses) for x in dice.sample(usable, dice.randint(0, len(usable)))}
    words = dice.sample(WORDS, 3)
    names = [f"const int {dice.choice(words)}Pin{x} = {x};" for x in pins if dice.random() < 0.7]
    headers = [f"#include <{x}>" for x in dice.sample(HEADERS, dice.randint(0, 2))]
    path.write_text("\n".join([*headers, *names, "void setup() {}", "void loop() {}"]), "utf-8")
    addresses = dice.sample([0x01, 0x08, 0x0D, 0x28, 0x29, 0x55, 0x68, 0x69], dice.randint(0, 3))
    usage = Usage(pins, {0: PortUse("Serial", 9600)}, dict.fromkeys(addresses, False))
    usage.eeprom = dice.random() < 0.3
    board = Survey(path.name, read_sketch(path, Scenario().board, Files()), model, {}, usage=usage)
    outputs = [x for x in pins if pins[x] == OUTPUT]
    board.traffic.transfers.update(dict.fromkeys(outputs[: dice.choice([0, 0, 1, 3])], 9))
    return board


def any_chase(dice, board):
    banks, drivers = board.banks(0), named_drivers([board])
    if (
        not banks
        or len(drivers) < 2
        or len((ring := dice.choice(banks)).inputs) not in range(3, 13)
    ):
        return None
    count = len(ring.inputs)
    commands = np.array([[dice.uniform(-1, 1) for _ in drivers] for _ in range(count)])
    spacings = [even_ring({i: i for i in range(count)}, count), front_arc([*range(count)])]
    layouts = fit_layouts(commands, [1] * len(drivers), spacings, [None] * len(drivers))
    return Chase(ring, {x: x.usual_level for x in banks}, drivers, True, layouts, True)


def test_any_use_of_a_board_gives_a_draft_that_loads_with_any_answer(folder):
    for seed in range(50):
        dice = random.Random(seed)
        board = any_board(dice, Path(folder / "a.ino"))
        findings = Findings(
            [board], StartUp(True, 1, 0, None), {}, [], {}, chase=any_chase(dice, board)
        )
        draft = assemble(findings, {})
        others = [{x.key: dice.choice(x.choices).key} for x in draft.questions]
        for answers in [{}, *dice.sample(others, min(len(others), 2))]:
            draft = assemble(findings, answers)
            scenario, _ = Workshop(Scenario(), Files(), answers).load(draft)
            assert scenario.board.model == board.model.name
            assert all(x.chosen == answers.get(x.key, x.chosen) for x in draft.questions), seed
            assert len({x.key for x in draft.questions}) == len(draft.questions), seed


def test_signs_that_neither_a_heading_nor_a_close_fit_shows_are_asked(folder):
    def signs(has_heading, misfit):
        layouts = [replace(chase.layouts[0], misfit=misfit)]
        own = replace(chase, has_heading=has_heading, layouts=layouts)
        draft = assemble(Findings([board], StartUp(True, 1, 0, None), {}, [], {}, chase=own), {})
        asked = [x for x in draft.questions if x.key.startswith("motor") and x.key != "motors"]
        guessed = [x for x in draft.boards[0].parts if "reversed is a guess" in x.evidence]
        # A loose fit may come of wrong pins, so those are then asked too.
        assert misfit < 30 or "motors" in {x.key for x in draft.questions}
        return len(asked), len(guessed)

    dice, chase = random.Random(0), None
    while not chase:
        chase = any_chase(dice, board := any_board(dice, folder / "a.ino"))
    assert signs(True, 30) == signs(False, 5) == (0, 0)
    assert signs(False, 30) == (len(chase.drivers),) * 2


def test_commands_that_drift_are_told_from_those_that_follow_the_ball():
    follows, drifts = np.sin(np.arange(6.0))[:, None], np.linspace(0, 1, 12)[:, None]
    assert is_repeated(follows, follows + 0.1) and not is_repeated(drifts[:6], drifts[6:])


@pytest.mark.parametrize("wheels", [(180, 60, 300), (45, 315, 135, 225)])
@pytest.mark.parametrize("turns", [False, True])
def test_the_fit_finds_the_wheels_of_a_robot_that_slides_or_turns_to_the_ball(wheels, turns):
    bearings = np.radians([[0], [45], [90], [135], [180], [-135], [-90], [-45]])
    commands = np.sin(bearings + np.clip(bearings, -1, 1) - np.radians(wheels))
    if turns:
        commands = np.sign(bearings) * 0.4 - (bearings == 0) * np.sin(np.radians(wheels))
    ring, signs = even_ring({i: i for i in range(8)}, 8), [1] * len(wheels)
    best, *_ = layouts = fit_layouts(commands, signs, [ring], [None] * len(wheels))
    assert (best.turns, best.bearings[0], best.bearings[1]) == (turns, 0, 45)
    assert wheels in [x.wheels for x in layouts] if turns else wheels == best.wheels
