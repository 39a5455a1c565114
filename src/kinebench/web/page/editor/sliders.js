// A slider for each of the program's constants. It rewrites the number in the program itself,
// or for a sketch the scenario's `params`.

import { roundUp } from "../../../player/charts.js";
import { el } from "../../../player/dom.js";
import { t, tRefusal } from "../common/language.js";
import { Refusal } from "../common/link.js";

// Each new number makes a sketch be built again, so it is sent once the hand has come to rest.
const SKETCH_REST_MS = 400;

export class Sliders {
  element = el(".sliders", { role: "group", "aria-label": t("Constants") });
  #rows = new Map();
  #shown = null;
  #project;
  #unsent = new Map();
  #isSending = false;
  #resting = null;

  constructor(project) {
    this.#project = project;
  }

  show(constants) {
    const names = constants.map(({ name }) => name);
    const key = String([this.#isCompiled, names]);
    if (key !== this.#shown) {
      this.#shown = key;
      this.#rows = new Map(names.map((name) => [name, this.#makeRow(name)]));
      const hint = el(
        "p.hint",
        {},
        this.#isCompiled
          ? t("A number in a #define or a const gets a slider here.")
          : t("An upper-case constant, such as KP = 0.1, gets a slider here."),
      );
      this.element.replaceChildren(
        ...(names.length ? [...this.#rows.values()].map((row) => row.element) : [hint]),
      );
    }
    if (!this.#isSending && !this.#unsent.size) constants.forEach((each) => this.#update(each));
  }

  get #isCompiled() {
    return this.#project.state.is_compiled;
  }

  #makeRow(name) {
    const range = el("input", {
      type: "range",
      "aria-label": name,
      oninput: () => this.#change(name, range.value),
    });
    const box = el("input", {
      type: "text", // a number box drops a decimal comma, so the server reads what is typed
      inputMode: "decimal",
      "aria-label": name,
      onchange: () => this.#change(name, box.value),
    });
    const undo = el("button.undo", { onclick: () => this.#change(name, String(row.written)) }, "↺");
    const unit = el("span.unit");
    const label = el("span", {}, el("code", {}, name), unit, undo);
    const [formula, error] = [el("code.formula"), el("p.error", { role: "alert" })];
    const element = el(".slider", {}, label, range, formula, box, error);
    const row = { range, box, undo, unit, formula, error, element };
    return row;
  }

  #update({ name, value, written, is_whole: isWhole, comment, unit, formula }) {
    const row = this.#rows.get(name);
    const { range } = row;
    if (!range.max || value > range.max || value < range.min || row.isWhole !== isWhole) {
      const reach = roundUp(2 * Math.abs(value) || (isWhole ? 10 : 1));
      const step = isWhole ? Math.ceil(reach / 1000) : Number((reach / 200).toPrecision(2));
      Object.assign(range, { min: value > 0 ? 0 : -reach, max: reach, step });
    }
    Object.assign(row, { isWhole, written });
    row.undo.hidden = !this.#isCompiled || value === written;
    row.undo.title = row.undo.ariaLabel = t("Back to the sketch's own {0}", written);
    row.element.title = comment;
    row.unit.textContent = unit && ` (${unit})`;
    row.formula.textContent = formula && `= ${formula}`;
    range.hidden = row.box.disabled = Boolean(formula);
    row.formula.hidden = !formula;
    range.value = value;
    // What is being typed, or was refused, stays until the value itself changes.
    if (value !== row.value) Object.assign(row, { value }).error.textContent = "";
    if (row.box !== document.activeElement && !row.error.textContent) row.box.value = value;
  }

  #change(name, typed) {
    const row = this.#rows.get(name);
    row.box.value = typed;
    row.error.textContent = "";
    this.#unsent.set(name, { name, typed, is_whole: row.isWhole });
    clearTimeout(this.#resting);
    if (this.#isCompiled) this.#resting = setTimeout(() => this.#send(), SKETCH_REST_MS);
    else this.#send();
  }

  /** One request at a time, always with the latest value, so that a fast hand builds no queue. */
  async #send() {
    if (this.#isSending) return;
    this.#isSending = true;
    try {
      for (const [key, change] of this.#unsent) {
        this.#unsent.delete(key);
        await this.#project.ask("set_constant", change).catch((refusal) => {
          if (!(refusal instanceof Refusal && this.#rows.has(key))) throw refusal;
          this.#rows.get(key).error.textContent = tRefusal(refusal);
        });
      }
    } finally {
      this.#unsent.clear();
      this.#isSending = false;
      this.show(this.#project.state.constants);
    }
  }
}
