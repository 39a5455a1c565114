// The socket to the server: requests with replies, and the server's own messages as events.

import { emit } from "./events.js";

const RETRY_MS = 700;

/** A request that the server refused, or that could not be sent. It has the server's fields. */
export class Refusal extends Error {
  constructor(text, parts = {}) {
    super(text);
    Object.assign(this, parts, { text });
  }
}

/** A handler for `catch` that takes refusals, and lets the page's own faults through. */
export const ifRefused = (handler) => (error) => {
  if (!(error instanceof Refusal)) throw error;
  return handler(error);
};

/** The greeting that the page was built from: its folder, rig, form and examples. */
export let hello = null;

const waiting = new Map();
let socket;
let lastId = 0;

export const isUp = () => socket.readyState === WebSocket.OPEN;
const offline = () => new Refusal("There is no connection to Kinebench.");

export function connect() {
  const address = new URL(`socket?tab=${sessionStorage.tab ?? ""}`, document.baseURI);
  socket = new WebSocket(address.href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => receive(data);
  socket.onclose = () => {
    for (const { reject } of waiting.values()) reject(offline());
    waiting.clear();
    emit("lost");
    setTimeout(connect, RETRY_MS);
  };
}

export function ask(name, values = {}, onProgress) {
  return new Promise((resolve, reject) => {
    if (!isUp()) throw offline();
    waiting.set(++lastId, { resolve, reject, onProgress });
    socket.send(JSON.stringify({ id: lastId, name, arguments: values }));
  });
}

/** The request of that name then gives what it has so far, or null. */
export function stop(name) {
  if (isUp()) socket.send(JSON.stringify({ stop: name }));
}

/** Sends a request that matters only while the connection lasts. */
export function tell(name, values) {
  ask(name, values).catch((error) => {
    if (isUp()) throw error;
  });
}

function receive(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const message = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  const { type, id, refusal } = message;
  if (type === "hello") [sessionStorage.tab, hello] = [message.tab, hello ?? message];
  // The page is built for one folder and one rig. Another bench may have taken over this port.
  const fixed = { hello: "folder", rig: "rig", texts: "rig", project: "rig" }[type];
  if (fixed && message[fixed] !== hello[fixed]) {
    socket.onmessage = null;
    return location.reload();
  }
  if (type === "progress") return waiting.get(id)?.onProgress?.(message);
  if (type !== "reply") return emit(type, message, new Float32Array(buffer, 4 + length));
  if (refusal) waiting.get(id).reject(new Refusal(refusal.text, refusal));
  else waiting.get(id).resolve(message.value);
  waiting.delete(id);
}
