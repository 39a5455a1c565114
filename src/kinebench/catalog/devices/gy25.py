"""A GY-25 gyro on a serial port, as teams' code reads it. Its yaw grows counter-clockwise.

[[board.devices]]
file = "gy25"
serial = 1
every = "10 ms"
"""

import struct

PREFIX, QUERY, STREAM, ZERO = 0xA5, 0x51, 0x52, 0x55


def frame(s, memory):
    yaw = (s.yaw - memory.get("zero", 0) + 180) % 360 - 180
    return struct.pack(">BhhhB", 0xAA, round(100 * yaw), 0, 0, 0x55)  # then pitch and roll


def send(s, memory, api):
    return None if memory.get("mode") == QUERY else frame(s, memory)


def receive(data, s, memory, api):
    reply = b""
    for byte in data:
        command = byte if memory.get("last") == PREFIX else None
        memory["last"] = byte
        if command in (QUERY, STREAM):
            memory["mode"] = command
        if command == ZERO:
            memory["zero"] = s.yaw
        if command == QUERY:
            reply += frame(s, memory)
    return reply or None
