// The server's account of the open files, with the typing that it has not heard of yet on top.

const SEND_AFTER_MS = 200;

export class Project {
  /** The latest "project" message. */
  state = null;
  #link;
  #onChange;
  // By file: the text that the server was known to have, and what it has been typed into.
  #typing;
  #storageKey;
  #timer;
  #sending = Promise.resolve();

  constructor(link, folder, onChange) {
    this.folder = folder;
    this.#storageKey = `typing in ${folder}`;
    this.#typing = new Map(JSON.parse(sessionStorage.getItem(this.#storageKey) ?? "[]"));
    this.#link = link;
    this.#onChange = onChange;
    link.on("project", (state) => {
      const previous = this.state;
      this.state = state;
      for (const [example, copy] of copiesMade(state, previous)) {
        if (this.#typing.has(example)) this.#typing.set(copy, this.#typing.get(example));
        this.#typing.delete(example);
      }
      onChange(previous);
    });
    link.on("hello", (hello) => hello.folder === folder && this.#sendSoon());
    addEventListener("pagehide", () => this.#sendAtOnce());
    addEventListener("beforeunload", (event) => {
      if (this.#typing.size && !link.isUp) event.preventDefault();
    });
    this.#sendSoon();
  }

  get files() {
    return this.state.files.map((file) => {
      const typing = this.#typing.get(file.name);
      return typing ? { ...file, text: typing.text, is_edited: true } : file;
    });
  }

  /** Listen to the server's messages of a type. */
  on(type, handler) {
    this.#link.on(type, handler);
  }

  /** The value of a setting, in SI units. */
  setting(key) {
    return this.state.values[key].si;
  }

  /** The editor has changed `shown` into `text`. */
  type(name, shown, text) {
    if (!this.#typing.has(name)) this.#typing.set(name, { seen: shown.toWellFormed() });
    this.#typing.get(name).text = text.toWellFormed();
    this.#remember();
    this.#sendSoon();
  }

  /** A request that must see all that has been typed. */
  async ask(name, values, onProgress) {
    await this.#send();
    return this.#link.ask(name, values, onProgress);
  }

  /** It waits its turn, so that it cannot overtake the request that it is to stop. */
  async stop(name) {
    await this.#send();
    this.#link.stop(name);
  }

  #send() {
    const sendAll = () => this.#sendAll();
    this.#sending = this.#sending.then(sendAll, sendAll);
    return this.#sending;
  }

  async #sendAll() {
    for (const [name, typing] of this.#typing) {
      const { seen, text } = typing;
      typing.sent = text;
      await this.#link.ask("edit", { name, seen, text }).finally(() => delete typing.sent);
      typing.seen = text;
      // By now an example's typing stands under the name of its copy.
      for (const [key, each] of this.#typing)
        if (each === typing && each.text === text) this.#typing.delete(key);
      this.#remember();
      this.#onChange(this.state);
    }
  }

  /** The tab is going, so no reply can be waited for. */
  #sendAtOnce() {
    for (const [name, { seen, sent, text }] of this.#link.isUp ? this.#typing : [])
      this.#link.tell("edit", { name, seen: sent ?? seen, text });
  }

  #sendSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#link.isUp && this.#send(), SEND_AFTER_MS);
  }

  #remember() {
    sessionStorage.setItem(this.#storageKey, JSON.stringify([...this.#typing]));
  }
}

/** Each example that has just given way to the user's own copy, with that copy's name. */
export function copiesMade(state, previous) {
  const isNew = (name) => !previous?.files.some((file) => file.name === name);
  return state.files
    .filter(({ name, origin }) => isExample(origin) && isNew(name) && !isNew(origin))
    .map(({ name, origin }) => [origin, name]);
}

const EXAMPLE = "example:";
export const isExample = (name) => name.startsWith(EXAMPLE);
export const labelOf = (name) => (isExample(name) ? name.split("/").pop() : name);
export const stemOf = (name) => name.replace(/^.*\/|\.\w+$/g, "");
