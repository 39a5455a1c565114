// What the program has printed, up to the playhead. Each board has a monitor of its own.

import { el, fill } from "../../../player/dom.js";
import { Prints } from "../../../player/prints.js";
import { justAfter, justBefore } from "../../../player/track.js";
import { on } from "../common/events.js";
import { t } from "../common/language.js";

const MAX_SHOWN = 20_000; // letters
const MAX_KEPT = 2_000_000; // of each board
const NAMED_LINE = /^\[([^\]\n]+)\] (.*\n)/gm;

const asLog = { role: "log", "aria-live": "off", "aria-label": t("Output") };
export const element = el("pre.output", { tabIndex: 0, ...asLog });
let monitors = new Map(); // by board: its pieces of text, and how many letters they have
let lists = new Map(); // by board: its lines with their times
let onSeek = null; // while those are shown
let helpers = [];
let board = "";
let lastShown;

on("change", ({ has_board: hasBoard, owners = {} }) => {
  helpers = Object.values(owners);
  element.dataset.hint = hasBoard
    ? t("What the sketch sends to Serial appears here.")
    : t("What the program prints appears here.");
});

export const clear = () => ([monitors, lists] = [new Map(), new Map()]);

/** With a function, each line shows its time, and a click gives that to the function. */
export const setTimed = (seek) => (onSeek = seek);

/** The main board's name is empty. */
export const showBoard = (name) => (board = name);

/** `since` is the time at which the stretch of the run that printed it began. */
export function add(printed, since, lines) {
  for (const line of lines) {
    const name = helpers.includes(line.board) ? line.board : "";
    if (!lists.has(name)) lists.set(name, new Prints([], (time) => onSeek(time), t));
    lists.get(name).lines.push(name ? { ...line, board: "" } : line);
  }
  const own = printed.replace(NAMED_LINE, (line, name, text) => {
    if (!helpers.includes(name)) return line;
    keep(name, text, since);
    return "";
  });
  if (own) keep("", own, since);
}

function keep(name, text, since) {
  if (!monitors.has(name)) monitors.set(name, { pieces: [], letters: 0 });
  const monitor = monitors.get(name);
  monitor.pieces.push({ text, since });
  monitor.letters += text.length;
  while (monitor.letters > MAX_KEPT) monitor.letters -= monitor.pieces.shift().text.length;
}

export function draw(time) {
  const timed = onSeek && lists.get(board);
  if (!timed) return drawText(time);
  if (timed !== lastShown) element.replaceChildren(fill(timed.list)); // emptied, it is listed anew
  lastShown = timed;
  // As with the marks in the editor, the step that begins at the playhead has not run yet.
  timed.draw(justBefore(justBefore(time)) - 1e-9); // once more for the slack that it adds
}

function drawText(time) {
  const pieces = monitors.get(board)?.pieces ?? [];
  const last = pieces.findLastIndex(({ since }) => since <= justAfter(time));
  if (pieces[last] === lastShown) return;
  lastShown = pieces[last];
  let text = "";
  for (let i = last; i >= 0 && text.length < MAX_SHOWN; i--) text = pieces[i].text + text;
  const isAtEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 24;
  element.textContent = text;
  if (isAtEnd) element.scrollTop = element.scrollHeight;
}
