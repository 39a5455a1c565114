// What a study is to do: its programs and varied keys, or its constants and their ranges.

import { el, fill } from "../../../player/dom.js";
import { on } from "../common/events.js";
import { t, tRefusal } from "../common/language.js";
import { hello } from "../common/link.js";
import { recall, remembered, store } from "../common/storage.js";
import { whenChanged } from "../common/throttle.js";
import { button, checkBox, hint, onShown, option, textBox } from "../common/widgets.js";
import { ask, labelOf, state, stemOf } from "../files/project.js";

const kept = (name, control) => remembered(`study ${name}`, control);
const keptText = (name, label, properties) =>
  kept(name, textBox({ "aria-label": label, placeholder: label, ...properties }));
const countBox = (name) => kept(name, el("input", { type: "number", value: 100 }));
const tickBox = (set, value, label, checked = false) =>
  el("label", kept(`${set} ${value}`, checkBox({ value, checked })), label);
const line = (label, box) => el("label.line", label, box);
const group = (title, ...content) => el("fieldset", el("legend", title), content);
const suggestions = (values) => values.map((value) => option(value, ""));

/**
 * `examples` are shown in the empty boxes, and `scores` are suggested. With `hasPrograms`, programs
 * can be ticked and tuned. With `isRandom`, there are many trials. A rig's own `fields` come last,
 * and `readFields()` gives their values.
 */
export function studyForm({ examples, scores = [], hasPrograms, isRandom, fields, readFields }) {
  const keys = el("datalist", { id: "study-keys" });
  const varied = [examples, {}].map(({ key, values }, row) => [
    keptText(`key ${row}`, t("Key or constant"), {
      list: keys.id,
      ...(key && { placeholder: key }),
    }),
    keptText(`values ${row}`, t("Values"), values && { placeholder: values }),
  ]);
  const score = keptText("score", t("Score"), {
    list: "study-scores",
    placeholder: examples.score,
  });
  const [trials, candidates] = [countBox("trials"), countBox("candidates")];
  // These go by the names that the server's refusals give them.
  const parts = {
    programs: programList(),
    vary: el(".varied", varied),
    params: el(".ranges"),
    trials: line(t("Trials for each"), trials),
    candidates: line(t("Candidates"), candidates),
    score: line(t("Score"), score),
  };
  const lists = t("Part the values with commas. 1..2:11 gives 11 values from 1 to 2.");
  const comparing = el(
    ".fields",
    hasPrograms && group(t("Programs"), parts.programs),
    group(t("Vary"), parts.vary, hint(lists)),
    isRandom && parts.trials,
  );
  const ranges = group(t("Constants and their ranges"), parts.params);
  const tuning = el(".fields", { hidden: true }, ranges, parts.candidates);
  const error = el("p.error", { role: "alert" });
  const element = el(
    ".fields",
    { oninput: () => error.remove() },
    hasPrograms && modeButtons([comparing, tuning]),
    [comparing, tuning, parts.score, fields],
    [keys, el("datalist", { id: "study-scores" }, suggestions(scores))],
  );

  const showNames = whenChanged((names) => {
    fill(keys, suggestions(names));
    const none = hint(t("Write a constant at the program's top, such as KP = 0.05."));
    fill(parts.params, state.constants.length ? state.constants.map(rangeRow) : none);
  });
  on("change", ({ constants, values }) =>
    showNames([...constants.map(({ name }) => name), ...Object.keys(values)]),
  );

  /** Shows it under the part of the form that it is about, if there is one. */
  function showRefusal(refusal) {
    error.remove();
    const name = refusal && !refusal.file && (refusal.option || refusal.key);
    const part = parts[name === "trials" && comparing.hidden ? "candidates" : name];
    if (!part || !element.contains(part) || part.closest(".fields").hidden) return false;
    error.textContent =
      refusal.kind === "seed"
        ? t("The seed cannot be varied, as each trial has its own.")
        : tRefusal(refusal);
    part.after(error);
    error.scrollIntoView({ block: "nearest" });
    return true;
  }

  /** The name of the server's request, and its arguments. */
  function request() {
    const count = Math.round((comparing.hidden ? candidates : trials).valueAsNumber) || 0;
    const own = readFields?.() ?? { robust: false, opponent: "" };
    const common = { trials: count, score: score.value.trim(), ...own };
    if (comparing.hidden) {
      const ticked = [...parts.params.querySelectorAll(".range:has(:checked)")]
        .map((row) => row.querySelectorAll("input"))
        .map(([tick, low, high]) => [tick.value, [low.value, high.value]]);
      return ["tune", { ranges: Object.fromEntries(ticked), common }];
    }
    const programs = [...parts.programs.querySelectorAll(":checked")].map(({ value }) => value);
    const rows = varied.map((boxes) => boxes.map(({ value }) => value.trim()));
    return ["compare", { programs, vary: rows.filter((row) => row.some(Boolean)), common }];
  }

  return { element, showRefusal, request };
}

function modeButtons(panels) {
  const choose = (chosen) => {
    panels.forEach((panel, i) => (panel.hidden = i !== chosen));
    buttons.forEach((each, i) => (each.ariaPressed = i === chosen));
    store("study mode", chosen);
  };
  const buttons = [t("Compare"), t("Tune")].map((label, i) => button(label, () => choose(i)));
  choose(recall("study mode") ?? 0);
  return el(".modes", buttons);
}

/** The open program has the empty name. The others are listed whenever they come into view. */
function programList() {
  const ownName = el("span");
  const list = el(".programs", tickBox("program", "", ownName, true));
  on("change", ({ files }) => fill(ownName, t("The open one, {0}", labelOf(files[0]?.name ?? ""))));
  onShown(list, async () => {
    const { programs } = await ask("list_files");
    const labels = new Map([
      ...programs.filter((name) => name !== state.files[0]?.name).map((name) => [name, name]),
      ...hello.examples.programs.map(({ name }) => [name, stemOf(name)]),
    ]);
    const boxes = new Map([...list.children].map((box) => [box.control.value, box]));
    for (const [name, box] of boxes) if (name && !labels.has(name)) box.remove();
    for (const [name, label] of labels)
      if (!boxes.has(name)) list.append(tickBox("program", name, label));
  });
  return list;
}

/** It begins from a quarter of the value to twice that. Each set of constants keeps its own. */
function rangeRow({ name, value, is_whole: isWhole }, i, constants) {
  const set = constants.map((each) => each.name).join();
  const short = (number) => (isWhole ? Math.round(number) : Number(number.toPrecision(3)));
  const ends = value ? [value / 4, value * 2].map(short).sort((a, b) => a - b) : [0, 1];
  const [low, high] = [t("Lowest {0}", name), t("Highest {0}", name)].map((label, end) =>
    keptText(`${set} ${name} ${end}`, label, { value: ends[end], inputMode: "decimal" }),
  );
  return el(".range", tickBox(set, name, name, i < 3), low, "…", high);
}
