"""From what the experiments found, and the user's answers, to the draft."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from kinebench.arduino.runtime.usage import PinUse
from kinebench.arduino.wiring.basics import basic_draft, switch_kinds, wire_switch
from kinebench.arduino.wiring.chips import AT_ADDRESSES, CHIPS, ON_PORTS
from kinebench.arduino.wiring.draft import NAMED, Part, WiringDraft, changes
from kinebench.arduino.wiring.findings import Findings
from kinebench.arduino.wiring.layout import GOOD_FIT, MEASURED, Layout
from kinebench.arduino.wiring.links import NOTHING, End, Offer
from kinebench.arduino.wiring.pin_lists import PRESSES
from kinebench.arduino.wiring.places import choose_places
from kinebench.arduino.wiring.questions import NONE, Choice, Interview, Question, Settings
from kinebench.arduino.wiring.sensors import LEVELS, Sensors
from kinebench.arduino.wiring.start_up import switch_key
from kinebench.arduino.wiring.switches import ACTION_WORDS, LEVEL_WORDS, LINE, NOTCH, SIGNAL, Switch
from kinebench.arduino.wiring.wheels import add_motors, ask_drivers
from kinebench.arduino.wiring.wires import WIRES, signal_inputs
from kinebench.soccer.spec.board.models import board_model

_BY_HAND = {
    LINE: "All line sensors must be on one board, and wired alike.",
    SIGNAL: "If that board's sketch is in the folder, answer which pins join it to the main board.",
}


def assemble(
    findings: Findings, answers: Mapping[str, str], *, is_strict: bool = True
) -> WiringDraft:
    interview = Interview(answers, findings.assumed, is_strict, findings.has_missed)
    return replace(_Assembly(findings, interview).draft, questions=interview.asked)


def with_settings(
    draft: WiringDraft, findings: Findings, answers: Mapping[str, str]
) -> WiringDraft:
    """Each choice of a question gets the settings by which its own draft differs from this one."""
    table = draft.table()

    def completed(question: Question, choice: Choice) -> Choice:
        other = Interview({**answers, question.key: choice.key}, findings.assumed, is_strict=False)
        return replace(choice, settings=changes(table, _Assembly(findings, other).draft.table()))

    questions = [
        replace(x, choices=tuple(completed(x, each) for each in x.choices)) for x in draft.questions
    ]
    return replace(draft, questions=questions)


class _Assembly:
    def __init__(self, findings: Findings, interview: Interview) -> None:
        self._found, self._interview = findings, interview
        self._boards = findings.boards
        self.draft = basic_draft(self._boards, interview)
        self._add_models()
        sensors = Sensors(self.draft, findings, interview)
        drivers, ring = ask_drivers(findings, interview), sensors.ask_ring()
        places = choose_places(findings, ring, drivers, interview)
        self.draft.notes.extend(_doubts(places.layout if findings.chase else None))
        add_motors(self.draft, findings, drivers, places, interview)
        sensors.add(ring, places)
        for n in range(len(self._boards)):
            self._add_inputs(n)
            self._add_outputs(n)
        self._ask_presses()
        self._add_links()
        self._ask_wires()

    def _add_models(self) -> None:
        for board, drafted in zip(self._boards, self.draft.boards, strict=True):
            names = [board.model.name, *board.other_models]
            drafted.settings["model"] = self._interview.ask(
                board.key("model"),
                f"Which board runs {board.name or board.source.main.name}?",
                {name: board_model(name).about.partition(":")[0] for name in names},
                needs_experiments=True,
            )

    def _add_inputs(self, n: int) -> None:
        board, drafted = self._boards[n], self.draft.boards[n]
        for pin in board.lone_inputs():
            kinds, role = [*switch_kinds(board, pin)], board.role(pin)
            is_analog = PinUse.ANALOG_READ in board.usage.pins[pin]
            found = board.switches.get(pin, Switch(kinds[0], (self._found.start.ready_at + 0.3,)))
            choices = {x: LEVEL_WORDS[x] for x in kinds if x in LEVEL_WORDS}
            choices |= ACTION_WORDS if not is_analog or not found.is_steady else {}
            if not is_analog and "communication_module" not in self.draft.robot:
                choices["referee"] = "the referee's communication module"
            choices[LINE] = "a line sensor"
            if "notch_sensor" not in self.draft.robot:
                choices[NOTCH] = "the sensor that tells when the robot has the ball"
            choices[SIGNAL] = "a signal from another board"
            is_named = role in choices and (role != "referee" or found.kind == "high")
            line = f", which {board.lines[pin]} reads" if board.lines.get(pin) else ""
            text = f"What is on {board.describe([pin])}{line}?"
            key, likeliest = switch_key(board, pin), role if is_named else found.kind
            if is_analog:
                text += f" You may give the number that analogRead gives, as in {key}=300."
            kind = self._interview.ask(
                key, text, choices, likeliest, needs_experiments=True, takes_lists=is_analog
            )
            own: Settings = {"pin": board.label(pin)}
            if kind == "referee":
                self.draft.robot["communication_module"] = {"start": "0 s"}
                drafted.parts.append(Part("communication_module", own, NAMED))
            elif kind == NOTCH:
                self.draft.robot["notch_sensor"] = {}
                text = f"What does {board.describe([pin])} give when the robot has the ball?"
                usual = "low" if found.kind == "high" else "high"
                own["active"] = self._interview.ask("notch_active", text, LEVELS, usual)
                drafted.parts.append(Part("notch", own, NAMED))
            elif kind not in (LINE, SIGNAL):
                wire_switch(board, drafted, pin, found._replace(kind=kind))
            elif not drafted.has_sensor_on(board.label(pin)):
                wire_switch(board, drafted, pin, found if found.is_steady else Switch(kinds[0]))
                self.draft.notes.append(
                    f"The draft cannot wire {board.describe([pin])}, and keeps it at one level. "
                    + _BY_HAND[kind]
                )

    def _add_outputs(self, n: int) -> None:
        board, drafted = self._boards[n], self.draft.boards[n]
        values = [x for part in drafted.parts for x in part.settings.values()]
        wired = {x for x in values if isinstance(x, int | str) and not isinstance(x, bool)}
        free = [x for x in board.free_outputs() if board.label(x) not in wired]
        for role in ("kicker", "dribbler"):
            pins = [x for x in free if board.role(x) == role]
            pins.sort(key=lambda x: not board.usage.pins[x] & (PinUse.PWM | PinUse.SERVO))
            if pins and role not in self.draft.robot:
                choices = {str(board.label(x)): board.describe([x]) for x in pins}
                choices["none"] = f"the robot has no {role}"
                chosen = self._interview.ask(role, f"Which pin runs the {role}?", choices)
                for pin in (x for x in pins if str(board.label(x)) == chosen):
                    self.draft.robot[role] = {}
                    drafted.parts.append(Part(role, {"pin": board.label(pin)}, NAMED))
        lamps = [x for x in free if board.role(x) == "lamp" or x == board.lamp()]
        if lamps:
            drafted.settings["unused"] = [*map(board.label, lamps)]

    def _ask_presses(self) -> None:
        """No experiment finds the way through a menu."""
        pins = [(x, pin) for x in self._boards for pin in x.lone_inputs()]
        buttons = [pin for x, pin in pins if PinUse.ANALOG_READ not in x.usage.pins[pin]]
        if buttons or PRESSES in self._interview.answers:
            text = "Does it take several presses to start the robot? "
            text += f"You may list the buttons' pins in turn, as in {PRESSES}=7,7,8."
            self._interview.ask(
                PRESSES, text, {NONE: "no"}, needs_experiments=True, takes_lists=True, is_known=True
            )

    def _ask_wires(self) -> None:
        main, linked = self._boards[0], {x.file for x in self._boards}
        for helper, wires in self._found.wires:
            key = helper.key(WIRES)
            is_possible = helper.free_outputs() and signal_inputs(main) and not helper.failure
            if wires != NONE or is_possible or key in self._interview.answers:
                text = f"Which plain pins join the main board to {helper.file}? "
                text += f"You may list each wire with the main board's pin first, as in {key}=22+3."
                words = "as given" if key in self._interview.answers else "by their names"
                self._interview.ask(
                    key,
                    text,
                    {wires: words} | {NONE: "none"},
                    needs_experiments=True,
                    takes_lists=True,
                    is_known=wires == NONE and helper.file in linked,
                )

    def _add_links(self) -> None:
        for end, offers in self._found.offers:
            used = self._found.plan.get(end.key)
            choices = {x.name: x.file for x in offers} | ({} if used else _chips_for(end))
            choices[NOTHING] = "none of these"
            text, likeliest = f"What is on {end.words}?", used.name if used else NOTHING
            chosen = self._interview.ask(end.key, text, choices, likeliest, needs_experiments=True)
            if chosen != likeliest:
                self._relink(end.host, used, next((x for x in offers if x.name == chosen), None))
            if not used and chosen not in CHIPS and (not end.port or end.port.read):
                self.draft.notes.append(
                    f"Nothing is wired to {end.words}. If another board is there, put its sketch "
                    "into the robot's folder, and search that folder. For any other part, see "
                    "Your own devices in the manual."
                )

    def _relink(self, host: str, old: Offer | None, new: Offer | None) -> None:
        """Only for a choice's settings. The parts of another helper need its own experiments."""
        boards = self.draft.boards
        boards[:] = [x for x in boards if not old or x.name != old.name]
        for parts in (x.parts for x in boards if x.name == host):
            parts[:] = [x for x in parts if not old or x.settings.get("name") != old.name]
            if new:
                parts.append(Part("devices", {"file": new.file, "name": new.name, **new.link}, ""))


def _chips_for(end: End) -> dict[str, str]:
    on_port = ON_PORTS if end.port and end.port.read else ()
    return {x: CHIPS[x][2] for x in (AT_ADDRESSES if "address" in end.settings else on_port)}


def _doubts(layout: Layout | None) -> Iterator[str]:
    if not layout:
        yield "No experiment made the motors follow the ball, so motors and sensors are guesses."
    elif layout.spacing == MEASURED:
        yield "The ball's sensors fit no even ring. Each is put where it sends the robot."
    elif layout.misfit > GOOD_FIT:
        yield "The motors follow the ball in no usual way, so the wheels' places are uncertain."
