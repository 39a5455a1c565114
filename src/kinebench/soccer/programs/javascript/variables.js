// A program's variables, for variables.py. No getter and no proxy of the program's is called.

(function variables(memory, inScope, step, declared) {
  const { parse, stringify } = JSON;
  const { getOwnPropertyDescriptor, hasOwn, keys } = Object;
  const [NOTHING, PLAIN] = [-2, -1];
  const OURS = /^(__|(console|Date|performance)$)/;
  const names = parse(declared);

  const isGroup = (thing) => typeof thing === "object" && thing !== null;
  const isList = (thing) => Array.isArray(thing) || ArrayBuffer.isView(thing);
  const own = (thing, key) => getOwnPropertyDescriptor(thing, key)?.value;
  const member = (key) => (/^[a-z_]\w*$/i.test(key) ? `.${key}` : `[${stringify(key)}]`);
  const isData = (thing) => typeof thing !== "function";

  function item(thing, key) {
    if (!isGroup(thing)) return undefined;
    return thing instanceof Map ? thing.get(key) : own(thing, key);
  }

  /** The object whose property a first key is. A file's own variable has none. */
  function home(key) {
    if (hasOwn(memory, key)) return memory;
    if (names.includes(key)) return null;
    return key === "memory" && !hasOwn(globalThis, key) ? { memory } : globalThis;
  }

  function has([first, ...rest]) {
    if (!rest.length) return !home(first) || hasOwn(home(first), first);
    const [group, key] = [find([first, ...rest.slice(0, -1)]), rest.at(-1)];
    return isGroup(group) && (group instanceof Map ? group.has(key) : hasOwn(group, key));
  }

  function find([first, ...rest]) {
    const owner = home(first);
    return rest.reduce(item, owner ? own(owner, first) : inScope()(first));
  }

  function keysOf(thing) {
    const isKey = (key) => typeof key === "string" || Number.isSafeInteger(key);
    const all = thing instanceof Map ? [...thing.keys()].filter(isKey) : keys(thing);
    return all.filter((key) => isData(item(thing, key)));
  }

  function plain(thing) {
    if (typeof thing === "string") return thing.toWellFormed();
    if (typeof thing === "bigint") return Number(thing);
    return typeof thing === "number" || typeof thing === "boolean" ? thing : null;
  }

  function shape(thing) {
    if (!isGroup(thing)) return thing === null || thing === undefined ? NOTHING : PLAIN;
    return thing instanceof Map ? thing.size : (isList(thing) ? thing : keys(thing)).length;
  }

  /** Gives the plain value, the keys or the length, and the type. */
  function look(pathAsJson) {
    const path = parse(pathAsJson);
    if (!path.length) {
      const globals = keysOf(globalThis).filter((key) => !OURS.test(key));
      const ofFile = names.filter((name) => isData(find([name])));
      return stringify([null, [...new Set([...keysOf(memory), ...ofFile, ...globals])], ""]);
    }
    if (!has(path)) return "null";
    const thing = find(path);
    if (!isGroup(thing)) return stringify([plain(thing), null, typeof thing]);
    return stringify(
      isList(thing) ? [null, thing.length, "array"] : [null, keysOf(thing), "object"],
    );
  }

  /**
   * Its text is written out, as a loop over the paths would take several times as long. It gives
   * the numbers' bytes in hex, which is quicker than their digits, and then as JSON what is no number.
   */
  function reader(pathsAsJson) {
    const [paths, shaped] = parse(pathsAsJson);
    const locals = new Map(); // by its expression, so that each group on the way is read once
    const local = (text) => locals.get(text) ?? locals.set(text, `__${locals.size}`).get(text);
    const isStored = (group, key) =>
      isGroup(group) && "value" in (getOwnPropertyDescriptor(group, key) ?? {});
    const groups = [];
    function text(path) {
      const [above, key] = [path.slice(0, -1), path.at(-1)];
      if (!above.length) {
        if (!home(key)) return key;
        return isStored(memory, key) ? `__memory${member(key)}` : `__find(${stringify(path)})`;
      }
      const [name, group] = [local(text(above)), find(above)];
      const general = `__item(${name}, ${stringify(key)})`;
      if (!isStored(group, key)) return general;
      return `(${name} === __groups[${groups.push(group) - 1}] ? ${name}${member(key)} : ${general})`;
    }
    const value = (path, i) => `typeof (__x = ${text(path)}) === "number" ? __x : __put(${i}, __x)`;
    const size = (path) =>
      path.length ? `__shape(${text(path)})` : "__shape(__memory) + __shape(__global)";
    const results = [...paths.map(value), ...shaped.map(size)];
    const [numbers, others] = [new Float64Array(results.length), []];
    const put = (i, thing) => others.push([i, plain(thing)]);
    const helpers = "__all, __memory, __global, __groups, __find, __item, __put, __shape";
    const declared = ["__x", ...[...locals].map(([expression, name]) => `${name} = ${expression}`)];
    const body = `var ${declared}; __all.set([${results}]);`;
    const bind = (inScope() ?? eval)(`(${helpers}) => () => { ${body} }`);
    const fill = bind(numbers, memory, globalThis, groups, find, item, put, shape);
    const bytes = new Uint8Array(numbers.buffer);
    function fetch() {
      fill();
      return others.length ? bytes.toHex() + stringify(others.splice(0)) : bytes.toHex();
    }
    const stepAndFetch = (a, b, c, d, e) => step(a, b, c, d, e) + "\n" + fetch();
    return (name) => ({ fetch, stepAndFetch })[name];
  }

  return (name) => ({ look, reader })[name];
});
