// The referee's calls: a list to jump through, and the latest as a line over the field.

import { el, setText, thenLetGo } from "./dom.js";

export const RUN_UP_S = 2; // a jump shows how it came to the call
const ANNOUNCED_S = 2.5;

export function minutes(time) {
  return `${Math.floor(time / 60)}:${String(Math.floor(time % 60)).padStart(2, "0")}`;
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

  constructor(onSeek, translate) {
    this.#onSeek = onSeek;
    this.#translate = translate;
  }

  show(scene) {
    this.#labels = new Map(scene.calls);
    this.#listed = [];
    this.#events = null;
    this.list.replaceChildren();
    this.list.hidden = this.latest.hidden = this.half.hidden = !this.#labels.size;
  }

  draw(track, time) {
    if (!this.#labels.size) return;
    if (track.events !== this.#events) this.#follow(track.events);
    const past = this.#listed.filter(({ event }) => event.time_s <= time + 1e-3);
    const now = past.at(-1);
    const isSecond = past.some(({ event }) => event.kind === "half_time");
    setText(this.half, this.#translate(isSecond ? "2nd half" : "1st half"));
    const recent = past.filter(({ event }) => event.time_s === now.event.time_s);
    const isFresh = now && time - now.event.time_s < ANNOUNCED_S;
    setText(this.latest, isFresh ? recent.map(({ words }) => words).join(" · ") : "");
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
    if (calls[0] !== this.#listed[0]?.event) this.show({ calls: this.#labels });
    this.#events = events;
    for (const event of calls.slice(this.#listed.length)) {
      const who = event.who.replace(/^[a-z]+/, (side) => `${this.#sideName(side)} `).trim();
      const words = [this.#translate(this.#labels.get(event.kind)), who].filter(Boolean).join(", ");
      const button = el(
        "button",
        { onclick: thenLetGo(() => this.#onSeek(event.time_s - RUN_UP_S)) },
        el("time", minutes(event.time_s)),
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
