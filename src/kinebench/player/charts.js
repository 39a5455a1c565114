// Charts of a run up to the playhead, each with its signals' values at that time.

import { el, freshContext, setText, swatch } from "./dom.js";

const WINDOW_S = 8;
const PALETTE = [
  "#2f8cff",
  "#f2780c",
  "#12a87a",
  "#c257e0",
  "#e04b5a",
  "#b59a00",
  "#1aaec4",
  "#8a8f98",
];
const AXIS_WIDTH = 42;
const PAD = 6;
const TIME_HEIGHT = 14;
const TICK_SPACING = 40; // the least, along the time axis
const ALIKE = 4; // the most that one range may be of the other, for both to get one scale
const MOST_PHASE_ROWS = 10_000; // the latest; skipping rows would cut across the curve

export class Chart {
  #canvas = el("canvas", { "aria-hidden": "true" });
  #values;

  /** It spans the last few seconds, or if `isWhole` the whole run so far. */
  constructor(chart, isWhole, translate) {
    this.isWhole = isWhole;
    this.isPhase = chart.series.some(({ against }) => against !== "time_s");
    this.untrusted = translate("not trusted");
    this.seconds = translate("s");
    this.series = chart.series.map((each, i) => ({
      ...each,
      colour: each.colour ?? PALETTE[i % PALETTE.length],
    }));
    this.wraps = chart.unit === "°";
    this.#values = this.series.map(() => el("span.value"));
    const isOwn =
      chart.is_own ?? (chart.series.length === 1 && chart.series[0].column === chart.title);
    const title = isOwn ? chart.title : translate(chart.title);
    const key = ({ label, colour, against }, i) => {
      const words = !isOwn && (isWhole ? label : translate(label));
      const across = this.isPhase && against !== label && ` ${translate("against")} ${against}`;
      return el("span.key", swatch(colour), words, across, !this.isPhase && this.#values[i]);
    };
    const name = el("strong", title, chart.unit && el("span.unit", translate(chart.unit)));
    const caption = el("figcaption", name, this.series.map(key));
    this.element = el(this.isPhase ? "figure.chart.phase" : "figure.chart", caption, this.#canvas);
  }

  /**
   * A whole run may be cut to its last `window` seconds. `end` is when the run will be over. The
   * scene explains `envelopeFrom` and `sameUnits`. A `cursor` is an earlier time to mark and read.
   */
  draw(
    track,
    time,
    { window = Infinity, envelopeFrom = Infinity, end, sameUnits = [], cursor } = {},
  ) {
    const { context, width, height } = freshContext(this.#canvas);
    if (!width || !track.length) return;
    const until = this.isPhase ? Math.min(time, envelopeFrom) : time;
    const fixed = Math.min(
      WINDOW_S,
      Math.max(end ?? Infinity, track.end) - track.start || Infinity,
    );
    const whole =
      Math.max(time - track.start, Math.min(fixed, roundUp(track.end - track.start))) || fixed;
    const span = this.isWhole ? Math.min(whole, until > envelopeFrom ? whole : window) : fixed;
    const from = Math.max(track.start, until - span);
    const last = track.rowAt(until);
    const first = Math.max(track.rowAt(from), this.isPhase ? last - MOST_PHASE_ROWS : 0);
    const columns = this.series.map(({ column }) => track.column(column));
    const across = this.series.map(({ against }) => track.column(against));
    const finest = this.isWhole ? 1e-30 : 0.01;
    const [low, high] = roundRange(columns, first, last, finest);
    const [left, right] = this.isPhase
      ? roundRange(across, first, last, finest)
      : [from, from + span];
    let [wide, tall] = [width - AXIS_WIDTH, height - PAD - (this.isPhase ? PAD : TIME_HEIGHT)];
    const shape = (right - left) / (high - low);
    if (Math.max(shape, 1 / shape) <= ALIKE && sameUnits.some((names) => this.#isAmong(names)))
      [wide, tall] = [Math.min(wide, tall * shape), Math.min(tall, wide / shape)];
    const xOf = (x) => AXIS_WIDTH + (wide * (x - left)) / (right - left);
    const yOf = (value) => PAD + (tall * (high - value)) / (high - low);
    this.#drawAxes(context, wide, [low, 0, high], yOf);
    if (this.isPhase) this.#drawEnds(context, xOf, yOf(low), left, right);
    else this.#drawTimes(context, xOf, yOf(low), left, right);
    context.save();
    context.beginPath();
    context.rect(AXIS_WIDTH - 1, 0, width, height);
    context.clip();
    if (!this.isPhase) this.#shadeUntrusted(context, track, time, xOf, tall);

    if (cursor <= time) context.fillRect(xOf(cursor) - 0.5, PAD, 1, tall);
    const read = cursor === undefined ? last : cursor <= time ? track.rowAt(cursor) : -1;

    const rowsAcross = (span * (last - first)) / (time - from || 1);
    // In a whole run, strips wider than a pixel would show quick swings as a few slow ones.
    const strip = this.isWhole ? 0.75 : 2;
    const perStrip = this.isPhase ? 1 : Math.ceil((strip * rowsAcross) / (width - AXIS_WIDTH));
    context.lineWidth = this.isPhase ? 0.75 : 1.25;
    context.lineJoin = "bevel";
    columns.forEach((column, i) => {
      context.beginPath();
      let previous = NaN;
      for (const row of outlineRows(column, first, last, perStrip || 1)) {
        const jump = Math.abs(column[row] - previous);
        const isBroken = Number.isNaN(jump) || (this.wraps && jump > 180);
        context[isBroken ? "moveTo" : "lineTo"](xOf(across[i][row]), yOf(column[row]));
        previous = column[row];
      }
      context.strokeStyle = this.series[i].colour;
      context.stroke();
      // A length and an angle may share a chart, and the smaller still needs its digits.
      const [least, most] = this.isWhole ? roundRange([column], first, last, finest) : [low, high];
      const named = this.series[i].names?.find(([number]) => number === column[read]);
      setText(this.#values[i], named?.[1] ?? shortNumber(column[read], most - least));
    });
    context.restore();
  }

  #isAmong(names) {
    return this.series.every(
      ({ column, against }) => names.includes(column) && names.includes(against),
    );
  }

  #drawEnds(context, xOf, bottom, left, right) {
    context.fillText(axisLabel(right), xOf(right), bottom - PAD);
    context.textAlign = "left";
    context.fillText(axisLabel(left), xOf(left) + 2, bottom - PAD);
  }

  /** Round times, which move along with the curves. */
  #drawTimes(context, xOf, bottom, from, to) {
    const step = roundUp(((to - from) * TICK_SPACING) / (xOf(to) - xOf(from)));
    let free = 0;
    context.textAlign = "left";
    for (let i = Math.ceil(from / step); i * step <= to + 1e-5 * step; i++) {
      const [x, text] = [xOf(i * step), `${axisLabel(+(i * step).toPrecision(7))} ${this.seconds}`];
      const { width } = context.measureText(text);
      const start = Math.min(Math.max(x - width / 2, AXIS_WIDTH), xOf(to) - width);
      context.fillRect(Math.min(Math.round(x), xOf(to) - 1), bottom, 1, 3);
      if (start < free) continue;
      context.fillText(text, start, bottom + TIME_HEIGHT - 5);
      free = start + width + 3;
    }
  }

  #shadeUntrusted(context, track, time, xOf, tall) {
    const since = this.isWhole && track.events.find(({ kind }) => kind === "untrusted")?.time_s;
    if (typeof since !== "number" || since > time) return;
    context.fillText(this.untrusted, xOf(time) - 2, 2 * PAD, xOf(time) - xOf(since));
    context.fillStyle = "#e5484d26";
    context.fillRect(xOf(since), PAD, xOf(time) - xOf(since), tall);
  }

  #drawAxes(context, width, levels, yOf) {
    context.fillStyle = getComputedStyle(this.#canvas).color;
    context.font = "11px system-ui, sans-serif";
    [context.textAlign, context.textBaseline] = ["right", "middle"];
    for (const level of new Set(levels)) {
      const isCrowded =
        level === 0 && levels.some((other) => other && Math.abs(yOf(other) - yOf(0)) < 11);
      context.globalAlpha = 1;
      if (!isCrowded)
        context.fillText(axisLabel(level), AXIS_WIDTH - PAD, yOf(level), AXIS_WIDTH - PAD);
      context.globalAlpha = 0.25;
      context.fillRect(AXIS_WIDTH, Math.round(yOf(level)), width, 1);
    }
    context.globalAlpha = 1;
  }
}

const MOST_SWINGS = 100; // more across a chart would merge into a bar
const FEWEST_SWINGS = 8; // in the window that it starts with

/** The choice of how much of a mechanism's run its charts show. */
export class TimeWindow {
  #list = el("select");
  #translate;
  #offered = "";
  #chosen = null; // by the user, which outlasts a new run

  constructor(translate, onChange) {
    this.#translate = translate;
    this.element = el("label.time-window", translate("Charts show"), this.#list);
    this.#list.onchange = () => {
      this.#chosen = this.#list.value;
      onChange();
    };
  }

  /** In seconds. It starts as a few swings, if the whole run has too many to tell apart. */
  spanFor(duration, frequency) {
    if (!(duration > 0)) return Infinity;
    const isCrowded = duration * frequency > MOST_SWINGS;
    const fitting = isCrowded ? roundUp(FEWEST_SWINGS / frequency) : Infinity;
    const spans = [Infinity];
    const shortest = Math.min(duration / 100, fitting / 10);
    for (let span = roundUp(duration / 5); span >= shortest; span = roundUp(span / 2.6))
      spans.push(span);
    if (`${spans} ${fitting}` !== this.#offered) this.#offer(spans, fitting);
    return Number(this.#list.value);
  }

  forget() {
    [this.#chosen, this.#offered] = [null, ""];
  }

  #offer(spans, fitting) {
    const translate = this.#translate;
    const words = (span) =>
      span === Infinity ? translate("the whole run") : `${axisLabel(span)} ${translate("s")}`;
    const options = spans.map((value) => el("option", { value }, words(value)));
    this.#list.replaceChildren(...options);
    this.#list.value = spans.map(String).includes(this.#chosen) ? this.#chosen : fitting;
    this.#offered = `${spans} ${fitting}`;
  }
}

/** The choice of any column of a mechanism's trace, to plot against any other. */
export class OwnChart {
  chart = null;
  #up;
  #across;
  #place = el("div");
  #offered = "";
  #translate;

  constructor(translate, onChange) {
    this.#translate = translate;
    const onchange = () => {
      this.#make();
      onChange();
    };
    this.#up = el("select", { "aria-label": translate("Plot"), onchange });
    this.#across = el("select", { "aria-label": translate("against"), onchange });
    const choice = [translate("Plot"), this.#up, translate("against"), this.#across];
    this.element = el(".own-chart", el(".time-window", choice), this.#place);
  }

  /** The choice outlasts a new run that has its columns. A scene's own ones have a colon. */
  offer(columns) {
    const names = columns.filter((name) => !name.includes(":"));
    if (String(names) === this.#offered) return;
    this.#offered = String(names);
    for (const [list, values] of [
      [this.#up, ["", ...names]],
      [this.#across, names],
    ]) {
      const chosen = list.value;
      list.replaceChildren(...values.map((value) => el("option", { value }, value || "…")));
      list.value = values.includes(chosen) ? chosen : values[0];
    }
    this.#make();
  }

  forget() {
    this.#up.selectedIndex = this.#across.selectedIndex = 0;
    this.#make();
  }

  #make() {
    const [column, against] = [this.#up.value, this.#across.value];
    const chart = { title: column, unit: "", series: [{ label: column, column, against }] };
    this.chart = column ? new Chart(chart, true, this.#translate) : null;
    this.#place.replaceChildren(this.chart?.element ?? "");
  }
}

/** The least and the greatest of each `size` rows, which draw the same picture far more cheaply. */
function outlineRows(column, first, last, size) {
  const rows = [];
  for (let start = first - (first % size); start <= last; start += size) {
    let least = Math.max(start, first);
    let most = least;
    for (let row = least + 1; row < start + size && row <= last; row++) {
      if (column[row] < column[least]) least = row;
      if (column[row] > column[most]) most = row;
    }
    rows.push(Math.min(least, most));
    if (least !== most) rows.push(Math.max(least, most));
  }
  return rows;
}

/** Round limits that hold zero, so that the scale seldom changes while the chart runs. */
function roundRange(columns, first, last, finest) {
  let [low, high] = [0, 0];
  for (const column of columns) {
    for (let row = first; row <= last; row++) {
      if (column[row] < low) low = column[row];
      if (column[row] > high) high = column[row];
    }
  }
  const least = high - low > finest / 1e4 ? Math.max((high - low) / 8, finest) : 1;
  return [low < 0 ? -roundUp(Math.max(-low, least)) : 0, roundUp(Math.max(high, least))];
}

/** The next 1, 2 or 5 times a power of ten. */
export function roundUp(value) {
  const decade = 10 ** Math.floor(Math.log10(value));
  const digit = [1, 2, 5].find((n) => n * decade >= value * 0.999999) ?? 10;
  return Number((digit * decade).toPrecision(1));
}

function axisLabel(value) {
  const isPlain = !value || (Math.abs(value) >= 0.001 && Math.abs(value) < 1e5);
  return (isPlain ? String(value) : value.toExponential()).replaceAll("-", "−");
}

function shortNumber(value, span) {
  if (!Number.isFinite(value)) return "–";
  if (span < 0.005 || span > 1e6) return value.toExponential(1).replaceAll("-", "−");
  return value
    .toFixed(span >= 50 ? 0 : span >= 5 ? 1 : span >= 0.5 ? 2 : 3)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");
}
