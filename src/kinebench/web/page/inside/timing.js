// Where a sketch's time goes: the turns of its loop, and the bytes on its wires.

import { el, svg, swatch } from "../../../player/dom.js";
import { t } from "../common/language.js";
import { button, hint, table } from "../common/widgets.js";

const COLOURS = ["#2f8cff", "#f2780c", "#12a87a", "#c257e0", "#e04b5a", "#b59a00", "#1aaec4"];
const PARTS = { libraries: t("libraries"), "code and pins": t("code and pins") };
const MOST_LISTED = 100; // transfers, the latest

const ms = (seconds) => `${+(1000 * seconds).toPrecision(3)} ${t("ms")}`;
const withBoard = (board, text) => (board ? `${board}: ${text}` : text);

/** `onSeek(time)` goes to the longest turn. */
export function loopTime([board, loop], onSeek) {
  const parts = Object.entries(loop.spent_s)
    .map(([name, spent], i) => [PARTS[name] ?? name, spent, COLOURS[i] ?? "#8a8f98"])
    .filter(([, spent]) => spent >= loop.mean_s / 200)
    .sort((a, b) => b[1] - a[1]);
  const share = ([, spent, colour]) => {
    const piece = swatch(colour);
    piece.style.flexGrow = spent / loop.mean_s;
    return piece;
  };
  const key = ([name, spent, colour]) => el("span.key", swatch(colour), `${name} ${ms(spent)}`);
  const mean = el("strong", withBoard(board, t("loop() takes about {0}", ms(loop.mean_s))));
  const seek = () => onSeek(loop.longest_at_s);
  const longest = button(t("at most {0}", ms(loop.longest_s)), seek, ".link");
  longest.title = t("Go to the longest turn");
  const legend = el(".legend", parts.map(key));
  return el(".loop", el("p", mean, ", ", longest), el(".shares", parts.map(share)), legend);
}

/** A lane for each link over the `span` that ends at `end`, and the transfers in a table. */
export function wires(transfers, end, span) {
  if (!transfers.length) return hint(t("Nothing was sent in this time."));
  const linkOf = ({ board, link }) => withBoard(board, link);
  const xOf = (time) => (1000 * (time - end + span)) / span;
  const lane = (name) => {
    const marks = (isOutgoing) =>
      transfers
        .filter((each) => linkOf(each) === name && each.is_outgoing === isOutgoing)
        .map(({ time_s: from, end_s: to }) => {
          const width = Math.max(xOf(to) - xOf(from), 3);
          return `M${xOf(from)} ${isOutgoing ? 0 : 1}h${width}v1h${-width}z`;
        });
    const paths = [true, false].map((x) =>
      svg("path", { d: marks(x).join(""), class: x ? "out" : "in" }),
    );
    const box = { viewBox: "0 0 1000 2", preserveAspectRatio: "none", "aria-hidden": true };
    return [el("code", name), svg("svg", box, paths)];
  };
  const row = (each) => [
    each.time_s.toFixed(4),
    linkOf(each),
    each.is_outgoing ? el("span.out", t("sent")) : el("span.in", t("received")),
    el("samp", bytesOf(each)),
  ];
  const header = [`${t("Time")}, ${t("s")}`, t("Link"), "", t("Bytes")];
  const unlisted = transfers.length - MOST_LISTED;
  return [
    el(".lanes", [...new Set(transfers.map(linkOf))].sort().map(lane)),
    table(header, transfers.slice(-MOST_LISTED).reverse().map(row)),
    unlisted > 0 && hint(t("{0} more", unlisted)),
  ];
}

/** A serial port's bytes are shown as text if they all read as that. */
function bytesOf({ link, data, count }) {
  if (!data) return t("no answer");
  const text = String.fromCharCode(...data);
  const isText = !/^(Wire|SPI|CAN)/.test(link) && /^[ -~\r\n\t]+$/.test(text);
  const hex = data.map((byte) => byte.toString(16).toUpperCase().padStart(2, "0")).join(" ");
  return (isText ? JSON.stringify(text) : hex) + (count > data.length ? ` … (${count})` : "");
}
