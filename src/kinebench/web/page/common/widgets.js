// Small parts that several tabs have.

import { el } from "../../../player/dom.js";
import { t } from "./language.js";
import { dialog } from "./notices.js";
import { stemOf } from "../files/project.js";

/** Files come and go, so a tab lists them whenever it comes into view. */
export function onVisibility(element, listener) {
  new IntersectionObserver((changes) => listener(changes.at(-1).isIntersecting)).observe(element);
}

/** The control keeps its value through a reload. */
export function remembered(name, control) {
  const key = `value of ${name}`;
  const property = control.type === "checkbox" ? "checked" : "value";
  const stored = JSON.parse(sessionStorage.getItem(key));
  if (stored && control.options) control.append(el("option", { value: stored }, stemOf(stored)));
  if (stored !== null) control[property] = stored;
  control.addEventListener("change", () =>
    sessionStorage.setItem(key, JSON.stringify(control[property])),
  );
  return control;
}

/** Shows a picture as large as the window allows. */
export function enlarge(title, picture) {
  picture.classList.add("enlarged");
  picture.tabIndex = 0;
  return dialog(title, [picture]);
}

/** Each row's first cell is its heading. */
export function table(header, rows) {
  const head = el(
    "tr",
    {},
    header.map((text) => el("th", {}, text)),
  );
  const body = rows.map(([name, ...cells]) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, name),
      cells.map((cell) => el("td", {}, cell)),
    ),
  );
  const grid = el("table.figures", {}, el("thead", {}, head), el("tbody", {}, body));
  return el(".scrolls", { tabIndex: 0 }, grid);
}

/** A list of the sides that can play, which is read anew whenever it is about to be used. */
export class SideChoice {
  element = el("select");
  #project;
  #nobody;
  #listed = "";

  constructor(project, nobody, name) {
    this.#project = project;
    this.#nobody = el("option", { value: "" }, nobody);
    this.element.append(this.#nobody);
    if (name) remembered(name, this.element);
    this.element.onpointerenter = this.element.onfocus = () => this.refresh();
    onVisibility(this.element, (isShown) => isShown && this.refresh());
  }

  get value() {
    return this.element.value;
  }

  async refresh() {
    const { own, examples } = await this.#project.ask("list_sides");
    const listed = JSON.stringify([own, examples]);
    if (listed === this.#listed) return;
    this.#listed = listed;
    const { element, value } = this;
    const group = (label, names, labelOf) =>
      el(
        "optgroup",
        { label },
        names.map((name) => el("option", { value: name }, labelOf(name))),
      );
    const groups = [group(t("Your files"), own, String), group(t("Examples"), examples, stemOf)];
    element.replaceChildren(this.#nobody, ...groups.filter((each) => each.firstChild));
    element.value = value;
    if (element.selectedIndex >= 0) return;
    element.value = "";
    element.dispatchEvent(new Event("change"));
  }
}
