"""The parts that a board's own requests show: by an address, a library or a trigger's pulse."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from kinebench.arduino.compiler.includes import includes_in
from kinebench.arduino.compiler.text import code_of
from kinebench.arduino.runtime.usage import DISPLAYS, SCAN, SOFTWARE_PORTS, PinUse
from kinebench.arduino.wiring.draft import ANSWERED, Part, degrees
from kinebench.arduino.wiring.folder import DAISEN
from kinebench.arduino.wiring.questions import Interview, Settings, numbers_in
from kinebench.arduino.wiring.survey import Survey
from kinebench.soccer.physics.model import MAX_WHEELS
from kinebench.soccer.spec.board.parts import SWITCH_CHANNELS

# What the user may say is at an address or on a port: its table, its device and its words.
CHIPS = {
    "bno055": ("imu", "bno055", "a BNO055 compass"),
    "mpu6050": ("imu", "mpu6050", "an MPU6050 gyro"),
    "hitechnic": ("compass", "hitechnic", "a HiTechnic compass"),
    "qmc5883l": ("compass", "qmc5883l", "a QMC5883L compass"),
    "hmc5883l": ("compass", "hmc5883l", "an HMC5883L compass"),
    "hmc6352": ("compass", "hmc6352", "an HMC6352 compass"),
    "cmps": ("compass", "cmps", "a CMPS compass"),
    "seeker": ("ir_seeker", "hitechnic", "a HiTechnic IR Seeker"),
    "bbr": ("ir_seeker", "bbr", "an IR Seeker of Building Block Robotics"),
    "tf-luna": ("rangers", "tf-luna", "a TF-Luna distance sensor"),
    "tfmini": ("rangers", "tfmini", "a TFmini distance sensor"),
    "tca9548a": ("i2c_switch", "", "a TCA9548A switch"),
    "tcs34725": ("devices", "tcs34725", "a TCS34725 colour sensor"),
    "gy25": ("devices", "gy25", "a GY-25 gyro"),
}
ON_PORTS = ("tf-luna", "tfmini", "gy25")
AT_ADDRESSES = tuple(x for x in CHIPS if x != "gy25")
_SHARED_TABLES = ("rangers", "devices")  # a board may have several of these
_MAKERS = {0x28: "bno055", 0x68: "mpu6050", 0x69: "mpu6050", 0x01: "hitechnic", 0x0D: "qmc5883l"}
_MAKERS |= {0x1E: "hmc5883l", 0x21: "hmc6352", 0x60: "cmps", 0x70: "tca9548a"}
_SHARED_ADDRESS = 0x29
_AT_SHARED_ADDRESS = {
    "vl53l0x": "a VL53L0X distance sensor",
    "vl53l1x": "a VL53L1X distance sensor",
    "tcs34725": "a TCS34725 colour sensor",
    "bno055": "a BNO055 compass",
}
_IR_SEEKER, _TF_LUNA = 0x08, 0x10
_LIDAR = r"luna|tf_?m|tfl|lidar"
_CLOCK_SEEKER = r"(?s)\A(?!.*0x49\b).*requestFrom\s*\(\s*\w+\s*,\s*2\s*\)"
_GY25_COMMAND = r"\.write\s*\(\s*0xA5\s*\).*\s*\w*\.?write\s*\(\s*0x5[12]\b"
_SWITCH = r"tca|mux|multiplex|write\s*\(\s*1\s*<<"
_SHIELDS = {"afmotor": "adafruit-v1", "adafruit_motorshield": "adafruit-v2"}
_FIRST_CAN_MOTOR = 0x141


def chips(board: Survey, interview: Interview, taken: set[object]) -> Iterator[Part]:
    """`taken` are the addresses at which helpers answer."""
    addresses = [x for x in _addresses(board) if x not in taken]
    tables, lidars = set(), _lidar_addresses(board) if addresses else set()
    for address in addresses:
        said = board.answer(f"address{address:#04x}")
        kind = said or _usual_chip(board, address, lidars)
        if address == _SHARED_ADDRESS and not said:
            kind = _shared_chip(board, interview, has_imu="imu" in tables)
        if kind.startswith("vl53"):
            lidars_there = [*_lidars(board, kind)]
            channels = _channels(board, address) if len(lidars_there) == 1 else []
            for lidar in lidars_there:
                yield from _on_channels(lidar, channels, board, interview)
        elif kind in CHIPS and ((table := CHIPS[kind][0]) not in tables or table in _SHARED_TABLES):
            tables.add(table)
            settings = {"address": address, **_bus(board, address), **_imu_settings(board, kind)}
            part = _chip(kind, settings, ANSWERED if said else "by its address")
            yield from _on_channels(part, _channels(board, address), board, interview)
    for number, port in board.usage.ports.items():
        [(key, value)] = board.port_settings(number).items()
        if (said := board.answer(f"{key}{value}")) in ON_PORTS:
            yield _chip(said, {key: value}, ANSWERED)
        elif not said and _mentions(board, rf"\b{port.name}{_GY25_COMMAND}"):
            yield _chip("gy25", {key: value}, "by the commands that it is sent")
    for echo, trigger in board.rangers().items():
        pins: Settings = {"trigger": board.label(trigger), "echo": board.label(echo)}
        yield Part("rangers", pins, "the sketch pulses one pin, and times the other")
    if _includes(board, "tfmplus"):
        for number in _lidar_ports(board):
            yield Part("rangers", {"device": "tfmini", "serial": number}, "by its library")
    if _includes(board, "pixy") or _includes(board, "huskylens"):
        yield Part("camera", _pixy_port(board), "by its library")


def bus_motors(board: Survey) -> list[Settings]:
    """Those that take their commands by CAN, on a serial port or through a shield."""
    for library, shield in _SHIELDS.items():
        if _includes(board, library):
            return [{"shield": shield, "channel": channel} for channel in range(1, 5)]
    if _includes(board, "pololuqik"):
        return [*_qik_motors(board)][:MAX_WHEELS]
    ids = [x - _FIRST_CAN_MOTOR + 1 for x in sorted(board.usage.can_ids)]
    motors: list[Settings] = [{"can_id": x} for x in ids[:MAX_WHEELS] if 1 <= x <= 32]
    ports = [n for n, x in board.usage.ports.items() if x.written and 0 < n < SOFTWARE_PORTS]
    if not motors and ports and any(map(DAISEN.search, board.source.files.values())):
        port = min(ports, key=lambda number: board.usage.ports[number].read)
        return [{"serial": port, "channel": channel} for channel in range(1, 5)]
    return motors


def open_addresses(board: Survey) -> list[int]:
    """Those at which nothing answers, or only what the user has named."""
    answered = board.usage.addresses
    found = (x for x in _addresses(board) if x not in DISPLAYS)
    return [x for x in found if not answered[x] or board.answer(f"address{x:#04x}")]


def statements_with(board: Survey, address: int) -> list[str]:
    """Those that spell out an I²C address."""
    literal = re.compile(rf"\b0x0*{address:x}\b", re.IGNORECASE)
    return [x for x in re.split(r"[;\n]", board.code) if literal.search(x)]


def _chip(kind: str, place: Settings, evidence: str) -> Part:
    table, device, _ = CHIPS[kind]
    named: Settings = {"file" if table == "devices" else "device": device} if device else {}
    return Part(table, named | place, evidence)


def _channels(board: Survey, address: int) -> list[int]:
    """Of the I²C switch. A chip that is asked on only one may as well be before the switch."""
    bits = board.usage.channels.get(address, 0)
    channels = [x for x in range(SWITCH_CHANNELS) if bits >> x & 1]
    return channels if len(channels) > 1 else []


def _on_channels(
    part: Part, channels: list[int], board: Survey, interview: Interview
) -> list[Part]:
    """Other chips than lidars and seekers are taken to be one, which answers on every channel."""
    if channels and part.table == "rangers":
        return [replace(part, settings=part.settings | {"channel": x}) for x in channels]
    if channels and part.table == "ir_seeker":
        angles = [*map(degrees, _ask_seekers(board, channels, interview))]
        return [replace(part, settings=part.settings | {"channels": channels, "angles": angles})]
    return [part]


def _ask_seekers(board: Survey, channels: list[int], interview: Interview) -> list[float]:
    key, count = board.key("seekers"), len(channels)
    ways = product((0, 0.5, -0.5), (1, -1))
    turns = ([(first + i) * way / count for i in range(count)] for first, way in ways)
    rings = ([round(360 * (x - round(x))) for x in each] for each in turns)
    choices = {",".join(map(str, x)): "at " + ", ".join(f"{y}°" for y in x) for x in rings}
    text = "Where do the seekers look, in the order of their channels? "
    text += f"You may give each one's angle to the left, as in {key}={next(iter(choices))}."
    chosen = interview.ask(key, text, choices, needs_experiments=True, takes_lists=True)
    return numbers_in(key, chosen, count, "Give an angle for each seeker.")


def _usual_chip(board: Survey, address: int, lidars: set[int]) -> str:
    if address == _IR_SEEKER and _mentions(board, _CLOCK_SEEKER):
        return "bbr" if _mentions(board, r"(?<![a-z])ir|seeker") else ""
    if address == _IR_SEEKER and _mentions(board, r"seeker|hitechnic|0x49\b"):
        return "seeker"
    if address in lidars:
        return "tfmini" if _includes(board, "tfmp") else "tf-luna"
    kind = _MAKERS.get(address, "")
    if kind == "tca9548a":  # or else an SRF08 sonar
        return kind if _mentions(board, _SWITCH) else ""
    # A shield, a display's backpack or a helper may have these addresses too.
    is_shared = kind in ("cmps", "hmc6352") and not _mentions(board, "cmps|hmc|compass|heading")
    return "" if is_shared or (kind == "cmps" and bus_motors(board)) else kind


def _imu_settings(board: Survey, kind: str) -> Settings:
    if kind == "mpu6050" and (pin := board.imu_interrupt()) is not None:
        return {"interrupt": board.label(pin)}
    # A sketch may wait for each step of the calibration in turn.
    is_followed = kind == "bno055" and re.search(r"\.\s*getCalibration\s*\(", board.code)
    return {"calibration": "1.5 s"} if is_followed else {}


def _lidar_addresses(board: Survey) -> set[int]:
    """The maker's, and those given to something that is named as a lidar or is of its class."""
    if not _mentions(board, _LIDAR):
        return set()
    made = (re.match(r"\s*([A-Z]\w+)\s+\w+\s*[({]", x) for x in statements_with(board, _TF_LUNA))
    sign = re.compile("|".join([_LIDAR, *(rf"^\s*{x[1]}\s" for x in made if x)]), re.IGNORECASE)
    others = (x for x in _addresses(board) if x not in {*_MAKERS, *DISPLAYS})
    return {_TF_LUNA, *(x for x in others if any(map(sign.search, statements_with(board, x))))}


def _pixy_port(board: Survey) -> Settings:
    """The team's own copy of the library really speaks on a port. Ours needs none."""
    if not any(x.name == "TPixy2.h" for x in board.source.files):
        return {}
    links = " ".join(code_of(x) for x in board.source.files.values() if "class Link2UART" in x)
    ports = {n: x for n, x in board.usage.ports.items() if x.read and x.written and links}
    named = [n for n, x in ports.items() if re.search(rf"\b{x.name}\s*\.\s*read", links)]
    numbers = named or [n for n in ports if n >= SOFTWARE_PORTS]
    return board.port_settings(numbers[0]) if numbers else {}


def _qik_motors(board: Survey) -> Iterator[Settings]:
    """Both channels of each, unless the sketch is seen to command only one."""
    statements = " ".join(re.findall(r"\bPololuQik\w*\s[^;]*", board.code))
    made = re.findall(r"(\w+)\s*\(\s*(\w+)", statements)
    for pin in sorted(x - SOFTWARE_PORTS for x in board.usage.ports if x >= SOFTWARE_PORTS):
        words = {str(board.label(pin)), board.names[pin].text if pin in board.names else ""}
        names = [name for name, first in made if first in words]
        if names or not board.usage.ports[pin + SOFTWARE_PORTS].read:
            call = rf"\b(?:{'|'.join(names) or '$'})\s*\.\s*set(M0|M1|)Speed"
            calls = set(re.findall(call, board.code))
            channels = {"M0": [1], "M1": [2]}.get(calls.pop() if len(calls) == 1 else "", [1, 2])
            for channel in channels:
                yield {"qik": board.label(pin), "channel": channel}


def _addresses(board: Survey) -> list[int]:
    addresses = sorted(board.usage.addresses)
    return addresses if len(addresses) < SCAN else []


def _bus(board: Survey, address: int) -> Settings:
    """With all on one bus, the parts find it by themselves."""
    buses = board.usage.buses
    return {"bus": buses.get(address, 0)} if any(buses.values()) else {}


def _shared_chip(board: Survey, interview: Interview, *, has_imu: bool) -> str:
    kinds = [x for x in _AT_SHARED_ADDRESS if x != "bno055" or not has_imu]
    named = [x for x in kinds if _includes(board, x)]
    if named:  # the others always start there, and a BNO055 seldom does
        return named[0]
    kinds.sort(key=lambda kind: not _mentions(board, kind if kind != "bno055" else "bno|euler"))
    text = f"Which chip is at I²C address 0x29{board.name and ' of the board '}{board.name}?"
    choices = {kind: _AT_SHARED_ADDRESS[kind] for kind in kinds}
    return interview.ask(board.key("chip"), text, choices, needs_experiments=True)


def _lidars(board: Survey, device: str) -> Iterator[Part]:
    """A sketch with several wakes them one by one, to give each an address."""
    uses, outputs = board.usage.pins, board.free_outputs()
    pins = [x for x in outputs if board.role(x) == "xshut"]
    if not pins and _mentions(board, r"set(I2C)?Address"):
        # With no names to go by, they are the plain outputs that it has written by then.
        plain = [x for x in outputs if uses[x] & ~PinUse.INPUT == PinUse.OUTPUT | PinUse.WRITTEN]
        pins = [x for x in plain if x in board.written_before_i2c and not board.role(x)]
    lidar: Settings = {"device": device, **_bus(board, _SHARED_ADDRESS)}
    for pin in pins:
        yield Part("rangers", lidar | {"xshut": board.label(pin)}, "by its address")
    if not pins:
        yield Part("rangers", lidar, "by its address")


def _lidar_ports(board: Survey) -> list[int]:
    passed = {int(x) for x in re.findall(r"begin\s*\(\s*&\s*Serial(\d)", board.code)}
    return sorted(passed & board.usage.ports.keys())


def _includes(board: Survey, word: str) -> bool:
    texts = board.source.files.values()
    return any(word in each.name.lower() for text in texts for each in includes_in(text))


def _mentions(board: Survey, pattern: str) -> bool:
    return any(re.search(pattern, text, re.IGNORECASE) for text in board.source.files.values())
