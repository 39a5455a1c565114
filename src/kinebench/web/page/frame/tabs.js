// A row of tabs over their panels, which the arrow keys move between.

import { el } from "../../../player/dom.js";

export class Tabs {
  onSelect = () => {};
  #tabs;

  /** Each of `tabs` has a name, a label, content, and perhaps tools to show beside the row. */
  constructor(className, tabs) {
    this.#tabs = tabs.map(({ name, label, badge, content, tools = [] }) => ({
      name,
      button: el("button", { role: "tab", onclick: () => this.select(name) }, label, badge),
      panel: el(".panel", { role: "tabpanel", "aria-label": label }, content),
      tools: el(".tools", {}, tools),
    }));
    const all = (part) => this.#tabs.map((tab) => tab[part]);
    const list = el(
      "div",
      { role: "tablist", onkeydown: (event) => this.#onKey(event) },
      all("button"),
    );
    this.element = el(
      `section.tabs.${className}`,
      {},
      el("header", {}, list, all("tools")),
      all("panel"),
    );
    this.select(tabs[0].name);
  }

  select(name) {
    this.current = name;
    for (const { name: each, button, panel, tools } of this.#tabs) {
      button.setAttribute("aria-selected", each === name);
      button.tabIndex = each === name ? 0 : -1;
      panel.hidden = tools.hidden = each !== name;
    }
    this.onSelect();
  }

  buttonOf(name) {
    return this.#tabs.find((tab) => tab.name === name).button;
  }

  #onKey(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.stopPropagation();
    const shown = this.#tabs.filter(({ button }) => !button.hidden);
    const next = shown.at(
      (shown.findIndex(({ name }) => name === this.current) + step) % shown.length,
    );
    this.select(next.name);
    next.button.focus();
  }
}
