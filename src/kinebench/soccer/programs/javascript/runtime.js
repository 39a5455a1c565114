// The bench's side within QuickJS. Python cannot be called while a time limit holds, so a step
// answers with its commands and a list of its actions, which program.py then carries out.

/* global __loop:writable, __return:writable */

(function connect(setup) {
  const { parse, stringify } = JSON;
  const { speed, dt, mixer, limits, seed } = parse(setup);
  const memory = {};
  const plotted = new Set();
  const missed = new Set();
  let [control, inScope, now, actions] = [null, null, 0, []];
  globalThis.__loop = globalThis.__return = 0;

  const note = (...action) => void (actions.length < limits.actions && actions.push(action));
  const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const isNumber = (value) => typeof value === "number" && !Number.isNaN(value);

  /** A prototype that reports a name which the object lacks. The program gets `undefined`. */
  function missReporter(label) {
    const get = (plain, name) => {
      const isUnknown = typeof name === "string" && !(name in plain) && name !== "toJSON";
      if (isUnknown && !missed.has(label + name)) note("miss", label, name.toWellFormed());
      if (isUnknown) missed.add(label + name);
      return plain[name];
    };
    return new Proxy({}, { get });
  }

  function shown(value, depth = 0) {
    if (typeof value === "string") return depth ? stringify(value) : value;
    if (typeof value === "function") return `function ${value.name}`;
    if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
    if (depth > 3) return "…";
    const inner = (each) => shown(each, depth + 1);
    if (Symbol.iterator in value) return `[${Array.from(value, inner).join(", ")}]`;
    const entries = Object.entries(value).map(([key, each]) => `${key}: ${inner(each)}`);
    return `{${entries.join(", ")}}`;
  }

  const brief = (value) => shown(value, 1).slice(0, 60);

  /** As `mix_commands` in programs/mixer.py. */
  function mix(vx = 0, vy = 0, omega = 0) {
    if (typeof vx !== "number" || typeof vy !== "number" || typeof omega !== "number")
      throw new TypeError(`api.mix takes three numbers, not ${brief([vx, vy, omega])}`);
    const { perVx, perVy, perOmega, reach, deadZone, nothing } = mixer;
    const commands = [];
    let largest = reach;
    for (let i = 0; i < perVx.length; i++) {
      commands[i] = perVx[i] * vx + perVy[i] * vy + perOmega * omega;
      largest = Math.max(largest, Math.abs(commands[i]));
    }
    for (let i = 0; i < perVx.length; i++) {
      const effort = (commands[i] / largest) * reach;
      const lifted = effort + deadZone * (Math.sign(effort) - effort);
      commands[i] = Math.abs(effort) < nothing ? 0 : lifted;
    }
    return commands;
  }

  function plot(name, value = null) {
    if (!plotted.has(name)) {
      if (typeof name !== "string" || !name || name.length > limits.name || !name.isWellFormed())
        throw new TypeError(`api.plot takes a name of 1 to ${limits.name} letters, and a value`);
      if (plotted.size === limits.signals)
        throw new RangeError(`api.plot takes up to ${limits.signals} names: ${name} is one more`);
      plotted.add(name);
    }
    if (value !== null && typeof value !== "number" && typeof value !== "boolean")
      throw new TypeError(`api.plot takes a number, but ${name} is ${brief(value)}`);
    note("plot", name, value);
  }

  const api = Object.setPrototypeOf(
    {
      speed,
      mix,
      plot,
      kick: (on = true) => note("kick", Boolean(on)),
      dribble: (power) => note("dribble", Number(power) || 0),
      send: (message = null) => note("send", parse(stringify(message) ?? "null")),
    },
    missReporter("api"),
  );

  const log = (...values) => {
    const text = values.map((value) => shown(value)).join(" ");
    note("print", text.slice(0, limits.letters).toWellFormed());
  };
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };

  // The same seed must give the same run, so the clocks show simulated time.
  Date.now = () => Math.round(1000 * now);
  globalThis.Date = new Proxy(Date, {
    construct: (Real, given, kind) =>
      Reflect.construct(Real, given.length ? given : [Real.now()], kind),
    apply: (Real) => new Real(Real.now()).toString(),
  });
  Object.defineProperty(globalThis, "performance", { value: { now: () => 1000 * now } });

  // Chris Doty-Humphrey's sfc32.
  let [a, b, c, count] = seed;
  Math.random = () => {
    const result = (a + b + count++) | 0;
    [a, b, c] = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + result) | 0];
    return (result >>> 0) / 2 ** 32;
  };

  function faultIn(commands) {
    const count = mixer.perVx.length;
    if (commands === undefined) return "nothing";
    if (commands instanceof Promise) return "a promise, as it is async";
    if (!Array.isArray(commands) && !ArrayBuffer.isView(commands)) return brief(commands);
    if (commands.length !== count) return `${commands.length} commands for ${count} motors`;
    for (let i = 0; i < count; i++)
      if (!isNumber(commands[i])) return `${brief(commands)}, with ${brief(commands[i])} in it`;
    return null;
  }

  const senses = missReporter("s");
  const spellings = new Map();

  /** `others` has the optional senses and the messages as JSON, if there are any. */
  function step(time, ballAngle, yaw, kickoff, others) {
    now = time;
    __loop = __return = 0;
    const s = { __proto__: senses, ballAngle, ball_angle: ballAngle, yaw, time, dt, kickoff };
    s.messages = [];
    if (others) {
      const values = parse(others);
      for (const name in values) {
        if (!spellings.has(name)) spellings.set(name, camelCase(name));
        s[name] = s[spellings.get(name)] = values[name];
      }
    }
    const commands = control(s, memory, api);
    const fault = faultIn(commands);
    if (fault) return stringify([fault.toWellFormed(), takeActions()]);
    const clipped = [];
    for (let i = 0; i < commands.length; i++) clipped[i] = Math.max(-1, Math.min(1, commands[i]));
    return stringify([clipped, takeActions()]);
  }

  function takeActions() {
    const taken = actions;
    actions = [];
    return taken;
  }

  const entries = {
    step,
    useBody: (body) => void (control = body),
    useFile: (file) => void ([control, inScope] = file()),
    runInFile: (code) => void inScope(code),
    connect: (module, setup) => module(memory, () => inScope, step, setup),
    lastCall: () => stringify([__loop, __return, takeActions()]),
  };
  return (name) => entries[name];
});
