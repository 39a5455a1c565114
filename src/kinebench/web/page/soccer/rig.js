// What the page has for the soccer rig alone.

import { clamp, el } from "../../../player/dom.js";
import { Hands } from "./placement.js";
import { t } from "../common/language.js";
import { Match } from "./match.js";
import { INTERFACE, programPanel, shortcutsPanel, sketchPanel } from "./reference.js";
import { Results } from "./results.js";
import { remembered } from "../common/widgets.js";

export class Soccer {
  Hands = Hands;
  completions = INTERFACE;
  shelf = "programs";
  editorLabel = t("Program");
  sideTabs = [];
  /** Called when the view has more to draw. */
  onChange = () => {};
  onRestart = () => {};
  #project;
  #match;
  #results;
  #forPrograms = programPanel();
  #forSketches = sketchPanel();
  #training = el("input", { type: "checkbox", onchange: () => this.toggleOption() });
  #seed = remembered(
    "seed",
    el("input.seed", {
      type: "number",
      min: 0,
      max: 1e9,
      value: 0,
      onchange: () => this.#reseed(),
    }),
  );

  constructor(project, link) {
    this.#project = project;
    this.#results = new Results(link, () => this.onChange());
    this.#match = new Match(project, () => {
      this.follow();
      this.onRestart();
    });
    const { element, tools, badge } = this.#results;
    const controls =
      "Drag the ball at any time. Drag the robot to set its start, and its handle to turn it.";
    this.dockTabs = [
      { name: "reference", label: t("Reference"), content: [this.#forPrograms, this.#forSketches] },
      { name: "results", label: t("Results"), badge, content: element, tools },
      { name: "match", label: t("Match"), content: this.#match.element },
      {
        name: "keys",
        label: t("Controls"),
        content: shortcutsPanel(t(controls), t("Training on or off")),
      },
    ];
    const help = t("After a goal the ball returns to the centre; else the trial ends");
    this.options = [
      el("label", { title: help }, this.#training, t("Training")),
      el("label", { title: t("The same seed gives the same noise") }, t("Seed"), this.#seed),
    ];
  }

  get startOptions() {
    return {
      seed: this.#tidySeed(),
      ...this.#match.lineUp,
    };
  }

  /** In a game the referee places the robots and the ball. */
  get isRefereed() {
    return this.#match.isOn;
  }

  get duration() {
    return this.#project.setting(this.#match.isOn ? "rules.game_time" : "duration");
  }

  get steering() {
    return this.#match.steering;
  }

  showCalls(list) {
    this.#match.showCalls(list);
  }

  drawOptions(dockTab) {
    return { overlays: dockTab === "results" ? [...this.#results.overlays.values()] : [] };
  }

  toggleOption() {
    if (this.isRefereed) return;
    return this.#project.ask("set_fields", {
      typed: { training: !this.#project.setting("training") },
    });
  }

  /** The box then shows the very seed that the run uses. */
  #tidySeed() {
    this.#seed.value = clamp(Math.round(this.#seed.valueAsNumber) || 0, 0, 1e9);
    return this.#seed.valueAsNumber;
  }

  #reseed() {
    this.#tidySeed();
    this.onRestart();
  }

  follow() {
    this.#match.render();
    this.#forPrograms.hidden = this.#project.state.has_board;
    this.#forSketches.hidden = !this.#forPrograms.hidden;
    this.#training.parentElement.hidden = this.isRefereed;
    this.#training.checked = this.#project.setting("training");
  }
}
