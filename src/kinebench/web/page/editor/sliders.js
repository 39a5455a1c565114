// A slider for each of the program's constants. It rewrites the number in the program itself,
// or for a sketch the scenario's `params`.

import { roundUp } from "../../../player/charts.js";
import { el, fill } from "../../../player/dom.js";
import { t, tRefusal } from "../common/language.js";
import { ifRefused } from "../common/link.js";
import { latestOnly, whenChanged } from "../common/throttle.js";
import { button, hint, textBox } from "../common/widgets.js";
import { ask, state } from "../files/project.js";

// Each new number makes a sketch be built again, so it is sent once the slider has come to rest.
const SKETCH_REST_MS = 400;

/** `show(board)` brings them up to date. A helper's constants have its name first: ring.GAIN. */
export function sliders() {
  const element = el(".sliders", { role: "group", "aria-label": t("Constants") });
  let rows;
  const layOut = whenChanged((names, isCompiled) => {
    rows = names.map((name) => slider(name, isCompiled));
    const none = isCompiled
      ? t("A number in a #define or a const gets a slider here.")
      : t("An upper-case constant, such as KP = 0.1, gets a slider here.");
    fill(element, rows.length ? rows.map((row) => row.element) : hint(none));
  });
  function show(board) {
    if (!state.scene) return; // the constants are not known yet
    const helpers = Object.values(state.owners ?? {});
    const ownerOf = (name) => helpers.find((each) => name.startsWith(`${each}.`)) ?? "";
    const constants = state.constants.filter(({ name }) => ownerOf(name) === board);
    const names = constants.map(({ name }) => name);
    layOut(names, state.is_compiled);
    rows.forEach((row, i) => row.show(constants[i]));
  }
  return { element, show };
}

function slider(name, isCompiled) {
  const range = el("input", { type: "range", "aria-label": name });
  // A number box drops a decimal comma, so the server reads what is typed.
  const box = textBox({ inputMode: "decimal", "aria-label": name });
  range.oninput = box.onchange = ({ target }) => change(target.value);
  const undo = button("↺", () => change(String(constant.written)), ".undo");
  const [unit, formula] = [el("span.unit"), el("code.formula")];
  const error = el("p.error", { role: "alert" });
  const label = el("span", el("code", name), unit, undo);
  const element = el(".slider", label, range, formula, box, error);
  let constant; // as the server last told of it
  let shown = {};
  let pending = null; // the latest change, until the server has answered it

  const refuse = ifRefused((refusal) => (error.textContent = tRefusal(refusal)));
  const send = latestOnly((typed) =>
    ask("set_constant", { name, typed, is_whole: constant.is_whole }).catch(refuse),
  );

  async function change(typed) {
    [box.value, error.textContent] = [typed, ""];
    const mine = (pending = Symbol());
    if (isCompiled) await new Promise((resolve) => setTimeout(resolve, SKETCH_REST_MS));
    if (mine === pending) await send(typed);
    if (mine !== pending) return;
    pending = null;
    show(constant);
  }

  function show(latest) {
    constant = latest;
    if (pending) return;
    const { value, written, least, most, is_whole: isWhole } = constant;
    const isOtherKind = isWhole !== shown.is_whole || least !== shown.least || most !== shown.most;
    if (value > range.max || value < range.min || isOtherKind) {
      const reach = most ?? roundUp(2 * Math.abs(value) || (isWhole ? 10 : 1));
      const step = isWhole ? Math.ceil(reach / 1000) : Number((reach / 200).toPrecision(2));
      Object.assign(range, { min: least ?? (value > 0 ? 0 : -reach), max: reach, step });
    }
    undo.hidden = !isCompiled || value === written;
    undo.title = undo.ariaLabel = t("Back to the sketch's own {0}", written);
    element.title = constant.comment;
    unit.textContent = constant.unit && ` (${constant.unit})`;
    formula.textContent = constant.formula && `= ${constant.formula}`;
    formula.hidden = !constant.formula;
    range.hidden = box.disabled = !formula.hidden;
    range.value = value;
    // What is being typed, or was refused, stays until the value itself changes.
    if (value !== shown.value) error.textContent = "";
    if (box !== document.activeElement && !error.textContent) box.value = value;
    shown = constant;
  }

  return { element, show };
}
