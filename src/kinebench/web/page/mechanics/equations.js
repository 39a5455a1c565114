// The lab's steps from positions to the first-order system, typeset by the browser's own MathML.

import { el } from "../../../player/dom.js";
import { saveDialog } from "../files/dialogs.js";
import { t } from "../common/language.js";
import { stemOf } from "../files/project.js";

const FORMATS = {
  txt: "Plain text",
  tex: "Typeset with LaTeX",
  py: "Script for Python",
  m: "Script for MATLAB",
};

function typeset(tree) {
  if (typeof tree === "string") return tree;
  const [tag, attributes, ...children] = tree;
  const element = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.map(typeset));
  return element;
}

export class Equations {
  element = el("ol.steps", { tabIndex: 0 });
  tools = el("button.quiet", { onclick: () => this.#save() }, t("Save the equations"));
  #project;
  #asked = 0;

  constructor(project) {
    this.#project = project;
  }

  #save() {
    const stem = stemOf(this.#project.state.name);
    saveDialog(this.#project, "save_equations", t("Save the equations"), stem, FORMATS);
  }

  async refresh() {
    const number = ++this.#asked;
    const steps = await this.#project.ask("equations");
    if (number !== this.#asked) return;
    const line = (pieces) => el(".equation", {}, pieces.map(typeset));
    this.element.replaceChildren(
      ...steps.map(({ title, lines }) =>
        el("li", {}, el("h3", {}, t(title)), el(".lines", {}, lines.map(line))),
      ),
    );
  }
}
