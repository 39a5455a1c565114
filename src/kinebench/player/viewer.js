// A run on the screen: its stage, counters, legend, timeline and charts, all at one time.

import { Calls, RUN_UP_S } from "./calls.js";
import { Chart } from "./charts.js";
import { el, icon, setText, swatch, thenLetGo } from "./dom.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";

export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 5, 10];

export class Viewer {
  counters = el(".counters");
  legend = el(".legend");
  charts = el(".charts");
  #translate;
  #onSeek;
  #counts = [];
  #drawn;
  #strips = [];

  constructor(onSeek, translate = (text) => text) {
    this.#onSeek = onSeek;
    this.#translate = translate;
    this.stage = new Stage(
      el("canvas.stage", { role: "img", "aria-label": translate("The field") }),
    );
    this.timeline = new Timeline(translate, onSeek);
    this.calls = new Calls(onSeek, translate);
  }

  show(scene) {
    const translate = this.#translate;
    this.scene = scene;
    this.calls.show(scene);
    this.#counts = scene.counters.map(() => el("strong"));
    this.counters.replaceChildren(
      ...scene.counters.map(({ label, colour, column }, i) =>
        el(
          "button.counter",
          {
            title: translate("Show how the next one came about"),
            onclick: thenLetGo(() => this.#goToNext(column)),
          },
          swatch(colour),
          translate(label),
          this.#counts[i],
          icon("step"),
        ),
      ),
      this.calls.half,
    );
    this.legend.replaceChildren(
      ...scene.legend.map(([label, colour]) =>
        el("span.key", {}, swatch(colour), translate(label)),
      ),
    );
    this.#strips = scene.charts.map((chart) => new Chart(chart, scene.is_plotted_whole, translate));
    this.charts.replaceChildren(...this.#strips.map((strip) => strip.element));
  }

  draw(track, time, { scene = this.scene, end = track.end, ...extras } = {}) {
    this.stage.draw(scene, track, time, extras);
    this.timeline.draw(this.scene, track, time, end);
    this.calls.draw(track, time);
    for (const strip of this.#strips) strip.draw(track, time);
    const row = track.rowAt(time);
    this.scene.counters.forEach(({ column }, i) => {
      const counts = track.column(column);
      setText(this.#counts[i], String(counts[row] ?? 0));
      this.#counts[i].parentElement.disabled = !counts[track.length - 1];
    });
    this.#drawn = { track, time };
  }

  /** After the last comes the first again. */
  #goToNext(column) {
    const { track, time } = this.#drawn;
    const runUps = track.risesOf(column).map((at) => at - RUN_UP_S);
    if (runUps.length) this.#onSeek(runUps.find((at) => at > time) ?? runUps[0]);
  }
}
