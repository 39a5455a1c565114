// The server's account of the open files, with the typing that it has not heard of yet on top.

import { emit, on } from "../common/events.js";
import * as link from "../common/link.js";
import { recall, store } from "../common/storage.js";
import { latestOnly } from "../common/throttle.js";

const SEND_AFTER_MS = 200;

/** The latest "project" message. While the first one waits for a compiler, it has only the texts. */
export let state = null;
let whole = null;

// By file: the text that the server is known to have (`seen`), and what it has been typed into.
let typing;
let timer;

on("hello", () => {
  typing ??= new Map(recall("typing"));
  sendSoon();
});
on("texts", (message) => {
  state = { warnings: [], constants: [], ...state, ...message };
  emit("texts change");
});
on("project", (message) => {
  const previous = whole;
  state = whole = message;
  for (const [example, copy] of copiesMade(previous)) {
    if (typing.has(example)) typing.set(copy, typing.get(example));
    typing.delete(example);
  }
  emit("change", state, previous);
});
// The tab is going, so no reply can be waited for.
addEventListener("pagehide", () => {
  for (const [name, { seen, sent, text }] of typing ?? [])
    link.tell("edit", { name, seen: sent ?? seen, text });
});
addEventListener("beforeunload", (event) => {
  if (typing?.size && !link.isUp()) event.preventDefault();
});

export const files = () =>
  state.files.map((file) =>
    typing.has(file.name) ? { ...file, text: typing.get(file.name).text, is_edited: true } : file,
  );

/** The value of a setting, in SI units. */
export const setting = (key) => state.values[key].si;

/** The editor has changed `shown` into `text`. */
export function type(name, shown, text) {
  if (!typing.has(name)) typing.set(name, { seen: shown.toWellFormed() });
  typing.get(name).text = text.toWellFormed();
  store("typing", [...typing]);
  sendSoon();
}

/** Sends a request that must see all that has been typed. */
export const ask = (...request) => send().then(() => link.ask(...request));

/** A stop waits its turn, so that it cannot overtake the request that it is for. */
export const stop = (name) => send().then(() => link.stop(name));

const send = latestOnly(async () => {
  for (const [name, edit] of typing) {
    const { seen, text } = edit;
    edit.sent = text;
    await link.ask("edit", { name, seen, text }).finally(() => delete edit.sent);
    edit.seen = text;
    // By now an example's typing stands under the name of its copy.
    for (const [key, each] of typing) if (each === edit && each.text === text) typing.delete(key);
    store("typing", [...typing]);
    if (state === whole) emit("change", state, state);
    else emit("texts change");
  }
});

function sendSoon() {
  clearTimeout(timer);
  timer = setTimeout(() => link.isUp() && send(), SEND_AFTER_MS);
}

/** Each example that has just given way to the user's own copy, with that copy's name. */
export function copiesMade(previous) {
  const isNew = (name) => !previous?.files.some((file) => file.name === name);
  return state.files
    .filter(({ name, origin }) => isExample(origin) && isNew(name) && !isNew(origin))
    .map(({ name, origin }) => [origin, name]);
}

export const isExample = (name) => name.startsWith("example:");
export const labelOf = (name) => (isExample(name) ? name.split("/").pop() : name);
export const stemOf = (name) => name.replace(/^.*\/|\.\w+$/g, "");
