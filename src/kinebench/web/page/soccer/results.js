// The table of trials. Ticking a row lays its path over the field.

import { el, swatch } from "../../../player/dom.js";
import { formatNumber, t, tMessage } from "../common/language.js";
import { confirm } from "../common/notices.js";

// Chosen to stand out on green.
const COLOURS = ["#ffd84d", "#7fd4ff", "#ff9ecf", "#c6a8ff", "#ff8a5c", "#b8f55f", "#101418"];

const DIFFERENCES_SHOWN = 3;

const COLUMNS = [
  ["Goals", "", "goals", 0],
  ["Own goals", "", "own_goals", 0],
  ["First contact", "s", "first_contact_s", 2],
  ["Contacts", "", "contacts", 0],
  ["Path", "m", "path_m", 1],
  ["Mean |slip|", "m/s", "mean_slip_mps", 3],
  ["Wall hits", "", "wall_hits", 0],
  ["Time", "s", "simulated_s", 0],
];

/** A program's version stands under the program's name, and the wiring's under `board`. */
const wordsFor = (key, value) =>
  value.startsWith("#")
    ? t(key === "board" ? "wiring {0}" : "code {0}", value)
    : `${key} = ${value}`;

export class Results {
  /** By trial: {colour, points}. */
  overlays = new Map();
  badge = el("span.badge");
  #link;
  #onChange;
  #rows = new Map();
  #body = el("tbody");
  #empty = el("p.hint", {}, t("Each trial adds a row here. Tick rows to compare their paths."));
  #delete = el(
    "button.quiet",
    { disabled: true, onclick: () => this.#deleteTicked() },
    t("Delete"),
  );

  constructor(link, onChange) {
    this.#link = link;
    this.#onChange = onChange;
    const heading = ([label, unit]) =>
      el("th", {}, t(label), unit && el("span.unit", {}, `, ${t(unit)}`));
    const head = el("tr", {}, [["№"], ["Program"], ...COLUMNS].map(heading));
    this.element = el(
      ".trials",
      {},
      el("table", {}, el("thead", {}, head), this.#body),
      this.#empty,
    );
    this.tools = [
      this.#delete,
      el("a.quiet", { href: "results.csv", download: "results.csv" }, t("Export CSV")),
    ];
    link.on("trials", (message) => this.#show(message));
  }

  #show({ order, fresh }) {
    for (const [name, trial] of Object.entries(fresh)) {
      if (!this.#rows.has(name)) this.#rows.set(name, this.#row(name, trial));
    }
    for (const [name, differences] of order) {
      const words = differences.map(([key, value]) => el("span", {}, wordsFor(key, value)));
      const cell = this.#rows.get(name).querySelector(".differs");
      // A fold takes a line too, so it never hides only one.
      const rest = words.length > DIFFERENCES_SHOWN + 1 ? words.splice(DIFFERENCES_SHOWN) : [];
      const open = Boolean(cell.querySelector("[open]"));
      const summary = el("summary", {}, t("{0} more", rest.length));
      cell.replaceChildren(...words, rest.length ? el("details", { open }, summary, rest) : "");
    }
    this.#body.replaceChildren(...order.map(([name]) => this.#rows.get(name)));
    for (const [name, row] of this.#rows) {
      if (row.parentNode) continue;
      this.#rows.delete(name);
      this.overlays.delete(name);
    }
    this.badge.textContent = order.length || "";
    this.#empty.hidden = order.length > 0;
    this.#changed();
  }

  #row(name, { number: count, played_at: playedAt, summary, was_steered: wasSteered }) {
    const mark = swatch("");
    const tick = el("input", {
      type: "checkbox",
      "aria-label": t("Show its path"),
      onchange: () => this.#tick(name, tick, mark),
    });
    const details = [
      playedAt,
      summary.scenario,
      `${t("Seed")} ${summary.seed}`,
      summary.wheels,
      summary.motors,
    ];
    const flag = (sign, title) =>
      el("span.flag", { title, role: "img", "aria-label": title }, sign);
    const number = (value, digits) => (value === null ? "–" : formatNumber(value, digits));
    return el(
      "tr",
      { title: details.join("\n") },
      el("td", {}, el("label", {}, tick, el("span.number", {}, count), mark)),
      el(
        "td.name",
        {},
        summary.error && flag("!", tMessage(summary.error)),
        wasSteered && flag("*", t("Steered by hand")),
        summary.controller,
        el(".differs"),
      ),
      COLUMNS.map(([, , key, digits]) => el("td", {}, number(summary[key], digits))),
    );
  }

  async #tick(name, tick, mark) {
    const points = tick.checked && (await this.#link.ask("path_of_trial", { name }));
    const used = [...this.overlays.values()].map(({ colour }) => colour);
    const colour =
      COLOURS.find((each) => !used.includes(each)) ?? COLOURS[used.length % COLOURS.length];
    if (tick.checked && points) this.overlays.set(name, { colour, points });
    else this.overlays.delete(name);
    mark.style.backgroundColor = tick.checked ? colour : "";
    this.#changed();
  }

  async #deleteTicked() {
    const names = [...this.overlays.keys()];
    if (await confirm(t("Delete the ticked trials?"), t("Delete")))
      await this.#link.ask("delete_trials", { names });
  }

  #changed() {
    this.#delete.disabled = !this.overlays.size;
    this.#onChange();
  }
}
