"""Looking inside a program, in a real browser."""

import math
import re

from playwright.sync_api import expect
from pytest import approx

from tests.arduino.projects import write
from tests.inside.programs import CAMERA
from tests.web.driver import FIND_BALL, SPAN

PROGRAM = """GAIN = 2
laps = list(range(40))
state = {"<b>note</b>": "<i>мяч</i>\\ud800", "huge": 10**30}


def note(count):
    print("<b>lap</b>", count)


def control(s, memory, api):
    count = memory.get("count", 0) + 1
    memory["count"] = count
    memory["where"] = 15 * GAIN
    if count % 25 == 0:
        note(count)
    if count < 0:
        print("never")
    return [0, 0, 0]
"""
SCRIPT = """let turns = 0;
function control(s, memory, api) {
  const twice = 2 * turns;
  turns += 1;
  memory.aim = -90;
  return [0, 0, 0];
}
"""
SKETCH = """#include <Wire.h>
enum Mode { WAIT, CHASE };
Mode mode = WAIT;
void ask() {
  static int asked = 0;
  asked++;
  Wire.beginTransmission(0x28);
  Wire.endTransmission();
}
void setup() {
  Serial.begin(115200);
  Wire.begin();
}
void loop() {
  if (millis() > 500) mode = CHASE;
  ask();
  Serial.println("<b>hi</b>");
  delay(30);
}
"""
BOARDS = """controller = "bot"
duration = "1 s"
robot.camera = {}
board.devices = [
  { file = "aid/aid.ino", serial = 1, its_serial = 1 },
  { file = "eye.py", kind = "openmv", serial = 2 },
]
"""
FIND_BELIEF = FIND_BALL.replace("g === 122 && b === 26", "g === 216 && b === 77")
# The middle of some letters of the editor's line.
LETTERS = """(line, wanted) => {
  const [texts, range] = [document.createTreeWalker(line, NodeFilter.SHOW_TEXT), new Range()];
  let left = line.textContent.indexOf(wanted) + 1;
  while (texts.nextNode().length <= left) left -= texts.currentNode.length;
  range.setStart(texts.currentNode, left);
  range.setEnd(texts.currentNode, left + 1);
  const { x, y, width, height } = range.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}"""


class Inside:
    def __init__(self, tab):
        self.tab, self.page = tab, tab.page
        self.panel, self.status = self.page.locator(".inside"), self.page.locator(".status")
        self.ran, self.never = self.page.locator(".ran-line"), self.page.locator(".never-line")
        self.tip, self.calls = self.page.locator(".value-tip"), self.panel.locator(".call-stack li")
        tab.show("Inside")

    def seek(self, time):
        self.page.get_by_role("slider", name="Time").fill(f"{time + 0.001:g}")
        expect(self.status).to_have_text(f"At {time:g} s")

    def value(self, name):
        label = self.page.get_by_text(name, exact=True)
        return self.panel.locator(".variable", has=label).locator("samp")

    def hover(self, code, letters):
        line = self.page.locator(".cm-line", has_text=code).first
        self.page.mouse.move(*line.evaluate(LETTERS, letters))
        return self.tip

    def click_margin(self, number):
        self.page.locator(".cm-lineNumbers").get_by_text(str(number), exact=True).click()

    def stop_when(self, text):
        self.page.get_by_label("Stop when").fill(text)
        self.page.keyboard.press("Enter")

    def draw_as(self, name, meaning, unit):
        self.page.get_by_label(f"Chart {name}", exact=True).check()
        self.page.get_by_label(f"Draw {name} on the field as").select_option(label=meaning)
        self.page.get_by_label(f"The unit of {name}").select_option(label=unit)

    def belief(self):
        self.tab.next_frame()
        found = f"(span) => {{ const at = ({FIND_BELIEF})(span); return at[0] && at; }}"
        return self.page.wait_for_function(found, arg=list(SPAN)).json_value()


def test_a_python_programs_values_lines_stops_and_prints(team, bench):
    write(team, {"bot.py": PROGRAM, "my.toml": 'controller = "bot.py"\nduration = "1 h"'})
    tab = bench("my.toml")
    page = tab.page
    tab.wait_until(1.1)
    expect(page.locator(".ran-line, .inspected, .watched:visible, .output *")).to_have_count(0)
    inside = Inside(tab)
    inside.seek(0.6)
    expect(inside.value("count")).to_have_text("30")
    expect(inside.ran).to_contain_text(["memory.get", "= count", "GAIN", "% 25", "< 0", "return"])
    expect(inside.ran).to_have_count(6)
    expect(inside.never).to_have_text(['print("never")'])
    expect(inside.hover('memory["count"] =', '"count"')).to_have_text("count 30")
    expect(inside.hover("15 * GAIN", "GAIN")).to_have_text("GAIN 2")
    expect(inside.hover("count % 25", "count")).to_contain_text("is local")

    inside.value("state").click()
    expect(inside.value('["<b>note</b>"]')).to_have_text('"<i>мяч</i>?"')
    page.get_by_label("Filter").fill("COUN")
    expect(inside.panel.locator(".variable")).to_have_count(1)
    page.get_by_label("Chart count").check()
    expect(tab.chart_value("count")).to_have_text("30")
    page.get_by_label("Filter").fill("")
    tab.button("Take away the chart of count").click()
    expect(page.get_by_label("Chart count")).not_to_be_checked()
    inside.draw_as("where", "The robot's y", "cm")
    assert inside.belief()[1] == approx(0.3, abs=0.07)  # its name stands above it

    tab.output.get_by_role("button", name="<b>lap</b> 50").click()
    expect(inside.status).to_have_text("At 1 s")
    expect(inside.ran.first).to_contain_text("lap")
    inside.click_margin(15)
    tab.button("The time before").click()
    expect(inside.value("count")).to_have_text("25")
    tab.button("The next time").click()
    expect(inside.value("count")).to_have_text("50")
    inside.click_margin(9)
    expect(inside.panel).to_contain_text("The nearest that has some is")

    inside.seek(0.6)
    inside.stop_when("7")
    expect(inside.calls).to_have_text(["notebot.py:7", "controlbot.py:15"])
    expect(inside.value("count")).to_have_text("50")
    inside.value("laps").click()
    tab.button("8 more").click()
    expect(inside.value("[39]")).to_have_text("39")
    inside.stop_when("count == 500")  # further than the run has come
    expect(inside.status).to_have_text("Stopped at 9.980 s")
    expect(page.locator(".stopped-line")).to_have_text('memory["count"] = count')
    expect(tab.clock).to_have_text("9.98 s")
    inside.stop_when("17")  # it would search the whole hour
    expect(inside.panel.locator("progress")).to_be_visible()
    tab.button("Cancel").click()
    expect(inside.panel.locator("progress")).to_be_hidden()

    # A constant's new number moves no line. Any other edit takes the marks away.
    page.get_by_role("slider", name="GAIN").fill("3")
    expect(tab.editor).to_contain_text("GAIN = 3")
    expect(inside.never).to_have_count(1)
    tab.write(f"# moved\n{PROGRAM}")
    expect(inside.panel).to_contain_text("The text has changed")
    expect(page.locator(".ran-line, .never-line, .stopped-line")).to_have_count(0)
    page.keyboard.press("ControlOrMeta+Enter")
    expect(inside.status).to_have_text("Pause to see the values.")
    tab.wait_until(0.1)
    tab.pause()
    expect(inside.never.last).to_have_text('print("never")')
    tab.show("Results")
    expect(page.locator(".ran-line, .inspected, .watched:visible, .output *")).to_have_count(0)


def test_a_sketchs_calls_loop_and_wires_and_then_a_scripts_belief(team, bench):
    write(team, {"bot/bot.ino": SKETCH, "my.toml": 'controller = "bot"\nduration = "1 s"'})
    write(team, {"bot.js": SCRIPT})
    tab = bench("my.toml")
    tab.wait_until(1)
    inside = Inside(tab)
    inside.seek(0.4)
    expect(inside.hover("mode = CHASE", "mode")).to_have_text("mode WAIT (0)")
    expect(inside.hover("asked++", "asked")).to_have_text("ask.asked 14")
    loop = inside.panel.locator(".loop")
    expect(loop).to_contain_text(re.compile(r"takes about 30\.\d ms.*delay 30 ms"))
    tab.page.get_by_text("The wires").click()
    expect(inside.panel.locator(".lanes code")).to_have_text(["Serial", "Wire 0x28"])
    expect(inside.panel.get_by_text("no answer")).to_have_count(4)
    tab.page.get_by_label("How long to listen").select_option(label="the last 1000 ms")
    expect(inside.panel.get_by_text('"<b>hi</b>\\r\\n"')).to_have_count(14)
    tab.page.get_by_label("Chart mode").check()
    expect(tab.chart_value("mode")).to_have_text("WAIT")
    inside.click_margin(6)
    tab.button("Stop here").click()
    expect(inside.calls).to_have_text(["askbot.ino:6", "loopbot.ino:16"])
    expect(inside.hover("asked++", "asked")).to_have_text("ask.asked 14")
    tab.button("Find").click()
    expect(inside.hover("asked++", "asked")).to_have_text("ask.asked 15")
    loop.get_by_role("button").click()
    expect(inside.status).to_contain_text("At ")

    tab.open("bot.js")
    expect(tab.page.locator(".watch-card")).to_have_count(0)
    expect(inside.value("turns")).to_have_text("50")
    inside.seek(0.2)
    expect(inside.hover("turns += 1", "turns")).to_have_text("turns 10")
    expect(inside.hover("const twice", "twice")).to_contain_text("is local")
    expect(inside.hover("memory.aim", "aim")).to_have_text("aim -90")
    inside.draw_as("aim", "Ball bearing", "degrees, right is positive")
    x, y = inside.belief()
    assert math.degrees(math.atan2(y, x + 0.45)) == approx(90, abs=10)
    for typed, fault in (("truns > 1", "turns?"), ("turns <", "cannot be"), ("turns < 0", "never")):
        inside.stop_when(typed)
        expect(inside.panel.get_by_role("alert")).to_contain_text(fault)


def test_a_helpers_and_a_cameras_values_lines_and_prints(team, bench):
    write(team, {"bot/bot.ino": SKETCH, "aid/aid.ino": SKETCH, "eye.py": CAMERA, "my.toml": BOARDS})
    tab = bench("my.toml")
    tab.wait_until(1)
    inside = Inside(tab)
    inside.seek(0.1)
    inside.stop_when("eye.py:6")
    expect(inside.calls.first).to_have_text("eye: <module>eye.py:6")
    expect(inside.hover("turns += 1", "turns")).to_have_text("eye.turns 10")
    tab.output.get_by_role("button", name="chasing 10").click()
    expect(inside.status).to_have_text("At 0.2 s")
    inside.stop_when("aid.mode == CHASE")
    expect(inside.calls.nth(1)).to_have_text("aid: loopaid.ino:16")
    expect(inside.hover("mode = CHASE", "mode")).to_have_text("aid.mode CHASE (1)")
    tab.page.get_by_label("Filter").fill("aid.mode")
    tab.page.get_by_label("Chart aid.mode").check()
    inside.seek(0.8)
    expect(tab.chart_value("aid.mode")).to_have_text("CHASE")


def test_a_games_monitor_has_the_times_of_the_first_robots_lines(team, bench):
    rival = "def control(s, memory, api):\n    print('rival')\n    return [0, 0, 0]\n"
    write(team, {"bot.py": PROGRAM, "my.toml": 'controller = "bot.py"'})
    write(team, {"rival.py": rival, "rival.toml": 'controller = "rival.py"'})
    tab = bench("my.toml")
    tab.show("Match")
    tab.page.locator(".match").get_by_label("Opponent").select_option(label="rival.toml")
    expect(tab.output).to_contain_text("rival")
    expect(tab.output).to_contain_text("lap</b> 50")
    inside = Inside(tab)
    tab.output.get_by_role("button", name="<b>lap</b> 25").click()
    expect(inside.value("count")).to_have_text("25")
    expect(tab.output).not_to_contain_text("rival")
