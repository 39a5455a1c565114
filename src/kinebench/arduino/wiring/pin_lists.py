"""Answers that list pins, as in `motors=3+2,5+4,6+7`, or `ball_pins=ring:A0,A1,A2` on a helper."""

import re
from collections.abc import Iterable, Mapping, Sequence

from kinebench.arduino.wiring.questions import NONE
from kinebench.arduino.wiring.survey import Survey
from kinebench.core.errors import InputError, suggest

MOTORS, BALL_PINS, PRESSES = "motors", "ball_pins", "presses"  # the questions that take them


def spelled(board: Survey, groups: Iterable[Iterable[int]]) -> str:
    text = ",".join("+".join(str(board.label(pin)) for pin in each) for each in groups)
    return f"{board.name}:{text}" if board.name else text


def listed(key: str, answers: Mapping[str, str], board: Survey) -> list[list[int]]:
    """The groups of pins that an answer puts on this board."""
    groups: list[list[int]] = []
    for words in (x for name, x in _groups(key, answers) if name == board.name):
        groups.append([])
        for word in words:
            pin = pin_named(word, board, key, answers)
            if key != PRESSES and any(pin in each for each in groups):
                raise refusal(key, answers, f"pin {word} stands twice. Take one out.")
            groups[-1].append(pin)
    return groups


def pin_named(word: str, board: Survey, key: str, answers: Mapping[str, str]) -> int:
    numbers = {x.upper(): y for x, y in board.model.pin_names.items()}
    pin = int(word) if re.fullmatch("[0-9]{1,3}", word) else numbers.get(word.upper())
    if pin is None:
        raise refusal(key, answers, f"{word} is no pin. {suggest(word.upper(), numbers)}")
    return pin


def check_listed(
    key: str, answers: Mapping[str, str], boards: Sequence[Survey], usable: Sequence[list[int]]
) -> None:
    """`usable` has each board's pins that can be in the list. They are known only at the end."""
    names = {name for name, _ in _groups(key, answers)}
    if answers.get(key, NONE) != NONE and not (names and names <= {x.name for x in boards}):
        mend = "List pins, after a helper's name and a colon if they are that helper's."
        raise refusal(key, answers, f"the robot has no such board or pins. {mend}")
    for board, own in zip(boards, usable, strict=True):
        pins = [pin for group in listed(key, answers, board) for pin in group]
        if unused := [pin for pin in pins if pin not in own]:
            mend = f"Choose from {spelled(board, ([x] for x in own))}." if own else "Leave it out."
            fault = f"the sketch did not use pin {board.label(unused[0])} in that way."
            raise refusal(key, answers, f"{fault} {mend}")


def refusal(key: str, answers: Mapping[str, str], fault: str) -> InputError:
    return InputError(f"--answer {key}={answers[key]}: {fault}", key=key)


def _groups(key: str, answers: Mapping[str, str]) -> list[tuple[str, list[str]]]:
    """Each with its board's name, which holds until the next name."""
    name, groups = "", []
    for group in [] if answers.get(key, NONE) == NONE else answers[key].split(","):
        before, colon, pins = group.rpartition(":")
        name = before.strip() if colon else name
        groups.append((name, pins.replace("+", " ").split()))
    return [x for x in groups if x[1]]
