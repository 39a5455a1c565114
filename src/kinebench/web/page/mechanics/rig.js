// What the page has for the mechanics rig alone.

import { el } from "../../../player/dom.js";
import { Analyses } from "./analyses.js";
import { Equations } from "./equations.js";
import { t } from "../common/language.js";
import { Pulling } from "./placement.js";
import { mechanismPanel, shortcutsPanel } from "../soccer/reference.js";
import { remembered } from "../common/widgets.js";

const FAN = 24;

export class Mechanics {
  Hands = Pulling;
  completions = [];
  shelf = "mechanisms";
  editorLabel = t("System");
  onChange = () => {};
  onRestart = () => {};
  #equations;
  #trace = el("input", { type: "checkbox", onchange: () => this.onChange() });
  #fan = remembered("fan", el("input", { type: "checkbox", onchange: () => this.onRestart() }));

  constructor(project) {
    this.#equations = new Equations(project);
    const analyses = new Analyses(project, () => this.onRestart());
    this.sideTabs = [{ name: "analyses", label: t("Analyses"), content: analyses.element }];
    const controls = "Drag a mass, and let it go from rest. Move a slider while it runs.";
    this.dockTabs = [
      {
        name: "equations",
        label: t("Equations"),
        content: this.#equations.element,
        tools: this.#equations.tools,
      },
      { name: "reference", label: t("Reference"), content: mechanismPanel() },
      {
        name: "keys",
        label: t("Controls"),
        content: shortcutsPanel(t(controls), t("Trace on or off")),
      },
    ];
    this.#trace.checked = true;
    this.options = [
      el("label", { title: t("Keep the old positions, or erase them") }, this.#trace, t("Trace")),
      el(
        "label",
        { title: t("Release {0} more, each 0.0001 further along the first coordinate", FAN) },
        this.#fan,
        t("Fan of nearby starts"),
      ),
    ];
  }

  get startOptions() {
    return { fan: this.#fan.checked ? FAN : 0 };
  }

  drawOptions() {
    return { trailSpan: this.#trace.checked ? Infinity : 0 };
  }

  toggleOption() {
    this.#trace.click();
  }

  follow(state, previous) {
    if (state.code_key !== previous?.code_key) this.#equations.refresh();
    this.#equations.element.classList.toggle("outdated", Boolean(state.problem));
  }
}
