import { withStorage } from "./storage.js";

/** @import { NumberedEvent } from "./types.js" */

/**
 * The events of one stream that the server has not acknowledged, in memory and in `localStorage`.
 * Each has a key of its own, so two tabs never overwrite each other.
 */
export class Outbox {
  /**
   * @param {string} server Tells apart servers that share an origin.
   * @param {string} token
   */
  constructor(server, token) {
    this.server = server;
    this.token = token;
    /** @type {NumberedEvent[]} */
    this.events = [];
    this.lastUnstored = 0;
  }

  /**
   * What earlier pages left behind, whoever played them.
   * @param {string} server
   */
  static leftBehind(server) {
    /** @type {Map<string, Outbox>} */
    const outboxes = new Map();
    for (const [key, text] of withStorage(() => Object.entries(localStorage)) ?? []) {
      const [keyServer, token] = key.split("|");
      if (keyServer !== server) continue;
      const outbox = outboxes.get(token) ?? new Outbox(server, token);
      outboxes.set(token, outbox);
      outbox.events.push(JSON.parse(text));
    }
    for (const outbox of outboxes.values()) outbox.events.sort((a, b) => a.n - b.n);
    return [...outboxes.values()];
  }

  /** @param {NumberedEvent} event */
  add(event) {
    this.events.push(event);
    try {
      localStorage.setItem(this.key(event), JSON.stringify(event));
    } catch {
      this.lastUnstored = event.n;
    }
  }

  /** Storage is blocked or full, and closing the page would lose an event. */
  get isOnlyInMemory() {
    return this.events.length > 0 && this.events[0].n <= this.lastUnstored;
  }

  /** @param {number} acknowledged */
  dropThrough(acknowledged) {
    for (const event of this.events.filter(({ n }) => n <= acknowledged)) {
      withStorage(() => localStorage.removeItem(this.key(event)));
    }
    this.events = this.events.filter(({ n }) => n > acknowledged);
  }

  /** @param {NumberedEvent} event */
  key(event) {
    return `${this.server}|${this.token}|${event.n}`;
  }
}
