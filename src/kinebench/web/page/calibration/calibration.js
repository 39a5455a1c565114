// The Calibrate tab: measure, add the logs, choose the values, fit.

import { el } from "../../../player/dom.js";
import { Logs } from "./logs.js";
import { presentFit } from "./result.js";
import { JobPanel } from "../common/job.js";
import { t } from "../common/language.js";
import { Refusal } from "../common/link.js";
import { toast, withPlace } from "../common/notices.js";
import { onVisibility } from "../common/widgets.js";

const REFRESH_AFTER_MS = 300;

export class Calibration {
  #project;
  #logs;
  #openScenario;
  #timer;
  #isStale = true;
  #isShown = false;
  #ticked;
  #storageKey;
  #values = el(".unknowns");
  #job;

  constructor(project, controller, { rig, folder }) {
    this.#project = project;
    this.#storageKey = `calibration of ${rig} in ${folder}`;
    const stored = JSON.parse(sessionStorage.getItem(this.#storageKey) ?? "{}");
    this.#ticked = new Map(stored.ticked);
    this.#logs = new Logs(project, rig === "soccer", stored, () => this.#remember());
    this.#openScenario = async (name) => {
      await project.ask("open_scenario", { name });
      await controller.restart();
    };
    const start = el("button.primary", { onclick: () => this.#fit() }, t("Fit"));
    this.#job = new JobPanel(project, "fit", (...found) => this.#present(...found), start);
    const guide = el(".guide", {}, rig === "soccer" ? this.#soccerGuide() : mechanicsGuide());
    const step = (title, open, ...content) =>
      el("details", { open }, el("summary", {}, title), el(".step", {}, content));
    this.element = el(
      ".calibration",
      {},
      step(t("1. Measure"), !stored.logs?.length, guide),
      step(t("2. Add the logs"), true, this.#logs.element),
      step(t("3. Choose the values to fit"), true, this.#values),
      this.#job.controls,
      this.#job.outcome,
    );
    // Nothing is asked of the server until the tab is looked at.
    onVisibility(this.element, (isShown) => {
      this.#isShown = isShown;
      if (isShown) this.#refresh();
    });
  }

  follow(state, previous) {
    const values = ({ settings_key, constants, name }) =>
      JSON.stringify([name, settings_key, state.rig === "mechanics" && constants]);
    if (previous && values(state) === values(previous) && !previous.problem) return;
    this.#isStale = true;
    clearTimeout(this.#timer);
    if (this.#isShown) this.#timer = setTimeout(() => this.#refresh(), REFRESH_AFTER_MS);
  }

  async #refresh() {
    try {
      const { values, columns, logs } = await this.#project.ask("calibration_choices");
      this.#logs.offer(logs, columns);
      if (!this.#isStale) return;
      this.#isStale = false;
      this.#showValues(values);
      await this.#logs.readAll();
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      this.#isStale = true;
      this.#values.replaceChildren(el("p.error", {}, withPlace(refusal)));
    }
  }

  #showValues(values) {
    const row = ({ key, now, is_usual: isUsual }) => {
      const onchange = () => {
        this.#ticked.set(key, box.checked);
        this.#remember();
      };
      const checked = this.#ticked.get(key) ?? isUsual;
      const box = el("input", { type: "checkbox", value: key, checked, onchange });
      return el("label", {}, box, el("code", {}, key), el("span.hint", {}, now));
    };
    const hasUsual = values.some((value) => value.is_usual);
    const isAhead = ({ key, is_usual: isUsual }) =>
      !hasUsual || isUsual || key.startsWith("ball.") || this.#ticked.get(key);
    const others = values.filter((value) => !isAhead(value));
    this.#values.replaceChildren(
      el("p.hint", {}, t("Leave out what you can weigh or measure.")),
      ...values.filter(isAhead).map(row),
      others.length ? el("details", {}, el("summary", {}, t("More values")), others.map(row)) : "",
    );
  }

  #fit() {
    const free = [...this.#values.querySelectorAll(":checked")].map((box) => box.value);
    const { logs, renames } = this.#logs.chosen;
    if (logs.every(({ role }) => role === "check"))
      return this.#job.refuse({ text: t("Add a log to fit to.") });
    if (!free.length) return this.#job.refuse({ text: t("Tick at least one value to fit.") });
    return this.#job.start("start_fit", { logs, free, renames });
  }

  #present(fit, { names: [scenario] }) {
    return fit.fault
      ? this.#logs.question(fit, () => this.#fit())
      : presentFit(fit, scenario, this.#project, this.#openScenario);
  }

  #remember() {
    const stored = { ...this.#logs.chosen, ticked: [...this.#ticked] };
    sessionStorage.setItem(this.#storageKey, JSON.stringify(stored));
  }

  #soccerGuide() {
    const copy = (language, label) => {
      const onclick = async () =>
        toast(t("Saved {0}", await this.#project.ask("copy_procedure", { language })));
      return el("button", { onclick }, label);
    };
    return [
      steps(
        t("Weigh the robot, and measure its wheels. Enter those and its encoders under Settings."),
        t("Put your pins into the sketch, flash it, and open the serial monitor at 115200 baud."),
        t("Lift the wheels off the carpet, and type 1."),
        t(
          "Face the goal, with 1 m free ahead and 60 cm to the left. Type 2, and then 3 for a check.",
        ),
        t("Copy what each part prints, and paste it below as a log of its own."),
        t("For the ball, film it from above as it rolls to a stop and off a wall."),
      ),
      el(
        ".actions",
        {},
        copy("sketch", t("Save the sketch")),
        copy("python", t("Save it in Python")),
      ),
    ];
  }
}

const steps = (...texts) =>
  el(
    "ol",
    {},
    texts.map((text) => el("li", {}, text)),
  );

const mechanicsGuide = () => [
  steps(
    t("Describe your mechanism in the editor, with a rough guess for each parameter."),
    t("Log its coordinates over time, with a sensor or from a video. Rates are not needed."),
    t("Name the columns as the coordinates, with their units: t (ms), theta (deg)."),
    t("Make a second log from another start, to check the fit on."),
  ),
];
