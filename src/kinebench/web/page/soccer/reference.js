// What a program can read and do, and how a sketch is wired.

import { el } from "../../../player/dom.js";
import { on } from "../common/events.js";
import { t } from "../common/language.js";
import { hello } from "../common/link.js";
import { glossary } from "../common/widgets.js";
import { tab } from "../frame/tabs.js";

const BESIDES_READINGS = [
  [
    "api.mix(vx, vy, omega)",
    "Commands for a velocity: m/s forward, m/s left, rad/s counter-clockwise.",
  ],
  ["api.speed", "The speed from the settings, in m/s."],
  ["memory", "A dict that lasts from one call to the next."],
  ["api.plot(name, value)", "Adds a chart of your own signal."],
  ["s.dt", "Seconds between two calls."],
  ["api.kick(on)", "The kicker fires when this goes from off to on. Fit one in the settings."],
  ["api.dribble(power)", "Runs the dribbler, from 0 to 1. Fit one in the settings."],
  ["api.send(message)", "Sends teammates a number, a text, a list or a dict."],
  ["s.messages", "A list of what has come from teammates since the last call."],
];

/** The server has the readings. Those that every robot gets stand first. */
export function programInterface() {
  const rows = hello.readings.map(({ name, meaning, needs }) => [name, meaning, needs]);
  const optional = rows.filter(([, , needs]) => needs);
  return [...rows.filter((row) => !optional.includes(row)), ...BESIDES_READINGS, ...optional];
}

const BOARD = [
  ["[[board.motors]]", "One for each wheel, in the order of the numbers on the robot."],
  [
    "reversed = true",
    "Turns that motor round. With the ball ahead, the chart must show negative commands for the left wheels, and positive ones for the right.",
  ],
  [
    "[board.ball_ring]",
    "The receivers' pins: the first looks ahead, and the rest follow counter-clockwise.",
  ],
  [
    "clockwise = true",
    "For a ring that goes the other way: with the ball on its left, the robot goes right.",
  ],
  [
    "[board.imu]",
    "A bno055 or an mpu6050. The BNO055's heading grows clockwise, unlike the chart's.",
  ],
  ["[[board.buttons]]", "A press of a button, with its pin and its time."],
  ["unused = [13]", "Outputs that need no wiring, such as LEDs."],
];

const ABOUT_PROGRAMS =
  "The bench calls control(s, memory, api) every control step. It returns one command per motor, from −1 to 1. On three wheels, [-1, 0, 1] drives forward.";
const ABOUT_SKETCHES =
  "The sketch runs as it is, on the pins that the scenario's [board] table names. If the robot wanders or spins, check these first.";

export function referenceTab() {
  const scripts = el("p", t("A .js file is the body of the same function, with null for None."));
  const programs = el(".prose", el("p", t(ABOUT_PROGRAMS)), glossary(programInterface()), scripts);
  const sketches = el(".prose", el("p", t(ABOUT_SKETCHES)), glossary(BOARD));
  on("change", ({ has_board: hasBoard }) => {
    programs.hidden = hasBoard;
    sketches.hidden = !programs.hidden;
  });
  return tab(t("Reference"), [programs, sketches]);
}
