// Choosing an opponent and a teammate, and driving the first blue robot from the keyboard.

import { el } from "../../../player/dom.js";
import { takesText } from "../frame/keys.js";
import { t } from "../common/language.js";
import { SideChoice } from "../common/widgets.js";

const TURN_RATE = 4; // rad/s
const KEYS = ["KeyW", "KeyA", "KeyS", "KeyD", "KeyQ", "KeyE", "KeyF"];

export class Match {
  #project;
  #held = new Set();
  #opponent;
  #teammate;
  #driving = el("input", { type: "checkbox" });
  #teammateRow;
  #calls = el(".listed");

  constructor(project, onChange) {
    this.#project = project;
    this.#opponent = new SideChoice(project, t("Nobody"), "opponent");
    this.#teammate = new SideChoice(project, t("The same as mine"), "teammate");
    this.#teammateRow = el("label", {}, t("Teammate"), this.#teammate.element);
    for (const { element: select } of [this.#opponent, this.#teammate]) select.onchange = onChange;
    const choices = el(
      ".line-up",
      {},
      el("label", {}, t("Opponent"), this.#opponent.element),
      this.#teammateRow,
      el("label.driving", {}, this.#driving, t("Drive blue 1 myself")),
      el("p.hint", {}, t("W, A, S and D move it, Q and E turn it, and F kicks.")),
    );
    this.element = el(".match", {}, choices, this.#calls);
    this.#calls.dataset.hint = t(
      "Choose an opponent. The referee's calls appear here, and a click on one shows it.",
    );
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
  }

  get isOn() {
    return Boolean(this.#opponent.value);
  }

  get lineUp() {
    if (!this.isOn) return {};
    return {
      opponent: this.#opponent.value,
      teammate: this.#teammateRow.hidden ? "" : this.#teammate.value,
    };
  }

  get steering() {
    if (!this.isOn || !this.#driving.checked) return null;
    const axis = (more, less) => this.#held.has(more) - this.#held.has(less);
    const [x, y] = [axis("KeyD", "KeyA"), axis("KeyW", "KeyS")];
    const size = Math.hypot(x, y) || 1;
    const turn = TURN_RATE * axis("KeyQ", "KeyE");
    return { x: x / size, y: y / size, turn, kicks: this.#held.has("KeyF") };
  }

  showCalls(list) {
    this.#calls.replaceChildren(list);
  }

  render() {
    this.#teammateRow.hidden = this.#project.setting("rules.robots") < 2;
    this.#teammate.element.disabled = this.#driving.disabled = !this.isOn;
  }

  #press(event) {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (!this.steering || !isPlain || !KEYS.includes(event.code) || takesText(event.target)) return;
    event.preventDefault(); // a list that has the focus would pick by the letter
    this.#held.add(event.code);
  }
}
