"""Mechanisms in the page, in headless Chromium: `python -m benchmarks.mechanics_page`."""

import statistics
import time

import psutil
import tomlkit
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.common import print_table
from benchmarks.mechanics import chain, forget_machine_code
from benchmarks.page import in_page, playing
from kinebench.core.config import catalog
from tools.browser import launch

_EDITS = 3
_FRAMES = """
const start = await frame();
let [now, frames] = [start, 0];
while (now - start < 3000) [now, frames] = [await frame(), frames + 1];
return [frames, (now - start) / 1000];
"""
# The new text has an output of a new name, whose chart tells the new run from the old one.
_ANIMATED = """(name) =>
  [...document.querySelectorAll(".chart strong")].some((each) => each.textContent === name) &&
  parseFloat(document.querySelector(".clock").textContent) > 0 &&
  parseFloat(document.querySelector(".clock").textContent) < 1
"""
_THROWN = {
    "gravity": 0.1,
    "coordinates": {name: {"rate": 1 if name == "a" else 0.1} for name in "xyzabc"},
    "points": {
        "B": {
            **{axis: axis for axis in "xyz"},
            "rotations": [{"y": "a"}, {"x": "b"}, {"z": "c"}],
            "mass": 1,
            "inertia": [2, 4, 3],
        }
    },
}


def entry(name: str) -> dict:
    return tomlkit.parse(catalog.entries("mechanisms")[name].read_text("utf-8")).unwrap()


def cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in processes)


def edit(page: Page, server: psutil.Process, table: dict, number: int) -> tuple[float, float]:
    """A new factor on each mass makes the equations new, so nothing is found derived."""
    name, factor = f"edit{number}", 1 + number / 64
    points = {
        key: point | ({"mass": f"{factor}*m"} if "mass" in point else {})
        for key, point in table["points"].items()
    }
    changes = {"rig": "mechanics", "duration": 20, "points": points, "outputs": {name: "t"}}
    changes["parameters"] = {"m": 1} | table.get("parameters", {})
    page.locator(".cm-content").click()
    # Playwright's `insert_text` has the browser lay out line after line, which no user waits for.
    page.evaluate("(text) => navigator.clipboard.writeText(text)", tomlkit.dumps(table | changes))
    page.keyboard.press("ControlOrMeta+A")
    began, used = time.perf_counter(), cpu_seconds([server])
    page.keyboard.press("ControlOrMeta+V")
    page.wait_for_function(_ANIMATED, arg=name, timeout=120_000, polling=20)
    waited = time.perf_counter() - began, cpu_seconds([server]) - used
    while server.cpu_percent(0.5) > 40:  # it then typesets the five steps
        pass
    return waited


def edits(browser: Browser) -> list[list[str]]:
    tables = {f"`{x}`": entry(x) for x in ("double-pendulum", "heavy-top", "rolling-coin")}
    tables |= {"A chain of six links": chain(6), "A thrown body": _THROWN}
    rows = []
    with playing(browser, "simple-pendulum") as (page, server):
        page.context.grant_permissions(["clipboard-write"])
        for i, (name, table) in enumerate(tables.items()):
            waits = [edit(page, server, table, 1 + i * _EDITS + n) for n in range(_EDITS)]
            medians = (f"{statistics.median(each):.2f} s" for each in zip(*waits, strict=True))
            rows.append([name, str(len(table["coordinates"])), *medians])
    return rows


def frames(browser: Browser, target: str) -> list[str]:
    with playing(browser, target) as (page, _):
        own = [each for each in psutil.Process().children(True) if "chrom" in each.name()]
        used = cpu_seconds(own)
        count, seconds = in_page(page, _FRAMES)
        each_ms = 1000 * (cpu_seconds(own) - used) / count
    return [f"`{target}`", f"{count / seconds:.0f}", f"{each_ms:.0f} ms"]


def main() -> None:
    forget_machine_code()
    with sync_playwright() as playwright:
        browser = launch(playwright)
        header = ["From an edit to its animation", "Coordinates", "Time", "The server's CPU time"]
        print_table(header, edits(browser))
        rows = [frames(browser, x) for x in ("double-pendulum", "heavy-top", "gyroscope")]
        print_table(["Playing", "Frames a second", "The browser's CPU time a frame"], rows)


if __name__ == "__main__":
    main()
