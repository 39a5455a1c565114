// What a fit found: values with their intervals, the errors, the plots, and saving them.

import { el } from "../../../player/dom.js";
import { withTitles } from "../soccer/stopwatch.js";
import { t, tMessage } from "../common/language.js";
import { saveDialog } from "../files/dialogs.js";
import { stemOf } from "../files/project.js";
import { enlarge, table } from "../common/widgets.js";

const MEASURES = {
  positions: t("Positions"),
  "ball positions": t("The ball's positions"),
  heading: t("Heading"),
  yaw: t("Gyro"),
  encoders: t("Encoders"),
  "wheel speeds": t("Wheel speed"),
  speeds: t("Speeds"),
  "turn rate": t("Turn rate"),
  "turn rates": t("Turn rate"),
  distances: t("Distances"),
  turns: t("Turns"),
  times: t("Times"),
  angles: t("Angles"),
};

export function presentFit(fit, scenario, project, openScenario) {
  const src = `data:image/png;base64,${fit.picture}`;
  const alt = t("Measured and simulated, before and after the fit");
  const showLarge = () => enlarge(alt, el("img", { src, alt }));
  const stem = `${stemOf(scenario)}-fitted`;
  const saveFile = () =>
    saveDialog(project, "save_fit", t("Save the fitted file"), stem, { toml: "" }, openScenario);
  const saveReport = () =>
    saveDialog(project, "save_fit", t("Save the report"), stem, { html: "" });
  return [
    fit.failure ? el("p.problem", { role: "alert" }, tMessage(fit.failure)) : valuesTable(fit),
    errorsTable(fit),
    el(
      ".actions",
      {},
      !fit.failure && el("button.primary", { onclick: saveFile }, t("Save the fitted file")),
      !fit.failure && el("button", { onclick: saveReport }, t("Save the report")),
    ),
    el("button.plots", { onclick: showLarge, title: t("Enlarge") }, el("img", { src, alt })),
    ...fit.remarks.map((remark) => el("p.remark", {}, tRemark(remark))),
  ];
}

/** A remark may begin with its log's name. */
function tRemark(remark) {
  const name = remark.match(/^[^:]+\.\w+: /)?.[0] ?? "";
  return name + withTitles(tMessage(remark.slice(name.length)));
}

function valuesTable({ values }) {
  const heads = [t("Before"), t("After"), t("95 % interval")];
  const group = ({ key, before, value, interval, advice }) => {
    const wide = (tag, ...content) => el("tr", {}, el(tag, { colSpan: heads.length }, content));
    return el(
      advice ? "tbody.poor" : "tbody",
      {},
      wide("th", el("code", {}, key)),
      el("tr", {}, el("td", {}, before), el("td.found", {}, value), el("td", {}, interval)),
      advice && wide("td.remark", el("b", {}, t("Poorly determined.")), " ", tMessage(advice)),
    );
  };
  const head = heads.map((text) => el("th", {}, text));
  return el("table.figures.estimates", {}, el("thead", {}, el("tr", {}, head)), values.map(group));
}

function errorsTable({ errors }) {
  const row = ({ is_check: isCheck, name, before, after }) => {
    const label = MEASURES[name] ?? name;
    const what = isCheck ? t("{0}, on the check", label) : label;
    return [what, before, after];
  };
  return table([t("RMS error"), t("Before"), t("After")], errors.map(row));
}
