// The notice on the stage that says what is being compiled, or at least that something is awaited.

import { el, fill, setText } from "../../../player/dom.js";
import { on } from "../common/events.js";
import { t } from "../common/language.js";
import { whenChanged } from "../common/throttle.js";

const TICK_MS = 250;
const QUICK_S = 0.7; // a notice that is gone sooner would only flash
const PAUSE_S = 1; // a compilation that goes on after such a pause keeps its clock

export const waitNotice = el(".waiting", { role: "status", hidden: true });

const rows = new Map(); // by title: what is compiling, or has just been
const waits = new Map(); // what else is awaited, with the time when that began
const plainRow = row(t("Getting ready…"));
const now = () => performance.now() / 1000;
let shown = [];

function row(title, note) {
  const [bar, clock] = [el("progress", { "aria-label": title }), el("span.hint")];
  clock.ariaHidden = true; // a screen reader would read out each second
  const element = el(".wait", el("span", title), clock, bar, note && el("p.hint", note));
  return { element, bar, clock };
}

export function setWaiting(reason, isWaiting) {
  if (!isWaiting) waits.delete(reason);
  else if (!waits.has(reason)) waits.set(reason, now());
}

export function patiently(promise) {
  setWaiting(promise, true);
  return promise.finally(() => setWaiting(promise, false));
}

function take({ compilations = [] } = {}) {
  for (const each of rows.values()) each.ended ??= now();
  for (const { title, happens_once: happensOnce, share } of compilations) {
    const note = happensOnce && t("This happens once. Meanwhile you can read and edit.");
    if (!rows.has(title)) rows.set(title, { ...row(t(title), note), began: now() });
    const { bar } = Object.assign(rows.get(title), { ended: null });
    if (share !== null) bar.value = share;
  }
}

const list = whenChanged(() => {
  fill(
    waitNotice,
    shown.map(({ element }) => element),
  );
  waitNotice.hidden = !shown.length;
});

function draw() {
  for (const [title, { ended }] of rows) if (ended && now() - ended > PAUSE_S) rows.delete(title);
  plainRow.began = Math.min(...waits.values());
  const isLong = ({ began }) => now() - began > QUICK_S;
  shown = [...rows.values()].filter((each) => !each.ended && isLong(each));
  if (!shown.length && now() - plainRow.began > 2 * QUICK_S) shown = [plainRow];
  for (const { clock, began } of shown) setText(clock, t("{0} s", Math.floor(now() - began)));
  list(shown.map(({ began }) => began));
}

on("compiling", take);
on("lost", take);
on("texts", () => setWaiting("project", true));
on("project", () => setWaiting("project", false));
setInterval(draw, TICK_MS);
