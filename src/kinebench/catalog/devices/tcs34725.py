"""A TCS34725 colour sensor that looks at the floor. It is the first of [robot.floor_sensors].

[[board.devices]]
file = "tcs34725"
address = 0x29
"""

import struct

# Of clear light on a perfect white, in 2.4 ms at a gain of 1. This is an estimate, from a team's
# thresholds: it depends on the sensor's lamp and height.
COUNTS = 70
TIME, GAIN, ID, STATUS, CLEAR = 0x01, 0x0F, 0x12, 0x13, 0x14
COMMANDS = (0x80, 0xA0)  # one of these is added to a register's number


def receive(data, s, memory, api):
    if len(data) == 2:
        memory[data[0] & 0x1F] = data[1]


def send(s, memory, api):
    cycles, gain = 256 - memory.get(TIME, 255), (1, 4, 16, 60)[memory.get(GAIN, 0) % 4]
    clear = round(min(COUNTS * gain * cycles * s.floor[0], 1024 * cycles, 65535))
    grey = struct.pack("<4H", clear, *[clear // 3] * 3)
    registers = {**memory, ID: 0x44, STATUS: 1, CLEAR: grey}
    return {x + number: value for x in COMMANDS for number, value in registers.items()}
