// The keyboard's shortcuts. They go by a key's place where they can, so any layout works.

import { el } from "../../../player/dom.js";
import { t } from "../common/language.js";
import { glossary, MODIFIER } from "../common/widgets.js";
import { save, saveAs } from "../files/dialogs.js";
import { changeSpeed } from "../run/panel.js";
import * as run from "../run/run-controller.js";
import { tab } from "./tabs.js";

/** `lead` says what the mouse does in this rig, and `toggles` what the T key does. */
export function controlsTab(lead, toggles) {
  const shortcuts = [
    [`${MODIFIER}+Enter`, "Run from the start, with your changes"],
    [t("Space"), "Run or pause"],
    [". ,", "One step forward or back"],
    ["← →", "One second back or forward"],
    ["+ −", "Faster or slower"],
    ["R", "Reset"],
    [`${MODIFIER}+S`, "Save"],
    [`${MODIFIER}+O`, "Open"],
    [t("Esc, Tab"), "Leave the editor"],
    ["T", toggles],
  ];
  return tab(t("Controls"), el(".prose", el("p", t(lead)), glossary(shortcuts, "kbd")));
}

export function bindKeys(rig, open) {
  const { playback } = run;
  const restart = () => {
    if (rig.steering?.()) document.activeElement.blur(); // or the driver would type into the editor
    return run.restart();
  };
  const withModifier = {
    Enter: restart,
    NumpadEnter: restart,
    KeyS: (event) => (event.shiftKey ? saveAs() : save()),
    KeyO: open,
  };
  const byLetter = {
    " ": run.toggle,
    ".": run.step,
    ",": () => playback.step(-1),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    "-": () => changeSpeed(-1),
    ArrowLeft: () => playback.seek(playback.time - 1),
    ArrowRight: () => playback.seek(playback.time + 1),
  };
  const byPlace = {
    Period: byLetter["."],
    Comma: byLetter[","],
    KeyR: () => rig.isRefereed?.() || run.reset(), // it lies beside the driving keys
    KeyT: () => rig.isRefereed?.() || rig.toggle.click(),
  };
  addEventListener("keydown", (event) => {
    if (event.altKey || document.querySelector("dialog[open]")) return;
    const action =
      event.ctrlKey || event.metaKey
        ? withModifier[event.code]
        : !isForControl(event) && (byLetter[event.key] ?? byPlace[event.code]);
    if (!action) return;
    event.preventDefault();
    action(event);
  });
}

export const takesText = (element) =>
  element.matches("[contenteditable], [type=text], textarea, .cm-editor *");

function isForControl({ target, key }) {
  if (takesText(target) || target.matches("[type=number], select")) return true;
  if (key.startsWith("Arrow")) return target.matches(".slider *");
  return key === " " && target.matches("button, summary, [type=checkbox]");
}
