// Opening and saving scenarios, programs and recordings, all within the user's folder.

import { el } from "../../player/dom.js";
import { t } from "./language.js";
import { dialog, toast } from "./notices.js";
import { stemOf } from "./project.js";

const FORMATS = {
  mcap: "Recording, to open again",
  html: "Replay for any browser",
  csv: "Table of all signals",
  png: "Picture of the path, with plots",
  gif: "Animation",
  mp4: "Video",
};

export class Filing {
  #project;
  #examples;

  constructor(project, examples) {
    this.#project = project;
    this.#examples = examples;
  }

  /** `openers` has a function of a file's name for each kind. */
  async open(openers) {
    const found = await this.#project.ask("list_files");
    const column = (kind, title) => {
      const entry = (name, ...label) => el("button.entry", { name: kind, value: name }, ...label);
      const own = found[kind].map((name) => entry(name, name));
      const examples = (this.#examples[kind] ?? []).map(({ name, about }) =>
        entry(name, stemOf(name), el("span.hint", {}, t(about))),
      );
      return el(
        "section",
        {},
        el("h3", {}, title),
        own.length ? own : el("p.hint", {}, t("None yet")),
        examples.length > 0 && el("h3", {}, t("Examples")),
        examples,
      );
    };
    const columns = [
      column("scenarios", t("Scenarios")),
      column("programs", t("Programs")),
      column("mechanisms", t("Mechanisms")),
      column("recordings", t("Recordings")),
    ];
    dialog(t("Open"), [where(this.#project), el(".shelves", {}, columns)], {
      submit: ({ name, value }) => openers[name](value),
    });
  }

  async save() {
    const { files, state } = this.#project;
    if (files.find(({ name }) => name === state.name)?.on_disk) await this.#write(null);
    else this.saveAs();
  }

  saveAs() {
    const name = nameBox(stemOf(this.#project.state.name));
    const hint = el(
      "p.hint",
      {},
      t("The scenario takes this name. An example program is copied beside it."),
    );
    dialog(t("Save as"), [where(this.#project), el("label", {}, t("Name"), name), hint], {
      action: t("Save"),
      submit: () => this.#write(name.value),
    });
    name.select();
  }

  saveRun() {
    saveDialog(this.#project, "save_recording", t("Save the run"), "run", FORMATS);
  }

  async #write(stem) {
    const names = await this.#project.ask("save", { stem });
    toast(names.length ? t("Saved {0}", names.join(", ")) : t("Everything is saved."));
  }
}

/** `formats` says what each suffix is for. The request's reply is the name that the file got. */
export function saveDialog(project, request, title, stem, formats, onSaved = () => {}) {
  const name = nameBox(stem);
  const options = Object.entries(formats).map(([suffix, what]) =>
    el("option", { value: `.${suffix}` }, `.${suffix} — ${t(what)}`),
  );
  const format = el("select", { "aria-label": t("Format") }, options);
  const bar = el("progress", { "aria-label": t("Saving…"), hidden: true });
  const submit = async (button) => {
    [button.disabled, bar.hidden] = [true, false];
    try {
      const typed = name.value.trim();
      const values = { name: typed.endsWith(format.value) ? typed : typed + format.value };
      const saved = await project.ask(request, values, ({ share }) => (bar.value = share));
      if (!saved) return; // cancelled
      toast(t("Saved {0}", saved));
      await onSaved(saved);
    } finally {
      [button.disabled, bar.hidden] = [false, true];
    }
  };
  const line = el("label", {}, t("Name"), name, options.length > 1 ? format : format.value);
  const box = dialog(title, [where(project), line, bar], { action: t("Save"), submit });
  box.addEventListener("close", () => project.stop(request));
  name.select();
}

const where = ({ folder }) => el("p.hint", {}, t("Folder: {0}", folder));
const nameBox = (value) => el("input", { type: "text", value, required: true, spellcheck: false });
