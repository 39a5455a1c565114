// Help with a sketch's wiring: it is run, and a [board] table is drafted from what it used.

import { el } from "../../../player/dom.js";
import { JobPanel } from "../common/job.js";
import { t, tMessage } from "../common/language.js";
import { dialog } from "../common/notices.js";

export class WiringDialog {
  #project;
  #onTaken;
  #job;
  #box = null;

  /** `onTaken` is called once the draft is in the scenario. */
  constructor(project, onTaken) {
    this.#project = project;
    this.#onTaken = onTaken;
    const again = el("button", { type: "button", onclick: () => this.#begin() }, t("Begin"));
    this.#job = new JobPanel(project, "wiring", (found) => this.#present(found), again);
  }

  open() {
    const submit = async () => {
      await this.#project.ask("take_wiring");
      this.#onTaken();
    };
    const hint = t(
      "The sketch is run to see which pins it uses. What is wired to them is a guess, so check each line against your robot.",
    );
    const content = [el("p.hint", {}, hint), this.#job.controls, this.#job.outcome];
    this.#box = dialog(t("Wiring"), content, { action: t("Put it into the scenario"), submit });
    this.#box.addEventListener("close", () => this.#job.stop());
    this.#begin();
  }

  #begin() {
    this.#showReady(false);
    this.#job.start("draft_wiring");
  }

  #showReady(isReady) {
    this.#job.controls.hidden = isReady;
    if (this.#box) this.#box.querySelector("button.primary").disabled = !isReady;
  }

  #present(found) {
    this.#showReady(true);
    const verdict = found.motors_moved
      ? t("With this wiring the motors move.")
      : t("With this wiring the motors do not move yet.");
    return [
      el("p.verdict", {}, verdict),
      found.error && el("p.problem", {}, tMessage(found.error)),
      el("pre.draft", { tabIndex: 0 }, found.text),
    ];
  }
}
