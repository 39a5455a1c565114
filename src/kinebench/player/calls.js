// The referee's calls, or a mechanism's impacts: a list to jump through, and the latest one.

import { el, setText, thenLetGo } from "./dom.js";
import { justAfter } from "./track.js";

export const RUN_UP_S = 2; // a jump shows how it came to the call
const ANNOUNCED_S = 2.5;
const ANNOUNCED_SHARE = 0.04; // of a mechanism's run, which may have any time scale
const MOST_LISTED = 1000;

export function minutes(time) {
  return `${Math.floor(time / 60)}:${String(Math.floor(time % 60)).padStart(2, "0")}`;
}

export function seconds(time) {
  return time === 0 || (time >= 0.1 && time < 1e6) ? time.toFixed(2) : time.toPrecision(3);
}

export class Calls {
  list = el("ol.calls");
  latest = el("span.latest");
  half = el("span.counter");
  #onSeek;
  #translate;
  #labels = new Map();
  #listed = [];
  #events = null;
  #current = null;
  #isGame = true;

  constructor(onSeek, translate) {
    this.#onSeek = onSeek;
    this.#translate = translate;
  }

  show(scene) {
    this.#labels = new Map(scene.calls);
    this.#isGame = !scene.is_plotted_whole;
    this.#clear();
    this.list.hidden = this.latest.hidden = !this.#labels.size;
    this.half.hidden = this.list.hidden || !this.#isGame;
  }

  #clear() {
    this.#listed = [];
    this.#events = null;
    this.list.replaceChildren();
  }

  draw(track, time) {
    if (!this.#labels.size) return;
    if (track.events !== this.#events) this.#follow(track.events);
    const reached = this.#isGame ? time + 1e-3 : justAfter(time);
    const past = this.#listed.filter(({ event }) => event.time_s <= reached);
    const now = past.at(-1);
    const isSecond = past.some(({ event }) => event.kind === "half_time");
    setText(this.half, this.#translate(isSecond ? "2nd half" : "1st half"));
    const recent = past.filter(({ event }) => event.time_s === now.event.time_s);
    const announced = this.#isGame ? ANNOUNCED_S : ANNOUNCED_SHARE * track.end;
    const isFresh = now && time - now.event.time_s < announced;
    setText(this.latest, isFresh ? [...new Set(recent.map(({ words }) => words))].join(" · ") : "");
    if (now === this.#current) return;
    this.#current?.item.removeAttribute("aria-current");
    now?.item.setAttribute("aria-current", true);
    this.#current = now;
    // The list keeps still while the user is choosing from it.
    if (now && !this.list.matches(":hover, :focus-within"))
      this.list.scrollTop = now.item.offsetTop - this.list.clientHeight / 2;
  }

  #follow(events) {
    const calls = events.filter(({ kind }) => this.#labels.has(kind));
    if (calls[0] !== this.#listed[0]?.event) this.#clear();
    this.#events = events;
    for (const event of calls.slice(this.#listed.length, MOST_LISTED)) {
      const who = event.who.replace(/^[a-z]+/, (side) => `${this.#sideName(side)} `).trim();
      const words = [this.#translate(this.#labels.get(event.kind)), who].filter(Boolean).join(", ");
      const button = el(
        "button",
        { onclick: thenLetGo(() => this.#onSeek(event.time_s - (this.#isGame ? RUN_UP_S : 0))) },
        el("time", this.#isGame ? minutes(event.time_s) : event.time_s.toPrecision(6)),
        el(`span.${event.kind}`, words),
        el("span.detail", event.text),
      );
      const item = el("li", button);
      this.list.append(item);
      this.#listed.push({ event, words, item });
    }
  }

  #sideName(side) {
    return this.#translate(side[0].toUpperCase() + side.slice(1));
  }
}
