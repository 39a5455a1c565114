// What a study is to do: its programs and varied keys, or its constants and their ranges.

import { el } from "../../../player/dom.js";
import { t, tRefusal } from "../common/language.js";
import { labelOf, stemOf } from "../files/project.js";
import { remembered, SideChoice } from "../common/widgets.js";

const SCORES = ["goals - own_goals", "goals", "own_goals", "first_contact_s", "wall_hits"];
const VARIED = 2;

export class StudyForm {
  #project;
  #examples;
  #isSoccer;
  #isTuning = false;
  #ownName = el("span");
  #own = tickBox("program", "", this.#ownName, true);
  #programs = el(".programs", {}, this.#own);
  #keys = el("datalist", { id: "study-keys" });
  #varied = Array.from({ length: VARIED }, (_, row) => [
    textBox(`key ${row}`, t("Key or constant"), this.#keys),
    textBox(`values ${row}`, t("Values")),
  ]);
  #constants = el(".ranges");
  #constantsKey = "";
  #scores = el("datalist", { id: "study-scores" });
  #score = textBox("score", t("Score"), this.#scores);
  #trials = countBox("trials");
  #candidates = countBox("candidates");
  #opponent;
  #robust = kept("robust", el("input", { type: "checkbox" }));
  #error = el("p.error", { role: "alert" });

  constructor(project, { rig, examples }) {
    this.#project = project;
    this.#opponent = new SideChoice(project, t("Nobody"), "study opponent");
    this.#examples = examples.programs.map(({ name }) => name);
    const isSoccer = (this.#isSoccer = rig === "soccer");
    const [[key, values]] = this.#varied;
    key.placeholder = isSoccer ? "carpet.grip" : t("Parameter");
    values.placeholder = isSoccer ? "0.4, 0.8" : "1..2:11";
    this.#score.placeholder = isSoccer ? SCORES[0] : "max_theta";
    if (isSoccer) this.#scores.append(...options(SCORES));

    const hint = t("Part the values with commas. 1..2:11 gives 11 values from 1 to 2.");
    const comparing = el(
      ".fields",
      {},
      isSoccer && group(t("Programs"), this.#programs),
      group(t("Vary"), el(".varied", {}, this.#varied.flat()), el("p.hint", {}, hint)),
      isSoccer && line(t("Trials for each"), this.#trials),
    );
    const tuning = el(
      ".fields",
      {},
      group(t("Constants and their ranges"), this.#constants),
      line(t("Candidates"), this.#candidates),
    );
    const choose = (i) => {
      this.#isTuning = comparing.hidden = i === 1;
      tuning.hidden = !this.#isTuning;
      modes.forEach((mode, j) => mode.setAttribute("aria-pressed", i === j));
      if (isSoccer) sessionStorage.studyMode = i;
    };
    const modes = [t("Compare"), t("Tune")].map((label, i) =>
      el("button", { type: "button", onclick: () => choose(i) }, label),
    );
    choose(isSoccer ? Number(sessionStorage.studyMode ?? 0) : 0);
    const robustness = t("Draw carpet, motors, battery and noise for each trial");
    this.element = el(
      ".fields",
      { oninput: () => this.#error.remove() },
      isSoccer && el(".modes", {}, modes),
      comparing,
      tuning,
      line(t("Score"), this.#score),
      isSoccer && line(t("Opponent"), this.#opponent.element),
      isSoccer && el("label", {}, this.#robust, robustness),
      this.#keys,
      this.#scores,
    );
  }

  follow({ constants, values, files }) {
    this.#ownName.textContent = t("The open one, {0}", labelOf(files[0]?.name ?? ""));
    const names = [...constants.map(({ name }) => name), ...Object.keys(values)];
    if (names.join() === this.#constantsKey) return;
    this.#constantsKey = names.join();
    this.#keys.replaceChildren(...options(names));
    const none = el("p.hint", {}, t("Write a constant at the program's top, such as KP = 0.05."));
    this.#constants.replaceChildren(...(constants.length ? constants.map(rangeRow) : [none]));
  }

  async listPrograms() {
    if (!this.#isSoccer) return;
    const { programs } = await this.#project.ask("list_files");
    const boxes = new Map([...this.#programs.children].map((box) => [box.control.value, box]));
    const labels = new Map([
      ...programs
        .filter((name) => name !== this.#project.state.files[0]?.name)
        .map((name) => [name, name]),
      ...this.#examples.map((name) => [name, stemOf(name)]),
    ]);
    for (const [name, box] of boxes) if (name && !labels.has(name)) box.remove();
    for (const [name, label] of labels)
      if (!boxes.has(name)) this.#programs.append(tickBox("program", name, label));
  }

  /** Under the part of the form that it is about, if there is one. Null takes it away. */
  showRefusal(refusal) {
    this.#error.remove();
    const parts = {
      programs: this.#programs,
      vary: this.#varied[0][0].parentElement,
      params: this.#constants,
      trials: (this.#isTuning ? this.#candidates : this.#trials).parentElement,
      score: this.#score.parentElement,
    };
    const part = refusal && !refusal.file && parts[refusal.option || refusal.key];
    if (!part?.checkVisibility()) return false;
    this.#error.textContent =
      refusal.kind === "seed"
        ? t("The seed cannot be varied, as each trial has its own.")
        : tRefusal(refusal);
    part.after(this.#error);
    this.#error.scrollIntoView({ block: "nearest" });
    return true;
  }

  /** The name of the server's request, and its arguments. */
  request() {
    const common = {
      trials: Math.round((this.#isTuning ? this.#candidates : this.#trials).valueAsNumber) || 0,
      score: this.#score.value.trim(),
      robust: this.#robust.checked,
      opponent: this.#opponent.value,
    };
    if (this.#isTuning) {
      const ranges = [...this.#constants.querySelectorAll(".range")]
        .map((row) => row.querySelectorAll("input"))
        .filter(([tick]) => tick.checked)
        .map(([tick, low, high]) => [tick.value, [low.value, high.value]]);
      return ["tune", { ranges: Object.fromEntries(ranges), common }];
    }
    const programs = [...this.#programs.querySelectorAll(":checked")].map(({ value }) => value);
    const vary = this.#varied
      .map(([key, values]) => [key.value.trim(), values.value.trim()])
      .filter(([key, values]) => key || values);
    return ["compare", { programs, vary, common }];
  }
}

/** From a quarter of its value to twice that, to begin with. Each set of constants has its own. */
function rangeRow({ name, value, is_whole: isWhole }, i, constants) {
  const set = constants.map((each) => each.name).join();
  const short = (number) => (isWhole ? Math.round(number) : Number(number.toPrecision(3)));
  const ends = value ? [value / 4, value * 2].map(short).sort((a, b) => a - b) : [0, 1];
  const [low, high] = [t("Lowest {0}", name), t("Highest {0}", name)].map((label, end) =>
    kept(
      `${set} ${name} ${end}`,
      el("input", { type: "text", "aria-label": label, value: ends[end], inputMode: "decimal" }),
    ),
  );
  return el(".range", {}, tickBox(set, name, name, i < 3), low, "…", high);
}

/** The two rigs have their own keys and scores. */
const kept = (name, control) => remembered(`${document.body.className} study ${name}`, control);

function textBox(name, label, list) {
  const box = el("input", {
    type: "text",
    "aria-label": label,
    placeholder: label,
    spellcheck: false,
  });
  if (list) box.setAttribute("list", list.id);
  return kept(name, box);
}

const countBox = (name) => kept(name, el("input", { type: "number", value: 100 }));
const options = (values) => values.map((value) => el("option", { value }));
const line = (label, box) => el("label.line", {}, label, box);
const group = (title, ...content) => el("fieldset", {}, el("legend", {}, title), ...content);
const tickBox = (set, value, label, checked = false) =>
  el(
    "label",
    {},
    kept(`${set} ${value}`, el("input", { type: "checkbox", value, checked })),
    label,
  );
