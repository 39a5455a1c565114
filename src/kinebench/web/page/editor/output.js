// What the program has printed, up to the playhead.

import { el } from "../../../player/dom.js";
import { t, tMessage } from "../common/language.js";

const MAX_SHOWN = 20_000; // letters
const MAX_KEPT = 2_000_000;
const WARNING = /^Warning: (\w+: )?(.*)/gm; // the bench's own, among what a program prints

export class Output {
  element = el("pre.output", {
    tabIndex: 0,
    role: "log",
    "aria-live": "off",
    "aria-label": t("Output"),
  });
  #pieces = [];
  #letters = 0;
  #lastShown;

  follow({ has_board: hasBoard }) {
    this.element.dataset.hint = hasBoard
      ? t("What the sketch sends to Serial appears here.")
      : t("What the program prints appears here.");
  }

  clear() {
    this.#pieces = [];
    this.#letters = 0;
  }

  /** `since` is the time at which the stretch of the run that printed it began. */
  add(printed, since) {
    const text = printed.replace(WARNING, (_, who = "", what) =>
      t("Warning: {0}", who + tMessage(what)),
    );
    this.#pieces.push({ text, since });
    this.#letters += text.length;
    while (this.#letters > MAX_KEPT) this.#letters -= this.#pieces.shift().text.length;
  }

  draw(time) {
    // The playhead stops on rows, whose times are rounded to 32 bits.
    const last = this.#pieces.findLastIndex(({ since }) => since <= time * (1 + 2e-7));
    if (this.#pieces[last] === this.#lastShown) return;
    this.#lastShown = this.#pieces[last];
    let text = "";
    for (let i = last; i >= 0 && text.length < MAX_SHOWN; i--) text = this.#pieces[i].text + text;
    const { element } = this;
    const isAtEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 24;
    element.textContent = text;
    if (isAtEnd) element.scrollTop = element.scrollHeight;
  }
}
