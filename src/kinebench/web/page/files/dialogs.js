// Opening and saving scenarios, programs and recordings, all within the user's folder.

import { el } from "../../../player/dom.js";
import { importControls, importDrops } from "./imports.js";
import { language, t } from "../common/language.js";
import { Refusal } from "../common/link.js";
import { dialog, toast } from "../common/notices.js";
import { labelOf, stemOf } from "./project.js";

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
  #openers;

  /** `openers` has a function of a file's name for each kind. */
  constructor(project, examples, openers) {
    this.#project = project;
    this.#examples = examples;
    this.#openers = openers;
    importDrops(project, () => this.open());
  }

  async open() {
    const found = await this.#project.ask("list_files");
    const drafts = await this.#project.ask("list_drafts");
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
    const imports = importControls(this.#project, () => this.open());
    const content = [
      where(this.#project),
      imports,
      leftDrafts(drafts),
      el(".shelves", {}, columns),
    ];
    dialog(t("Open"), content.filter(Boolean), {
      submit: ({ name, value }) => this.#openers[name](value),
    });
  }

  async mentionDrafts() {
    const drafts = await this.#project.ask("list_drafts");
    if (drafts.length) toast(t("A closed tab has left unsaved edits. Open lists them."));
  }

  async save() {
    const { files, state } = this.#project;
    if (files.find(({ name }) => name === state.name)?.on_disk) return this.#write("save", null);
    const hint = t("The scenario takes this name. An example program is copied beside it.");
    return this.#askName("save", t("Save"), hint);
  }

  saveAs() {
    const hint = t("These become new files. The old ones stay as they were last saved.");
    this.#askName("save_as", t("Save as"), hint);
  }

  saveRun() {
    saveDialog(this.#project, "save_recording", t("Save the run"), "run", FORMATS);
  }

  #askName(request, title, hint) {
    const name = nameBox(stemOf(this.#project.state.name));
    const line = el("label", {}, t("Name"), name);
    dialog(title, [where(this.#project), line, el("p.hint", {}, hint)], {
      action: t("Save"),
      submit: () => this.#write(request, name.value),
    });
    name.select();
  }

  async #write(request, stem) {
    const names = await this.#project.ask(request, { stem });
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
  // The name and the list always agree, whichever was changed last.
  const typedSuffix = () =>
    options.find(({ value }) => name.value.trim().toLowerCase().endsWith(value))?.value;
  name.oninput = () => (format.value = typedSuffix() ?? format.value);
  format.onchange = () => {
    if (typedSuffix()) name.value = name.value.trim().replace(/\.\w+$/, format.value);
  };
  const bar = el("progress", { "aria-label": t("Saving…"), hidden: true });
  const submit = async (button) => {
    const [suffix] = name.value.trim().match(/\.[a-z][a-z\d]{0,3}$/i) ?? [];
    if (suffix && !typedSuffix()) {
      const offered = t("Choose from: {0}.", options.map(({ value }) => value).join(", "));
      throw new Refusal(`${t("The format {0} is not offered here.", suffix)} ${offered}`);
    }
    [button.disabled, bar.hidden] = [true, false];
    try {
      const values = { name: name.value.trim() + (typedSuffix() ? "" : format.value) };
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

/** The tab becomes the one that was closed. Its own edits are then listed in their turn. */
function leftDrafts(drafts) {
  const entry = ({ tab, names, at }) => {
    const onclick = () => {
      sessionStorage.tab = tab;
      location.reload();
    };
    const time = el("span.hint", {}, new Date(1000 * at).toLocaleString(language));
    return el("button.entry", { type: "button", onclick }, names.map(labelOf).join(", "), time);
  };
  const title = el("h3", {}, t("Unsaved edits of closed tabs"));
  return drafts.length > 0 && el("section.drafts", {}, title, drafts.map(entry));
}

const where = ({ folder }) => el("p.hint", {}, t("Folder: {0}", folder));
const nameBox = (value) => el("input", { type: "text", value, required: true, spellcheck: false });
