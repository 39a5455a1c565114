// The form for a team with only a stopwatch and a tape.

import { el, fill } from "../../../player/dom.js";
import { t, tRefusal } from "../common/language.js";
import { dialog } from "../common/notices.js";
import { recall, store } from "../common/storage.js";
import { button, hint, textBox } from "../common/widgets.js";
import { ask } from "../files/project.js";

const power = ["power", t("Power, %")];
const turns = ["turns", t("Turns")];
const time = ["time", t("Time, s")];
const toRest = [power, time, ["stopped_at", t("Stops at, cm")]];

const TABLES = [
  {
    kind: "spin",
    title: t("Wheels lifted"),
    help: t("Count a wheel's turns from rest, at a low power and a high one."),
    columns: [power, turns, time],
  },
  {
    kind: "turn",
    title: t("Turning on the spot"),
    help: t("Time a few turns of the robot from rest."),
    columns: [power, turns, time],
  },
  {
    kind: "drive",
    way: "forward",
    title: t("Driving forward"),
    help: t("In the sketch, f 50 1000 drives at 50 % for 1 s."),
    columns: toRest,
  },
  {
    kind: "drive",
    way: "left",
    title: t("Driving sideways"),
    help: t("Likewise l 50 1000. A power below zero goes the other way."),
    columns: toRest,
  },
  {
    kind: "roll",
    title: t("The ball's roll"),
    help: t("From a mark that it passes until it rests."),
    columns: [["distance", t("Distance, cm")], time],
  },
  {
    kind: "bounce",
    title: t("The ball's bounce"),
    help: t("Let it go down the same ramp with no wall, and then toward one."),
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

/** The form keeps what was typed, also through a reload, so that it can be mended later. */
export function stopwatchButton(onSaved) {
  const rows = [];
  const begunRows = () => rows.filter(({ boxes }) => boxes.some(isFilled));
  const error = el("p.error", { role: "alert" });

  function section(table) {
    const labels = table.columns.map(([, label]) => el("span.hint", label));
    const grid = el(".cells", labels);
    grid.style.gridTemplateColumns = `repeat(${labels.length}, 1fr)`;
    const addRow = (cells) => {
      const boxes = table.columns.map(([name, label]) =>
        textBox({ name, value: cells?.[name] ?? "", "aria-label": `${table.title}: ${label}` }),
      );
      // There is always a spare row.
      if (!cells) boxes[0].addEventListener("input", () => addRow(), { once: true });
      rows.push({ table, boxes });
      grid.append(...boxes);
    };
    for (const { kind, way, cells } of recall("stopwatch form") ?? [])
      if (kind === table.kind && way === table.way) addRow(cells);
    addRow();
    return el("section", el("h3", table.title), hint(table.help), grid);
  }

  function remember() {
    error.remove();
    for (const box of form.querySelectorAll("input")) box.ariaInvalid = null;
    store("stopwatch form", begunRows().map(readingOf));
  }

  function refuse(box, text) {
    box.parentElement.after(fill(error, text));
    box.ariaInvalid = true;
    box.focus();
    return false;
  }

  async function submit() {
    const begun = begunRows();
    const gap = begun.flatMap(({ boxes }) => boxes).find((box) => !isFilled(box));
    if (gap) return refuse(gap, t("Fill in the whole row, or clear it."));
    const readings = begun.map(readingOf);
    try {
      const name = await ask("write_form", { readings, earlier: recall("stopwatch file") });
      store("stopwatch file", { name, readings });
      remember();
      await onSaved(name);
    } catch (refusal) {
      const [, row, cell] = refusal.key?.match(/^(\d+)\.(.*)/) ?? [];
      if (!row) throw refusal;
      const { boxes } = begun[row];
      return refuse(boxes.find(({ name }) => name === cell) ?? boxes[0], tRefusal(refusal));
    }
  }

  const form = el(".stopwatch", { oninput: remember }, TABLES.map(section));
  const title = t("Stopwatch form");
  return button(title, () => dialog(title, form, { action: t("Add"), submit }));
}

const isFilled = (box) => box.value.trim() !== "";
const readingOf = ({ table: { kind, way }, boxes }) => ({
  kind,
  way,
  cells: Object.fromEntries(boxes.map(({ name, value }) => [name, value])),
});
