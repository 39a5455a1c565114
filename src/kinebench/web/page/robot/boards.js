// The robot's boards, cameras and chips, each beside the board that it is linked to.

import { el, fill } from "../../../player/dom.js";
import { emit, on } from "../common/events.js";
import { t } from "../common/language.js";
import { whenChanged } from "../common/throttle.js";
import { button } from "../common/widgets.js";
import { showTable } from "./inspector.js";
import { boardColours } from "./shapes.js";

const MAX_KEPT = 100_000; // reports of traffic
const AFTERGLOW_S = 0.15; // so that a link with pauses between its messages does not flicker
const FLOW_PX_PER_S = 30;

const chipNames = () => ({
  imu: t("Gyro"),
  compass: t("Compass"),
  ir_seeker: t("Ball seeker"),
  i2c_switch: t("I²C switch"),
  camera: t("Camera"),
  buttons: t("Button"),
  communication_module: t("Communication module"),
});

export function boardLinks() {
  const element = el(".boards", { role: "group", "aria-label": t("Boards and their links") });
  let wires = new Map(); // by the name of the unit at the far end
  let reports = [];
  on("run start", () => (reports = []));
  on("traffic", (traffic, until) => {
    reports.push({ since: traffic[0].time_s, until, traffic });
    if (reports.length > MAX_KEPT) reports.splice(0, MAX_KEPT / 4);
  });

  function branch(unit, colour, colourOf) {
    const { kind, name, model, file, table, units } = unit;
    const open = () => (file ? emit("go to", { file }) : showTable(table));
    const words = [el("strong", kind === "chip" ? chipNames()[name] : name), el("span", model)];
    const card = button(words, open, `.node.${kind}`);
    card.style.setProperty("--colour", colour);
    const linked = (each) => {
      const wire = el(".wire", el("span", each.link), el("i.inward"), el("i.outward"));
      if (each.kind !== "chip") wires.set(each.name, wire);
      const own = each.kind === "chip" ? colour : colourOf(each.name);
      return el("li", wire, branch(each, own, colourOf));
    };
    return el(".branch", card, units.length > 0 && el("ul", units.map(linked)));
  }

  const show = whenChanged((main) => {
    const colourOf = boardColours(main);
    wires = new Map();
    fill(element, branch(main, colourOf(""), colourOf));
  });

  /** Dots flow along a wire, each way that something is being sent. */
  function light(time) {
    const last = reports.findLastIndex(({ since }) => since <= time);
    const recent = reports
      .slice(Math.max(0, last - 20), last + 1)
      .flatMap(({ until, traffic }) => (until + AFTERGLOW_S >= time ? traffic : []));
    for (const [name, wire] of wires) {
      const ways = recent.filter(({ device }) => device === name).map((each) => each.is_inward);
      wire.classList.toggle("inward", ways.includes(true));
      wire.classList.toggle("outward", ways.includes(false));
      wire.style.setProperty("--flow", `${(FLOW_PX_PER_S * time).toFixed(0)}px`);
    }
  }

  return { element, show, light };
}
