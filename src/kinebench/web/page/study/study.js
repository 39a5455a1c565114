// The tab that compares programs and settings, tunes constants, or sweeps a parameter.

import { el } from "../../../player/dom.js";
import { jobPanel } from "../common/job.js";
import { t } from "../common/language.js";
import { tab } from "../frame/tabs.js";
import { presentFindings } from "./findings.js";
import { studyForm } from "./form.js";

/** `studyForm` says what the options are. */
export function studyTab(options) {
  const form = studyForm(options);
  const present = (found) => presentFindings(found, options.isRandom);
  const job = jobPanel("study", el("button.primary", t("Begin")), present, form.showRefusal);
  const onsubmit = (event) => {
    event.preventDefault();
    job.start(...form.request());
  };
  const controls = el("form", { onsubmit }, form.element, job.controls);
  return tab(t("Compare"), el(".study", controls, job.outcome));
}
