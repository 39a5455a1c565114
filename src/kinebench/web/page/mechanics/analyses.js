// A mechanism's analyses. A click on the flip-time map starts that pendulum.

import { el } from "../../../player/dom.js";
import { JobPanel } from "../common/job.js";
import { t, tFilled } from "../common/language.js";
import { enlarge } from "../common/widgets.js";

const ANALYSES = [
  ["modes", "Normal modes"],
  ["lyapunov", "Lyapunov exponent"],
  ["poincare", "Poincaré section"],
  ["flip-map", "Flip-time map"],
];

// What the analyses say of their results.
const PHRASES = [
  "Mode {0}",
  "{0} rad/s, period {1} s",
  "{0} rad/s, no restoring force",
  "damping",
  "the driving force",
  "damping and the driving force",
  "{0} /s (standard error)",
  "{0} nearby starts, {1} s each",
  "chaotic, an error doubles every {0} s",
  "settling, an error halves every {0} s",
  "no sign of chaos in this time",
  "broke down",
  "once every {0} s",
  "where {0} passes {1} rising",
  "{0} orbits at the start's energy, for {1} s",
  "one orbit, for {0} s",
  "{0} against {1}",
  "the first {0} s, while the motion settles",
  "{0} of {1} and {2}, from rest",
  "{0} within {1} s",
  "none",
];

/** A phase is joined to its amplitude by a sign, which needs no translation. */
const worded = (text) =>
  text
    .split("; ")
    .map((phrase) => tFilled(phrase, PHRASES).replace(/ at (?=-?\d+°)/g, " ∠"))
    .join("; ");

export class Analyses {
  #project;
  #onStart;

  constructor(project, onStart) {
    this.#project = project;
    this.#onStart = onStart;
    const buttons = ANALYSES.map(([name, label]) =>
      el("button", { onclick: () => job.start("analyze", { name }) }, t(label)),
    );
    const job = new JobPanel(project, "analysis", (found) => this.#present(found), ...buttons);
    this.element = el(".analyses", {}, job.controls, job.outcome);
  }

  #present(analysis) {
    const [src, isMap] = [`data:image/png;base64,${analysis.picture}`, analysis.picture_box];
    const alt = t(new Map(ANALYSES).get(analysis.name));
    const picture = (onclick) =>
      isMap
        ? el("img.map", { src, alt, onclick: (event) => this.#startAt(event, analysis) })
        : el("img", { src, alt, onclick });
    const showLarge = () => enlarge(alt, picture(null)).querySelector("img").classList.add("whole");
    const results = analysis.results.map(([what, text]) =>
      el("div", {}, el("dt", {}, t(worded(what))), el("dd", {}, worded(text))),
    );
    return [
      picture(showLarge),
      isMap && el("p.hint", {}, t("Click the map to start that pendulum.")),
      el(
        ".actions",
        {},
        el("button", { onclick: showLarge }, t("Enlarge")),
        el("a", { href: src, download: `${analysis.name}.png` }, t("Save the picture")),
      ),
      el("dl.results", {}, results),
    ];
  }

  async #startAt({ offsetX, offsetY, target }, { picture_box: [left, top, right, bottom], x, y }) {
    const across = (offsetX / target.clientWidth - left) / (right - left);
    const up = (bottom - offsetY / target.clientHeight) / (bottom - top);
    if (Math.min(across, up) < 0 || Math.max(across, up) > 1) return;
    target.closest("dialog")?.close();
    const along = ({ low, high }, share) => low + share * (high - low);
    await this.#project.ask("start_from_map", {
      places: { [x.name]: along(x, across), [y.name]: along(y, up) },
    });
    this.#onStart();
  }
}
