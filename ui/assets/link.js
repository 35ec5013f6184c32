// The way to the server, as session.py describes it. What is unanswered is asked again after a break.

import { byId } from "./boards.js";

const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [500, 3000];
const [REFUSED, TOO_BIG] = [1008, 1009];
const HIDDEN_FRAME_MS = 100; // a hidden page gets no frames
const pending = new Map();
let [socket, count, retry] = [null, 0, FIRST_RETRY_MS];

function connect() {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => {
    byId("offline").hidden = true;
    for (const { text } of pending.values()) socket.send(text);
  };
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    const asked = pending.get(message.id);
    retry = FIRST_RETRY_MS;
    if ("news" in message) asked?.onNews(message.news);
    else if ("error" in message) asked?.reject(new Error(message.error));
    else asked?.resolve(message.result);
  };
  socket.onclose = ({ code, reason }) => {
    const refused = code === REFUSED || code === TOO_BIG;
    byId("offline").textContent = refused
      ? `The server refused this page: ${reason}.`
      : "The server is not answering. Start entrant ui again, and this page goes on where it was.";
    byId("offline").hidden = false;
    if (refused) for (const { reject } of [...pending.values()]) reject(new DOMException(reason, "AbortError"));
    setTimeout(connect, retry);
    retry = Math.min(2 * retry, LONGEST_RETRY_MS);
  };
}

export function isOnline() {
  return socket.readyState === WebSocket.OPEN;
}

/** Gives the result. Aborting `signal` stops the server's work, and rejects with an AbortError. */
export async function ask(method, fields, signal = null, onNews = () => {}) {
  signal?.throwIfAborted();
  const id = ++count;
  const text = JSON.stringify({ id, method, ...fields });
  const { promise, resolve, reject } = Promise.withResolvers();
  const cancel = () => {
    if (isOnline()) socket.send(JSON.stringify({ cancel: id }));
    pending.delete(id);
    reject(signal.reason);
  };
  signal?.addEventListener("abort", cancel);
  pending.set(id, { text, resolve, reject, onNews });
  if (isOnline()) socket.send(text);
  try {
    return await promise;
  } finally {
    pending.delete(id);
    signal?.removeEventListener("abort", cancel);
  }
}

/** One piece of work at a time: starting the next aborts the last. */
export class Job {
  #controller = new AbortController();

  start() {
    this.stop();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }

  stop() {
    this.#controller.abort();
  }
}

/** Waits until what has just been drawn is on the screen, so that other work does not hold that up. */
export function afterFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, HIDDEN_FRAME_MS);
  });
}

export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

connect();
