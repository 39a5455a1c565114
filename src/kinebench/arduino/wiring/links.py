"""Which helper is on which of the main board's ports, addresses and select pins."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from kinebench.arduino.runtime.usage import PortUse
from kinebench.arduino.wiring.cameras import Script
from kinebench.arduino.wiring.chips import CHIPS, bus_motors, chips, open_addresses
from kinebench.arduino.wiring.draft import ANSWERED
from kinebench.arduino.wiring.folder import SketchFile
from kinebench.arduino.wiring.questions import Interview, Settings, unknown_choice
from kinebench.arduino.wiring.survey import Survey
from kinebench.soccer.programs.source import shown_path

NOTHING = "nothing"
_MAX_PLANS, _MAX_SPARES, _BEAM = 6, 8, 500
_TOPICS = (
    r"\bir|ball|tssp|tsop|\bring",
    r"line|ldr|light|floor",
    r"imu|gyro|bno|compass|yaw",
    r"motor|drive",
    r"cam|openmv|goal",
    r"sonic|sonar|tof|lidar",
)


@dataclass(frozen=True)
class End:
    """A board's port, address or select pin, at which nothing is wired yet."""

    key: str  # of its question
    words: str
    settings: Settings
    port: PortUse | None = None
    host: str = ""  # the helper that has it, if the main board does not

    def may_suit(self, sketch: SketchFile) -> bool:
        """Whether the sketch's text says that it could answer here."""
        if self.port:
            is_heard = self.port.read or sketch.is_player
            return is_heard and str(self.port.baud) in sketch.bauds
        return sketch.is_slave


@dataclass(frozen=True)
class Offer:
    """A helper's sketch or a camera's script that suits an end."""

    name: str
    file: str
    link: Settings
    likeness: int
    helper: Survey | None = None
    script: Script | None = None
    host: str = ""
    is_idle: bool = False  # whether its port has been neither read nor written

    @property
    def is_spare(self) -> bool:
        """Such a one is tried only if the user names it."""
        return self.script.is_spare if self.script else not self.helper


Plan = dict[str, Offer]  # by the end's key


def open_ends(main: Survey) -> list[End]:
    found = chips(main, Interview({}), set())
    parts = [x.settings for x in found if x.evidence != ANSWERED] + bus_motors(main)
    taken = [("rx" if key == "qik" else key, x) for each in parts for key, x in each.items()]
    ends = []
    for number, port in sorted(_link_ports(main).items()):
        [(key, value)] = main.port_settings(number).items()
        if (key, value) not in taken and (port.read or number):
            ends.append(End(f"{key}{value}", port.name, {key: value}, port))
    for address in open_addresses(main):
        bus: Settings = {"bus": number} if (number := main.usage.buses.get(address, 0)) else {}
        words = f"I²C address {address:#04x}"
        ends.append(End(f"address{address:#04x}", words, {"address": address, **bus}))
    for pin in (x for x in main.traffic.spi_selects() if x not in main.converters().pins):
        label = main.label(pin)
        ends.append(End(f"spi{label}", f"SPI, selected by pin {label}", {"select": label}))
    return ends


def all_offers(
    main: Survey,
    helpers: Sequence[Survey],
    scripts: Sequence[Script],
    spare: Mapping[str, SketchFile],
) -> list[tuple[End, list[Offer]]]:
    """A camera may also be on a helper, at a port that the helper only listens to."""
    found = [(end, offers_for(end, main, helpers, scripts)) for end in open_ends(main)]
    for end, own in found:
        suited = [(x, y) for x, y in spare.items() if end.may_suit(y) or (end.port and not y.bauds)]
        for name, sketch in suited[:_MAX_SPARES]:
            own.append(Offer(name, shown_path(sketch.path).as_posix(), end.settings, 0))
    for helper in helpers:
        links = [x.link for _, own in found for x in own if x.helper is helper]
        for end in open_ends(helper) if links else []:
            [(key, value), *_] = end.settings.items()
            if end.port and end.port.read and all(x.get(f"its_{key}") != value for x in links):
                words = f"{end.words} of {helper.title}"
                own_end = replace(end, key=helper.key(end.key), words=words, host=helper.name)
                found.append((own_end, offers_for(own_end, helper, [], scripts)))
    return found


def offers_for(
    end: End, main: Survey, helpers: Sequence[Survey], scripts: Sequence[Script] = ()
) -> list[Offer]:
    found, said = [], main.answers.get(end.key)
    for helper in helpers:
        if (own := _own_end(end, helper)) is not None or helper.name == said:
            likeness = _likeness(end, main, f"{helper.name} {_input_names(helper)}")
            link = end.settings | (own or {})
            found.append(Offer(helper.name, helper.file, link, likeness, helper))
    for script in scripts:
        is_on_port = end.port and not script.is_on_spi and script.baud in (None, end.port.baud)
        if is_on_port or script.name == said or (script.is_on_spi and "select" in end.settings):
            likeness = _likeness(end, main, "camera")
            link = {"kind": script.kind} | end.settings
            found.append(Offer(script.name, script.file, link, likeness, None, script, end.host))
    is_idle = bool(end.port and not (end.port.read or end.port.written))
    return [replace(x, is_idle=is_idle) for x in found]


def plans(
    offers: Mapping[str, list[Offer]], answers: Mapping[str, str], failed: Collection[str] = ()
) -> list[Plan]:
    """The ways to join as many as possible, those first that the names speak for."""
    choices: list[list[Offer | None]] = []
    for key, own in offers.items():
        by_name: dict[str, Offer | None] = {x.name: x for x in own}
        by_name |= dict.fromkeys([NOTHING, *CHIPS])
        if key in answers and answers[key] not in by_name:
            raise unknown_choice(key, answers[key], by_name)
        likely = [x for x in own if not x.is_spare and x.name not in failed]
        likely = sorted(likely, key=_promise, reverse=True)[:_MAX_PLANS]
        choices.append([by_name[answers[key]]] if key in answers else [*likely, None])
    # Each end in turn, so that a robot with many ports does not give millions.
    found: list[Plan] = [{}]
    for key, options in zip(offers, choices, strict=True):
        grown = (plan | ({key: x} if x else {}) for plan in found for x in options)
        possible = [x for x in grown if _is_possible(x)] or found
        found = sorted(possible, key=_rank)[:_BEAM]
    best = [x for x in found if _rank(x)[:2] == _rank(found[0])[:2]]
    # Boards that run one sketch can swap places to no effect.
    files = [{key: x.file for key, x in plan.items()} for plan in best]
    return [x for n, x in enumerate(best) if files[n] not in files[:n]][:_MAX_PLANS]


def topics_of(text: str) -> set[str]:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text).lower().replace("string", "")
    return {topic for topic in _TOPICS if re.search(topic, words)}


def _rank(plan: Plan) -> tuple[bool, int, float]:
    """Several scripts are more likely versions of one than several cameras."""
    cameras = sum(bool(x.script) for x in plan.values())
    return cameras > 1, -len(plan), sum(x.is_idle - _promise(x) for x in plan.values())


def _is_possible(plan: Plan) -> bool:
    names = {offer.name for offer in plan.values()}
    return len(names) == len(plan) and all(x.host in {"", *names} for x in plan.values())


def _promise(offer: Offer) -> float:
    """The ball is what the robot most needs to hear of, and a camera starts its main.py."""
    if helper := offer.helper:
        rings = [x for x in helper.banks(0) if x.role != "floor"]
        is_idle = not (helper.inputs() or helper.usage.addresses or helper.outputs())
        doubt = is_idle + 0.5 * bool(helper.failure) + 0.1 * len(_link_ports(helper))
        return offer.likeness + 0.5 * bool(rings) - doubt
    sees_ball = bool(offer.script and offer.script.sees_ball)
    return offer.likeness + 0.2 * sees_ball + 0.1 * ("main" in offer.name.lower())


def _own_end(end: End, helper: Survey) -> Settings | None:
    if end.port:
        return _serial_end(end.port, helper)
    if "select" in end.settings:
        return {} if helper.model.is_avr and "SPDR" in helper.code else None
    return _i2c_end(end, helper)


def _link_ports(board: Survey) -> dict[int, PortUse]:
    return {
        n: x for n, x in board.usage.ports.items() if x.baud and (n or not board.model.usb_serial)
    }


def _serial_end(port: PortUse, helper: Survey) -> Settings | None:
    """The helper's port has the same rate, and at best goes the other way."""
    own = {n: x for n, x in _link_ports(helper).items() if x.baud == port.baud}
    # A main board that only listens needs one that speaks, or that has yet to get so far.
    if port.read and not port.written and not helper.failure:
        own = {n: x for n, x in own.items() if x.written or not x.read}
    elif port.written and not port.read:
        own = {n: x for n, x in own.items() if x.read}
    if not own:
        return None
    # Most helpers also print to the monitor, and some listen to a camera.
    number = max(own, key=lambda n: (own[n].written if port.read else own[n].read, n > 0))
    return helper.port_settings(number, "its_")


def _i2c_end(end: End, helper: Survey) -> Settings | None:
    for bus, word in re.findall(
        r"\bWire(\d?)\s*\.\s*begin\s*\(\s*(?:\(\w+\)\s*)?(\w+)", helper.code
    ):
        defined = re.search(rf"\b{word}\b[\s=(]+(0x[\da-fA-F]+|\d+)\b", helper.code)
        number = word if word[0].isdigit() else defined[1] if defined else ""
        if number and int(number, 16 if "x" in number.lower() else 10) == end.settings["address"]:
            return {"its_bus": int(bus)} if bus else {}
    return None


def _input_names(helper: Survey) -> str:
    roles = [bank.role for bank in helper.banks(0)]
    return " ".join(roles + ["imu"] * any(x in helper.usage.addresses for x in (0x28, 0x68)))


def _likeness(end: End, main: Survey, about: str) -> int:
    """How many topics the helper shares with the main sketch's lines on that port."""
    pattern, lines = re.compile(rf"\b{re.escape(end.words)}\b"), ""
    for path, text in main.source.files.items():
        # Comments count, and so does a library's file, which is named for what it hears of.
        own = [x for x in text.splitlines() if end.words in x and pattern.search(x)]
        lines += " ".join([path.stem, *own, ""]) if own else ""
    return len(topics_of(lines) & topics_of(about))
