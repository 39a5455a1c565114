"""Write docs/reference/readings.md from the sensors' declarations."""

from pathlib import Path

from kinebench.soccer.sensors.sensor import Use
from kinebench.soccer.world.readings import CHANNELS, Channel

PAGE = Path(__file__).parent.parent / "docs/reference/readings.md"
_INTRODUCTION = """# Readings

All that a robot can sense. Bearings and headings are in (−180, 180], counter-clockwise from the
front. `python -m tools.readings_page` writes this page from the code.
"""
_TABLES = (
    (Use.PROGRAM, "In the `s` of [a program](../guides/programs.md)"),
    (Use.DEVICE, "Only in the `s` of [a device](../guides/wiring.md)"),
    (Use.TRACE, "Only in [the trace](files.md#the-trace)"),
)
_HEADER = "| Name | Meaning | Unit | Needs | In the trace |\n|---|---|---|---|---|"


def page() -> str:
    lines, rest = [_INTRODUCTION], list(CHANNELS.values())
    for use, title in _TABLES:
        rows = [_row(each) for each in rest if use in each.use]
        rest = [each for each in rest if use not in each.use]
        lines += [f"## {title}", "", _HEADER, *rows, ""]
    return "\n".join(lines)


def _row(channel: Channel) -> str:
    name = f"s.{channel.name}" if channel.use & (Use.PROGRAM | Use.DEVICE) else channel.name
    needs = channel.required_key and f"`{channel.required_key}`"
    column = f"`{channel.columns[0]}`{', …' * channel.is_list}" if Use.TRACE in channel.use else ""
    return f"| `{name}` | {channel.meaning} | {channel.unit} | {needs} | {column} |"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
