"""What a lone input is wired to: a level, a button or a switch."""

from typing import NamedTuple

LINE, NOTCH, SIGNAL = SENSED = ("line", "notch", "signal")  # these answers name no level
LEVEL_WORDS = {
    "low": "something that stays LOW",
    "high": "something that stays HIGH",
    "middle": "something that stays at half the supply",
}
ACTION_WORDS = {
    "press_low": "a start button that goes LOW",
    "press_high": "a start button that goes HIGH",
    "turn_low": "a start switch that is turned to LOW once the robot is on",
    "turn_high": "a start switch that is turned to HIGH once the robot is on",
}


class Switch(NamedTuple):
    kind: str  # one of those above, or the number that analogRead gives
    times: tuple[float, ...] = (0.5,)  # when it is pressed or turned
    hold: float = 0.3  # how long a press lasts

    @property
    def is_pressed(self) -> bool:
        return self.kind.startswith("press")

    @property
    def is_steady(self) -> bool:
        return self.kind not in ACTION_WORDS
