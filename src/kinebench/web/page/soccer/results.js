// The table of trials. Ticking a row lays its path over the field.

import { el, fill, swatch, wrap } from "../../../player/dom.js";
import { on } from "../common/events.js";
import { t, tMessage } from "../common/language.js";
import { ask } from "../common/link.js";
import { dialog } from "../common/notices.js";
import { checkBox, hint, named, refill } from "../common/widgets.js";
import { tab } from "../frame/tabs.js";
import { redraw } from "../run/run-controller.js";

// These stand out on green.
const COLOURS = ["#ffd84d", "#7fd4ff", "#ff9ecf", "#c6a8ff", "#ff8a5c", "#b8f55f", "#101418"];
const DIFFERENCES_SHOWN = 3;

// Each has its result's name, its decimals, its heading and its unit.
const COLUMNS = [
  ["goals", 0, t("Goals")],
  ["own_goals", 0, t("Own goals")],
  ["first_contact_s", 2, t("First contact"), t("s")],
  ["contacts", 0, t("Contacts")],
  ["path_m", 1, t("Path"), t("m")],
  ["mean_slip_mps", 3, t("Mean |slip|"), t("m/s")],
  ["wall_hits", 0, t("Wall hits")],
  ["simulated_s", 0, t("Time"), t("s")],
];

export function resultsTab() {
  const rows = new Map();
  const paths = new Map(); // of the ticked trials: {colour, points}
  const headings = COLUMNS.map(([, , label, unit]) => [label, unit && el("span.unit", ", ", unit)]);
  const head = el("thead", el("tr", wrap("th", [t("№"), t("Program"), ...headings])));
  const [body, badge] = [el("tbody"), el("span.badge")];
  const empty = hint(t("Each trial adds a row here. Tick rows to compare their paths."));
  const submit = () => ask("delete_trials", { names: [...paths.keys()] });
  const confirm = () => dialog(t("Delete the ticked trials?"), [], { action: t("Delete"), submit });
  const remove = el("button.quiet", { disabled: true, onclick: confirm }, t("Delete"));
  const csv = el("a.quiet", { href: "results.csv", download: "results.csv" }, t("Export CSV"));

  function showPaths() {
    remove.disabled = !paths.size;
    redraw();
  }

  async function onTick(name, tick, mark) {
    const points = tick.checked && (await ask("path_of_trial", { name }));
    const used = [...paths.values()].map(({ colour }) => colour);
    const colour =
      COLOURS.find((each) => !used.includes(each)) ?? COLOURS[used.length % COLOURS.length];
    if (tick.checked && points) paths.set(name, { colour, points });
    else paths.delete(name);
    mark.style.backgroundColor = tick.checked ? colour : "";
    showPaths();
  }

  on("trials", ({ order, fresh }) => {
    const listed = order.map(([name, differences]) => {
      if (!rows.has(name)) rows.set(name, row(name, fresh[name], onTick));
      refill(rows.get(name).querySelector(".differs"), folded(differences));
      return rows.get(name);
    });
    fill(body, listed);
    for (const [name, { parentNode }] of rows) if (!parentNode) rows.delete(name);
    for (const name of paths.keys()) if (!rows.has(name)) paths.delete(name);
    badge.textContent = order.length || "";
    empty.hidden = order.length > 0;
    showPaths();
  });

  const content = el(".trials", el("table", head, body), empty);
  const self = tab(t("Results"), content, { badge, tools: [remove, csv] });
  return { ...self, overlays: () => (self.panel.hidden ? [] : [...paths.values()]) };
}

function row(name, { number, played_at: playedAt, summary, was_steered: wasSteered }, onTick) {
  const { scenario, seed, wheels, motors, error, controller } = summary;
  const mark = swatch("");
  const tick = checkBox({ "aria-label": t("Show its path") });
  tick.onchange = () => onTick(name, tick, mark);
  const flag = (sign, title) => el("span.flag", { role: "img", ...named(title) }, sign);
  const flags = [
    error && flag("!", tMessage(error)),
    wasSteered && flag("*", t("Steered by hand")),
  ];
  return el(
    "tr",
    { title: [playedAt, scenario, `${t("Seed")} ${seed}`, wheels, motors].join("\n") },
    el("td", el("label", tick, el("span.number", number), mark)),
    el("td.name", flags, controller, el(".differs")),
    COLUMNS.map(([key, decimals]) => el("td", summary[key]?.toFixed(decimals) ?? "–")),
  );
}

/** A fold takes a line too, so it never hides only one. */
function folded(differences) {
  const words = wrap("span", differences.map(wordsFor));
  if (words.length <= DIFFERENCES_SHOWN + 1) return words;
  const rest = words.splice(DIFFERENCES_SHOWN);
  return [words, el("details", el("summary", t("{0} more", rest.length)), rest)];
}

/** A program's version stands under the program's name, and the wiring's under `board`. */
function wordsFor([key, value]) {
  if (!value.startsWith("#")) return `${key} = ${value}`;
  return t(key === "board" ? "wiring {0}" : "code {0}", value);
}
