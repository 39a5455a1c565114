"""What the experiments have shown of a robot, with its boards joined in one way."""

from dataclasses import dataclass, field

from kinebench.arduino.wiring.experiments import Chase, FloorResponse
from kinebench.arduino.wiring.links import End, Offer, Plan
from kinebench.arduino.wiring.start_up import StartUp
from kinebench.arduino.wiring.survey import Bank, Survey


@dataclass
class Findings:
    boards: list[Survey]
    start: StartUp
    plan: Plan
    offers: list[tuple[End, list[Offer]]]
    assumed: dict[str, str]  # the likeliest choices, where an experiment speaks for one
    wires: list[tuple[Survey, str]] = field(default_factory=list)  # each helper, with its pins
    has_missed: bool = False  # whether its draft has been played, and has missed the ball
    is_thorough: bool = False  # whether it takes thorough experiments
    chase: Chase | None = None
    floors: dict[Bank, FloorResponse] = field(default_factory=dict)
