// The lines that a program printed, around the playhead. A click on one jumps there.

import { el, fill, thenLetGo } from "./dom.js";
import { justAfter } from "./track.js";

const LINES_AROUND = 100; // on each side of the playhead's; a run may have 50,000

export class Prints {
  list = el("ol.calls.prints");
  #onSeek;
  #current = -1;
  #first = 0; // the index of the first line that is listed

  /** `lines` have `time_s`, `board` and `text`, in the order of their times. More may be added. */
  constructor(lines, onSeek, translate = (text) => text) {
    this.lines = lines;
    this.#onSeek = onSeek;
    this.list.setAttribute("aria-label", translate("Output"));
  }

  draw(time) {
    // The playhead stops on rows, whose times are rounded to 32 bits.
    const current = this.lines.findLastIndex(({ time_s: at }) => at <= justAfter(time));
    const isListed = this.#first + this.list.children.length >= this.#endAround(current);
    if (current === this.#current && this.list.children.length && isListed) return;
    this.#item()?.removeAttribute("aria-current");
    this.#current = current;
    // The list keeps still while the user is choosing from it.
    const isHeld = this.list.matches(":hover, :focus-within");
    if (!this.list.children.length || (!isHeld && !(this.#item() && isListed)))
      this.#listAround(current);
    const item = this.#item();
    item?.setAttribute("aria-current", true);
    if (item && !isHeld) this.list.scrollTop = item.offsetTop - this.list.clientHeight / 2;
  }

  /** The list reaches at least this far, so that lines which were added since do come. */
  #endAround(index) {
    return Math.min(index + LINES_AROUND / 2, this.lines.length);
  }

  #item() {
    return this.list.children[this.#current - this.#first];
  }

  #listAround(index) {
    const item = ({ time_s: at, board, text }) => {
      const onclick = thenLetGo(() => this.#onSeek(at));
      const parts = [
        el("time", at.toFixed(3)),
        board && el("span.detail", board),
        el("samp", text),
      ];
      return el("li", el("button", { onclick }, parts));
    };
    this.#first = Math.max(0, index - LINES_AROUND);
    fill(this.list, this.lines.slice(this.#first, index + LINES_AROUND).map(item));
  }
}
