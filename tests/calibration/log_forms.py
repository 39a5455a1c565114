"""One log of a double pendulum, in the forms in which people have it."""

import codecs
import math

import numpy as np

TIME = np.arange(120) / 50
THETA, PHI = np.round(1.2 * np.sin(5 * TIME), 4), np.round(0.3 + 7 * TIME, 4)
TURNED = np.remainder(PHI + math.pi, math.tau) - math.pi
MS = np.arange(120) * 20


def table(header="time_s,theta,phi", form="{},{},{}", columns=(TIME, THETA, PHI)):
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return "\n".join([header, *(form.format(*row) for row in rows)]) + "\n"


def commas(header, form, columns=(TIME, THETA, PHI)):
    return header + table("", form, columns).replace(".", ",")


def inserted(text, **at):
    rows = text.split("\n")
    for place, line in at.items():
        rows.insert(int(place[1:]), line)
    return "\n".join(rows)


def stamped(text):
    start = 86_399_000  # a second before midnight
    times = ((start + 20 * i) % 86_400_000 for i in range(1000))
    return "".join(
        f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms % 60_000 / 1000:06.3f} -> {line}\n"
        for ms, line in zip(times, text.splitlines(), strict=False)
    )


IN_MS, IN_DEGREES = (MS, THETA, PHI), (MS, np.degrees(THETA), np.degrees(PHI))
RUSSIAN = commas("Опыт 3\n\nВремя, мс;theta, град;phi, °", "{};{};{}", IN_DEGREES)
FORMS = {
    "clean": table(),
    "semicolons": commas("time_s;theta;phi", "{};{};{}"),
    "tabs": commas("t\ttheta\tphi", "{}\t{}\t{}"),
    "quoted commas": commas('"t, s","theta","phi"', '"{}"|"{}"|"{}"').replace("|", ","),
    "spaces": table("t (ms)  theta (deg)  phi (deg)", "{:6}  {}   {}", IN_DEGREES),
    "numpy": table("# t theta phi", "{:.18e} {:.18e} {:.18e}"),
    "units after commas": table("t, ms, theta, deg, phi, deg", "{}, {}, {}", IN_DEGREES),
    "units in names": table("timeMs,Theta_deg,PHI [°]", columns=IN_DEGREES),
    "units in a row": table("t;θ;φ\nms;deg;deg", "{};{};{}", IN_DEGREES),
    "millis with its unit": table("millis (ms),theta,phi", columns=IN_MS),
    "full-width": table().translate(str.maketrans("0123456789.-", "０１２３４５６７８９．－")),
    "units in cells": table("t,θ,φ", "{} ms,{}°,{}°", IN_DEGREES),
    "windows-1251": RUSSIAN.replace("\n", "\r\n").encode("cp1251"),
    "utf-16": RUSSIAN.encode("utf-16"),
    "mark and sep": codecs.BOM_UTF8 + commas("sep=;\ntime_s;theta;phi", "{};{};{};;").encode(),
    "title with numbers": "Pendulum, run 2\n3,14,2026\n\n" + table(),
    "blank rows": inserted(table(), _5="", _9=",,", _50="  "),
    "thousands": table("millis\ttheta\tphi", "{:,}\t{}\t{}", IN_MS),
    "spaced thousands": commas("t, мс;theta;phi", "{:_};{};{}", IN_MS).replace("_", "\xa0"),
    "typographic minus": table().replace("-", "−"),
    "other columns": table("note,phi,n,time,theta", "ok,{2},7,{0},{1}"),
    "wrapped": table(columns=(TIME, THETA, TURNED)),
    "wrapped from 0": table("t,theta,phi (rad)", columns=(TIME, THETA, PHI % math.tau)),
    "newest first": table(columns=(TIME[::-1], THETA[::-1], PHI[::-1])),
    "clock": table("time,theta,phi", "2026-03-01 12:00:{:06.3f},{},{}"),
    "tracker": commas("mass_A\nt\tθ\tφ\t", "{:.9E}\t{:.9E}\t{:.9E}\t"),
    "monitor": stamped("Ready, 2 sensors\n" + table("time,theta,phi", columns=IN_MS)),
    "monitor's own time": stamped(table("theta,phi", "{1},{2}")),
    "plotter": table("Ready", "millis:{},theta:{},phi:{}", IN_MS),
    "garbage at reset": b"\0\xff\xfe\x80rst:0x1\r\n" + table().encode(),
    "stray lines": inserted(table(), _9='Low "battery', _20="0.3,1", _30="0.5,1.1.2,3"),
    "garbled times": inserted(table(), _20="0.03,1,1", _40="77,1,1"),
    "repeated header": inserted(table(), _60="time_s,theta,phi"),
    "restart": table(columns=(TIME[:9], PHI[:9], PHI[:9])) + table(),
    "padded on a card": table().encode() + bytes(4096),
    "notes beside": table().replace(",0.3\n", ",0.3,,largest,1.2\n"),
    "rows before a reset": "7.5,1,1\n7.52,1,1\n" + table(),
}
