// The lab's steps from positions to the first-order system, typeset by the browser's own MathML.

import { el, elementsOf, fill } from "../../../player/dom.js";
import { on } from "../common/events.js";
import { t } from "../common/language.js";
import { latestOnly } from "../common/throttle.js";
import { button } from "../common/widgets.js";
import { saveDialog } from "../files/dialogs.js";
import { ask, state, stemOf } from "../files/project.js";
import { tab } from "../frame/tabs.js";

const FORMATS = {
  txt: t("Plain text"),
  tex: t("Typeset with LaTeX"),
  py: t("Script for Python"),
  m: t("Script for MATLAB"),
};

const mathML = elementsOf("http://www.w3.org/1998/Math/MathML");
/** A tree is a text, or a list of a tag, its attributes and further trees. */
const typeset = (tree) =>
  typeof tree === "string" ? tree : mathML(tree[0], tree[1], ...tree.slice(2).map(typeset));
const line = (pieces) => el(".equation", pieces.map(typeset));
const step = ({ title, lines }) => el("li", el("h3", t(title)), el(".lines", lines.map(line)));

export function equationsTab() {
  const steps = el("ol.steps", { tabIndex: 0 });
  const refresh = latestOnly(async () => fill(steps, (await ask("equations")).map(step)));
  on("change", (_, previous) => {
    if (state.code_key !== previous?.code_key) refresh();
    steps.classList.toggle("outdated", Boolean(state.problem));
  });
  const title = t("Save the equations");
  const save = () => saveDialog("save_equations", title, stemOf(state.name), FORMATS);
  return tab(t("Equations"), steps, { tools: button(title, save, ".quiet") });
}
