// What a tab keeps through a reload, apart for each folder.

import { el } from "../../../player/dom.js";
import { hello } from "./link.js";

const keyOf = (name) => `${name} in ${hello.folder}`;
export const recall = (name) => JSON.parse(sessionStorage.getItem(keyOf(name)));
export const store = (name, value) => sessionStorage.setItem(keyOf(name), JSON.stringify(value));

/** The control keeps its value. Each rig has its own. */
export function remembered(name, control) {
  const key = `${hello.rig} ${name}`;
  const property = control.type === "checkbox" ? "checked" : "value";
  const stored = recall(key);
  if (stored && control.options) control.append(el("option", stored)); // until the list is read
  if (stored !== null) control[property] = stored;
  control.addEventListener("change", () => store(key, control[property]));
  return control;
}
