// The controls under the stage: run, step, reset and speed.

import { clamp, el, icon, thenLetGo } from "../../../player/dom.js";
import { SPEEDS } from "../../../player/viewer.js";
import { t } from "../common/language.js";
import { RESTART_KEYS } from "../soccer/reference.js";

export class Transport {
  #playback;
  #run;
  #speed;

  /** `actions` has toggle, restart, step and reset. */
  constructor(playback, actions, timeline) {
    this.#playback = playback;
    const button = (name, label, keys, action) =>
      el(
        "button.square",
        { title: `${label} (${keys})`, "aria-label": label, onclick: thenLetGo(action) },
        icon(name),
      );
    this.#run = el("button.primary", { title: t("Space"), onclick: actions.toggle });
    this.restartButton = el(
      "button.attention",
      { onclick: actions.restart },
      icon("restart"),
      t("Run with your changes"),
      el("kbd", {}, RESTART_KEYS),
    );
    const speeds = [...SPEEDS, Infinity].map((n) =>
      el("option", { value: n, selected: n === 1 }, n === Infinity ? t("Max") : `${n}×`),
    );
    this.#speed = el(
      "select",
      { "aria-label": t("Speed"), onchange: () => this.changeSpeed(0) },
      speeds,
    );
    this.bar = el(
      ".transport",
      {},
      this.#run,
      button("step", t("Step"), ".", actions.step),
      button("reset", t("Reset"), "R", actions.reset),
      this.#speed,
      timeline,
    );
  }

  changeSpeed(steps) {
    this.#speed.selectedIndex = clamp(this.#speed.selectedIndex + steps, 0, SPEEDS.length);
    this.#playback.speed = Number(this.#speed.value);
  }

  render(isOutdated) {
    const label = t(this.#playback.isPlaying ? "Pause" : "Run");
    if (this.#run.textContent !== label)
      this.#run.replaceChildren(icon(this.#playback.isPlaying ? "pause" : "play"), label);
    this.restartButton.hidden = !isOutdated;
  }
}
