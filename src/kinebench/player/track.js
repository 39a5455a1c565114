// A run's signals and events, which can be read at any time between their rows.

// Rows' times are rounded to 32 bits, so an exact time may lie a hair to either side of its row's.
export const justBefore = (time) => time * (1 - 2e-7);
export const justAfter = (time) => time * (1 + 2e-7);

export class Track {
  #columns = new Map();
  #capacity = 0;
  length = 0;
  events = [];

  /** Makes a track from the `columns`, `packed` and `events` of a saved recording. */
  static async unpack({ columns, packed, events }) {
    const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const track = new Track();
    track.append(columns, new Float32Array(await new Response(inflated).arrayBuffer()), events);
    return track;
  }

  /** `values` holds one column after another. A new column has no values in earlier rows. */
  append(names, values, events) {
    const rows = values.length / names.length;
    if (this.length + rows > this.#capacity) this.#grow(Math.ceil(1.5 * this.length) + rows);
    names.forEach((name, i) => {
      if (!this.#columns.has(name)) this.#columns.set(name, this.#blankColumn());
      this.#columns.get(name).set(values.subarray(i * rows, (i + 1) * rows), this.length);
    });
    this.length += rows;
    this.events = this.events.concat(events);
  }

  dropOldest(rows) {
    for (const column of this.#columns.values()) column.copyWithin(0, rows, this.length);
    this.length -= rows;
    this.events = this.events.filter((event) => event.time_s >= this.start);
  }

  /** Only its first `length` values count. */
  column(name) {
    return this.#columns.get(name) ?? [];
  }

  get names() {
    return [...this.#columns.keys()];
  }

  get start() {
    return this.length ? this.column("time_s")[0] : 0;
  }

  get end() {
    return this.length ? this.column("time_s")[this.length - 1] : 0;
  }

  /** The last row at or before a time. */
  rowAt(time) {
    const times = this.column("time_s");
    let [low, high] = [0, this.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (times[middle] <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** The rows that something jumped to from the row before, at an event of one of these kinds. */
  jumpRows(kinds) {
    const jumps = this.events.filter((event) => kinds.includes(event.kind));
    return new Set(jumps.map((event) => this.#rowAfter(event)));
  }

  /** The times of the events that a count, such as the goals, rose at. */
  risesOf(name) {
    const counts = this.column(name);
    const rises = (row) => row < this.length && counts[row] > counts[row - 1];
    return this.events.filter((event) => rises(this.#rowAfter(event))).map(({ time_s }) => time_s);
  }

  /** A function from a column's name to its value at `time`. Angles go the short way round. */
  sampler(time, jumps) {
    const row = this.rowAt(time);
    const times = this.column("time_s");
    const isHeld = row + 1 >= this.length || jumps.has(row + 1);
    const share = isHeld ? 0 : Math.max(0, (time - times[row]) / (times[row + 1] - times[row]));
    return (name, isAngle = false) => {
      const column = this.column(name);
      const change = column[row + 1] - column[row];
      if (!share || Number.isNaN(change)) return column[row] ?? NaN;
      return column[row] + share * (isAngle ? change - 360 * Math.round(change / 360) : change);
    };
  }

  #rowAfter(event) {
    return this.rowAt(justBefore(event.time_s)) + 1;
  }

  #blankColumn() {
    return new Float32Array(this.#capacity).fill(NaN);
  }

  #grow(capacity) {
    this.#capacity = capacity;
    for (const [name, old] of this.#columns) {
      this.#columns.set(name, this.#blankColumn()).get(name).set(old);
    }
  }
}
