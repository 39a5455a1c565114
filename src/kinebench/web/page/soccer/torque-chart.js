// A motor's torque–speed line at full voltage, cut off where a servo limits it.

import { svg } from "../../../player/dom.js";
import { formatNumber, t } from "../common/language.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [74, 350, 14, 112];
const RPM = 30 / Math.PI;

export function torqueChart(values) {
  const motor = (name) => values[`robot.motor.${name}`].si;
  const [stall, free] = [motor("stall_torque"), motor("no_load_speed")];
  const servoLimit = (name, otherwise) =>
    Math.min((motor("kind") === "servo" && motor(name)) || otherwise, otherwise);
  const [most, fastest] = [servoLimit("torque_limit", stall), servoLimit("top_speed", free)];

  const torqueAt = (speed) => Math.min(most, stall * (1 - speed / free));
  const knee = Math.min(fastest, free * (1 - most / stall));
  const corners = [
    [0, 0],
    [0, most],
    [knee, most],
    [fastest, torqueAt(fastest)],
    [fastest, 0],
  ];
  const place = ([speed, torque]) => [
    LEFT + ((RIGHT - LEFT) * speed) / free,
    BOTTOM - ((BOTTOM - TOP) * torque) / stall,
  ];
  const text = (x, y, anchor, words) => svg("text", { x, y, "text-anchor": anchor }, words);
  const power = (stall * free) / 4;
  return svg(
    "svg",
    { viewBox: "0 0 380 134", role: "img", "aria-label": t("Torque against speed") },
    svg("polygon", { class: "reach", points: corners.map(place).join(" ") }),
    svg("polyline", {
      class: "line",
      points: [
        [0, stall],
        [free, 0],
      ]
        .map(place)
        .join(" "),
    }),
    svg("path", { class: "axes", d: `M${LEFT} ${TOP - 8}V${BOTTOM}H${RIGHT + 12}` }),
    text(
      LEFT - 6,
      TOP + 4,
      "end",
      `${formatNumber(stall, stall < 1 ? 3 : 2)} ${t("N*m")}`.replace("*", "·"),
    ),
    text(LEFT - 6, BOTTOM + 4, "end", "0"),
    text(RIGHT + 12, BOTTOM + 16, "end", `${formatNumber(free * RPM, 0)} ${t("rpm")}`),
    text(RIGHT + 12, TOP + 4, "end", t("Torque against speed")),
    text(RIGHT + 12, TOP + 20, "end", t("at most {0} W", formatNumber(power, 1))),
  );
}
