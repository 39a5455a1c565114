// Choosing an opponent and a teammate, and driving the first blue robot from the keyboard.

import { el, fill } from "../../../player/dom.js";
import { on } from "../common/events.js";
import { t } from "../common/language.js";
import { remembered } from "../common/storage.js";
import { whenChanged } from "../common/throttle.js";
import { checkBox, hint, onShown, option } from "../common/widgets.js";
import * as project from "../files/project.js";
import { takesText } from "../frame/keys.js";
import { tab } from "../frame/tabs.js";
import * as run from "../run/run-controller.js";

const TURN_RATE = 4; // rad/s
const KEYS = ["KeyW", "KeyA", "KeyS", "KeyD", "KeyQ", "KeyE", "KeyF"];

export function matchTab() {
  const opponent = sideList("opponent", t("Nobody"));
  const teammate = sideList("teammate", t("The same as mine"));
  opponent.onchange = teammate.onchange = () => run.restart();
  const teammateRow = el("label", t("Teammate"), teammate);
  const driving = remembered("driving", checkBox());
  const choices = el(
    ".line-up",
    el("label", t("Opponent"), opponent),
    teammateRow,
    el("label.driving", driving, t("Drive blue 1 myself")),
    hint(t("W, A, S and D move it, Q and E turn it, and F kicks.")),
  );
  const empty = "Choose an opponent. The referee's calls appear here, and a click on one shows it.";
  const calls = el(".listed", { "data-hint": t(empty) }, run.viewer.calls.list);
  const self = tab(t("Match"), el(".match", choices, calls));
  on("recording", (scene) => scene.calls.length && self.button.click());

  const isOn = () => Boolean(opponent.value);
  on("run change", () => {
    teammateRow.hidden = project.setting("rules.robots") < 2;
    teammate.disabled = driving.disabled = !isOn();
  });
  const lineUp = () =>
    isOn() && { opponent: opponent.value, teammate: teammateRow.hidden ? "" : teammate.value };
  return { ...self, isOn, lineUp, steering: keyboardSteering(() => isOn() && driving.checked) };
}

/** Gives a function that tells how the keys that are held drive the robot. */
function keyboardSteering(isDriving) {
  const held = new Set();
  addEventListener("keydown", (event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (!isDriving() || !isPlain || !KEYS.includes(event.code) || takesText(event.target)) return;
    event.preventDefault(); // a list that has the focus would pick by the letter
    held.add(event.code);
  });
  addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());
  const axis = (more, less) => held.has(more) - held.has(less);
  return () => {
    if (!isDriving()) return null;
    const [x, y] = [axis("KeyD", "KeyA"), axis("KeyW", "KeyS")];
    const size = Math.hypot(x, y) || 1;
    const turn = TURN_RATE * axis("KeyQ", "KeyE");
    return { x: x / size, y: y / size, turn, kicks: held.has("KeyF") };
  };
}

/** A list of the sides that can play, which is read anew whenever it is about to be used. */
export function sideList(name, nobody) {
  const list = remembered(name, el("select", option("", nobody)));
  const group = (label, options) => options.length > 0 && el("optgroup", { label }, options);
  const show = whenChanged(({ own, examples }) => {
    const { value } = list;
    const files = own.map((file) => option(file));
    const shipped = examples.map((file) => option(file, project.stemOf(file)));
    fill(list, option("", nobody), group(t("Your files"), files), group(t("Examples"), shipped));
    list.value = value;
    if (list.selectedIndex >= 0) return;
    list.value = "";
    list.dispatchEvent(new Event("change"));
  });
  list.onpointerenter = list.onfocus = () => project.ask("list_sides").then(show);
  onShown(list, list.onfocus);
  return list;
}
