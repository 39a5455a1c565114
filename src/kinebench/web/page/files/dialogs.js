// Opening and saving scenarios, programs and recordings, all within the user's folder.

import { el } from "../../../player/dom.js";
import { emit } from "../common/events.js";
import { language, t } from "../common/language.js";
import { hello, Refusal } from "../common/link.js";
import { dialog, toast } from "../common/notices.js";
import { button, hint, option, textBox } from "../common/widgets.js";
import * as run from "../run/run-controller.js";
import { patiently } from "../run/waiting.js";
import { importControls } from "./imports.js";
import { ask, labelOf, state, stemOf, stop } from "./project.js";

const FORMATS = {
  mcap: t("Recording, to open again"),
  html: t("Replay for any browser"),
  csv: t("Table of all signals"),
  png: t("Picture of the path, with plots"),
  gif: t("Animation"),
  mp4: t("Video"),
};

const folderHint = () => hint(t("Folder: {0}", hello.folder));

export async function openAndRun(request, name) {
  await patiently(ask(request, { name }));
  emit("opened");
  await run.restart();
}

export async function openDialog(shelves) {
  const [found, drafts] = [await ask("list_files"), await ask("list_drafts")];
  const column = ([kind, title, request]) => {
    const entry = (value, ...label) => el("button.entry", { name: request, value }, label);
    const own = found[kind].map((name) => entry(name, name));
    const examples = hello.examples[kind]?.map(({ name, about }) =>
      entry(name, stemOf(name), el("span.hint", t(about))),
    );
    const others = examples && [el("h3", t("Examples")), examples];
    return el("section", el("h3", title), own.length ? own : hint(t("None yet")), others);
  };
  const columns = [...shelves, ["recordings", t("Recordings"), "open_recording"]].map(column);
  const submit = async ({ name: request, value: name }) =>
    request === "open_recording"
      ? run.showRecording(await ask(request, { name }), name)
      : openAndRun(request, name);
  const content = [folderHint(), importControls(), leftDrafts(drafts), el(".shelves", columns)];
  dialog(t("Open"), content, { submit });
}

/** The tab becomes the one that was closed. Its own edits are then listed in their turn. */
function leftDrafts(drafts) {
  const entry = ({ tab, names, at }) => {
    const takeUp = () => {
      sessionStorage.tab = tab;
      location.reload();
    };
    const time = el("span.hint", new Date(1000 * at).toLocaleString(language));
    return button([names.map(labelOf).join(", "), time], takeUp, ".entry");
  };
  const title = el("h3", t("Unsaved edits of closed tabs"));
  return drafts.length > 0 && el("section.drafts", title, drafts.map(entry));
}

export async function mentionDrafts() {
  const drafts = await ask("list_drafts");
  if (drafts.length) toast(t("A closed tab has left unsaved edits. Open lists them."));
}

export function save() {
  if (state.files.find(({ name }) => name === state.name)?.on_disk) return write("save", null);
  const note = t("The scenario takes this name. An example program is copied beside it.");
  askName("save", t("Save"), note);
}

export function saveAs() {
  const note = t("These become new files. The old ones stay as they were last saved.");
  askName("save_as", t("Save as"), note);
}

export const saveRun = () => saveDialog("save_recording", t("Save the run"), "run", FORMATS);

function askName(request, title, note) {
  const name = textBox({ value: stemOf(state.name), required: true });
  const content = [folderHint(), el("label", t("Name"), name), hint(note)];
  dialog(title, content, { action: t("Save"), submit: () => write(request, name.value) });
  name.select();
}

async function write(request, stem) {
  const names = await ask(request, { stem });
  toast(names.length ? t("Saved {0}", names.join(", ")) : t("Everything is saved."));
}

/** `formats` says what each suffix is for. The request's reply is the name that the file got. */
export function saveDialog(request, title, stem, formats, onSaved) {
  const suffixes = Object.keys(formats).map((suffix) => `.${suffix}`);
  const name = textBox({ value: stem, required: true });
  const options = suffixes.map((each) => option(each, `${each} — ${formats[each.slice(1)]}`));
  const format = el("select", { "aria-label": t("Format") }, options);
  // The name and the list always agree, whichever was changed last.
  const typedSuffix = () => suffixes.find((each) => name.value.trim().toLowerCase().endsWith(each));
  name.oninput = () => (format.value = typedSuffix() ?? format.value);
  format.onchange = () => {
    if (typedSuffix()) name.value = name.value.trim().replace(/\.\w+$/, format.value);
  };
  const bar = el("progress", { "aria-label": t("Saving…"), hidden: true });
  const submit = async (submitter) => {
    const [suffix] = name.value.trim().match(/\.[a-z][a-z\d]{0,3}$/i) ?? [];
    if (suffix && !typedSuffix()) {
      const offered = t("Choose from: {0}.", suffixes.join(", "));
      throw new Refusal(`${t("The format {0} is not offered here.", suffix)} ${offered}`);
    }
    [submitter.disabled, bar.hidden] = [true, false];
    try {
      const values = { name: name.value.trim() + (typedSuffix() ? "" : format.value) };
      const saved = await ask(request, values, ({ share }) => (bar.value = share));
      if (!saved) return; // the user has cancelled
      toast(t("Saved {0}", saved));
      await onSaved?.(saved);
    } finally {
      [submitter.disabled, bar.hidden] = [false, true];
    }
  };
  const line = el("label", t("Name"), name, options.length > 1 ? format : format.value);
  const onClose = () => stop(request);
  dialog(title, [folderHint(), line, bar], { action: t("Save"), submit, onClose });
  name.select();
}
