// The logs of a calibration: adding them, what was read of each, and naming their columns.

import { el } from "../../../player/dom.js";
import { StopwatchForm } from "../soccer/stopwatch.js";
import { base64Of } from "../files/imports.js";
import { formatNumber, t, tMessage } from "../common/language.js";
import { dialog, withPlace } from "../common/notices.js";

const PIECE_BYTES = 2_000_000;

export class Logs {
  #project;
  #isSoccer;
  #onChange;
  #renames;
  #logs = new Map(); // by name: its role, its card, and the number of its latest reading
  #list = el(".logs");
  #named = el(".actions");
  #columns = el("datalist", { id: "log-columns" });
  #found = el("select", { "aria-label": t("From the folder"), onchange: () => this.#takeFound() });

  constructor(project, isSoccer, { logs = [], renames = {} }, onChange) {
    this.#project = project;
    this.#isSoccer = isSoccer;
    this.#onChange = onChange;
    this.#renames = new Map(Object.entries(renames));
    const picker = el("input", { type: "file", multiple: true, hidden: true });
    picker.onchange = () => this.#upload([...picker.files]).finally(() => (picker.value = ""));
    const form = new StopwatchForm(project, (name) => this.#add(name));
    const actions = el(
      ".actions",
      {},
      el("button", { onclick: () => picker.click() }, t("Add files")),
      el("button", { onclick: () => this.#paste() }, t("Paste")),
      isSoccer && el("button", { onclick: () => form.open() }, t("Stopwatch form")),
      this.#found,
    );
    const ondrop = (event) => {
      event.preventDefault();
      return this.#upload([...event.dataTransfer.files]);
    };
    this.element = el(".step", { ondragover: (event) => event.preventDefault(), ondrop }, [
      actions,
      picker,
      this.#columns,
      this.#list,
      this.#named,
    ]);
    this.#list.dataset.hint = t(
      "Drop files here: CSV, text from the serial monitor, Excel, Tracker.",
    );
    for (const { name, role } of logs) this.#makeCard(name, role);
    this.#showRenames();
    project.on("logs", ({ names }) => names.forEach((name) => this.#read(name)));
  }

  get chosen() {
    const logs = [...this.#logs].map(([name, { role }]) => ({ name, role: role.value }));
    return { logs, renames: Object.fromEntries(this.#renames) };
  }

  offer(found, columns) {
    const option = (value) => el("option", { value }, value);
    this.#found.hidden = !found.length;
    this.#found.replaceChildren(
      el("option", { value: "", hidden: true }, t("From the folder")),
      ...found.map(option),
    );
    this.#columns.replaceChildren(...[...columns, "none"].map(option));
  }

  async readAll() {
    for (const name of [...this.#logs.keys()]) await this.#read(name);
  }

  #takeFound() {
    const name = this.#found.value;
    this.#found.value = "";
    return this.#add(name);
  }

  async #upload(files) {
    for (const file of files) {
      let [offset, saved] = [0, null];
      while (!saved) {
        const data = await base64Of(file.slice(offset, offset + PIECE_BYTES));
        const piece = { name: file.name, offset, data, is_last: offset + PIECE_BYTES >= file.size };
        saved = await this.#project.ask("upload_log", piece);
        offset += PIECE_BYTES;
      }
      await this.#add(saved);
    }
  }

  #paste() {
    const name = el("input", { type: "text", value: "log", required: true, spellcheck: false });
    const text = el("textarea.pasted", { rows: 12, required: true, "aria-label": t("Paste") });
    dialog(t("Paste a log"), [text, el("label", {}, t("Name"), name)], {
      action: t("Add"),
      submit: () => this.#upload([new File([text.value], `${name.value}.txt`)]),
    });
  }

  #add(name) {
    if (!this.#logs.has(name)) this.#makeCard(name, /check/i.test(name) ? "check" : "fit");
    this.#onChange();
    return this.#read(name);
  }

  #makeCard(name, value) {
    const role = el(
      "select",
      { "aria-label": t("Use of {0}", name), onchange: this.#onChange },
      el("option", { value: "fit" }, t("To fit")),
      this.#isSoccer && el("option", { value: "lifted" }, t("Wheels lifted")),
      el("option", { value: "check" }, t("To check")),
    );
    role.value = value;
    const onclick = () => {
      card.remove();
      this.#logs.delete(name);
      this.#onChange();
    };
    const remove = el("button.quiet", { onclick, "aria-label": t("Leave out {0}", name) }, "×");
    const body = el(".body", { role: "status" });
    const card = el(".log", {}, el("header", {}, el("strong", {}, name), role, remove), body);
    this.#logs.set(name, { role, body, asked: 0 });
    this.#list.append(card);
  }

  async #read(name) {
    const log = this.#logs.get(name);
    if (!log) return;
    const number = ++log.asked;
    if (!log.body.firstChild) log.body.append(el("p.hint", {}, t("Reading…")));
    const preview = await this.#project
      .ask("preview_log", { name, renames: this.chosen.renames })
      .catch((refusal) => ({ refusal }));
    if (number === log.asked) refill(log.body, this.#present(preview));
  }

  /** What is wrong, with a box and buttons to say what a column holds. */
  question({ fault, header, answers }, onAnswer = () => {}) {
    const answer = (meanings) => {
      this.#rename(meanings);
      return onAnswer();
    };
    const button = (meanings) =>
      el("button", { onclick: () => answer(meanings) }, Object.values(meanings).join(", "));
    const mend =
      header && el(".actions", {}, this.#nameBox(header, "", answer), answers.map(button));
    return [el("p.error", {}, tMessage(fault)), mend ?? ""];
  }

  #present(preview) {
    if (preview.refusal) return [el("p.error", {}, withPlace(preview.refusal))];
    const { fault, readings, rows, seconds, headers, remarks } = preview;
    if (readings) return [el("p", {}, t("Measurements: {0}", readings))];
    if (fault) return this.question(preview);
    const used = headers.map(([, column]) => column).filter(Boolean);
    const boxes = headers.map(([each, column]) => this.#nameBox(each, column || "none"));
    return [
      el("p", {}, t("Rows: {0}, over {1} s", formatNumber(rows, 0), formatNumber(seconds, 1))),
      el("details.columns", {}, el("summary", {}, used.join(", ")), boxes),
      ...remarks.map((remark) => el("p.remark", {}, tMessage(remark))),
    ];
  }

  #nameBox(header, placeholder, answer = (meanings) => this.#rename(meanings)) {
    const value = this.#renames.get(header) ?? "";
    const box = el("input", { type: "text", value, placeholder, spellcheck: false });
    box.onchange = () => answer({ [header]: box.value.trim() });
    box.setAttribute("list", this.#columns.id);
    return el("label", {}, el("code", {}, header), "=", box);
  }

  #rename(meanings) {
    for (const [header, meaning] of Object.entries(meanings)) {
      if (meaning) this.#renames.set(header, meaning);
      else this.#renames.delete(header);
    }
    this.#showRenames();
    this.#onChange();
    return this.readAll();
  }

  #showRenames() {
    const chip = ([header, meaning]) =>
      el(
        "button.chip",
        { title: t("Forget this name"), onclick: () => this.#rename({ [header]: "" }) },
        `${header} = ${meaning} ×`,
      );
    this.#named.replaceChildren(...[...this.#renames].map(chip));
  }
}

/** Keeps the list of columns open, and the keyboard's place in it. */
function refill(body, content) {
  const controls = () => [...body.querySelectorAll("input, button, summary")];
  const [wasOpen, focused] = [
    body.querySelector("[open]"),
    controls().indexOf(document.activeElement),
  ];
  body.replaceChildren(...content);
  if (wasOpen) body.querySelector("details")?.setAttribute("open", "");
  if (focused >= 0) (controls()[focused] ?? controls()[0])?.focus();
}
