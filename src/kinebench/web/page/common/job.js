// A study, an analysis or a fit: its buttons, its progress and Stop, and what came of it.
// The server keeps the job, so a reload shows it again.

import { el } from "../../../player/dom.js";
import { language, t } from "./language.js";
import { Refusal } from "./link.js";
import { withPlace } from "./notices.js";
import { labelOf } from "../files/project.js";

export class JobPanel {
  outcome = el(".outcome", { "aria-live": "polite" });
  /** It may show a refusal at its own control, and then gives true. With null it clears that. */
  placeRefusal = () => false;
  #project;
  #kind;
  #present;
  #starters;
  #job = null;
  #refused = null; // the id of the job whose refusal is shown, or 0 for one that never began
  #origin = el("p.origin");
  #stop = el("button", { type: "button", onclick: () => this.stop() }, t("Stop"));
  #bar = el("progress", { "aria-label": t("Progress") });
  #status = el("span.hint");
  #running = el(".running", { hidden: true }, this.#stop, this.#bar, this.#status);

  /** `present` turns a job's value into elements. `starters` are the buttons that call `start`. */
  constructor(project, kind, present, ...starters) {
    this.#project = project;
    this.#kind = kind;
    this.#present = present;
    this.#starters = el(".actions", {}, starters);
    this.controls = el(".launch", {}, this.#starters, this.#running);
    project.on(
      "job",
      (job) => job.kind === kind && job.rig === project.state.rig && this.#take(job),
    );
    project.on("project", () => this.#follow());
    project.on("lost", () => this.#showRunning(false));
  }

  async start(request, values) {
    try {
      await this.#project.ask(request, values);
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      this.refuse(refusal);
    }
  }

  stop() {
    return this.#project.ask("stop_job", { kind: this.#kind });
  }

  refuse(refusal, id = 0) {
    this.#show([]);
    this.#refused = id;
    if (this.placeRefusal(refusal)) return;
    this.outcome.append(el("p.problem", { role: "alert" }, withPlace(refusal)));
    this.outcome.scrollIntoView({ block: "nearest" });
  }

  #take(job) {
    const previous = this.#job;
    this.#job = job;
    this.#showRunning(job.is_running, job.progress);
    if (job.is_running) return job.id === previous?.id || this.#show([]);
    if (job.refusal) {
      this.refuse(job.refusal, job.id);
      return previous?.is_running || this.#follow(); // after a reload it may be out of date
    }
    if (!job.value) return this.#show([el("p.hint", {}, t("Stopped."))]);
    this.#show([this.#origin, ...this.#present(job.value, job).flat()]);
    this.#follow();
    if (previous?.is_running) this.outcome.scrollIntoView({ block: "start" });
  }

  /** A refusal goes when the files change. A result stays, and says that it is of older ones. */
  #follow() {
    const { current_jobs: current } = this.#project.state;
    if (this.#refused !== null && !current.includes(this.#refused)) this.#show([]);
    if (!this.#job) return;
    const { id, names, began } = this.#job;
    const isCurrent = current.includes(id);
    const source = names.map(labelOf).join(", ");
    const time = new Date(1000 * began).toLocaleTimeString(language, { timeStyle: "short" });
    this.#origin.className = isCurrent ? "origin hint" : "origin problem warning";
    this.#origin.textContent = isCurrent
      ? t("From {0}, at {1}", source, time)
      : t("Out of date: this is from {0} as of {1}", source, time);
  }

  #show(content) {
    this.#refused = null;
    this.placeRefusal(null);
    this.outcome.replaceChildren(...content.filter(Boolean));
  }

  #showRunning(isRunning, { share, done, total, seconds_left: left } = {}) {
    const hadFocus = this.controls.contains(document.activeElement);
    this.#starters.hidden = isRunning;
    this.#running.hidden = !isRunning;
    if (hadFocus)
      (isRunning ? this.#stop : this.#starters.firstChild).focus({ preventScroll: true });
    if (share) this.#bar.value = share;
    else this.#bar.removeAttribute("value");
    const time =
      left >= 90 ? t("{0} min left", Math.round(left / 60)) : t("{0} s left", Math.ceil(left));
    this.#status.textContent = total
      ? `${done} / ${total}${left === null ? "" : ` · ${time}`}`
      : "";
  }
}
