// The settings form. Its fields come from the server, and each change edits the scenario's text.

import { el } from "../../../player/dom.js";
import { t, tRefusal } from "../common/language.js";
import { Refusal } from "../common/link.js";
import { torqueChart } from "../soccer/torque-chart.js";

// The robot's own parts first, as what a team changes most.
const FIRST = ["robot", "robot.wheels", "robot.motor", "carpet"];

/** `no_load_speed` reads as "No load speed". */
function labelFor(key) {
  const words = (key.split(".").pop() || "trial").replaceAll("_", " ");
  return t(words.length <= 2 ? words : words[0].toUpperCase() + words.slice(1));
}

const typeset = (unit) => unit.replace("*", "·").replace("^2", "²").replace("deg", "°");

export class Settings {
  #project;
  #updates = [];

  constructor(project, layout) {
    this.#project = project;
    const rank = ({ key }) =>
      FIRST.includes(key) ? FIRST.indexOf(key) : key.startsWith("robot.") ? 10 : key ? 20 : 30;
    const sections = layout.toSorted((a, b) => rank(a) - rank(b));
    this.element = el(
      ".settings",
      {},
      sections.map((section) => this.#section(section, layout.length === 1)),
    );
  }

  render() {
    for (const update of this.#updates) update(this.#project.state);
  }

  #section({ key, help, optional, presets, fields }, isAlone) {
    const summary = el("span.hint");
    const chart = el(".torque");
    const rows = fields.map((field) => this.#row(field));
    const fitted = { key, label: t("Fitted"), help: "", is_flag: true };
    const preset = {
      key: `${key}.preset`,
      help: "",
      options: presets.map(({ name }) => name),
      presets,
    };
    const warning = el("p.warning", { role: "status" });
    const keys = [key, preset.key, ...fields.map((field) => field.key)];
    this.#updates.push(({ values, warnings }) => {
      warning.textContent = warningsAbout([key, preset.key], warnings);
      summary.classList.toggle("warns", Boolean(warningsAbout(keys, warnings)));
      const { shown = "", is_changed: isChanged } = values[preset.key] ?? {};
      if (optional) summary.textContent = t(values[key].shown ? "fitted" : "not fitted");
      else summary.textContent = isChanged ? t("{0} (changed)", shown) : shown;
      if (key === "robot.motor") chart.replaceChildren(torqueChart(values));
    });
    // The section that closes above takes its height away, and the heading would go with it.
    const onclick = ({ currentTarget: heading }) =>
      requestAnimationFrame(() => heading.scrollIntoView({ block: "nearest" }));
    return el(
      "details",
      { name: "settings", open: key === "robot" || isAlone },
      el("summary", { onclick }, isAlone ? t("Solver") : labelFor(key), summary),
      el("p.hint", {}, t(help)),
      warning,
      optional && this.#row(fitted),
      presets.length > 0 && this.#row(preset),
      chart,
      rows,
    );
  }

  #row(field) {
    const { key, label = labelFor(key), help, unit = "", options = [], presets } = field;
    const { is_flag: isFlag, is_list: isList } = field;
    const id = `setting-${key}`;
    const input = options.length
      ? el(
          "select",
          {},
          options.map((value) => el("option", { value }, presets ? value : t(value))),
        )
      : el("input", { type: isFlag ? "checkbox" : "text", autocomplete: "off", spellcheck: false });
    const [hint, source, error] = [
      el("p.hint", { id: `${id}-help` }, t(help)),
      el("p.source"),
      el("p.error", { role: "alert" }),
    ];
    const warning = el("p.warning", { role: "status" });
    const set = async (typed) => {
      try {
        await this.#project.ask("set_fields", { typed: { [key]: typed } });
        error.textContent = "";
        input.dataset.shown = "stale";
      } catch (refusal) {
        if (!(refusal instanceof Refusal)) throw refusal;
        error.textContent = tRefusal(refusal);
      }
      input.setAttribute("aria-invalid", Boolean(error.textContent));
      this.render();
    };
    Object.assign(input, { id, onchange: () => set(isFlag ? input.checked : input.value) });
    input.setAttribute("aria-describedby", hint.id);
    const undo = el(
      "button.quiet",
      {
        title: t("Back to the default"),
        "aria-label": t("Back to the default"),
        onclick: () => set(""),
      },
      "↺",
    );
    const row = el(
      isList ? ".setting.wide" : ".setting",
      {},
      el("label", { htmlFor: id, title: key }, label),
      undo,
      input,
      el("span.unit", {}, typeset(t(unit))),
      hint,
      source,
      error,
      warning,
    );

    this.#updates.push(({ values, warnings }) => {
      const value = values[key];
      warning.textContent = value?.si === undefined ? "" : warningsAbout([key], warnings);
      row.hidden = !presets && !appliesNow(key, values);
      // What is being typed, or was refused, stays until the value itself changes.
      if (input.dataset.shown !== String(value?.shown)) {
        input.dataset.shown = value?.shown;
        input[isFlag ? "checked" : "value"] = value?.shown ?? "";
        error.textContent = "";
        input.removeAttribute("aria-invalid");
      }
      undo.style.visibility = value?.is_own && value.si !== undefined ? "visible" : "hidden";
      if (presets)
        hint.textContent = t(presets.find(({ name }) => name === value?.shown)?.about ?? "");
      source.textContent = value?.source ? t(value.source) : "";
      source.classList.toggle("unconfirmed", value?.confirmed === false);
    });
    return row;
  }
}

const warningsAbout = (keys, warnings) =>
  warnings
    .filter(({ key }) => key && keys.includes(key))
    .map(tRefusal)
    .join(" ");

const ONLY_FOR = {
  dc: ["dead_zone", "at_zero"],
  servo: ["top_speed", "torque_limit", "response_time"],
};

function appliesNow(key, values) {
  const otherKind = values["robot.motor.kind"]?.shown === "dc" ? "servo" : "dc";
  return key in values && !ONLY_FOR[otherKind].some((name) => key === `robot.motor.${name}`);
}
