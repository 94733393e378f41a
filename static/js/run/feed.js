// A run's events, each once and in order. The socket brings them fastest; polling brings them when it is blocked,
// and always brings the run's status.
import { isSignedOut } from "../unsent.js";

const CHANGES_STATUS = new Set(["workflow:start", "workflow:waiting", "workflow:resume", "workflow:end", "workflow:error"]);
const FINAL_CLOSE_CODES = [1000, 4404];
const POLL_MS = { besideSocket: 2000, alone: 400, offline: 2000 };

export async function fetchProgress(address, after) {
  const response = await fetch(`${address}?after=${after}`, { signal: AbortSignal.timeout(10_000) });
  if (isSignedOut(response)) throw Object.assign(new Error(response.statusText), { signedOut: true });
  if (!response.ok) throw Object.assign(new Error(response.statusText), { gone: response.status === 404 });
  return response.json();
}

/** Every event that is stored so far. */
export async function storedEvents(address) {
  const events = [];
  for (;;) {
    const progress = await fetchProgress(address, events.at(-1)?.sequence ?? 0);
    events.push(...progress.events);
    if (!progress.events.length || events.at(-1).sequence >= progress.sequence) return events;
  }
}

export class Feed {
  last = 0;
  #failures = 0;

  /** `listener` has event(event), progress(progress) and trouble(error). */
  constructor(addresses, listener) {
    Object.assign(this, { addresses, listener });
  }

  accept(event) {
    if (event.sequence !== this.last + 1) return;
    this.last = event.sequence;
    this.listener.event(event);
  }

  start() {
    this.#connect();
    this.#pollIn(POLL_MS.alone);
  }

  stop() {
    this.stopped = true;
    clearTimeout(this.timer);
    this.socket?.close();
  }

  #connect() {
    if (this.stopped) return;
    const address = new URL(this.addresses.socket, location.href);
    address.searchParams.set("after", this.last);
    address.protocol = address.protocol.replace("http", "ws");
    this.socket = new WebSocket(address);
    this.socket.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      this.#failures = 0;
      this.accept(event);
      if (CHANGES_STATUS.has(event.type) || event.sequence > this.last) this.#pollIn(0);
    };
    this.socket.onclose = ({ code }) => {
      this.#pollIn(0);
      if (!FINAL_CLOSE_CODES.includes(code)) setTimeout(() => this.#connect(), Math.min(500 * 2 ** this.#failures++, 30_000));
    };
  }

  #pollIn(delay) {
    clearTimeout(this.timer);
    if (!this.stopped) this.timer = setTimeout(() => this.#poll(), delay);
  }

  async #poll() {
    const turn = (this.turn = Symbol());
    const progress = await fetchProgress(this.addresses.progress, this.last).catch((error) => error);
    // An answer that a later request has overtaken would bring back an older status.
    if (turn !== this.turn || this.stopped) return;
    if (progress instanceof Error) {
      if (!progress.signedOut) this.listener.trouble(progress);
      return this.#pollIn(POLL_MS.offline);
    }
    for (const event of progress.events) this.accept(event);
    this.listener.progress(progress);
    if (progress.events.length && this.last < progress.sequence) return this.#pollIn(0);
    this.#pollIn(this.socket.readyState === WebSocket.OPEN ? POLL_MS.besideSocket : POLL_MS.alone);
  }
}
