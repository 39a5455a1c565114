// A row of tabs over their panels, which the arrow keys move between.

import { el } from "../../../player/dom.js";
import { recall, store } from "../common/storage.js";

const chosenIn = {}; // by row

/** The next load of the page starts with the tabs that are chosen now. */
export function keepChosenTabs() {
  for (const [row, index] of Object.entries(chosenIn)) store(`${row} tab`, index);
}

/** `tools` show beside the row while the tab is chosen. A click on its `button` chooses it. */
export const tab = (label, content, { badge, tools } = {}) => ({
  button: el("button", { role: "tab" }, label, badge),
  panel: el(".panel", { role: "tabpanel", "aria-label": label }, content),
  tools: el(".tools", tools),
});

export function tabs(className, entries) {
  const all = (part) => entries.map((entry) => entry[part]);
  const choose = (chosen) => {
    chosenIn[className] = all("button").indexOf(chosen);
    for (const { button, panel, tools } of entries) {
      button.ariaSelected = button === chosen;
      button.tabIndex = button === chosen ? 0 : -1;
      panel.hidden = tools.hidden = button !== chosen;
    }
  };
  const onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.stopPropagation();
    const shown = all("button").filter((button) => !button.hidden);
    const next = shown.at((shown.indexOf(event.target) + step) % shown.length);
    next.click();
    next.focus();
  };
  for (const { button } of entries) button.onclick = () => choose(button);
  choose((entries[recall(`${className} tab`)] ?? entries[0]).button);
  store(`${className} tab`, null);
  const row = el("header", el("div", { role: "tablist", onkeydown }, all("button")), all("tools"));
  return el(`section.tabs.${className}`, row, all("panel"));
}
