// The tab that compares programs and settings, tunes constants, or sweeps a mechanism.

import { el } from "../../player/dom.js";
import { t } from "./language.js";
import { presentFindings } from "./study-findings.js";
import { StudyForm } from "./study-form.js";
import { Task } from "./task.js";
import { onVisibility } from "./widgets.js";

export class Study {
  #form;

  constructor(project, theatre, hello) {
    this.#form = new StudyForm(project, hello);
    const task = new Task(project, el("button.primary", {}, t("Begin")));
    const onsubmit = (event) => {
      event.preventDefault();
      const [name, values] = this.#form.request();
      task.run(name, values, (found) => presentFindings(found, project, theatre));
    };
    const form = el("form", { onsubmit }, this.#form.element, task.controls);
    this.element = el(".study", {}, form, task.outcome);
    onVisibility(this.element, (isShown) => isShown && this.#form.listPrograms());
  }

  follow(state) {
    this.#form.follow(state);
  }
}
