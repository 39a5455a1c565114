// The line to the server: requests with replies, messages of its own, and finding it again.

const RETRY_MS = 700;

/** A request that the server refused, or could not be asked. It has the parts of refusals.py. */
export class Refusal extends Error {
  constructor(text, parts = {}) {
    super(text);
    Object.assign(this, parts, { text });
  }
}

export class Link {
  #socket;
  #handlers = new Map();
  #waiting = new Map();
  #lastId = 0;

  /** Besides the server's message types there is "lost". */
  on(type, handler) {
    this.#handlers.set(type, [...(this.#handlers.get(type) ?? []), handler]);
  }

  get isUp() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  connect() {
    const address = new URL(`socket?tab=${sessionStorage.tab ?? ""}`, document.baseURI);
    this.#socket = new WebSocket(address.href.replace(/^http/, "ws"));
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = () => {
      for (const { reject } of this.#waiting.values()) reject(offline());
      this.#waiting.clear();
      this.#emit({ type: "lost" });
      setTimeout(() => this.connect(), RETRY_MS);
    };
  }

  ask(name, values = {}, onProgress = () => {}) {
    return new Promise((resolve, reject) => {
      if (!this.isUp) throw offline();
      this.#waiting.set(++this.#lastId, { resolve, reject, onProgress });
      this.#socket.send(JSON.stringify({ id: this.#lastId, name, arguments: values }));
    });
  }

  /** The job of that name then gives what it has so far, or null. */
  stop(name) {
    if (this.isUp) this.#socket.send(JSON.stringify({ stop: name }));
  }

  /** For requests that matter only while the connection lasts. */
  tell(name, values) {
    this.ask(name, values).catch((error) => {
      if (this.isUp) throw error;
    });
  }

  #receive(buffer) {
    const length = new DataView(buffer).getUint32(0, true);
    const message = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
    if (message.type === "hello") sessionStorage.tab = message.tab;
    if (message.type === "progress") return this.#waiting.get(message.id)?.onProgress(message);
    if (message.type !== "reply") return this.#emit(message, new Float32Array(buffer, 4 + length));
    const { resolve, reject } = this.#waiting.get(message.id);
    this.#waiting.delete(message.id);
    if (message.refusal) reject(new Refusal(message.refusal.text, message.refusal));
    else resolve(message.value);
  }

  #emit(message, values) {
    for (const handler of this.#handlers.get(message.type) ?? []) handler(message, values);
  }
}

const offline = () => new Refusal("There is no connection to Kinebench.");
