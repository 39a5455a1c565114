// The tab that compares programs and settings, tunes constants, or sweeps a mechanism.

import { el } from "../../../player/dom.js";
import { JobPanel } from "../common/job.js";
import { t } from "../common/language.js";
import { presentFindings } from "./findings.js";
import { StudyForm } from "./form.js";
import { onVisibility } from "../common/widgets.js";

export class Study {
  #form;

  constructor(project, controller, hello) {
    this.#form = new StudyForm(project, hello);
    const present = (found) => presentFindings(found, project, controller);
    const job = new JobPanel(project, "study", present, el("button.primary", {}, t("Begin")));
    job.placeRefusal = (refusal) => this.#form.showRefusal(refusal);
    const onsubmit = (event) => {
      event.preventDefault();
      job.start(...this.#form.request());
    };
    const form = el("form", { onsubmit }, this.#form.element, job.controls);
    this.element = el(".study", {}, form, job.outcome);
    onVisibility(this.element, (isShown) => isShown && this.#form.listPrograms());
  }

  follow(state) {
    this.#form.follow(state);
  }
}
