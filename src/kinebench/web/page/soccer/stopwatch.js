// The form for a team with only a stopwatch and a tape.

import { el } from "../../../player/dom.js";
import { t, tRefusal } from "../common/language.js";
import { dialog, STAYS_OPEN } from "../common/notices.js";

const power = ["power", t("Power, %")];
const turns = ["turns", t("Turns")];
const time = ["time", t("Time, s")];
const toRest = [power, time, ["stopped_at", t("Stops at, cm")]];

const TABLES = [
  {
    kind: "spin",
    title: t("Wheels lifted"),
    hint: t("Count a wheel's turns from rest, at a low power and a high one."),
    columns: [power, turns, time],
  },
  {
    kind: "turn",
    title: t("Turning on the spot"),
    hint: t("Time a few turns of the robot from rest."),
    columns: [power, turns, time],
  },
  {
    kind: "drive",
    way: "forward",
    title: t("Driving forward"),
    hint: t("In the sketch, f 50 1000 drives at 50 % for 1 s."),
    columns: toRest,
  },
  {
    kind: "drive",
    way: "left",
    title: t("Driving sideways"),
    hint: t("Likewise l 50 1000. A power below zero goes the other way."),
    columns: toRest,
  },
  {
    kind: "roll",
    title: t("The ball's roll"),
    hint: t("From a mark that it passes until it rests."),
    columns: [["distance", t("Distance, cm")], time],
  },
  {
    kind: "bounce",
    title: t("The ball's bounce"),
    hint: t("Let it go down the same ramp with no wall, and then toward one."),
    columns: [
      ["free_roll", t("Free roll, cm")],
      ["to_wall", t("To the wall, cm")],
      ["back", t("Back, cm")],
    ],
  },
];

/** A message names a part of the form as its file does, such as [[bounce]]. */
export const withTitles = (message) =>
  message.replace(/\[\[(\w+)\]\]/g, (written, kind) => {
    const titles = TABLES.filter((table) => table.kind === kind).map(({ title }) => title);
    return titles.map((title) => t("“{0}”", title)).join(", ") || written;
  });

/** It keeps what was typed, also through a reload, so that it can be opened again and mended. */
export class StopwatchForm {
  #project;
  #onSaved;
  #storageKey;
  #saved; // the file's name, and the readings that were written to it
  #rows = [];
  #error = el("p.error", { role: "alert" });
  #element;

  constructor(project, onSaved) {
    this.#project = project;
    this.#onSaved = onSaved;
    this.#storageKey = `stopwatch form in ${project.folder}`;
    const { typed = [], saved = null } = JSON.parse(
      sessionStorage.getItem(this.#storageKey) ?? "{}",
    );
    this.#saved = saved;
    const sections = TABLES.map((table) => this.#section(table, typed));
    this.#element = el(".stopwatch", { oninput: () => this.#remember() }, sections);
  }

  open() {
    dialog(t("Stopwatch form"), [this.#element], { action: t("Add"), submit: () => this.#write() });
  }

  async #write() {
    const rows = this.#begunRows;
    const gap = rows.flatMap(({ boxes }) => boxes).find((box) => !isFilled(box));
    if (gap) return this.#refuse(gap, t("Fill in the whole row, or clear it."));
    const readings = rows.map(readingOf);
    try {
      const name = await this.#project.ask("write_form", { readings, earlier: this.#saved });
      this.#saved = { name, readings };
    } catch (refusal) {
      const [, row, cell] = refusal.key?.match(/^(\d+)\.(.*)/) ?? [];
      if (!row) throw refusal;
      const { boxes } = rows[row];
      return this.#refuse(boxes.find(({ name }) => name === cell) ?? boxes[0], tRefusal(refusal));
    }
    this.#remember();
    return this.#onSaved(this.#saved.name);
  }

  #refuse(box, text) {
    this.#error.textContent = text;
    box.parentElement.after(this.#error);
    box.ariaInvalid = true;
    box.focus();
    return STAYS_OPEN;
  }

  #remember() {
    this.#error.remove();
    for (const box of this.#rows.flatMap(({ boxes }) => boxes)) box.ariaInvalid = null;
    const stored = { typed: this.#begunRows.map(readingOf), saved: this.#saved };
    sessionStorage.setItem(this.#storageKey, JSON.stringify(stored));
  }

  get #begunRows() {
    return this.#rows.filter(({ boxes }) => boxes.some(isFilled));
  }

  #section(table, typed) {
    const labels = table.columns.map(([, label]) => el("span.hint", {}, label));
    const grid = el(".cells", {}, labels);
    grid.style.gridTemplateColumns = `repeat(${labels.length}, 1fr)`;
    const addRow = (cells) => {
      const boxes = table.columns.map(([name, label]) => {
        const value = cells?.[name] ?? "";
        return el("input", { type: "text", name, value, "aria-label": `${table.title}: ${label}` });
      });
      // There is always a spare row.
      if (!cells) boxes[0].addEventListener("input", () => addRow(), { once: true });
      this.#rows.push({ table, boxes });
      grid.append(...boxes);
    };
    for (const { kind, way, cells } of typed)
      if (kind === table.kind && way === table.way) addRow(cells);
    addRow();
    return el("section", {}, el("h3", {}, table.title), el("p.hint", {}, table.hint), grid);
  }
}

const isFilled = (box) => box.value.trim() !== "";
const readingOf = ({ table: { kind, way }, boxes }) => ({
  kind,
  way,
  cells: Object.fromEntries(boxes.map(({ name, value }) => [name, value])),
});
