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
      onChange(previous);
    });
    link.on("hello", (hello) => hello.folder === folder && this.#sendSoon());
    this.#sendSoon();
  }

  get files() {
    return this.state.files.map((file) => {
      const typing = this.#typing.get(file.name);
      return typing ? { ...file, text: typing.text, is_edited: true } : file;
    });
  }

  /** The value of a setting, in SI units. */
  setting(key) {
    return this.state.values[key].si;
  }

  /** The editor has changed `shown` into `text`. */
  type(name, shown, text) {
    const seen = this.#typing.get(name)?.seen ?? shown.toWellFormed();
    this.#typing.set(name, { seen, text: text.toWellFormed() });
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
    for (const [name, { seen, text }] of this.#typing) {
      await this.#link.ask("edit", { name, seen, text });
      const latest = this.#typing.get(name).text;
      if (latest === text) this.#typing.delete(name);
      else this.#typing.set(name, { seen: text, text: latest });
      this.#remember();
      this.#onChange(this.state);
    }
  }

  #sendSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#link.isUp && this.#send(), SEND_AFTER_MS);
  }

  #remember() {
    sessionStorage.setItem(this.#storageKey, JSON.stringify([...this.#typing]));
  }
}

const EXAMPLE = "example:";
const isExample = (name) => name.startsWith(EXAMPLE);
export const labelOf = (name) => (isExample(name) ? name.split("/").pop() : name);
export const stemOf = (name) => name.replace(/^.*\/|\.\w+$/g, "");
