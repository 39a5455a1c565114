// The values that are ticked: each has a chart of the whole run, and may be drawn on the field.

import { Chart } from "../../../player/charts.js";
import { el, fill } from "../../../player/dom.js";
import { justBefore } from "../../../player/track.js";
import { Track } from "../../../player/track.js";
import { t, tMessage, tRefusal } from "../common/language.js";
import { named, option } from "../common/widgets.js";
import { playback, redraw } from "../run/run-controller.js";
import { MEANINGS } from "./beliefs.js";
import { Question } from "./question.js";

class Card {
  #place = el("div");
  #chart;
  #column;

  constructor(name, onRemove) {
    this.name = name;
    const choices = Object.entries(MEANINGS).map(([key, { label }]) => option(key, label));
    const first = option("", t("Draw on the field as…"));
    this.meaning = el("select", named(t("Draw {0} on the field as", name)), first, choices);
    this.unit = el("select", { ...named(t("The unit of {0}", name)), hidden: true });
    this.unit.onchange = redraw;
    this.meaning.onchange = () => {
      const [units, chosen] = [MEANINGS[this.meaning.value]?.units ?? [], this.unit.selectedIndex];
      const isAlike = units.length === this.unit.length;
      fill(
        this.unit,
        units.map((unit) => option(...unit)),
      );
      Object.assign(this.unit, { hidden: !units.length, selectedIndex: isAlike ? chosen : 0 });
      redraw();
    };
    const names = named(t("Take away the chart of {0}", name));
    const remove = el("button.quiet.remove", { ...names, onclick: onRemove }, "×");
    this.element = el(".watch-card", this.#place, remove, el(".belief", this.meaning, this.unit));
    this.show({});
  }

  show({ column, names }) {
    const series = [{ label: this.name, column, names, against: "time_s" }];
    this.#column = column;
    this.#chart = new Chart({ title: this.name, unit: "", series, is_own: true }, true, t);
    fill(this.#place, this.#chart.element);
  }

  draw(track, cursor) {
    this.#chart.draw(track, track.end, { end: track.end, cursor });
  }

  /** A value holds until the next row, as the program has it. */
  belief(track, time) {
    const value = time <= track.end ? track.column(this.#column)[track.rowAt(time)] : NaN;
    const [{ name }, meaning] = [this, this.meaning.value];
    return meaning && Number.isFinite(value) && { name, meaning, value: value * this.unit.value };
  }
}

/** `onChange()` hears that a name has been ticked or taken away. */
export function watchedValues(onChange) {
  const cards = new Map();
  const [list, fault] = [el(".watch-cards"), el("p.error")];
  const question = new Question("history", take, (why) => (fault.textContent = tRefusal(why)));
  let track = new Track();
  let latest = null;

  async function take(answer) {
    latest = answer;
    const unpacked = answer.track ? await Track.unpack(answer.track) : new Track();
    if (answer !== latest) return;
    track = unpacked;
    fault.textContent = answer.warnings.map(tMessage).join(" ");
    for (const [name, card] of cards)
      card.show(Object.hasOwn(answer.series, name) ? answer.series[name] : {});
    redraw();
  }

  function toggle(name) {
    if (!cards.delete(name)) cards.set(name, new Card(name, () => toggle(name)));
    list.replaceChildren(...[...cards.values()].map(({ element }) => element));
    cards.get(name)?.element.scrollIntoView({ block: "nearest" });
    fault.textContent = "";
    onChange();
    redraw();
  }

  function forgetRun() {
    [track, latest, fault.textContent] = [new Track(), null, ""];
    question.want(null);
    for (const card of cards.values()) card.show({});
  }

  function ask() {
    const [{ number, track }, names] = [playback, [...cards.keys()]];
    question.want(names.length ? { number, at: justBefore(track.end), names } : null);
  }

  /** Draws the charts, and gives the beliefs that are to be drawn on the field. */
  function draw(time) {
    for (const card of cards.values()) card.draw(track, time);
    return [...cards.values()].map((card) => card.belief(track, time)).filter(Boolean);
  }

  const element = el(".watched", { hidden: true }, list, fault);
  const has = (name) => cards.has(name);
  const clear = () => [...cards.keys()].forEach(toggle);
  return { element, question, has, toggle, clear, forgetRun, ask, draw };
}
