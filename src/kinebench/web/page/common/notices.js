// Short messages, and dialogs.

import { el } from "../../../player/dom.js";
import { t, tRefusal } from "./language.js";
import { Refusal } from "./link.js";
import { labelOf } from "../files/project.js";

export const toasts = el(".toasts", { role: "status" });

/** It goes away by itself, unless it is `lasting`. Gives the element, to remove it sooner. */
export function toast(text, { isBad = false, lasting = false } = {}) {
  const note = el(isBad ? ".toast.bad" : ".toast", { onclick: () => note.remove() }, text);
  for (const old of [...toasts.children]) if (old.textContent === text) old.remove();
  toasts.append(note);
  if (!lasting) setTimeout(() => note.remove(), isBad ? 9000 : 4000);
  return note;
}

export const placeOf = ({ file, line }) => labelOf(file) + (line ? `:${line}` : "");

/** For a refusal that is shown away from its control and its line. */
export const withPlace = (refusal) =>
  [refusal.file ? placeOf(refusal) : refusal.option, tRefusal(refusal)].filter(Boolean).join(": ");

// So a request needs no handler of its own unless it has a better place for the message.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(withPlace(event.reason), { isBad: true });
});

/** What a dialog's `submit` gives when it has shown a refusal itself, at a control. */
export const STAYS_OPEN = Symbol();

/** A form in a dialog. It stays open, with the reason, if `submit` is refused. */
export function dialog(title, content, { action, submit } = {}) {
  document.querySelector("dialog")?.close();
  const error = el("p.error", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      error.textContent = "";
      if ((await submit(event.submitter)) !== STAYS_OPEN) box.close();
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      error.textContent = withPlace(refusal);
    }
  };
  const leave = submit ? t("Cancel") : t("Close");
  const cancel = el("button", { type: "button", onclick: () => box.close() }, leave);
  const buttons = el("footer", {}, cancel, action && el("button.primary", {}, action));
  const form = el("form", { onsubmit }, el("h2", {}, title), content, error, buttons);
  const box = el("dialog", { "aria-label": title, onclose: () => box.remove() }, form);
  document.body.append(box);
  box.showModal();
  return box;
}

export function confirm(question, action) {
  return new Promise((resolve) => {
    dialog(question, [], { action, submit: () => resolve(true) }).addEventListener("close", () =>
      resolve(false),
    );
  });
}

/** Says why nothing is happening, if the promise takes long: the solver is being compiled. */
export async function patiently(promise) {
  let note;
  const text = t("Getting the physics ready. The very first start takes a little while.");
  const timer = setTimeout(() => (note = toast(text, { lasting: true })), 1500);
  try {
    return await promise;
  } finally {
    clearTimeout(timer);
    note?.remove();
  }
}
