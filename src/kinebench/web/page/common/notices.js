// Short messages, and dialogs.

import { el } from "../../../player/dom.js";
import { labelOf } from "../files/project.js";
import { t, tRefusal } from "./language.js";
import { ifRefused, Refusal } from "./link.js";
import { button } from "./widgets.js";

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

/** Words a refusal that is shown away from its control and its line. */
export const withPlace = (refusal) =>
  [refusal.file ? placeOf(refusal) : refusal.option, tRefusal(refusal)].filter(Boolean).join(": ");

// A request needs no handler of its own, unless it has a better place for the message.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(withPlace(event.reason), { isBad: true });
});

/** A form in a dialog. It stays open if `submit` gives false, or with the reason if refused. */
export function dialog(title, content, { action, submit, onClose } = {}) {
  document.querySelector("dialog")?.close();
  const error = el("p.error", { role: "alert" });
  const finish = async (submitter) => (await submit(submitter)) === false || box.close();
  const onsubmit = (event) => {
    event.preventDefault();
    error.textContent = "";
    finish(event.submitter).catch(ifRefused((why) => (error.textContent = withPlace(why))));
  };
  const cancel = button(submit ? t("Cancel") : t("Close"), () => box.close());
  const buttons = el("footer", cancel, action && el("button.primary", action));
  const form = el("form", { onsubmit }, el("h2", title), content, error, buttons);
  const box = el("dialog", { "aria-label": title, onclose: () => box.remove() }, form);
  box.addEventListener("close", onClose);
  document.body.append(box);
  box.showModal();
  return box;
}
